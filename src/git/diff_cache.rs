//! Diffing blobs on all cores, each pair once.

use super::{Blob, Reader, Repository, Result, Whitespace, diff};
use crate::lang::{CodeDiff, FileDiff, Syntax};
use crate::types::{FileChange, ObjectId, SkipReason, is_binary};
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

/// How many diffs of one file a thread takes, at least and at most. Each run starts by unpacking a chain of deltas.
const RUN: [usize; 2] = [4, 48];

/// Names a diff, so that it is computed once however many commits and merges need it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DiffKey {
    /// The old content; `None` for a new file.
    pub old: Option<ObjectId>,
    /// The new content; `None` for a deleted file.
    pub new: Option<ObjectId>,
    /// The file's language.
    pub syntax: Syntax,
    /// Whether the project has declared the commit to be mere formatting.
    pub is_reformatting: bool,
}

impl DiffKey {
    /// The diff of a change that is not declared to be mere formatting.
    pub fn of(change: &FileChange) -> Self {
        Self { old: change.old, new: change.new, syntax: Syntax::of(&change.path), is_reformatting: false }
    }
}

/// Computed diffs. `Ok(None)` is a change to or from a binary file.
pub type KnownDiffs = HashMap<DiffKey, Outcome>;

/// Computes diffs and remembers them.
pub struct DiffCache<'a> {
    repo: &'a Repository,
    /// What has been computed.
    pub deltas: KnownDiffs,
}

/// A diff to compute, and whether it needs a [`CodeDiff`].
pub type DiffRequest = (DiffKey, bool);

impl<'a> DiffCache<'a> {
    /// An empty cache.
    pub fn new(repo: &'a Repository) -> Self {
        Self { repo, deltas: KnownDiffs::default() }
    }

    /// Computes the diffs that are not known yet. Each list holds versions of one file.
    pub fn compute(&mut self, mut lists: Vec<Vec<DiffRequest>>) -> Result<()> {
        let mut open: HashMap<DiffKey, bool> = HashMap::default();
        for &(key, needs_reading) in lists.iter().flatten() {
            let lacks_reading =
                |known: &_| matches!(known, Ok(Some(delta)) if Arc::<FileDiff>::as_ref(delta).reading.is_none());
            if self.deltas.get(&key).is_none_or(|known| needs_reading && lacks_reading(known)) {
                *open.entry(key).or_default() |= needs_reading;
            }
        }
        for list in &mut lists {
            *list = list.iter().filter_map(|(key, _)| open.remove_entry(key)).collect();
        }
        self.repo.prefetch(lists.iter().flatten().flat_map(|(key, _)| [key.old, key.new]).flatten());

        self.repo.sort_for_reading(&mut lists, |list| list.first()?.0.new);
        let run =
            (lists.iter().map(Vec::len).sum::<usize>() / (6 * rayon::current_num_threads())).clamp(RUN[0], RUN[1]);
        let runs: Vec<_> = lists.iter().flat_map(|list| list.chunks(run)).collect();
        let compute_run = |reader: &mut Reader, run: &&[DiffRequest]| self.compute_run(reader, run);
        let computed: Result<Vec<_>> =
            runs.par_iter().with_max_len(1 + runs.len() / 256).map_init(|| self.repo.reader(), compute_run).collect();
        self.deltas.extend(computed?.into_iter().flatten());
        Ok(())
    }

    fn compute_run(&self, reader: &mut Reader, run: &[DiffRequest]) -> Result<Vec<(DiffKey, Outcome)>> {
        // A version is the old side of one diff and the new side of the next.
        let mut recent: Vec<(Option<ObjectId>, Blob)> = Vec::new();
        let compute = |&(key, needs_reading): &DiffRequest| {
            let mut read = |blob: Option<ObjectId>| match recent.iter().position(|(id, _)| *id == blob) {
                Some(index) => Ok(recent.swap_remove(index).1),
                None => blob.map_or(Ok(Ok(Vec::new())), |blob| reader.blob(blob)),
            };
            let (new, old) = (read(key.new)?, read(key.old)?);
            let outcome = match (&old, &new) {
                (Err(reason), _) | (_, Err(reason)) => Err(*reason),
                (Ok(old), Ok(new)) => Ok(delta(&key, [old, new], needs_reading).map(Arc::new)),
            };
            recent = vec![(key.old, old), (key.new, new)];
            Ok((key, outcome))
        };
        self.repo.progress().advance(run.len());
        run.iter().map(compute).collect()
    }
}

type Outcome = std::result::Result<Option<Arc<FileDiff>>, SkipReason>;

fn delta(key: &DiffKey, [old, new]: [&[u8]; 2], needs_reading: bool) -> Option<FileDiff> {
    if is_binary(old) || is_binary(new) {
        return None;
    }
    let patch = diff(old, new, Whitespace::Counts);
    let reading =
        || CodeDiff::new(key.syntax, key.is_reformatting, [old, new], &patch, || diff(old, new, Whitespace::Ignored));
    let reading = needs_reading.then(reading);
    Some(FileDiff { old_len: patch.old_len, new_len: patch.new_len, edits: patch.edits, reading })
}
