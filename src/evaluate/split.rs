//! Choosing origins, and the commits that follow each.

use foldhash::HashMap;

use super::Random;
use crate::types::{ObjectId, Window};

/// A long stretch of history, to cut samples from.
#[derive(Clone, Debug)]
pub struct SamplePool {
    window: Window,
    /// Every position, each after its parents, and otherwise the oldest first.
    oldest_first: Vec<usize>,
}

impl SamplePool {
    /// Puts a window in order.
    pub fn new(window: Window) -> Self {
        let mut oldest_first = window.children_first();
        oldest_first.reverse();
        Self { window, oldest_first }
    }

    /// Its commits.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// How many commits it holds.
    pub fn commits(&self) -> usize {
        self.oldest_first.len()
    }

    /// Whether it holds a commit.
    pub fn contains(&self, id: ObjectId) -> bool {
        self.window.commits.iter().any(|commit| commit.id == id)
    }

    /// Up to `count` origins on the first-parent line, the oldest first. Each has `past` commits up to it and
    /// `future` descendants, none of which another origin has.
    pub fn origins(&self, count: usize, past: usize, future: usize, random: &mut Random) -> Vec<ObjectId> {
        let commits = &self.window.commits;
        let mut is_mainline = vec![false; commits.len()];
        let first_parents = std::iter::successors(Some(0), |&it| commits[it].parents.first()?.position);
        first_parents.for_each(|position| is_mainline[position] = true);

        // The commits to spare are dealt out at random to the gaps between samples.
        let span = past.saturating_add(future);
        let count = count.min(commits.len() / span);
        let spare = commits.len() - count * span;
        let mut offsets: Vec<_> = (0..count).map(|_| random.below(spare + 1)).collect();
        offsets.sort_unstable();
        loop {
            let (mut origins, mut free) = (Vec::new(), 0);
            for (nth, offset) in offsets.iter().enumerate() {
                let earliest = (nth * span + offset).max(free) + past - 1;
                let Some(at) = (earliest..commits.len()).find(|&at| is_mainline[self.oldest_first[at]]) else { break };
                let Some(last) = self.descendants(at).nth(future - 1) else { break };
                origins.push(commits[self.oldest_first[at]].id);
                free = last + 1;
            }
            // Side branches stretch samples, which can push the last one off the end.
            if origins.len() == count || offsets.iter().all(|&offset| offset == 0) {
                return origins;
            }
            offsets.iter_mut().for_each(|offset| *offset /= 2);
        }
    }

    /// The first `len` descendants of a commit, as a window of their own.
    pub fn after(&self, origin: ObjectId, len: usize) -> Window {
        let start = self.oldest_first.iter().position(|&position| self.window.commits[position].id == origin);
        let later = start.into_iter().flat_map(|start| self.descendants(start)).take(len);
        let mut positions: Vec<_> = later.map(|at| self.oldest_first[at]).collect();
        positions.reverse();
        let renumbered: HashMap<_, _> = positions.iter().copied().zip(0..).collect();
        let mut commits: Vec<_> = positions.iter().map(|&position| self.window.commits[position].clone()).collect();
        for parent in commits.iter_mut().flat_map(|commit| &mut commit.parents) {
            parent.position = parent.position.and_then(|position| renumbered.get(&position).copied());
        }
        Window { commits }
    }

    /// The places in `oldest_first` of the descendants of the commit at one of them.
    fn descendants(&self, start: usize) -> impl Iterator<Item = usize> {
        let mut descends = vec![false; self.commits()];
        descends[self.oldest_first[start]] = true;
        (start + 1..self.commits()).filter(move |&at| {
            let position = self.oldest_first[at];
            let mut parents = self.window.commits[position].parents.iter().filter_map(|parent| parent.position);
            descends[position] = parents.any(|parent| descends[parent]);
            descends[position]
        })
    }
}
