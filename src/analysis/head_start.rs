//! Comparing trees while the commits are still being read, which only one thread can do.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Weak};

use foldhash::HashMap;

use crate::git::{PathSet, Repository};
use crate::model::{Commit, FileChange, ObjectId};

/// Waking the other thread costs as much as a few comparisons.
const BATCH: usize = 16;

/// An old tree and a new one.
type Trees = (Option<ObjectId>, ObjectId);

/// The changes to some paths, for as many pairs of trees as there was time for.
pub(super) type HeadStart = HashMap<Trees, Vec<FileChange>>;

/// Follows a walk on another thread.
pub(super) struct Follower {
    batches: Receiver<Vec<Trees>>,
    walk: Weak<()>,
}

/// What a walk shows its commits to, and the follower that this feeds until it is dropped.
pub(super) fn pair() -> (impl FnMut(&Commit) + Send, Follower) {
    let ((sender, batches), alive) = (mpsc::channel(), Arc::new(()));
    let follower = Follower { batches, walk: Arc::downgrade(&alive) };
    let mut batch = Vec::new();
    let show = move |commit: &Commit| {
        let _ = &alive;
        batch.extend(commit.parents.iter().map(|parent| (Some(parent.tree), commit.tree)));
        if batch.len() >= BATCH {
            // Without a follower there is just no head start.
            let _ = sender.send(std::mem::take(&mut batch));
        }
    };
    (show, follower)
}

impl Follower {
    /// Compares until the walk ends, when all threads can share the rest. Errors are left for them to meet.
    pub fn compare(self, repo: &Repository, wanted: &PathSet) -> HeadStart {
        let mut reader = repo.reader();
        let edges = self.batches.iter().flatten().take_while(|_| self.walk.strong_count() > 0);
        edges.map_while(|(old, new)| Some(((old, new), reader.changes(old, new, Some(wanted)).ok()?))).collect()
    }
}
