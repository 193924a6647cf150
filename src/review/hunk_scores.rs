//! The papers' scores of each hunk of a change. No finding depends on them.

use super::{Compared, Finding, ScoredHunk};
use crate::git::{DiffCache, FilePair, Repository, Result};
use crate::history::{History, Pasts, Reach, Timeline};
use crate::score;
use crate::types::{Hunk, Model, Skipped, hunks};

/// From this many touched files on, looking at every file of every commit is quicker than picking them out.
const MANY_FILES: usize = 1000;

/// Every hunk in scope, by path and line, and the files whose past could not be read.
pub(super) fn score(
    repo: &Repository,
    history: &History,
    compared: &Compared,
    model: Model,
) -> Result<(Vec<ScoredHunk>, Vec<Skipped>)> {
    let paths = compared.old_paths();
    let reach = if paths.len() < MANY_FILES { Reach::Narrow } else { Reach::Wide };
    let history = history.for_papers();
    let replayed = history.replay(repo, &mut DiffCache::new(repo), &paths, reach)?;
    let (mut pasts, mut scored) = (replayed.pasts.into_iter(), Vec::new());
    for pair in &compared.sources {
        let past = if pair.change.old.is_some() { pasts.next().flatten() } else { Some(Pasts::default()) };
        scored.extend(past.iter().flat_map(|past| score_file(pair, past, &history.paper, model)));
    }
    Ok((scored, replayed.skipped))
}

fn score_file(pair: &FilePair, past: &Pasts, paper: &Timeline, model: Model) -> Vec<ScoredHunk> {
    let score_hunk = |hunk: Hunk| {
        let linespots = score::linespots(paper, &past.literal.blame, hunk.old);
        let score = if model == Model::Bugspots { score::bugspots(paper, &past.literal) } else { linespots };
        ScoredHunk { path: pair.change.path.clone(), lines: hunk.new, score, linespots }
    };
    hunks(&pair.edits, pair.old.all().end).map(score_hunk).collect()
}

/// Gives each finding the Linespots score of its hunk.
pub(super) fn copy_to<'a>(findings: impl Iterator<Item = &'a mut Finding>, hunks: &[ScoredHunk]) {
    for finding in findings {
        let holds = |hunk: &&ScoredHunk| hunk.path == finding.path && finding.lines.end <= hunk.lines.end;
        finding.linespots = hunks.iter().find(holds).map_or(0.0, |hunk| hunk.linespots);
    }
}
