//! Reading what each commit of a window changed, for all files or for the pasts of a few.

use bstr::BString;
use rayon::prelude::*;

use super::head_start::HeadStart;
use super::{Result, moves};
use crate::git::{PathSet, Repository};
use crate::model::{FileChange, ObjectId, Window};

/// How many commits are read at once. When a rename turns up, its batch is read again for the old path.
const BATCH: usize = 512;

/// A commit's changes against each parent; a root commit has one list, against nothing.
pub(super) type Changes = Vec<Vec<FileChange>>;

/// Reads the changes of a window's commits.
pub(super) struct Tracer<'a> {
    pub repo: &'a Repository,
    pub window: &'a Window,
    /// Whether to look for blocks that moved between files.
    pub follows_moves: bool,
    /// Files that might have been renamed, but whose content the clone lacks.
    pub missing: Vec<BString>,
}

/// A commit and one of its parents.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub position: usize,
    pub nth: usize,
    pub old: Option<ObjectId>,
    pub new: ObjectId,
}

impl Tracer<'_> {
    /// Visits each commit after its parents, with its changes to all files or to the pasts of some paths.
    pub fn run(
        &mut self,
        narrow: Option<(&[BString], HeadStart)>,
        mut visit: impl FnMut(usize, &Changes),
    ) -> Result<()> {
        self.repo.progress().begin("commits compared");
        let order = self.window.children_first();
        let mut found: Vec<Changes> =
            self.window.commits.iter().map(|commit| vec![Vec::new(); commit.parents.len().max(1)]).collect();
        let is_wide = narrow.is_none();
        if let Some((paths, mut head_start)) = narrow {
            let mut wanted: PathSet = paths.iter().collect();
            for batch in order.chunks(BATCH) {
                self.read_pasts(&edges(self.window, batch), &mut wanted, &mut head_start, &mut found)?;
                self.repo.progress().advance(batch.len());
            }
        }
        for batch in order.chunks(BATCH).rev() {
            if is_wide {
                let edges = edges(self.window, batch);
                let mut lists = self.with_renames(compare(self.repo, &edges, None)?, |_| true)?;
                self.add_moves(&edges, &mut lists, true)?;
                for (edge, list) in edges.iter().zip(lists) {
                    found[edge.position][edge.nth] = list;
                }
                self.repo.progress().advance(batch.len());
            }
            for &position in batch.iter().rev() {
                visit(position, &std::mem::take(&mut found[position]));
            }
        }
        Ok(())
    }

    /// Adds the changes to wanted files, and wants the files that those came from too.
    fn read_pasts(
        &mut self,
        edges: &[Edge],
        wanted: &mut PathSet,
        head_start: &mut HeadStart,
        found: &mut [Changes],
    ) -> Result<()> {
        let mut newly_wanted: Option<PathSet> = None;
        let mut edges = edges;
        while !edges.is_empty() {
            let known = |edge: &Edge| head_start.get(&(edge.old, edge.new));
            let open: Vec<_> = edges.iter().filter(|edge| known(edge).is_none()).copied().collect();
            let mut rest = compare(self.repo, &open, Some(newly_wanted.as_ref().unwrap_or(wanted)))?.into_iter();
            let mut lists: Vec<_> =
                edges.iter().filter_map(|edge| known(edge).cloned().or_else(|| rest.next())).collect();
            self.trace_additions(edges, &mut lists)?;
            self.add_moves(edges, &mut lists, false)?;
            let (mut next, mut first) = (PathSet::default(), edges.len());
            for (index, (edge, list)) in edges.iter().zip(lists).enumerate() {
                let donors = list.iter().flat_map(|change| &change.imports).map(|import| &import.from.path);
                for source in list.iter().filter_map(|change| change.renamed_from.as_ref()).chain(donors) {
                    if wanted.insert(source) {
                        next.insert(source);
                        head_start.clear();
                        first = first.min(index);
                    }
                }
                found[edge.position][edge.nth].extend(list);
            }
            (edges, newly_wanted) = (&edges[first..], Some(next));
        }
        Ok(())
    }

    /// Replaces additions by renames. Any file of the commit can be the source, or compete for it.
    fn trace_additions(&mut self, edges: &[Edge], lists: &mut [Vec<FileChange>]) -> Result<()> {
        let is_addition = |change: &FileChange| change.old.is_none();
        let (edges, lists): (Vec<Edge>, Vec<_>) =
            edges.iter().zip(lists).filter(|(edge, list)| edge.old.is_some() && list.iter().any(is_addition)).unzip();
        let additions = lists.iter().flat_map(|list| list.iter()).filter(|change| is_addition(change));
        let additions: foldhash::HashSet<_> = additions.map(|change| change.path.clone()).collect();
        let whole = self.with_renames(compare(self.repo, &edges, None)?, |change| additions.contains(&change.path))?;
        for (list, whole) in lists.into_iter().zip(whole) {
            for change in list.iter_mut().filter(|change| is_addition(change)) {
                if let Ok(index) = whole.binary_search_by(|other| other.path.cmp(&change.path)) {
                    change.clone_from(&whole[index]);
                }
            }
        }
        Ok(())
    }

    fn with_renames(
        &mut self,
        lists: Vec<Vec<FileChange>>,
        matter: impl Fn(&FileChange) -> bool + Sync,
    ) -> Result<Vec<Vec<FileChange>>> {
        let comparisons = self.repo.find_renames(lists, matter)?;
        self.missing.extend(comparisons.iter().flat_map(|comparison| comparison.missing.iter().cloned()));
        Ok(comparisons.into_iter().map(|comparison| comparison.changes).collect())
    }

    fn add_moves(&self, edges: &[Edge], lists: &mut [Vec<FileChange>], are_whole: bool) -> Result<()> {
        if !self.follows_moves {
            return Ok(());
        }
        let is_plain = |edge: &Edge| self.window.commits[edge.position].parents.len() == 1;
        moves::find(self.repo, edges.iter().copied().zip(lists).filter(|(edge, _)| is_plain(edge)).collect(), are_whole)
    }
}

/// The edges from some commits to each of their parents.
pub(super) fn edges(window: &Window, positions: &[usize]) -> Vec<Edge> {
    let of_commit = |&position: &usize| {
        let commit = &window.commits[position];
        let old = |nth: usize| commit.parents.get(nth).map(|parent| parent.tree);
        (0..commit.parents.len().max(1)).map(move |nth| Edge { position, nth, old: old(nth), new: commit.tree })
    };
    positions.iter().flat_map(of_commit).collect()
}

/// Compares the trees of each edge on all cores. Renames are not looked for.
pub(super) fn compare(repo: &Repository, edges: &[Edge], wanted: Option<&PathSet>) -> Result<Vec<Vec<FileChange>>> {
    // Neighbours share trees and delta bases, so each thread takes a long run.
    let run = (edges.len() / (2 * rayon::current_num_threads())).max(if wanted.is_some() { 16 } else { 2 });
    let compare_run = |edges: &[Edge]| {
        let mut reader = repo.reader();
        edges.iter().map(|edge| Ok(reader.changes(edge.old, edge.new, wanted)?)).collect::<Result<Vec<_>>>()
    };
    let runs: Result<Vec<_>> = edges.par_chunks(run).map(compare_run).collect();
    Ok(runs?.into_iter().flatten().collect())
}
