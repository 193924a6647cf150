//! When a touched range has an unusually heavy history of fixes.

use super::site::Site;
use super::{Breadths, ChangedFile};
use crate::score::{self, Model, Timeline};

/// A fix with a smaller share of a site is not cited.
const CITED_SHARE: f64 = 0.2;

/// How hot a site is.
pub(super) struct Heat {
    pub score: f64,
    pub is_hot: bool,
    /// The positions of the fixes to cite.
    pub fixes: Vec<u32>,
    /// The old line with the most fixes.
    pub focus: u32,
}

impl Heat {
    pub fn measure(file: &ChangedFile, site: &Site, timeline: &Timeline, _: &Breadths, _: Model) -> Self {
        let blame = &file.past.blame;
        let marks = blame.mean(site.old.clone());
        let cited = marks.iter().filter(|mark| timeline.is_fix(mark.commit) && mark.share >= CITED_SHARE);
        let fixes: Vec<_> = cited.map(|mark| mark.commit).collect();
        let weight = |run: &&crate::track::Run| {
            let fixes = run.marks().iter().filter(|mark| timeline.is_fix(mark.commit));
            (fixes.map(|mark| mark.share + f64::from(mark.direct)).sum::<f64>() * 1000.0) as u64
        };
        let hottest = blame.runs_in(&site.old).iter().max_by_key(weight);
        let focus = hottest.map_or(0, |run| run.lines.start).max(site.old.start);
        Self { score: score::linespots(timeline, blame, site.old.clone()), is_hot: fixes.len() >= 2, fixes, focus }
    }
}
