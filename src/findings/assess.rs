//! Weighing every site of a change, and ranking what is worth saying.

use super::{Anchor, Breadths, ChangedFile, Kind, hotspot, undone};
use crate::model::{Hunk, Lines};
use crate::score::{Model, Timeline};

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
    /// For each file, the old side and the score of each site.
    risks: Vec<Vec<(Lines, f64)>>,
}

impl Assessment {
    /// The best score among the sites in one of a file's hunks; 0 if it changes no code.
    pub fn risk(&self, file: usize, hunk: &Hunk) -> f64 {
        let sites = &self.risks[file];
        let from = &sites[sites.partition_point(|(old, _)| old.end <= hunk.old.start && !old.is_empty())..];
        let within = from.iter().take_while(|(old, _)| old.start < hunk.old.end || old.is_empty());
        within.fold(0.0, |best, &(_, risk)| risk.max(best))
    }
}

/// Finds the undone fixes and the hotspots of a change.
pub fn assess(files: &[ChangedFile], timeline: &Timeline, breadths: &Breadths, model: Model) -> Assessment {
    let mut assessment = Assessment { candidates: undone::find(files, timeline), risks: Vec::new() };
    let undone: foldhash::HashSet<_> = assessment.candidates.iter().map(|it| (it.file, it.anchor.hunk)).collect();
    for (index, file) in files.iter().enumerate() {
        let mut risks = Vec::new();
        for site in file.sites() {
            let heat = hotspot::Heat::measure(file, &site, timeline, breadths, model);
            if heat.is_hot
                && let Some(anchor) = Anchor::new(file, &site.edits, heat.focus)
                && !undone.contains(&(index, anchor.hunk))
            {
                let candidate =
                    Candidate { kind: Kind::Hotspot, file: index, anchor, score: heat.score, fixes: heat.fixes };
                assessment.candidates.push(candidate);
            }
            risks.push((site.old, heat.score));
        }
        assessment.risks.push(risks);
    }
    let place = |candidate: &Candidate| (candidate.file, candidate.anchor.lines.start);
    assessment
        .candidates
        .sort_by(|a, b| a.kind.cmp(&b.kind).then(b.score.total_cmp(&a.score)).then(place(a).cmp(&place(b))));
    assessment
}
