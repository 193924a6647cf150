//! What every analysis is told.

use crate::fixes::Detection;
use crate::git::{self, Result, Scope};
use crate::types::{Model, SkipReason, Skipped};

/// The depth of the Linespots and Bugspots papers.
const PAPER_DEPTH: usize = 500;
/// The depth that backtests favour for the tuned model.
const TUNED_DEPTH: usize = 2000;

/// What every analysis is told.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How to score lines.
    pub model: Model,
    /// How many commits to read at most, if the user said.
    pub depth: Option<usize>,
    /// How to tell fixes.
    pub detection: Detection,
    /// Which files to analyse.
    pub scope: Scope,
    /// Whether to leave out files that the clone lacks, where it would otherwise be an error.
    pub skip_missing: bool,
}

impl Options {
    /// The depth of the tuned model, and of the search for evidence under any model.
    pub fn full_depth(&self) -> usize {
        self.depth.unwrap_or(TUNED_DEPTH)
    }

    /// The depth of the Linespots and Bugspots scores.
    pub fn paper_depth(&self) -> usize {
        match (self.model, self.depth) {
            (Model::Linespots | Model::Bugspots, Some(depth)) => depth,
            _ => self.full_depth().min(PAPER_DEPTH),
        }
    }

    /// The depth of the chosen model.
    pub fn model_depth(&self) -> usize {
        if self.model == Model::Tuned { self.full_depth() } else { self.paper_depth() }
    }

    /// Sorts the files that could not be read, and fails on a missing one unless that is allowed.
    pub fn tolerate(&self, mut skipped: Vec<Skipped>) -> Result<Vec<Skipped>> {
        skipped.sort();
        skipped.dedup_by(|a, b| a.path == b.path);
        match skipped.iter().find(|file| file.reason == SkipReason::Missing && !self.skip_missing) {
            Some(file) => Err(git::Error::MissingFile(file.path.clone())),
            None => Ok(skipped),
        }
    }
}
