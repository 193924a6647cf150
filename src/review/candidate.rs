//! What one rule has to say about one fix, before the best is chosen and its evidence is looked up.

use super::Action;
use crate::history::LineFix;
use crate::types::Lines;

/// A place where a change does something to a fix.
#[derive(Clone, Debug)]
pub(super) struct Candidate<'a> {
    pub action: Action,
    pub fix: &'a LineFix,
    /// The index of the changed file.
    pub file: usize,
    /// The old lines that it is about; empty for a place where lines are put back.
    pub old_lines: Lines,
    /// How much of the fix is at stake here, from 0 to 1.
    pub score: f64,
    /// For a hotspot, how much speaks for it.
    pub points: i32,
}
