//! What every analysis is told.

use bstr::BString;

use super::Result;
use crate::fixes::Detection;
use crate::git::{self, Globs, Repository};
use crate::model::{ObjectId, Role, SkipReason, Skipped};
use crate::score::{Model, tuned};

/// The depth of the Linespots and Bugspots papers.
const PAPER_DEPTH: usize = 500;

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
        self.depth.unwrap_or(tuned::DEPTH)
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
            Some(file) => Err(git::Error::MissingFile(file.path.clone()).into()),
            None => Ok(skipped),
        }
    }
}

/// Which files to analyse.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// If there are patterns, only files that match.
    pub include: Globs,
    /// No files that match.
    pub exclude: Globs,
    /// Every text file, and not only production source.
    pub all_files: bool,
}

impl Scope {
    /// Keeps the items whose path is in scope, going by the attributes of a tree.
    pub fn retain<T>(
        &self,
        repo: &Repository,
        tree: ObjectId,
        items: &mut Vec<T>,
        path: impl Fn(&T) -> &BString,
    ) -> Result<()> {
        items.retain(|item| {
            self.include.matches(path(item)) != Some(false) && self.exclude.matches(path(item)) != Some(true)
        });
        if !self.all_files {
            let mut roles = repo.roles(tree, &items.iter().map(&path).collect::<Vec<_>>())?.into_iter();
            items.retain(|_| roles.next() == Some(Role::Source));
        }
        Ok(())
    }
}
