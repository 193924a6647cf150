//! Weighing every site of a change, and ranking what is worth saying.

use super::hotspot::Gauge;
use super::{Anchor, Breadths, ChangedFile, Kind, undone};
use crate::model::{Hunk, Lines};
use crate::score::{self, HEAT_MODEL, Heat, Model, Timeline};

/// The scores from which a site is a hotspot under the papers' models: about one, and two, of the newest fixes.
const LINESPOTS_BAR: f64 = 0.25;
const BUGSPOTS_BAR: f64 = 0.8;

/// A finding, before its evidence is looked up.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Why it is one.
    pub kind: Kind,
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
#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// The findings, the most pressing first.
    pub candidates: Vec<Candidate>,
    /// For each file, the old side and the heat of each site.
    heats: Vec<Vec<(Lines, Heat)>>,
}

impl Assessment {
    /// The hottest site in one of a file's hunks; `None` if the hunk changes no code.
    pub fn heat(&self, file: usize, hunk: &Hunk) -> Option<Heat> {
        let sites = &self.heats[file];
        let from = &sites[sites.partition_point(|(old, _)| old.end <= hunk.old.start && !old.is_empty())..];
        let within = from.iter().take_while(|(old, _)| old.start < hunk.old.end || old.is_empty());
        within.map(|&(_, heat)| heat).max_by(|a, b| HEAT_MODEL.score(a).total_cmp(&HEAT_MODEL.score(b)))
    }
}

/// Finds the undone fixes and the hotspots of a change. `paper` is the newest part of `timeline`.
pub fn assess(
    files: &[ChangedFile],
    timeline: &Timeline,
    paper: &Timeline,
    breadths: &Breadths,
    model: Model,
) -> Assessment {
    let mut assessment = Assessment { candidates: undone::find(files, timeline), heats: Vec::new() };
    let undone: foldhash::HashSet<_> = assessment.candidates.iter().map(|it| (it.file, it.anchor.hunk)).collect();
    let gauge = Gauge::new(timeline, breadths);
    for (index, file) in files.iter().enumerate() {
        let mut heats = Vec::new();
        for site in file.sites() {
            let (heat, fixes) = gauge.measure(file, &site);
            // The papers' scores on the lenient past, so that formatting makes no finding under any model.
            let by_paper = |score: f64, bar: f64| (score, !fixes.is_empty() && (heat.is_refixed || score >= bar));
            let (score, is_hot) = match model {
                Model::Tuned => (HEAT_MODEL.score(&heat), HEAT_MODEL.is_hot(&heat)),
                Model::Linespots => {
                    by_paper(score::linespots(paper, &file.past.blame, site.old.clone()), LINESPOTS_BAR)
                }
                Model::Bugspots => by_paper(score::bugspots(paper, file.past), BUGSPOTS_BAR),
            };
            if is_hot
                && let Some(anchor) = Anchor::new(file, &site.edits, gauge.focus(file, &site))
                && !undone.contains(&(index, anchor.hunk))
            {
                assessment.candidates.push(Candidate { kind: Kind::Hotspot, file: index, anchor, score, fixes });
            }
            heats.push((site.old, heat));
        }
        assessment.heats.push(heats);
    }
    let place = |candidate: &Candidate| (candidate.file, candidate.anchor.lines.start);
    assessment
        .candidates
        .sort_by(|a, b| a.kind.cmp(&b.kind).then(b.score.total_cmp(&a.score)).then(place(a).cmp(&place(b))));
    assessment
}
