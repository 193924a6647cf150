//! How early a ranking reaches the faults: section 3.1 of the Linespots paper, and recall with partial credit.

use std::hash::Hash;

use foldhash::HashSet;

use super::Ranking;

/// A measure of one ranking against the faults of its future.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The area under the cost-effectiveness curve up to 1% of lines: 0 is random order, 1 is perfect.
    Aucec1,
    /// The same up to 5% of lines.
    Aucec5,
    /// The mean share of a fault's lines that is in the top 5%.
    Recall5,
    /// The mean share of lines to read before reaching a fault.
    Exam,
    /// How many faults are reached within 10 lines.
    Top10,
    /// How many faults are reached within 100 lines.
    Top100,
    /// How many lines to read before reaching any fault.
    First,
    /// The chance that a faulty line outranks a sound one.
    Auroc,
    /// The area under the precision-recall curve, which the paper calls AUROC.
    Auprc,
}

impl Metric {
    /// Every metric, in the order of output.
    pub const ALL: [Self; 9] = {
        use Metric::*;
        [Aucec1, Aucec5, Recall5, Exam, Top10, Top100, First, Auroc, Auprc]
    };

    /// The name for people, and the key in JSON and CSV.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Aucec1 => ("AUCEC1", "aucec1"),
            Self::Aucec5 => ("AUCEC5", "aucec5"),
            Self::Recall5 => ("recall at 5%", "recall5"),
            Self::Exam => ("EXAM", "exam"),
            Self::Top10 => ("E_inspect@10", "e_inspect_10"),
            Self::Top100 => ("E_inspect@100", "e_inspect_100"),
            Self::First => ("E_inspectF", "e_inspect_f"),
            Self::Auroc => ("AUROC", "auroc"),
            Self::Auprc => ("AUPRC", "auprc"),
        }
    }

    /// Whether a better ranking has a smaller value.
    pub fn is_cost(self) -> bool {
        matches!(self, Self::Exam | Self::First)
    }

    /// The weighted mean over samples. It is geometric for [`Self::First`], which spans orders of magnitude.
    pub fn mean(self, weighted_values: impl Iterator<Item = (f64, f64)>) -> f64 {
        match self {
            Self::First => weighted_mean(weighted_values.map(|(weight, value)| (weight, value.ln()))).exp(),
            _ => weighted_mean(weighted_values),
        }
    }
}

fn weighted_mean(weighted_values: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (total, sum) =
        weighted_values.fold((0.0, 0.0), |(total, sum), (weight, it)| (total + weight, sum + weight * it));
    sum / total
}

/// Where a ranking put each fault.
#[derive(Clone, Debug)]
pub struct Measures {
    lines: f64,
    faults: Vec<Placed>,
}

#[derive(Clone, Debug, Default)]
struct Placed {
    rank: f64,
    recall: f64,
    /// How many of its lines no earlier fault has, and the sums of their [`Ranking::separation`].
    own_lines: f64,
    separation: [f64; 2],
}

impl Measures {
    /// Places faults, each a set of ranked lines that is not empty. There must be at least one.
    pub fn new<L: Copy + Eq + Hash>(ranking: &Ranking, faults: &[Vec<L>], score: impl Fn(L) -> f64) -> Self {
        let (mut placed, mut seen, mut faulty) = (Vec::new(), HashSet::default(), Vec::new());
        for (nth, lines) in faults.iter().enumerate() {
            let scores: Vec<_> = lines.iter().map(|&line| score(line)).collect();
            let recall = weighted_mean(scores.iter().map(|&score| (1.0, ranking.chance_in_top(score, 0.05))));
            placed.push(Placed { rank: ranking.first_rank(&scores), recall, ..Placed::default() });
            faulty.extend(lines.iter().zip(scores).filter(|&(&line, _)| seen.insert(line)).map(|(_, it)| (it, nth)));
        }
        faulty.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (scores, owners): (Vec<_>, Vec<_>) = faulty.into_iter().unzip();
        for (owner, [beaten, precision]) in owners.into_iter().zip(ranking.separation(&scores)) {
            let Placed { own_lines, separation, .. } = &mut placed[owner];
            (*own_lines, *separation) = (*own_lines + 1.0, [separation[0] + beaten, separation[1] + precision]);
        }
        Self { lines: ranking.lines() as f64, faults: placed }
    }

    /// How many faults there are.
    pub fn faults(&self) -> usize {
        self.faults.len()
    }

    /// The cost-effectiveness curve: the share of faults reached within a share of lines.
    pub fn reached(&self, share: f64) -> f64 {
        self.faults.iter().filter(|fault| fault.rank <= share * self.lines).count() as f64 / self.faults() as f64
    }

    /// A metric's value.
    pub fn value(&self, metric: Metric) -> f64 {
        self.weighted(metric, &vec![1.0; self.faults()])
    }

    /// A metric's value, if faults counted by these weights.
    pub(super) fn weighted(&self, metric: Metric, weights: &[f64]) -> f64 {
        let faults = || weights.iter().copied().zip(&self.faults);
        let mean = |value: &dyn Fn(&Placed) -> f64| weighted_mean(faults().map(|(weight, it)| (weight, value(it))));
        // Equation 1. Faults are so few among lines that the optimal curve rises at once.
        let aucec = |cut: f64| {
            let random = cut * cut / 2.0;
            (mean(&|fault| (cut - fault.rank / self.lines).max(0.0)) - random) / (cut - random)
        };
        let within = |rank: f64| mean(&|fault| if fault.rank <= rank { self.faults() as f64 } else { 0.0 });
        let per_line = |nth: usize| mean(&|fault| fault.separation[nth]) / mean(&|fault| fault.own_lines);
        match metric {
            Metric::Aucec1 => aucec(0.01),
            Metric::Aucec5 => aucec(0.05),
            Metric::Recall5 => mean(&|fault| fault.recall),
            Metric::Exam => mean(&|fault| fault.rank / self.lines),
            Metric::Top10 => within(10.0),
            Metric::Top100 => within(100.0),
            Metric::First => self.faults.iter().map(|fault| fault.rank).fold(f64::INFINITY, f64::min),
            Metric::Auroc => per_line(0),
            Metric::Auprc => per_line(1),
        }
    }
}

#[cfg(test)]
mod tests;
