//! What the analyses return.

use bstr::BString;

use super::Finding;
use crate::score::Heat;
use crate::types::{Coverage, Lines, ObjectId};

/// The result of reviewing a change.
#[derive(Clone, Debug)]
pub struct Review {
    /// What it was computed from.
    pub coverage: Coverage,
    /// What the user calls the base, such as `origin/main`, if the caller knows.
    pub base_name: Option<String>,
    /// The reviewed commit; `None` for the index or the work tree.
    pub head: Option<ObjectId>,
    /// How many files in scope the change touches.
    pub files: usize,
    /// Every finding, the most pressing first.
    pub findings: Vec<Finding>,
    /// How many findings to give in full; formats count the rest.
    pub limit: usize,
    /// Every hunk in scope, by path and line.
    pub hunks: Vec<ScoredHunk>,
}

impl Review {
    /// The findings to give in full.
    pub fn shown(&self) -> &[Finding] {
        &self.findings[..self.limit.min(self.findings.len())]
    }

    /// How many findings are only counted.
    pub fn omitted(&self) -> usize {
        self.findings.len() - self.shown().len()
    }
}

/// A hunk of a change, with its scores.
#[derive(Clone, Debug)]
pub struct ScoredHunk {
    /// The file's path in the head; for a deleted file, the path that it had.
    pub path: BString,
    /// The hunk in the head, context included; empty if nothing is left of the file.
    pub lines: Lines,
    /// The chosen model's score.
    pub score: f64,
    /// The mean Linespots score of the hunk's old side.
    pub linespots: f64,
    /// What the tuned model goes by; `None` if the hunk changes no code.
    pub heat: Option<Heat>,
}
