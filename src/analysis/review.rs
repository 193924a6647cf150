//! `review`: scoring a change, and finding what to say about it.

use super::citations::Citations;
use super::diffs::Differ;
use super::history::{History, Pasts, Reach, Replayed};
use super::{Options, Result, Review, ScoredHunk, footprints, head_start};
use crate::findings::{self, Candidate, ChangedFile};
use crate::git::{Comparison, Repository, Uncommitted};
use crate::model::{FileChange, Hunk, ObjectId, Skipped, hunks};
use crate::score::{self, HEAT_MODEL, Model};
use crate::track::{DiffKey, FilePast};

/// From this many touched files on, looking at every file of every commit is quicker than picking them out.
const MANY_FILES: usize = 1000;

/// What to review.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    /// The commit that the change is to be merged into.
    pub base: ObjectId,
    /// The change's newest state.
    pub head: Head,
    /// Whether attributes come from the base, so that a change cannot take itself out of scope.
    pub trusts_only_base: bool,
}

/// The newest state of a change.
#[derive(Clone, Copy, Debug)]
pub enum Head {
    /// A commit.
    Commit(ObjectId),
    /// What has been done since `HEAD`.
    Uncommitted(Uncommitted),
}

/// Reviews a change from the history of its merge base. `limit` findings are to be given in full.
pub fn review(repo: &Repository, change: &Change, options: &Options, limit: usize) -> Result<Review> {
    let (head, tip) = match change.head {
        Head::Commit(commit) => (Some(commit), commit),
        Head::Uncommitted(_) => (None, repo.resolve("HEAD")?),
    };
    let merge_base = repo.merge_base(change.base, tip)?;
    let mut differ = Differ::new(repo, true);
    let (show, follower) = head_start::pair();
    let compare = || -> Result<_> {
        let old = repo.tree_of(merge_base)?;
        let all = match change.head {
            Head::Commit(commit) => repo.compare(Some(old), repo.tree_of(commit)?)?,
            Head::Uncommitted(place) => repo.compare_uncommitted(old, place)?,
        };
        let attributes = repo.tree_of(if change.trusts_only_base { change.base } else { tip })?;
        let touched = in_scope(repo, attributes, &all.changes, options)?;
        differ.compute(touched.iter().map(|change| vec![(DiffKey::of(change), true)]).collect())?;
        let is_text =
            |change: &&FileChange| change.old.is_some() && matches!(differ.deltas[&DiffKey::of(change)], Ok(Some(_)));
        let old_paths: Vec<_> = touched.iter().filter(is_text).map(|change| change.old_path().clone()).collect();
        let reach = match old_paths.len() {
            ..MANY_FILES => Reach::Narrow(follower.compare(repo, &old_paths.iter().collect())),
            _ => Reach::Wide,
        };
        Ok((all, touched, old_paths, reach))
    };
    let read = || History::of_full_window(repo, repo.window_with(merge_base, options.full_depth(), show)?, options);
    let (history, compared) = rayon::join(read, compare);
    let (history, (Comparison { changes: all, missing }, touched, old_paths, reach)) = (history?, compared?);

    let mut skipped: Vec<_> = missing.into_iter().map(Skipped::missing).collect();
    let mut texts = Vec::new();
    for change in &touched {
        match &differ.deltas[&DiffKey::of(change)] {
            Ok(delta) => texts.extend(delta.clone().map(|delta| (change, delta))),
            Err(reason) => skipped.push(Skipped { path: change.path.clone(), reason: *reason }),
        }
    }
    let Replayed { pasts, skipped: unreadable } = history.replay(repo, &mut differ, &old_paths, reach)?;
    skipped.extend(unreadable);
    let basis = history.basis(options, skipped)?;

    let (new_file, mut pasts) = (Pasts::default(), pasts.iter());
    let (mut files, mut literal) = (Vec::new(), Vec::new());
    for (change, delta) in &texts {
        let past = if change.old.is_some() { pasts.next().and_then(Option::as_ref) } else { Some(&new_file) };
        if let (Some(past), Some(reading)) = (past, &delta.reading) {
            files.push(ChangedFile { change, delta, reading, past: &past.lenient });
            literal.push(&past.literal);
        }
    }
    let timeline = history.deepest();
    let footprints = footprints::read(repo, &timeline.window, findings::nearby_fixes(timeline, &files))?;
    let breadths = footprints.iter().map(|(&fix, changes)| (fix, changes.len())).collect();
    let assessment = findings::assess(&files, timeline, &history.paper, &breadths, options.model);

    let score_file = |(index, (file, past)): (usize, (&ChangedFile, &&FilePast))| -> Vec<_> {
        let score_hunk = |hunk: Hunk| {
            let (linespots, heat) =
                (score::linespots(&history.paper, &past.blame, hunk.old.clone()), assessment.heat(index, &hunk));
            let score = match options.model {
                Model::Linespots => linespots,
                Model::Bugspots => score::bugspots(&history.paper, past),
                Model::Tuned => heat.map_or(0.0, |heat| HEAT_MODEL.score(&heat)),
            };
            ScoredHunk { path: file.change.path.clone(), lines: hunk.new, score, linespots, heat }
        };
        hunks(&file.delta.edits, file.delta.old_len).map(score_hunk).collect()
    };
    let scored: Vec<_> = files.iter().zip(&literal).enumerate().map(score_file).collect();
    let citations = Citations::gather(repo, timeline, &footprints, &assessment.candidates, &all)?;
    let finding = |candidate: Candidate| {
        let linespots = scored[candidate.file][candidate.anchor.hunk].linespots;
        citations.finding(repo, files[candidate.file].change, candidate, linespots)
    };
    let findings = assessment.candidates.into_iter().map(finding).collect::<Result<_>>()?;
    Ok(Review { basis, head, files: files.len(), findings, limit, hunks: scored.concat() })
}

/// The edited files in scope. A rename out of scope still counts, so that it cannot hide a change.
fn in_scope(repo: &Repository, tree: ObjectId, all: &[FileChange], options: &Options) -> Result<Vec<FileChange>> {
    let edited = all.iter().enumerate().filter(|(_, change)| change.old != change.new);
    let mut paths: Vec<_> = edited
        .flat_map(|(index, it)| it.renamed_from.iter().chain([&it.path]).map(move |path| (index, path)))
        .collect();
    options.scope.retain(repo, tree, &mut paths, |(_, path)| path)?;
    paths.dedup_by_key(|(index, _)| *index);
    Ok(paths.into_iter().map(|(index, _)| all[index].clone()).collect())
}
