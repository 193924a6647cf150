//! `fixes`: the verdict on each commit of a window.

use std::borrow::Cow;

use foldhash::HashSet;

use super::diffs::Differ;
use super::history::reformatting_commits;
use super::{Basis, Options, Result, footprints};
use crate::findings::CitedFix;
use crate::fixes::judge;
use crate::git::Repository;
use crate::model::{FileChange, ObjectId, Skipped};
use crate::track::{DiffKey, Reading};

/// A commit, and whether it is a fix.
#[derive(Clone, Debug)]
pub struct JudgedCommit {
    /// The commit.
    pub commit: CitedFix,
    /// Whether it adds to the scores of files in scope.
    pub is_fix: bool,
    /// Why.
    pub reason: Cow<'static, str>,
}

/// Judges each commit of the model's window, the newest first: by its message, and then by its diff.
pub fn fixes(repo: &Repository, rev: ObjectId, options: &Options) -> Result<(Basis, Vec<JudgedCommit>)> {
    let window = repo.window(rev, options.model_depth())?;
    let (tree, verdicts) = (window.commits[0].tree, judge(&window, &options.detection));
    let mut commits: Vec<_> = (0..)
        .zip(window.commits.iter().zip(&verdicts))
        .map(|(position, (commit, verdict))| JudgedCommit {
            commit: CitedFix::new(commit),
            is_fix: verdict.counts_as == Some(position),
            reason: verdict.reason.clone(),
        })
        .collect();

    let open = (0..).zip(&commits).filter(|&(position, it)| it.is_fix && !verdicts[position as usize].is_final);
    let (positions, lists): (Vec<u32>, Vec<_>) =
        footprints::read(repo, &window, open.map(|(position, _)| position))?.into_iter().unzip();
    let lists: Vec<_> = repo.find_renames(lists, |_| true)?.into_iter().map(|it| it.changes).collect();
    let mut paths: Vec<_> = lists.iter().flatten().map(|change| &change.path).collect();
    paths.sort_unstable();
    paths.dedup();
    options.scope.retain(repo, tree, &mut paths, |path| path)?;
    let in_scope: HashSet<_> = paths.into_iter().collect();

    // One file with changed code settles a commit, so the next is read only where that is still open.
    let reformatting = reformatting_commits(repo, tree)?;
    let mut open = Vec::new();
    for (position, list) in positions.into_iter().map(|position| position as usize).zip(&lists) {
        let is_reformatting = reformatting.contains(&window.commits[position].id);
        let key = move |it: &FileChange| DiffKey { is_reformatting, ..DiffKey::of(it) };
        let files = list.iter().filter(|change| in_scope.contains(&change.path) && change.old != change.new);
        open.push((position, files.map(|change| (key(change), &change.path)).collect::<Vec<_>>()));
    }
    open.sort_unstable_by_key(|(position, _)| *position);
    let (mut differ, mut skipped) = (Differ::new(repo, false), Vec::new());
    for (nth, end) in [(0, 1), (1, usize::MAX)] {
        let mut requests: Vec<_> = open.iter().flat_map(|(_, files)| files.iter().take(end).skip(nth)).collect();
        requests.sort_by_key(|(_, path)| *path);
        let by_file = requests.chunk_by(|a, b| a.1 == b.1).map(|file| file.iter().map(|it| (it.0, true)).collect());
        differ.compute(by_file.collect())?;
        let mut changes_code = |&(key, path): &(DiffKey, &bstr::BString)| match &differ.deltas[&key] {
            Ok(delta) => delta.as_ref().and_then(|delta| delta.reading.as_ref()).is_some_and(Reading::changes_code),
            Err(reason) => {
                skipped.push(Skipped { path: path.clone(), reason: *reason });
                false
            }
        };
        open.retain(|(_, files)| !files.iter().take(end).skip(nth).any(&mut changes_code));
    }
    for (position, files) in open {
        let but =
            if files.is_empty() { "it changes no source file" } else { "it changes no code, only comments or layout" };
        let judged = &mut commits[position];
        (judged.is_fix, judged.reason) = (false, format!("{}, but {but}", judged.reason).into());
    }
    let fixes = commits.iter().filter(|commit| commit.is_fix).count();
    let basis = Basis { rev, model: options.model, commits: commits.len(), fixes, skipped: options.tolerate(skipped)? };
    Ok((basis, commits))
}
