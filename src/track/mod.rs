//! Following lines through edits, renames and merges.

mod blame;
mod blocks;
mod delta;
mod lineage;
mod past;
mod replay;

pub use blame::{Blame, Mark, Origin, Run};
pub use blocks::moved_between;
pub use delta::{Delta, DiffKey, Nature, Reading};
pub use lineage::{Cause, Lineage, Rules, StepId};
pub use past::{FilePast, Visit};
pub use replay::{Deltas, Replay};
