//! Which files fixes changed, and where their tests are now.

use bstr::BString;
use foldhash::{HashMap, HashSet};

use super::Result;
use super::trace::{self, Edge};
use crate::git::{PathSet, Repository};
use crate::model::{FileChange, Role, Syntax, Window};

/// The changes of some commits against their first parents, by position. Renames are not looked for.
pub(super) type Footprints = HashMap<u32, Vec<FileChange>>;

pub(super) fn read(repo: &Repository, window: &Window, commits: impl IntoIterator<Item = u32>) -> Result<Footprints> {
    let edges = first_edges(window, commits.into_iter().map(|position| position as usize).collect());
    Ok(edges.iter().map(|edge| edge.position as u32).zip(trace::compare(repo, &edges, None)?).collect())
}

fn first_edges(window: &Window, mut positions: Vec<usize>) -> Vec<Edge> {
    positions.sort_unstable();
    positions.dedup();
    trace::edges(window, &positions).into_iter().filter(|edge| edge.nth == 0).collect()
}

/// The test files that a commit added or changed. Their data files are left out.
pub(super) fn tests(footprint: &[FileChange]) -> impl Iterator<Item = &BString> {
    let is_code = |path: &BString| !matches!(Syntax::of(path), Syntax::Unknown | Syntax::Markup);
    let present = footprint.iter().filter(|change| change.new.is_some()).map(|change| &change.path);
    present.filter(move |path| is_code(path) && Role::of(path) == Role::Test)
}

/// Where files are in the window's newest commit, for those that still exist.
pub(super) fn present_paths<'a>(
    repo: &Repository,
    window: &Window,
    paths: impl IntoIterator<Item = &'a BString>,
) -> Result<HashMap<&'a BString, BString>> {
    let mut sought: HashMap<_, _> = paths.into_iter().map(|path| (path, path.clone())).collect();
    let mut found = HashMap::default();
    let mut newer_than = window.commits.len();
    while !sought.is_empty() {
        let files = repo.files(window.commits[0].tree, Some(&sought.values().collect()))?;
        let present: HashSet<_> = files.into_iter().map(|file| file.path).collect();
        found.extend(sought.extract_if(|_, now| present.contains(now)));
        if sought.is_empty() {
            break;
        }
        // Follow the commits that removed the others, the oldest first.
        let plain = (0..newer_than).filter(|&position| !window.commits[position].is_merge());
        let edges = first_edges(window, plain.collect());
        let lists = trace::compare(repo, &edges, Some(&sought.values().collect::<PathSet>()))?;
        let mut moved = HashMap::default();
        newer_than = 0;
        for (edge, _) in edges.iter().zip(lists).filter(|(_, list)| list.iter().any(|change| change.new.is_none())) {
            for change in repo.compare(edge.old, edge.new)?.changes {
                if let Some(old) = change.renamed_from.filter(|old| sought.values().any(|now| now == old)) {
                    moved.entry(old).or_insert(change.path);
                    newer_than = newer_than.max(edge.position);
                }
            }
        }
        sought = sought.into_iter().filter_map(|(path, now)| Some((path, moved.get(&now)?.clone()))).collect();
    }
    Ok(found)
}
