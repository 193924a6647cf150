//! The product's own question: were the hunks that reviews would have flagged fixed more often than others?

use super::bootstrap::{DRAWS, weights};
use super::{Conclusion, Estimate, PastChange, PastHunk, Random};
use crate::review::{Finding, FindingKind};

/// Hunks are of the same size if their counts of added lines have as many binary digits, up to this many.
const SIZES: usize = 8;
/// With fewer flagged changes than this, a bootstrap is surer than it should be.
const ENOUGH_FLAGS: usize = 15;
/// The same for the flagged hunks that were fixed later, or would have been by chance.
const ENOUGH_FIXED: f64 = 3.0;
/// The Poisson rate at which seeing nothing has a chance of 2.5%. A bootstrap cannot vary a count of 0.
const UNSEEN: f64 = 3.69;

/// What the review of one past change flagged.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    has_finding: bool,
    undoes_fix: bool,
    /// How many hunks a finding overlaps, and how many of those a fix blamed.
    hunks: usize,
    blamed: usize,
    /// How many would have been blamed at the sample's rate for all hunks, and at that for their size.
    expected: [f64; 2],
}

impl Flags {
    /// Judges the findings of some of a sample's changes. The usual rates come from `all` of them.
    pub fn of(all: &[PastChange], reviews: &[(&PastChange, Vec<Finding>)]) -> Vec<Self> {
        let size = |hunk: &PastHunk| (hunk.added.max(1).ilog2() as usize).min(SIZES - 1);
        let (mut hunks, mut blamed) = ([0.0; SIZES], [0.0; SIZES]);
        for hunk in all.iter().flat_map(|change| &change.hunks) {
            hunks[size(hunk)] += 1.0;
            blamed[size(hunk)] += f64::from(hunk.is_blamed);
        }
        let rate = blamed.iter().sum::<f64>() / hunks.iter().sum::<f64>();
        let judge = |(change, findings): &(&PastChange, Vec<Finding>)| {
            let undoes_fix = findings.iter().any(|finding| finding.kind == FindingKind::UndoneFix);
            let mut flags = Self { has_finding: !findings.is_empty(), undoes_fix, ..Self::default() };
            for hunk in change.hunks.iter().filter(|hunk| findings.iter().any(|finding| overlaps(finding, hunk))) {
                flags.hunks += 1;
                flags.blamed += usize::from(hunk.is_blamed);
                flags.expected[0] += rate;
                flags.expected[1] += blamed[size(hunk)] / hunks[size(hunk)];
            }
            flags
        };
        reviews.iter().map(judge).collect()
    }
}

fn overlaps(finding: &Finding, hunk: &PastHunk) -> bool {
    finding.path == hunk.path && finding.lines.start < hunk.lines.end && hunk.lines.start < finding.lines.end
}

/// What reviews of past changes would have flagged.
#[derive(Clone, Debug, serde::Serialize)]
pub struct FlagSummary {
    /// How many changes were reviewed.
    pub changes: usize,
    /// How many had a finding.
    pub flagged: usize,
    /// How many had an undone fix.
    pub undone: usize,
    /// How many hunks were flagged.
    pub flagged_hunks: usize,
    /// How many of those a later fix blamed.
    pub fixed_later: usize,
    /// How much more often that is than for all hunks, unless none were flagged or none were blamed.
    pub lift: Option<Estimate>,
    /// The same against hunks of the same size.
    pub size_matched_lift: Option<Estimate>,
    /// What the size-matched lift shows.
    pub verdict: Conclusion,
}

impl FlagSummary {
    /// Adds up the changes. The intervals come from weighing the flagged ones, whose hunks share a fate.
    pub fn new(changes: &[Flags], random: &mut Random) -> Self {
        let flagged: Vec<_> = changes.iter().filter(|change| change.has_finding).collect();
        let fixed_later = flagged.iter().map(|change| change.blamed).sum::<usize>();
        let mut lift = |nth: usize| {
            let sum = |weights: &[f64], of: &dyn Fn(&Flags) -> f64| -> f64 {
                flagged.iter().zip(weights).map(|(change, weight)| weight * of(change)).sum()
            };
            let ratio =
                |weights: Vec<f64>| sum(&weights, &|it| it.blamed as f64) / sum(&weights, &|it| it.expected[nth]);
            let expected = sum(&vec![1.0; flagged.len()], &|it| it.expected[nth]);
            let is_enough = flagged.len() >= ENOUGH_FLAGS && expected.max(fixed_later as f64) >= ENOUGH_FIXED;
            if is_enough && fixed_later == 0 {
                return Some(Estimate { value: 0.0, interval: Some([0.0, UNSEEN / expected]) });
            }
            let draws = (0..if is_enough { DRAWS } else { 0 }).map(|_| ratio(weights(flagged.len(), random)));
            (expected > 0.0).then(|| Estimate::new(fixed_later as f64 / expected, draws.collect()))
        };
        let (lift, size_matched_lift) = (lift(0), lift(1));
        Self {
            changes: changes.len(),
            flagged: flagged.len(),
            undone: flagged.iter().filter(|change| change.undoes_fix).count(),
            flagged_hunks: flagged.iter().map(|change| change.hunks).sum(),
            fixed_later,
            lift,
            size_matched_lift,
            verdict: Conclusion::of(size_matched_lift, 1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_verdict_weighs_fixed_hunks_against_those_that_size_predicts() {
        let verdict = |flagged: usize, fixed: usize| {
            let change = |nth| Flags {
                has_finding: true,
                hunks: 1,
                blamed: usize::from(nth < fixed),
                expected: [0.1, 0.25],
                ..Flags::default()
            };
            FlagSummary::new(&(0..flagged).map(change).collect::<Vec<_>>(), &mut Random::new(1)).verdict
        };
        assert_eq!(
            [20, 10, 2, 0].map(|it| verdict(40, it)),
            [Conclusion::Better, Conclusion::Unclear, Conclusion::Worse, Conclusion::Worse]
        );
        assert_eq!(verdict(14, 14), Conclusion::TooFewFixes);
    }
}
