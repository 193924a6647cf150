//! Ranking a scan's files and ranges, and citing the fixes behind them.

use super::{Scan, ScoredFile};
use crate::fixes::cite;
use crate::score::{self, Contribution};
use crate::types::{CitedFix, Lines, MAX_LINES, Model};

/// A range reaches as far as lines that score this share of its best one.
const SHOULDER: f64 = 0.5;
/// The same under the tuned model, where a long line scores several times as much as a short one beside it.
const TUNED_SHOULDER: f64 = 0.2;
/// How many cooler lines, such as blank ones, a range bridges.
const GAP: usize = 2;
/// A fix with a smaller share of a range is not cited under the tuned model.
const FAINT: f64 = 0.05;

/// A hot range, or a whole file.
#[derive(Clone, Debug)]
pub struct Spot<'a> {
    /// The file.
    pub file: &'a ScoredFile,
    /// The lines.
    pub lines: Lines,
    /// The best score among them.
    pub score: f64,
    /// The best Linespots score among them.
    pub linespots: f64,
}

/// A fix behind a score.
#[derive(Clone, Debug)]
pub struct FixShare {
    /// The fix.
    pub fix: CitedFix,
    /// Its share of the lines, from 0 to 1.
    pub share: f64,
    /// What it adds to their mean Linespots score; under Bugspots, to that score.
    pub contribution: f64,
}

impl ScoredFile {
    /// A range with its scores.
    pub fn spot(&self, lines: Lines) -> Spot<'_> {
        let best = |scores: &[f64]| {
            scores.iter().take(lines.end as usize).skip(lines.start as usize).fold(0.0, |a, &b| b.max(a))
        };
        Spot { file: self, score: best(&self.scores), linespots: best(&self.linespots), lines }
    }

    /// Splits the lines that score at least `floor` into ranges around peaks.
    fn ranges(&self, floor: f64, shoulder: f64) -> Vec<Spot<'_>> {
        let scores = &self.scores;
        let mut peaks: Vec<_> = (0..scores.len()).filter(|&line| scores[line] > 0.0 && scores[line] >= floor).collect();
        peaks.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let (mut taken, mut spots) = (vec![false; scores.len()], Vec::new());
        for peak in peaks {
            if taken[peak] {
                continue;
            }
            let next = |lines: &mut dyn Iterator<Item = usize>| {
                lines
                    .take(GAP + 1)
                    .take_while(|&line| !taken[line])
                    .find(|&line| scores[line] >= shoulder * scores[peak])
            };
            let (mut first, mut last) = (peak, peak);
            loop {
                let room = MAX_LINES as usize - (last - first + 1);
                match (next(&mut (0..first).rev().take(room)), next(&mut (last + 1..scores.len()).take(room))) {
                    (Some(up), Some(down)) if scores[down] >= scores[up] => last = down,
                    (Some(up), _) => first = up,
                    (None, Some(down)) => last = down,
                    (None, None) => break,
                }
            }
            taken[first..=last].fill(true);
            spots.push(self.spot(first as u32..last as u32 + 1));
        }
        spots
    }
}

impl Scan {
    /// The files that have a score, by their best line.
    pub fn ranked_files(&self) -> Vec<Spot<'_>> {
        let whole = self.files.iter().map(|file| file.spot(0..file.scores.len() as u32));
        ranked(whole.filter(|spot| spot.score > 0.0).collect())
    }

    /// The best `top` ranges, of at most [`MAX_LINES`] each.
    pub fn ranked_ranges(&self, top: usize) -> Vec<Spot<'_>> {
        let files = self.ranked_files();
        // Each file has a range with its best line, so no weaker range than this can make the list.
        let floor = files.get(top.saturating_sub(1)).map_or(0.0, |spot| spot.score);
        let shoulder = if self.coverage.model == Model::Tuned { TUNED_SHOULDER } else { SHOULDER };
        let mut ranges = ranked(files.iter().take(top).flat_map(|spot| spot.file.ranges(floor, shoulder)).collect());
        ranges.truncate(top);
        ranges
    }

    /// The fixes behind a range, the newest first.
    pub fn evidence(&self, spot: &Spot) -> Vec<FixShare> {
        let (paper, pasts) = (&self.history.paper, &spot.file.pasts);
        if self.coverage.model == Model::Bugspots {
            let cite = |fix| FixShare { fix: cite(paper.commit(fix)), share: 1.0, contribution: paper.weight(fix) };
            return pasts.literal.commits.iter().map(|visit| cite(visit.commit)).collect();
        }
        let marks = pasts.literal.blame.mean(spot.lines.clone());
        let mut fixes: std::collections::BTreeMap<_, _> = (score::contributions(paper, &marks).zip(&marks))
            .map(|(Contribution { fix, score }, mark)| (fix, (mark.share, score)))
            .collect();
        let timeline = self.history.deepest();
        // A whole file cites all its fixes, however few of its lines they touched.
        let faint = FAINT * f64::from(MAX_LINES) / f64::from(MAX_LINES.max(spot.lines.len() as u32));
        for mark in pasts.lenient.blame.mean(spot.lines.clone()) {
            if timeline.is_fix(mark.commit) && mark.share >= faint {
                fixes.entry(mark.commit).or_default().0 = mark.share;
            }
        }
        let cite = |(fix, (share, contribution))| FixShare { fix: cite(timeline.commit(fix)), share, contribution };
        fixes.into_iter().map(cite).collect()
    }
}

fn ranked(mut spots: Vec<Spot>) -> Vec<Spot> {
    let place = |spot: &Spot<'_>| spot.lines.start;
    spots.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then_with(|| a.file.file.path.cmp(&b.file.file.path)).then(place(a).cmp(&place(b)))
    });
    spots
}
