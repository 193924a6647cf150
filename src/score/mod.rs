//! Turning what the replay knows about lines into scores.

mod heat;
mod paper;
pub mod tuned;

pub use heat::{HEAT_MODEL, Heat, HeatModel, HeatSignal};
pub use paper::{Contribution, bugspots, contributions, line_scores, linespots};
