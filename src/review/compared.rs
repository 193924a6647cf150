//! The edited files of a change, with their diffs.

use bstr::BString;

use super::{Change, LeftOutFile, Omission};
use crate::git::{FilePair, LeftOut, Repository, Result, TreeDiff};
use crate::history::Options;
use crate::lang::{Role, Syntax};
use crate::types::{File, FileChange, ObjectId, Skipped};

/// A change, compared with its merge base.
pub struct Compared {
    /// Every changed file.
    pub(super) all: Vec<FileChange>,
    /// The edited text files in scope, by path.
    pub(super) sources: Vec<FilePair>,
    /// The edited files of test code that are not in scope.
    pub(super) tests: Vec<FilePair>,
    pub(super) left_out: Vec<LeftOutFile>,
    pub(super) skipped: Vec<Skipped>,
}

impl Compared {
    /// Reads the files that a change edits.
    pub fn new(repo: &Repository, change: &Change, merge_base: ObjectId, options: &Options) -> Result<Self> {
        let TreeDiff { changes: all, missing } = change.files(repo, merge_base)?;
        let edited: Vec<_> = all.iter().filter(|change| change.old != change.new).collect();
        let is_code = |it: &&&FileChange| {
            matches!(Role::of(&it.path), Role::Source | Role::Test) && Syntax::of(&it.path).is_program()
        };
        repo.prefetch_with_next(edited.iter().filter(is_code).flat_map(|change| change.blobs()));
        let (mut read, mut is_source, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        for (&change, why) in edited.iter().zip(sort(repo, change.trusted_tree(repo)?, &edited, options)?) {
            left_out.extend(why.map(|why| LeftOutFile { path: change.path.clone(), why: Omission::Scope(why) }));
            if why.is_none_or(|why| why == LeftOut::Role(Role::Test) && Syntax::of(&change.path).is_program()) {
                read.push(change);
                is_source.push(why.is_none());
            }
        }
        let (mut sources, mut tests) = (Vec::new(), Vec::new());
        let mut skipped: Vec<_> = missing.into_iter().map(Skipped::missing).collect();
        for ((change, is_source), pair) in read.iter().zip(is_source).zip(repo.file_pairs(&read)?) {
            match pair {
                Ok(Some(pair)) => if is_source { &mut sources } else { &mut tests }.push(pair),
                Ok(None) => left_out
                    .extend(is_source.then(|| LeftOutFile { path: change.path.clone(), why: Omission::NotText })),
                Err(reason) => skipped.push(Skipped { path: change.path.clone(), reason }),
            }
        }
        Ok(Self { all, sources, tests, left_out, skipped })
    }

    /// The paths in the merge base of the source files that are not new.
    pub(super) fn old_paths(&self) -> Vec<BString> {
        self.sources.iter().filter(|pair| pair.change.old.is_some()).map(|it| it.change.old_path().clone()).collect()
    }
}

/// Why each file is left out, if it is. A rename out of scope still counts, so that it cannot hide a change.
fn sort(repo: &Repository, tree: ObjectId, changes: &[&FileChange], options: &Options) -> Result<Vec<Option<LeftOut>>> {
    // The old content decides, so that a change cannot take a file out by adding a generator's header.
    let files_of = |change: &FileChange| {
        let paths = [change.path.clone()].into_iter().chain(change.renamed_from.clone());
        let blob = change.old.or(change.new);
        paths.filter_map(move |path| Some(File { path, blob: blob? }))
    };
    let files: Vec<_> = changes.iter().flat_map(|change| files_of(change)).collect();
    let mut sorted = options.scope.sort(repo, tree, &files)?.into_iter();
    let why = |change: &&FileChange| {
        let now = sorted.next().flatten();
        if change.renamed_from.is_some() { sorted.next().flatten().and(now) } else { now }
    };
    Ok(changes.iter().map(why).collect())
}
