//! What is under review, and which files it edits.

use std::sync::Arc;

use bstr::BString;

use crate::git::{DiffCache, DiffKey, Repository, Result, TreeDiff, Uncommitted};
use crate::history::Options;
use crate::lang::FileDiff;
use crate::types::{FileChange, ObjectId, Skipped};

/// What to review.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// The commit that the change is to be merged into.
    pub base: ObjectId,
    /// The change's newest state.
    pub head: Head,
    /// Whether attributes come from the base, so that a change cannot take itself out of scope.
    pub trusts_only_base: bool,
}

/// The newest state of a change.
#[derive(Clone, Copy, Debug)]
pub enum Head {
    /// A commit.
    Commit(ObjectId),
    /// What has been done since `HEAD`.
    Uncommitted(Uncommitted),
}

/// A change, compared with its merge base.
pub(super) struct Compared {
    /// Every changed file.
    pub all: Vec<FileChange>,
    /// The edited text files in scope.
    pub texts: Vec<(FileChange, Arc<FileDiff>)>,
    pub skipped: Vec<Skipped>,
}

impl Change {
    /// The reviewed commit; `None` for the index or the work tree.
    pub(super) fn head_commit(&self) -> Option<ObjectId> {
        if let Head::Commit(commit) = self.head { Some(commit) } else { None }
    }

    /// The change's newest commit.
    pub(super) fn tip(&self, repo: &Repository) -> Result<ObjectId> {
        self.head_commit().map_or_else(|| repo.resolve("HEAD"), Ok)
    }

    pub(super) fn compare(&self, repo: &Repository, merge_base: ObjectId, options: &Options) -> Result<Compared> {
        let old = repo.tree_of(merge_base)?;
        let TreeDiff { changes: all, missing } = match self.head {
            Head::Commit(commit) => repo.compare(Some(old), repo.tree_of(commit)?)?,
            Head::Uncommitted(place) => repo.compare_uncommitted(old, place)?,
        };
        let attributes = repo.tree_of(if self.trusts_only_base { self.base } else { self.tip(repo)? })?;
        let touched = in_scope(repo, attributes, &all, options)?;
        let mut cache = DiffCache::new(repo, true);
        cache.compute(touched.iter().map(|change| vec![(DiffKey::of(change), true)]).collect())?;
        let mut compared =
            Compared { all, texts: Vec::new(), skipped: missing.into_iter().map(Skipped::missing).collect() };
        for change in touched {
            match cache.deltas[&DiffKey::of(&change)].clone() {
                Ok(diff) => compared.texts.extend(diff.map(|diff| (change, diff))),
                Err(reason) => compared.skipped.push(Skipped { path: change.path, reason }),
            }
        }
        Ok(compared)
    }
}

impl Compared {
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
