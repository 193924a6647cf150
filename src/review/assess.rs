//! Weighing every site of a change, and ranking what is worth saying.

use super::changed_file::CodeHunk;
use super::hotspot::Gauge;
use super::{Anchor, ChangedFile, FindingKind, ScoredHunk, undone_fix};
use crate::git::ChangesByCommit;
use crate::history::{History, Timeline};
use crate::score::{self, HEAT_MODEL, Heat};
use crate::types::{Hunk, Lines, Model};

/// The scores from which a site is a hotspot under the papers' models: about one, and two, of the newest fixes.
const LINESPOTS_BAR: f64 = 0.25;
const BUGSPOTS_BAR: f64 = 0.8;

/// A finding, before its evidence is looked up.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Why it is one.
    pub kind: FindingKind,
    /// The index of its file.
    pub file: usize,
    /// Where it sits.
    pub anchor: Anchor,
    /// Orders findings of one kind.
    pub score: f64,
    /// The positions of the fixes to cite; at least one.
    pub fixes: Vec<u32>,
}

/// What there is to say about a change.
pub struct Assessment {
    /// The findings, the most pressing first.
    pub candidates: Vec<Candidate>,
    /// Every hunk, by file and line.
    pub hunks: Vec<ScoredHunk>,
}

/// Finds the undone fixes and the hotspots of a change, and scores its hunks.
pub fn assess(files: &[ChangedFile], history: &History, fix_changes: &ChangesByCommit, model: Model) -> Assessment {
    let breadths = fix_changes.iter().map(|(&fix, changes)| (fix, changes.len())).collect();
    let gauge = Gauge::new(history.deepest(), &breadths);
    let (mut candidates, mut hunks) = (undone_fix::find(files, history.deepest()), Vec::new());
    let undone: foldhash::HashSet<_> = candidates.iter().map(|it| (it.file, it.anchor.hunk)).collect();
    for (index, file) in files.iter().enumerate() {
        let mut heats = Vec::new();
        for hunk in file.code_hunks() {
            let (heat, fixes) = gauge.measure(file, &hunk);
            if let Some(score) = hot_score(file, &hunk, &heat, &history.paper, model).filter(|_| !fixes.is_empty())
                && let Some(anchor) = Anchor::new(file, &hunk.edits, gauge.focus(file, &hunk))
                && !undone.contains(&(index, anchor.hunk))
            {
                candidates.push(Candidate { kind: FindingKind::Hotspot, file: index, anchor, score, fixes });
            }
            heats.push((hunk.old, heat));
        }
        hunks.extend(score_hunks(file, &heats, &history.paper, model));
    }
    let place = |candidate: &Candidate| (candidate.file, candidate.anchor.lines.start);
    candidates.sort_by(|a, b| a.kind.cmp(&b.kind).then(b.score.total_cmp(&a.score)).then(place(a).cmp(&place(b))));
    Assessment { candidates, hunks }
}

/// A hunk's score, if it is a hotspot. The papers' scores are taken on the lenient past, so that formatting makes no
/// finding under any model.
fn hot_score(file: &ChangedFile, hunk: &CodeHunk, heat: &Heat, paper: &Timeline, model: Model) -> Option<f64> {
    let (score, bar) = match model {
        Model::Tuned => return HEAT_MODEL.is_hot(heat).then(|| HEAT_MODEL.score(heat)),
        Model::Linespots => (score::linespots(paper, &file.past.blame, hunk.old.clone()), LINESPOTS_BAR),
        Model::Bugspots => (score::bugspots(paper, &file.past), BUGSPOTS_BAR),
    };
    (heat.is_refixed || score >= bar).then_some(score)
}

/// Scores git's hunks, given the old side and the heat of each hunk of code.
fn score_hunks(file: &ChangedFile, heats: &[(Lines, Heat)], paper: &Timeline, model: Model) -> Vec<ScoredHunk> {
    let score_hunk = |hunk: Hunk| {
        let from = &heats[heats.partition_point(|(old, _)| old.end <= hunk.old.start && !old.is_empty())..];
        let within = from.iter().take_while(|(old, _)| old.start < hunk.old.end || old.is_empty());
        let heat = within.map(|&(_, heat)| heat).max_by(|a, b| HEAT_MODEL.score(a).total_cmp(&HEAT_MODEL.score(b)));
        let linespots = score::linespots(paper, &file.literal_past.blame, hunk.old);
        let score = match model {
            Model::Linespots => linespots,
            Model::Bugspots => score::bugspots(paper, &file.literal_past),
            Model::Tuned => heat.map_or(0.0, |heat| HEAT_MODEL.score(&heat)),
        };
        ScoredHunk { path: file.change.path.clone(), lines: hunk.new, score, linespots, heat }
    };
    crate::types::hunks(&file.delta.edits, file.delta.old_len).map(score_hunk).collect()
}
