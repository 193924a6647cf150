//! The ground truth of a backtest, from the same replay as the scores.

use std::collections::{BTreeMap, BTreeSet};

use bstr::{BString, ByteSlice};
use foldhash::{HashMap, HashSet};

use super::diffs::Differ;
use super::history::timeline;
use super::trace::{self, Tracer};
use super::{Options, Result};
use crate::evaluate::{Blamed, Chronicle, Fault, Future, PastChange, PastHunk, faulty_lines};
use crate::git::Repository;
use crate::model::{Edit, FileChange, ObjectId, Skipped, hunks};
use crate::track::{Cause, Delta, DiffKey, Lineage, Nature, Rules, StepId};

/// A file that a fix changed, as it was before.
struct Repair {
    fix: usize,
    path: BString,
    diff: DiffKey,
    /// `None` if no commit since the origin had changed it.
    step: Option<StepId>,
}

/// Who wrote a line: a commit after the origin, or nobody since this version from outside the window.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    Commit(usize),
    Older(ObjectId),
}

/// Finds the lines that the fixes among the first `len` descendants of `origin` blamed, in files in scope.
pub fn future(
    repo: &Repository,
    chronicle: &Chronicle,
    origin: ObjectId,
    len: usize,
    options: &Options,
) -> Result<Future> {
    let timeline = timeline(chronicle.after(origin, len), &options.detection, &HashSet::default());
    let window = &timeline.window;
    // The literal rules follow lines as `git blame` does, but only from a file's first fix on.
    let as_fix = |position: usize| (!window.commits[position].is_merge()).then_some(position as u32);
    let causes = (0..window.commits.len()).map(|it| Cause { fix: as_fix(it), is_final: true, ..Cause::default() });
    let causes: Vec<_> = causes.collect();
    let (mut lineage, mut repairs) = (Lineage::new(window, &causes, Rules::Literal), Vec::new());
    let mut tracer = Tracer { repo, window, follows_moves: false, missing: Vec::new() };
    tracer.run(None, |fix, changes| {
        if timeline.causes[fix].fix == Some(fix as u32) {
            let parent = window.commits[fix].parents[0].position;
            repairs.extend(changes[0].iter().filter(|it| it.old.is_some() && it.old != it.new).map(|change| {
                let path = change.old_path().clone();
                let step = parent.and_then(|parent| lineage.step_in(parent, path.as_bstr()));
                Repair { fix, path, diff: DiffKey::of(change), step }
            }));
        }
        lineage.add(fix, changes);
    })?;
    let mut skipped: Vec<_> = tracer.missing.into_iter().map(Skipped::missing).collect();
    let tree = repo.tree_of(origin)?;
    options.scope.retain(repo, tree, &mut repairs, |repair| &repair.path)?;
    options.scope.retain(repo, tree, &mut skipped, |file| &file.path)?;

    let mut differ = Differ::new(repo, false);
    let targets: Vec<_> = repairs.iter().filter_map(|repair| repair.step).collect();
    let replay = differ.replay(&[(&lineage, &targets)])?.remove(0);
    differ.compute(repairs.iter().map(|it| vec![(it.diff, !timeline.causes[it.fix].is_final)]).collect())?;
    let mut found: BTreeMap<(usize, Source, &BString), Vec<u32>> = BTreeMap::new();
    for Repair { fix, path, diff, step } in &repairs {
        let blame = step.map(|step| replay.blame(step)).transpose();
        let (blame, delta, old) = match (blame, &differ.deltas[diff], diff.old) {
            (Ok(blame), Ok(Some(delta)), Some(old)) => (blame, delta, old),
            (Err(reason), ..) | (_, &Err(reason), _) => {
                skipped.push(Skipped { path: path.clone(), reason });
                continue;
            }
            _ => continue,
        };
        for line in faulty_lines(&repairing_edits(delta, timeline.causes[*fix]), delta.old_len) {
            let (source, path, line) = match blame.as_ref().and_then(|blame| blame.origin(line)) {
                Some(it) => {
                    let source = lineage.commit(it.step).map_or(Source::Older(lineage.blob(it.step)), Source::Commit);
                    (source, lineage.path(it.step), it.line)
                }
                None => (Source::Older(old), path, line),
            };
            found.entry((*fix, source, path)).or_default().push(line);
        }
    }
    let faults = faults(repo, &mut differ, origin, found)?;
    Ok(Future { origin, window: window.clone(), faults, skipped: options.tolerate(skipped)? })
}

/// As in the scores, what an automatically detected fix does to comments and layout does not count.
fn repairing_edits(delta: &Delta, cause: Cause) -> Vec<Edit> {
    let reading = delta.reading.as_ref().filter(|_| !cause.is_final);
    reading.map_or_else(|| delta.edits.clone(), |reading| reading.edits_of(Nature::Code))
}

/// Numbers the older lines as at the origin. A branch that left before it brings other versions of files.
fn faults(
    repo: &Repository,
    differ: &mut Differ,
    origin: ObjectId,
    found: BTreeMap<(usize, Source, &BString), Vec<u32>>,
) -> Result<Vec<Fault>> {
    let files = repo.files(repo.tree_of(origin)?, Some(&found.keys().map(|key| key.2).collect()))?;
    let blobs: HashMap<_, _> = files.iter().map(|file| (&file.path, file.blob)).collect();
    let to_origin = |source: Source, path: &BString| match source {
        Source::Older(blob) => Some(DiffKey::of(&FileChange::new(path.clone(), Some(blob), Some(*blobs.get(path)?)))),
        Source::Commit(_) => None,
    };
    let diffs = found.keys().filter_map(|&(_, source, path)| to_origin(source, path));
    differ.compute(diffs.filter(|key| key.old != key.new).map(|key| vec![(key, false)]).collect())?;

    let mut by_fix: BTreeMap<usize, BTreeMap<_, BTreeSet<u32>>> = BTreeMap::new();
    for ((fix, source, path), lines) in found {
        let (author, edits) = match (source, to_origin(source, path)) {
            (Source::Commit(position), _) => (Some(position), &[][..]),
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
fn line_after(edits: &[Edit], line: u32) -> Option<u32> {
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
    let lists = repo.find_renames(trace::compare(repo, &trace::edges(&future.window, &positions), None)?, |_| true)?;
    let mut files = Vec::new();
    for (&position, list) in positions.iter().zip(&lists) {
        files.extend(list.changes.iter().filter(|it| it.new.is_some() && it.old != it.new).map(|it| (position, it)));
    }
    options.scope.retain(repo, repo.tree_of(future.origin)?, &mut files, |(_, change)| &change.path)?;
    let mut by_path: HashMap<_, Vec<_>> = HashMap::default();
    for (_, change) in files.iter().rev() {
        by_path.entry(&change.path).or_default().push((DiffKey::of(change), false));
    }
    let mut differ = Differ::new(repo, false);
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
