//! The graph of file versions in a window. It is built from trees alone, so it tells which blobs matter.

use std::ops::Range;
use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use foldhash::{HashMap, HashSet};

use crate::git::DiffKey;
use crate::lang::Syntax;
use crate::types::{Block, FileChange, ObjectId, Window};

/// A version of a file. A step's sources have smaller ids than it has.
pub type StepId = u32;

/// Which of two ways to follow lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// The Linespots algorithm: only fixes leave marks, on git's hunks.
    Literal,
    /// Every change leaves a mark, and lines keep their past when they are reformatted or moved.
    Lenient,
}

/// What the replay needs to know about a commit.
#[derive(Clone, Copy, Debug, Default)]
pub struct CommitRole {
    /// The position of the fix that the commit counts as, if any.
    pub fix: Option<u32>,
    /// Whether the fix counts in files where it changes no code.
    pub is_final: bool,
    /// Whether it is a fix only by faint hints.
    pub is_tentative: bool,
    /// Whether the project has declared the commit to be mere formatting.
    pub is_reformatting: bool,
    /// Whether it is a fix by its title.
    pub is_by_title: bool,
    /// Whether it names a vulnerability.
    pub is_security: bool,
}

/// Stands for a file with no past in the window, and for a parent without the file.
const NONE: StepId = StepId::MAX;

/// A merged branch that left a file alone holds a stale version, whose lines the other parent has already
/// carried. The literal rules still compare it, which takes millions of diffs in a whole history. So
/// they do that only in this many of the newest commits.
const LITERAL_MERGES: usize = 5000;

struct Step {
    /// `None` for a version from before the window, or before anything marked the file.
    commit: Option<u32>,
    path: u32,
    blob: u32,
    sources: Range<u32>,
}

/// The graph of file versions in a window.
pub struct Lineage<'a> {
    pub(super) rules: Rules,
    pub(super) window: &'a Window,
    pub(super) roles: &'a [CommitRole],
    steps: Vec<Step>,
    sources: Vec<StepId>,
    moved_in: HashMap<StepId, Vec<(StepId, Vec<Block>)>>,
    paths: Numbering<BString>,
    blobs: Numbering<ObjectId>,
    roots: HashMap<(u32, u32), StepId>,
    /// For each commit that still has children to come, the step at each path.
    trees: HashMap<usize, Arc<Vec<StepId>>>,
    children_to_come: Vec<u32>,
}

impl<'a> Lineage<'a> {
    /// An empty graph, for commits with these causes.
    pub fn new(window: &'a Window, roles: &'a [CommitRole], rules: Rules) -> Self {
        Self {
            rules,
            window,
            roles,
            steps: Vec::new(),
            sources: Vec::new(),
            moved_in: HashMap::default(),
            paths: Numbering::default(),
            blobs: Numbering::default(),
            roots: HashMap::default(),
            trees: HashMap::default(),
            children_to_come: window.child_counts(),
        }
    }

    /// Adds a commit after its parents, with its changes against each of them, sorted by path.
    pub fn add(&mut self, position: usize, changes: &[Vec<FileChange>]) {
        let commit = &self.window.commits[position];
        let mut parents: Vec<_> = commit.parents.iter().map(|parent| self.take_tree(parent.position)).collect();
        parents.resize(changes.len(), Arc::default());

        // For each path that needs a look, its change against each parent.
        let mut touched: std::collections::BTreeMap<u32, Vec<Option<&FileChange>>> = Default::default();
        let mut updates = Vec::new();
        for (nth, change) in changes.iter().enumerate().flat_map(|(nth, list)| list.iter().map(move |it| (nth, it))) {
            if change.new.is_none() || change.renamed_from.is_some() {
                updates.extend(self.paths.find(change.old_path().as_bstr()).map(|path| (path, NONE)));
            }
            if change.new.is_some() {
                touched.entry(self.paths.number(&change.path)).or_insert_with(|| vec![None; changes.len()])[nth] =
                    Some(change);
            }
        }
        // Both sides of a merge can reach the same content by different ways.
        let gone: HashSet<u32> = updates.iter().map(|&(path, _)| path).collect();
        for other in &parents[1..] {
            let differs = |&path: &u32| ![NONE, at(&parents[0], path)].contains(&at(other, path));
            for path in (0..other.len() as u32).filter(differs).filter(|path| !gone.contains(path)) {
                touched.entry(path).or_insert_with(|| vec![None; changes.len()]);
            }
        }
        for (path, changes) in touched {
            updates.push((path, self.version(position, path, &parents, &changes)));
        }

        let mut tree = parents.swap_remove(0);
        for (path, step) in updates {
            if at(&tree, path) != step {
                let tree = Arc::make_mut(&mut tree);
                tree.resize(tree.len().max(path as usize + 1), NONE);
                tree[path as usize] = step;
            }
        }
        self.trees.insert(position, tree);
    }

    fn take_tree(&mut self, parent: Option<usize>) -> Arc<Vec<StepId>> {
        let Some(parent) = parent else { return Arc::default() };
        self.children_to_come[parent] -= 1;
        let is_last = self.children_to_come[parent] == 0;
        if is_last { self.trees.remove(&parent) } else { self.trees.get(&parent).cloned() }.unwrap_or_default()
    }

    /// The step of a file in a commit: a new one, or a parent's if that says it all.
    fn version(
        &mut self,
        position: usize,
        path: u32,
        parents: &[Arc<Vec<StepId>>],
        changes: &[Option<&FileChange>],
    ) -> StepId {
        let step_before = |tree: &[StepId], change: &Option<&FileChange>| match change {
            Some(FileChange { old: None, .. }) => NONE,
            Some(FileChange { renamed_from: Some(old), .. }) => self.step_at(tree, old.as_bstr()),
            _ => at(tree, path),
        };
        let mut sources: Vec<_> = parents.iter().zip(changes).map(|(tree, change)| step_before(tree, change)).collect();
        let is_fix = self.roles[position].fix.is_some() && changes[0].is_some();
        let is_unchanged = |nth: &usize| changes[*nth].is_none_or(|change| change.old == change.new);
        let unchanged = (0..changes.len()).find(is_unchanged);
        let has_no_past = sources.iter().all(|&source| source == NONE);
        if !is_fix && has_no_past && (self.rules == Rules::Literal || unchanged.is_some()) {
            return NONE;
        }
        if !is_fix && let Some(same) = unchanged.map(|nth| sources[nth]) {
            let skips_stale = self.rules == Rules::Lenient || position >= LITERAL_MERGES;
            let adds_nothing = |other| other == NONE || other == same || skips_stale && self.descends_from(same, other);
            if sources.iter().all(|&other| adds_nothing(other)) {
                return same;
            }
        }

        let blob = match changes.iter().flatten().find_map(|change| change.new) {
            Some(blob) => self.blobs.number(&blob),
            None => sources.iter().find(|&&source| source != NONE).map_or(0, |&it| self.steps[it as usize].blob),
        };
        for (source, change) in sources.iter_mut().zip(changes).filter(|(source, _)| **source == NONE) {
            let (path, blob) = match change {
                Some(FileChange { old: None, .. }) => continue,
                Some(change @ FileChange { old: Some(old), .. }) => {
                    (self.paths.number(change.old_path()), self.blobs.number(old))
                }
                None => (path, blob),
            };
            *source = self.root(path, blob);
        }
        let moved_in = changes[0].iter().flat_map(|change| &change.moved_in);
        let moved_in = moved_in.map(|it| (self.step_at(&parents[0], it.from.path.as_bstr()), it.blocks.clone()));
        let moved_in: Vec<_> = moved_in.filter(|&(from, _)| from != NONE && self.rules == Rules::Lenient).collect();
        if !moved_in.is_empty() {
            self.moved_in.insert(self.steps.len() as StepId, moved_in);
        }
        self.push(Some(position as u32), path, blob, &sources)
    }

    fn root(&mut self, path: u32, blob: u32) -> StepId {
        let root = self.roots.get(&(path, blob)).copied().unwrap_or_else(|| self.push(None, path, blob, &[]));
        *self.roots.entry((path, blob)).or_insert(root)
    }

    fn push(&mut self, commit: Option<u32>, path: u32, blob: u32, sources: &[StepId]) -> StepId {
        let start = self.sources.len() as u32;
        self.sources.extend(sources);
        self.steps.push(Step { commit, path, blob, sources: start..self.sources.len() as u32 });
        self.steps.len() as StepId - 1
    }

    fn step_at(&self, tree: &[StepId], path: &BStr) -> StepId {
        self.paths.find(path).map_or(NONE, |path| at(tree, path))
    }

    fn descends_from(&self, step: StepId, ancestor: StepId) -> bool {
        step != NONE && self.ancestry(step).find(|&it| it <= ancestor) == Some(ancestor)
    }

    /// A step and all that it descends from, the newest first.
    pub fn ancestry(&self, step: StepId) -> impl Iterator<Item = StepId> {
        let mut pending = std::collections::BTreeSet::from([step]);
        std::iter::from_fn(move || pending.pop_last().inspect(|&step| pending.extend(self.sources(step).flatten())))
    }

    /// The step of a file in the window's newest commit, if it has a past in the window.
    pub fn tip(&self, path: &BStr) -> Option<StepId> {
        self.step_in(0, path)
    }

    /// The same for any commit that has been added, until its last child is.
    pub fn step_in(&self, position: usize, path: &BStr) -> Option<StepId> {
        Some(self.step_at(self.trees.get(&position)?, path)).filter(|&step| step != NONE)
    }

    /// Every step, parents first.
    pub fn steps(&self) -> Range<StepId> {
        0..self.steps.len() as StepId
    }

    /// The position of the commit that made a version; `None` if its past is unknown.
    pub fn commit(&self, step: StepId) -> Option<usize> {
        self.steps[step as usize].commit.map(|position| position as usize)
    }

    /// The path at which a version was made.
    pub fn path(&self, step: StepId) -> &BString {
        &self.paths.values[self.steps[step as usize].path as usize]
    }

    /// A version's content.
    pub fn blob(&self, step: StepId) -> ObjectId {
        self.blobs.values[self.steps[step as usize].blob as usize]
    }

    /// The version in each parent; `None` where the parent lacks the file.
    pub fn sources(&self, step: StepId) -> impl Iterator<Item = Option<StepId>> {
        let Range { start, end } = self.steps[step as usize].sources;
        self.sources[start as usize..end as usize].iter().map(|&source| (source != NONE).then_some(source))
    }

    /// The versions of other files from which blocks were moved here.
    pub fn moved_in(&self, step: StepId) -> &[(StepId, Vec<Block>)] {
        self.moved_in.get(&step).map_or(&[], Vec::as_slice)
    }

    /// The diff from a source to a step; `None` if their content is the same.
    pub fn diff_key(&self, source: Option<StepId>, step: StepId) -> Option<DiffKey> {
        let (old, new) = (source.map(|source| self.blob(source)), Some(self.blob(step)));
        let is_reformatting = self.commit(step).is_some_and(|position| self.roles[position].is_reformatting);
        (old != new).then(|| DiffKey { old, new, syntax: Syntax::of(self.path(step)), is_reformatting })
    }
}

fn at(tree: &[StepId], path: u32) -> StepId {
    tree.get(path as usize).copied().unwrap_or(NONE)
}

/// Gives values small numbers, since a long history has millions of steps.
struct Numbering<T> {
    values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashMap::default() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn find<Q: Eq + std::hash::Hash + ?Sized>(&self, value: &Q) -> Option<u32>
    where
        T: std::borrow::Borrow<Q>,
    {
        self.numbers.get(value).copied()
    }

    fn number(&mut self, value: &T) -> u32 {
        self.find(value).unwrap_or_else(|| {
            self.numbers.insert(value.clone(), self.values.len() as u32);
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }
}
