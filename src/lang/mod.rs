//! What text means: a file's role, its comments, and the kind of an edit.

mod edits;
mod moves;
mod role;
mod syntax;

pub use edits::{CodeDiff, EditKind, FileDiff};
pub use moves::moved_between;
pub use role::Role;
pub use syntax::{Syntax, is_import};
