//! Which files the commits of a window changed.

use foldhash::HashMap;
use rayon::prelude::*;

use super::{PathSet, Repository, Result};
use crate::types::{FileChange, ObjectId, Window};

/// The fewest comparisons worth handing to a thread, when they are of a few paths and of whole trees.
const LEAST_NARROW_RUN: usize = 16;
const LEAST_WIDE_RUN: usize = 2;

/// A commit and one of its parents.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The commit's position.
    pub position: usize,
    /// Which parent.
    pub nth: usize,
    /// The parent's tree; `None` for a root commit.
    pub old: Option<ObjectId>,
    /// The commit's tree.
    pub new: ObjectId,
}

/// The changes of some commits against their first parents, by position. Renames are not looked for.
pub type ChangesByCommit = HashMap<u32, Vec<FileChange>>;

impl Edge {
    /// The edges from some commits to each of their parents.
    pub fn all(window: &Window, positions: &[usize]) -> Vec<Self> {
        let of_commit = |&position: &usize| {
            let commit = &window.commits[position];
            let old = |nth: usize| commit.parents.get(nth).map(|parent| parent.tree);
            (0..commit.parents.len().max(1)).map(move |nth| Self { position, nth, old: old(nth), new: commit.tree })
        };
        positions.iter().flat_map(of_commit).collect()
    }

    /// The edges from some commits to their first parents, each once, the newest first.
    pub fn first(window: &Window, mut positions: Vec<usize>) -> Vec<Self> {
        positions.sort_unstable();
        positions.dedup();
        Self::all(window, &positions).into_iter().filter(|edge| edge.nth == 0).collect()
    }
}

impl Repository {
    /// Compares the trees of each edge on all cores. Renames are not looked for.
    pub fn compare_edges(&self, edges: &[Edge], wanted: Option<&PathSet>) -> Result<Vec<Vec<FileChange>>> {
        // Neighbours share trees and delta bases, so each thread takes a long run.
        let least = if wanted.is_some() { LEAST_NARROW_RUN } else { LEAST_WIDE_RUN };
        let run = (edges.len() / (2 * rayon::current_num_threads())).max(least);
        let compare_run = |edges: &[Edge]| {
            let mut reader = self.reader();
            edges.iter().map(|edge| reader.changes(edge.old, edge.new, wanted)).collect::<Result<Vec<_>>>()
        };
        let runs: Result<Vec<_>> = edges.par_chunks(run).map(compare_run).collect();
        Ok(runs?.into_iter().flatten().collect())
    }

    /// What each of some commits changed.
    pub fn changes_of(&self, window: &Window, commits: impl IntoIterator<Item = u32>) -> Result<ChangesByCommit> {
        let edges = Edge::first(window, commits.into_iter().map(|position| position as usize).collect());
        Ok(edges.iter().map(|edge| edge.position as u32).zip(self.compare_edges(&edges, None)?).collect())
    }
}
