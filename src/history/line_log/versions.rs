//! The versions of files, and the diffs between them. What one search has read, no other reads again.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use bstr::BString;

use super::{LineSearch, SearchMemory};
use crate::git::{FilePair, PathSet, Readable, Result, VersionOrigin, Whitespace, diff};
use crate::types::{Commit, Edit, FileChange, ObjectId, Parent, Skipped};

/// When the kept pairs of versions hold this much text, they are dropped. Lexed, they take several times as much.
const KEPT_TEXT_BYTES: usize = 16 << 20;

/// A file's version in one tree, against that in an older one.
pub(super) struct VersionDiff {
    /// With its old name, if it was renamed.
    pub change: FileChange,
    /// `None` if either version is no text, or could not be read.
    pub edits: Option<Vec<Edit>>,
    pub skipped: Vec<Skipped>,
}

/// The commit that made a version of a file.
#[derive(Clone)]
pub(super) struct KnownOrigin {
    commit: ObjectId,
    /// The commits that a window must hold for a search within it to come out the same.
    entered: Arc<[ObjectId]>,
}

impl LineSearch<'_> {
    /// Where the version of a file that `start` has comes from: within the window, unless the search `is_unbounded`.
    pub(super) fn origin(&self, start: ObjectId, path: &BString, is_unbounded: bool) -> Result<VersionOrigin> {
        let (key, is_within) = ((start, path.clone(), is_unbounded), |id: &ObjectId| self.positions.contains_key(id));
        if let Some(known) = self.memory.origins.get(&key).filter(|known| known.entered.iter().all(is_within)) {
            return Ok(VersionOrigin::Commit(known.commit));
        }
        let asked = RefCell::new(Vec::new());
        let may_be_entered = |id| {
            asked.borrow_mut().extend((!is_unbounded).then_some(id));
            is_unbounded || is_within(&id)
        };
        let origin = self.memory.first_parents.origin(self.repo, start, path, may_be_entered)?;
        if let VersionOrigin::Commit(commit) = origin
            && asked.borrow().iter().all(is_within)
        {
            self.memory.origins.insert(key, KnownOrigin { commit, entered: asked.take().into() });
        }
        Ok(origin)
    }

    /// Compares a file with a parent's version. A partial clone fetches the pasts of some `others` along with its own.
    pub(super) fn diff<'a>(
        &self,
        commit: &Commit,
        parent: Option<&Parent>,
        path: &BString,
        others: impl Iterator<Item = &'a BString>,
    ) -> Result<Arc<VersionDiff>> {
        let old = parent.map(|parent| parent.tree);
        let read = || self.read_diff(commit, old, path, others).map(Arc::new);
        self.memory.diffs.get_or_work_out((old, commit.tree, path.clone()), read)
    }

    /// Both versions of a file, with what their diff amounts to.
    pub(super) fn pair(&self, change: &FileChange, commit: &Commit) -> Result<Readable<Arc<FilePair>>> {
        let SearchMemory { pairs, pair_bytes, .. } = self.memory;
        let is_reformatting = self.reformatting.contains(&commit.id);
        let key = ([change.old, change.new], is_reformatting);
        if let Some(pair) = pairs.get(&key).filter(|pair| pair.change == *change) {
            return Ok(Ok(Some(pair)));
        }
        let keep = |texts: [Vec<u8>; 2]| {
            if pair_bytes.fetch_add(texts[0].len() + texts[1].len(), Relaxed) > KEPT_TEXT_BYTES {
                pair_bytes.store(0, Relaxed);
                pairs.clear();
            }
            let pair = Arc::new(FilePair::new(change.clone(), texts, is_reformatting));
            pairs.insert(key, pair.clone());
            pair
        };
        Ok(self.repo.reader().texts(change)?.map(|texts| texts.map(keep)))
    }

    fn read_diff<'a>(
        &self,
        commit: &Commit,
        old: Option<ObjectId>,
        path: &BString,
        others: impl Iterator<Item = &'a BString>,
    ) -> Result<VersionDiff> {
        let (repo, new, mut skipped) = (self.repo, commit.tree, Vec::new());
        let Some(mut change) = repo.reader().changes(old, new, Some(&PathSet::from_iter([path])))?.pop() else {
            return Ok(VersionDiff {
                change: FileChange::new(path.clone(), None, None),
                edits: Some(Vec::new()),
                skipped,
            });
        };
        if change.old.is_none() && old.is_some() {
            let all = repo.reader().changes(old, new, None)?;
            let paired = repo.find_renames(vec![all], |change| change.path == *path)?.remove(0);
            skipped.extend(paired.missing.into_iter().map(Skipped::missing));
            change = paired.changes.into_iter().find(|change| change.path == *path).unwrap_or(change);
        }
        let paths = || others.map(|other| &other[..]).chain([&path[..], change.old_path()]).collect();
        repo.prefetch_with_past(&change, commit.id, paths)?;
        let texts = repo.reader().texts(&change)?;
        skipped.extend(texts.as_ref().err().map(|&reason| Skipped { path: change.path.clone(), reason }));
        let edits = texts.ok().flatten().map(|[old, new]| diff(&old, &new, Whitespace::Counts).edits);
        Ok(VersionDiff { change, edits, skipped })
    }
}
