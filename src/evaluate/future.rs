//! The ground truth of a backtest, from the same replay as the scores.

use super::{Blamed, Fault, Future, PastChange, PastHunk, Result, SamplePool, faulty_lines};
use crate::git::{DiffCache, DiffKey, Edge, Repository};
use crate::history::{History, LineWriter, Options};
use crate::types::{Edit, FileChange, ObjectId, hunks};
use std::collections::{BTreeMap, BTreeSet};

use bstr::BString;
use foldhash::{HashMap, HashSet};

/// Finds the lines that the fixes among the first `len` descendants of `origin` blamed, in files in scope.
pub fn future(repo: &Repository, pool: &SamplePool, origin: ObjectId, len: usize, options: &Options) -> Result<Future> {
    let history = History::of_window(pool.after(origin, len), options);
    let (repairs, skipped) = history.repairs(repo, repo.tree_of(origin)?, options, faulty_lines)?;
    let mut found: BTreeMap<_, Vec<u32>> = BTreeMap::new();
    for repair in &repairs {
        found.entry((repair.fix, repair.writer, &repair.path)).or_default().push(repair.line);
    }
    let faults = faults(repo, &mut DiffCache::new(repo), origin, found)?;
    Ok(Future { origin, window: history.paper.window, faults, skipped: options.tolerate(skipped)? })
}

/// Numbers the older lines as at the origin. A branch that left before it brings other versions of files.
fn faults(
    repo: &Repository,
    differ: &mut DiffCache,
    origin: ObjectId,
    found: BTreeMap<(usize, LineWriter, &BString), Vec<u32>>,
) -> Result<Vec<Fault>> {
    let files = repo.files(repo.tree_of(origin)?, Some(&found.keys().map(|key| key.2).collect()))?;
    let blobs: HashMap<_, _> = files.iter().map(|file| (&file.path, file.blob)).collect();
    let to_origin = |source: LineWriter, path: &BString| match source {
        LineWriter::Older(blob) => {
            Some(DiffKey::of(&FileChange::new(path.clone(), Some(blob), Some(*blobs.get(path)?))))
        }
        LineWriter::Commit(_) => None,
    };
    let diffs = found.keys().filter_map(|&(_, source, path)| to_origin(source, path));
    differ.compute(diffs.filter(|key| key.old != key.new).map(|key| vec![(key, false)]).collect())?;

    let mut by_fix: BTreeMap<usize, BTreeMap<_, BTreeSet<u32>>> = BTreeMap::new();
    for ((fix, source, path), lines) in found {
        let (author, edits) = match (source, to_origin(source, path)) {
            (LineWriter::Commit(position), _) => (Some(position), &[][..]),
            (_, Some(key)) if key.old == key.new => (None, &[][..]),
            (_, Some(key)) if let Ok(Some(delta)) = &differ.deltas[&key] => (None, &delta.edits[..]),
            _ => continue,
        };
        for line in lines.into_iter().filter_map(|line| line_after(edits, line)) {
            by_fix.entry(fix).or_default().entry((author, path)).or_default().insert(line);
        }
    }
    let blamed = |((author, path), lines): ((_, &BString), BTreeSet<_>)| Blamed {
        author,
        path: path.clone(),
        lines: lines.into_iter().collect(),
    };
    let fault = |(fix, files): (_, BTreeMap<_, _>)| Fault { fix, blamed: files.into_iter().map(blamed).collect() };
    Ok(by_fix.into_iter().rev().map(fault).collect())
}

/// Where an old line stands after some edits, if it is still there.
pub(super) fn line_after(edits: &[Edit], line: u32) -> Option<u32> {
    match edits[..edits.partition_point(|edit| edit.old.start <= line)].last() {
        Some(edit) => Some(edit.new.end + line.checked_sub(edit.old.end)?),
        None => Some(line),
    }
}

/// A change that adds this many lines is an import or a rewrite, which nobody reviews line by line.
const HUGE_CHANGE: u32 = 2000;

/// The non-merge commits among a future's first `count` that add lines in scope, the oldest first.
/// Each hunk says whether a fix within `horizon` commits blamed it, so the future should be that much longer.
pub fn past_changes(
    repo: &Repository,
    future: &Future,
    count: usize,
    horizon: usize,
    options: &Options,
) -> Result<Vec<PastChange>> {
    let commits = &future.window.commits;
    let positions: Vec<_> = (0..commits.len()).rev().take(count).filter(|&it| !commits[it].is_merge()).collect();
    let lists = repo.find_renames(repo.compare_edges(&Edge::all(&future.window, &positions), None)?, |_| true)?;
    let mut files = Vec::new();
    for (&position, list) in positions.iter().zip(&lists) {
        files.extend(list.changes.iter().filter(|it| it.new.is_some() && it.old != it.new).map(|it| (position, it)));
    }
    options.scope.retain(repo, repo.tree_of(future.origin)?, &mut files, |(_, change)| &change.path)?;
    let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
    for (_, change) in files.iter().rev() {
        by_path.entry(&change.path).or_default().push((DiffKey::of(change), false));
    }
    let mut differ = DiffCache::new(repo);
    differ.compute(by_path.into_values().collect())?;

    let mut changes = Vec::new();
    for files in files.chunk_by(|a, b| a.0 == b.0) {
        let commit = &commits[files[0].0];
        let blamed = future.blamed_on(files[0].0, horizon);
        let blamed: HashSet<_> = blamed.flat_map(|it| it.lines.iter().map(|&line| (&it.path, line))).collect();
        let mut change = PastChange { base: commit.parents[0].id, head: commit.id, hunks: Vec::new() };
        for (_, file) in files {
            let Ok(Some(delta)) = &differ.deltas[&DiffKey::of(file)] else { continue };
            for hunk in hunks(&delta.edits, delta.old_len) {
                let lines = || hunk.edits.iter().flat_map(|edit| edit.new.clone());
                let (added, is_blamed) = (lines().count() as u32, lines().any(|it| blamed.contains(&(&file.path, it))));
                let hunk = PastHunk { path: file.path.clone(), lines: hunk.new, added, is_blamed };
                change.hunks.extend((added > 0).then_some(hunk));
            }
        }
        if (1..HUGE_CHANGE).contains(&change.hunks.iter().map(|hunk| hunk.added).sum()) {
            changes.push(change);
        }
    }
    Ok(changes)
}
