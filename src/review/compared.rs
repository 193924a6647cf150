//! The edited files of a change, with their diffs.

use std::sync::Arc;

use bstr::BString;

use super::Change;
use crate::git::{DiffCache, DiffKey, Repository, Result, TreeDiff};
use crate::history::Options;
use crate::lang::FileDiff;
use crate::types::{FileChange, ObjectId, Skipped};

/// A change, compared with its merge base.
pub(super) struct Compared {
    /// Every changed file.
    pub all: Vec<FileChange>,
    /// The edited text files in scope.
    pub texts: Vec<(FileChange, Arc<FileDiff>)>,
    pub skipped: Vec<Skipped>,
}

impl Compared {
    pub fn new(repo: &Repository, change: &Change, merge_base: ObjectId, options: &Options) -> Result<Self> {
        let TreeDiff { changes: all, missing } = change.files(repo, merge_base)?;
        let touched = in_scope(repo, change.trusted_tree(repo)?, &all, options)?;
        let mut cache = DiffCache::new(repo, true);
        cache.compute(touched.iter().map(|change| vec![(DiffKey::of(change), true)]).collect())?;
        let mut compared =
            Self { all, texts: Vec::new(), skipped: missing.into_iter().map(Skipped::missing).collect() };
        for change in touched {
            match cache.deltas[&DiffKey::of(&change)].clone() {
                Ok(diff) => compared.texts.extend(diff.map(|diff| (change, diff))),
                Err(reason) => compared.skipped.push(Skipped { path: change.path, reason }),
            }
        }
        Ok(compared)
    }

    /// The paths in the merge base of the text files that are not new.
    pub fn old_paths(&self) -> Vec<BString> {
        self.texts.iter().filter(|(change, _)| change.old.is_some()).map(|(it, _)| it.old_path().clone()).collect()
    }
}

/// The edited files in scope. A rename out of scope still counts, so that it cannot hide a change.
fn in_scope(repo: &Repository, tree: ObjectId, all: &[FileChange], options: &Options) -> Result<Vec<FileChange>> {
    let edited = all.iter().enumerate().filter(|(_, change)| change.old != change.new);
    let mut paths: Vec<_> = edited
        .flat_map(|(index, it)| it.renamed_from.iter().chain([&it.path]).map(move |path| (index, path)))
        .collect();
    options.scope.retain(repo, tree, &mut paths, |(_, path)| path)?;
    paths.dedup_by_key(|(index, _)| *index);
    Ok(paths.into_iter().map(|(index, _)| all[index].clone()).collect())
}
