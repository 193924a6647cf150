//! Commits, and the window of them that an analysis looks at.

use std::hash::{DefaultHasher, Hasher};

use bstr::ByteSlice;

use super::ObjectId;

/// A commit.
#[derive(Clone, Debug)]
pub struct Commit {
    /// The commit's name.
    pub id: ObjectId,
    /// Its root tree.
    pub tree: ObjectId,
    /// Its parents, the first parent first.
    pub parents: Vec<Parent>,
    /// When it was committed, in seconds since the epoch.
    pub time: i64,
    /// When it was authored. A cherry-pick keeps this.
    pub author_time: i64,
    /// Who wrote it.
    pub author: Author,
    /// The whole message.
    pub message: String,
}

/// A digest of an author's address. It can be compared and not shown: findings never name people.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Author(u64);

impl Author {
    /// The author with this email address, whatever its case.
    pub fn of(email: &[u8]) -> Self {
        let mut hasher = DefaultHasher::new();
        hasher.write(&email.to_lowercase());
        Self(hasher.finish())
    }
}

impl std::fmt::Debug for Author {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Author")
    }
}

/// A commit's parent, which may lie outside the window.
#[derive(Clone, Copy, Debug)]
pub struct Parent {
    /// Its position, if it is in the window.
    pub position: Option<usize>,
    /// Its name.
    pub id: ObjectId,
    /// Its root tree.
    pub tree: ObjectId,
}

impl Commit {
    /// The message's first line.
    pub fn subject(&self) -> &str {
        self.message.trim_start().lines().next().unwrap_or_default().trim_end()
    }

    /// Whether it has several parents.
    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }
}

/// Whole days from one time to another, or 0 if that is earlier.
pub fn days_between(earlier: i64, later: i64) -> u32 {
    (later.saturating_sub(earlier) / 86_400).try_into().unwrap_or(0)
}

/// The commits of `git rev-list -n DEPTH REV`, in that order.
#[derive(Clone, Debug, Default)]
pub struct Window {
    /// The commits, the newest first.
    pub commits: Vec<Commit>,
}

impl Window {
    /// The window that a smaller depth would have given.
    pub fn prefix(&self, depth: usize) -> Self {
        let mut commits = self.commits[..depth.min(self.commits.len())].to_vec();
        for parent in commits.iter_mut().flat_map(|commit| &mut commit.parents) {
            parent.position = parent.position.filter(|&position| position < depth);
        }
        Self { commits }
    }

    /// How many commits have each commit as a parent.
    pub fn child_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.commits.len()];
        for position in self.commits.iter().flat_map(|commit| &commit.parents).filter_map(|parent| parent.position) {
            counts[position] += 1;
        }
        counts
    }

    /// All positions, each after its children, and otherwise the newest first.
    ///
    /// Dates alone do not give this order, since clocks can be wrong.
    pub fn children_first(&self) -> Vec<usize> {
        let mut waiting = self.child_counts();
        let childless = (0..waiting.len()).filter(|&position| waiting[position] == 0);
        let mut ready: std::collections::BTreeSet<usize> = childless.collect();
        let mut order = Vec::with_capacity(waiting.len());
        while let Some(position) = ready.pop_first() {
            order.push(position);
            for parent in self.commits[position].parents.iter().filter_map(|parent| parent.position) {
                waiting[parent] -= 1;
                if waiting[parent] == 0 {
                    ready.insert(parent);
                }
            }
        }
        order
    }
}
