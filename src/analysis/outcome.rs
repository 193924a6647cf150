//! What the analyses return.

use bstr::BString;

use crate::findings::Finding;
use crate::model::{Lines, ObjectId, Skipped};
use crate::score::{Heat, Model};

/// What a result was computed from.
#[derive(Clone, Debug)]
pub struct Basis {
    /// The newest commit of the window; for a review, the merge base.
    pub rev: ObjectId,
    /// The model that gave the scores.
    pub model: Model,
    /// How many commits were read.
    pub commits: usize,
    /// How many of them call themselves fixes.
    pub fixes: usize,
    /// Files that could not be analysed. Every format lists them.
    pub skipped: Vec<Skipped>,
}

/// The result of reviewing a change.
#[derive(Clone, Debug)]
pub struct Review {
    /// What it was computed from.
    pub basis: Basis,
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
