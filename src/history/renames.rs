//! Where the files of past commits are now.

use bstr::BString;
use foldhash::HashMap;
use std::collections::BTreeMap;

use super::History;
use crate::git::{Edge, PathSet, Repository, Result};
use crate::types::{FileChange, file_name};

/// Which of the present files an earlier path stands for.
pub struct Whereabouts<'a> {
    by_path: HashMap<&'a [u8], usize>,
    /// `None` for a name that several files share.
    by_name: HashMap<&'a [u8], Option<usize>>,
}

impl<'a> Whereabouts<'a> {
    /// Starts at the present.
    pub fn new(paths: &'a [BString]) -> Self {
        let mut by_name = HashMap::default();
        for (file, path) in paths.iter().enumerate() {
            by_name.entry(file_name(path)).and_modify(|sole| *sole = None).or_insert(Some(file));
        }
        Self { by_path: paths.iter().map(|path| &path[..]).zip(0..).collect(), by_name }
    }

    /// Steps back over a commit's renames.
    pub fn go_before(&mut self, changes: &'a [FileChange]) {
        let source = |it: &'a FileChange| Some((&it.renamed_from.as_ref()?[..], *self.by_path.get(&it.path[..])?));
        let sources: Vec<_> = changes.iter().filter_map(source).collect();
        self.by_path.extend(sources);
    }

    /// Beyond the commits whose renames were read, a path that is gone stands for the only file of its name.
    pub fn files<'b>(&self, paths: impl Iterator<Item = &'b BString>, is_beyond: bool) -> Vec<usize> {
        let by_name = |path| *self.by_name.get(file_name(path)).filter(|_| is_beyond)?;
        let find = |path: &'b BString| self.by_path.get(&path[..]).copied().or_else(|| by_name(path));
        let mut files: Vec<usize> = paths.filter_map(find).collect();
        files.sort_unstable();
        files.dedup();
        files
    }
}

impl History {
    /// Where files that were changed within the window are in its newest commit, for those that still exist.
    pub fn present_paths<'a>(&self, repo: &Repository, paths: &[&'a BString]) -> Result<HashMap<&'a BString, BString>> {
        let tree = self.deepest().commit(0).tree;
        let mut present = repo.files(tree, Some(&paths.iter().collect()))?;
        let mut gone = paths.to_vec();
        gone.retain(|&path| present.binary_search_by(|file| file.path.cmp(path)).is_err());
        let removals = self.removals(repo, gone.into_iter().cloned().collect())?;
        if !removals.is_empty() {
            present = repo.files(tree, None)?;
        }
        let present: Vec<_> = present.into_iter().map(|file| file.path).collect();
        let mut whereabouts = Whereabouts::new(&present);
        removals.values().for_each(|changes| whereabouts.go_before(changes));
        let found = |&path: &&'a BString| Some((path, present[*whereabouts.by_path.get(&path[..])?].clone()));
        Ok(paths.iter().filter_map(found).collect())
    }

    /// By position, the changes of the commits that removed some paths, or what those were renamed to.
    fn removals(&self, repo: &Repository, mut gone: Vec<BString>) -> Result<BTreeMap<usize, Vec<FileChange>>> {
        let window = &self.deepest().window;
        let edges =
            Edge::first(window, (0..window.commits.len()).filter(|&it| !window.commits[it].is_merge()).collect());
        let (mut removals, mut sought) = (BTreeMap::new(), gone.iter().collect::<PathSet>());
        while !gone.is_empty() {
            let lists = repo.compare_edges(&edges, Some(&gone.iter().collect()))?;
            let mut next = Vec::new();
            for (edge, _) in edges.iter().zip(lists).filter(|(_, list)| list.iter().any(|it| it.new.is_none())) {
                let changes = repo.compare(edge.old, edge.new)?.changes;
                let renamed =
                    changes.iter().filter(|it| it.renamed_from.as_ref().is_some_and(|old| gone.contains(old)));
                next.extend(renamed.map(|change| change.path.clone()).filter(|path| sought.insert(path)));
                removals.insert(edge.position, changes);
            }
            gone = next;
        }
        Ok(removals)
    }
}
