//! What the analyses return.

use bstr::BString;

use super::Finding;
use crate::git::LeftOut;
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
    /// The other changed files.
    pub left_out: Vec<LeftOutFile>,
    /// The `include` patterns that match no file.
    pub idle_patterns: Vec<String>,
    /// Whether a shallow clone ended the search for old fixes.
    pub is_history_cut: bool,
    /// Every finding that is not acknowledged, the most pressing first.
    pub findings: Vec<Finding>,
    /// The findings that the change shows its author to know.
    pub acknowledged: Vec<Finding>,
    /// How many findings the user wants, if they said.
    pub max_findings: Option<usize>,
    /// Every hunk in scope, by path and line.
    pub hunks: Vec<ScoredHunk>,
}

/// How many findings people read before they stop reading.
pub const FINDINGS_FOR_PEOPLE: usize = 3;

impl Review {
    /// How many findings text and comments give in full.
    pub fn limit(&self) -> usize {
        self.max_findings.unwrap_or(FINDINGS_FOR_PEOPLE)
    }

    /// The findings that text and comments give in full.
    pub fn shown(&self) -> &[Finding] {
        &self.findings[..self.limit().min(self.findings.len())]
    }

    /// The findings that formats for programs hold: all, unless the user set a limit.
    pub fn reported(&self) -> &[Finding] {
        if self.max_findings.is_some() { self.shown() } else { &self.findings }
    }
}

/// A changed file that is not scored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOutFile {
    /// Its path.
    pub path: BString,
    /// Why.
    pub why: Omission,
}

/// Why a changed file is not scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    /// It is not in scope.
    Scope(LeftOut),
    /// Git takes it for binary, as it does text in UTF-16.
    NotText,
}

/// A hunk of a change, with its scores.
#[derive(Clone, Debug)]
pub struct ScoredHunk {
    /// The file's path in the head; for a deleted file, the path that it had.
    pub path: BString,
    /// The hunk in the head, context included; empty if nothing is left of the file.
    pub lines: Lines,
    /// The file's score under the Bugspots model, and otherwise the same as `linespots`.
    pub score: f64,
    /// The mean Linespots score of the hunk's old side.
    pub linespots: f64,
}
