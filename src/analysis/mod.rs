//! Each command as a library call.

mod outcome;

pub use outcome::{Basis, Review, ScoredHunk, SkipReason, Skipped};
