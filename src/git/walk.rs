//! Walking the commit graph: windows and merge bases.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::{Error, Reader, Repository, Result};
use crate::types::{Commit, ObjectId, Window};

/// Commits that have been read before.
pub type KnownCommits<'a> = HashMap<ObjectId, &'a Commit>;

impl Repository {
    /// The commits of `git rev-list -n DEPTH TIP`. In CI, a shallow clone is deepened as needed.
    pub fn window(&self, tip: ObjectId, depth: usize) -> Result<Window> {
        self.deepening(|| Graph::new(self).window(tip, depth))
    }

    /// A [window](Self::window) that takes what it can from `known` commits.
    pub fn window_among(&self, known: &KnownCommits, tip: ObjectId, depth: usize) -> Result<Window> {
        self.deepening(|| Graph { known: Some(known), ..Graph::new(self) }.window(tip, depth))
    }

    /// The best common ancestor of two commits. In CI, a shallow clone is deepened as needed.
    pub fn merge_base(&self, one: ObjectId, other: ObjectId) -> Result<ObjectId> {
        self.merge_bases(&[one], &[other])?.first().copied().ok_or(Error::Unrelated(one, other))
    }

    /// The commits that one of `these` and one of `those` both hold, less those that are ancestors of others.
    pub fn merge_bases(&self, these: &[ObjectId], those: &[ObjectId]) -> Result<Vec<ObjectId>> {
        self.deepening(|| Graph::new(self).merge_bases(these, those))
    }

    /// Whether a commit is `tip` or one of its ancestors.
    pub fn holds(&self, tip: ObjectId, commit: ObjectId) -> Result<bool> {
        Ok(self.merge_bases(&[tip], &[commit])? == [commit])
    }

    /// A commit's root tree.
    pub fn tree_of(&self, commit: ObjectId) -> Result<ObjectId> {
        Ok(self.reader().commit(commit)?.ok_or(Error::MissingObject(commit))?.tree)
    }
}

/// The commits met so far, numbered as they were met.
struct Graph<'a> {
    repo: &'a Repository,
    reader: Reader<'a>,
    known: Option<&'a KnownCommits<'a>>,
    commits: Vec<Commit>,
    numbers: HashMap<ObjectId, usize>,
}

const FROM_ONE: u8 = 1;
const FROM_OTHER: u8 = 2;
const BELOW_A_BASE: u8 = 4;

impl<'a> Graph<'a> {
    fn new(repo: &'a Repository) -> Self {
        Self { repo, reader: repo.reader(), known: None, commits: Vec::new(), numbers: HashMap::default() }
    }

    fn load(&mut self, id: ObjectId, child: ObjectId) -> Result<usize> {
        if let Some(&number) = self.numbers.get(&id) {
            return Ok(number);
        }
        let commit = match self.known.and_then(|known| known.get(&id)) {
            Some(&commit) => commit.clone(),
            None => self.reader.commit(id)?.ok_or_else(|| self.repo.lacks_parent(child, id))?,
        };
        self.numbers.insert(id, self.commits.len());
        self.commits.push(commit);
        Ok(self.commits.len() - 1)
    }

    fn load_parents(&mut self, number: usize) -> Result<Vec<usize>> {
        (0..self.commits[number].parents.len())
            .map(|nth| {
                let commit = &self.commits[number];
                let parent = self.load(commit.parents[nth].id, commit.id)?;
                self.commits[number].parents[nth].tree = self.commits[parent].tree;
                Ok(parent)
            })
            .collect()
    }

    /// Git's order: the newest first, and among equals the first met.
    fn priority(&self, number: usize) -> (i64, Reverse<usize>) {
        (self.commits[number].time, Reverse(number))
    }

    fn window(mut self, tip: ObjectId, depth: usize) -> Result<Window> {
        self.repo.progress().begin("commits read");
        let tip = self.load(tip, tip)?;
        let mut queue = BinaryHeap::from([self.priority(tip)]);
        let mut order = Vec::new();
        while order.len() < depth
            && let Some((_, Reverse(number))) = queue.pop()
        {
            let known = self.commits.len();
            order.push((number, self.load_parents(number)?));
            queue.extend((known..self.commits.len()).map(|parent| self.priority(parent)));
            self.repo.progress().advance(1);
        }
        let mut positions = vec![None; self.commits.len()];
        for (position, (number, _)) in order.iter().enumerate() {
            positions[*number] = Some(position);
        }
        let mut loaded: Vec<_> = self.commits.into_iter().map(Some).collect();
        let commits = order.into_iter().filter_map(|(number, parents)| {
            let mut commit = loaded[number].take()?;
            for (parent, number) in commit.parents.iter_mut().zip(parents) {
                parent.position = positions[number];
            }
            Some(commit)
        });
        Ok(Window { commits: commits.collect() })
    }

    /// Unlike gix's, this fails at a shallow boundary that could hide a better base.
    fn merge_bases(mut self, these: &[ObjectId], those: &[ObjectId]) -> Result<Vec<ObjectId>> {
        let mut load = |ids: &[ObjectId]| ids.iter().map(|&id| self.load(id, id)).collect::<Result<Vec<_>>>();
        let (these, those) = (load(these)?, load(those)?);
        let candidates = self.common_ancestors(&these, &those)?;
        let mut bases = Vec::new();
        for &candidate in &candidates {
            // Wrong clocks can put a commit before its descendant.
            let rivals: Vec<_> = candidates.iter().copied().filter(|&rival| rival != candidate).collect();
            if rivals.is_empty() || !self.common_ancestors(&[candidate], &rivals)?.contains(&candidate) {
                bases.push(self.commits[candidate].id);
            }
        }
        Ok(bases)
    }

    fn common_ancestors(&mut self, these: &[usize], those: &[usize]) -> Result<Vec<usize>> {
        let mut paint: HashMap<usize, u8> = HashMap::default();
        for (tips, colour) in [(these, FROM_ONE), (those, FROM_OTHER)] {
            tips.iter().for_each(|&tip| *paint.entry(tip).or_default() |= colour);
        }
        let mut queue: BinaryHeap<_> = paint.keys().map(|&tip| self.priority(tip)).collect();
        let (mut found, mut cuts) = (Vec::new(), Vec::new());
        while queue.iter().any(|(_, Reverse(number))| paint[number] & BELOW_A_BASE == 0)
            && let Some((_, Reverse(number))) = queue.pop()
        {
            let mut colour = paint[&number];
            if colour == FROM_ONE | FROM_OTHER {
                colour |= BELOW_A_BASE;
                paint.insert(number, colour);
                found.push(number);
            }
            let parents = match self.load_parents(number) {
                Err(Error::Shallow(_)) => {
                    cuts.push(number);
                    continue;
                }
                parents => parents?,
            };
            for parent in parents {
                let old = paint.entry(parent).or_default();
                if *old & colour != colour {
                    *old |= colour;
                    queue.push(self.priority(parent));
                }
            }
        }
        match cuts.into_iter().find(|cut| paint[cut] & BELOW_A_BASE == 0) {
            Some(cut) => Err(Error::Shallow(self.commits[cut].id)),
            None => Ok(found),
        }
    }
}
