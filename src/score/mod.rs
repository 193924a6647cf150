//! Turning what the replay knows about lines into scores.

mod paper;
pub mod tuned;

pub use paper::{Contribution, bugspots, contributions, line_scores, linespots};
