//! Where a score stands among all lines. Tied lines are read in random order, so every rank is an expected one.

/// The scores of all lines of a tree.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// Those above 0, the highest first.
    scores: Vec<f64>,
    lines: usize,
}

/// The lines that share a score.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tie {
    /// How many lines score more.
    pub above: usize,
    /// How many score the same.
    pub len: usize,
}

impl Ranking {
    /// Ranks some scores among `lines` lines, of which the others score 0.
    pub fn new(scores: impl IntoIterator<Item = f64>, lines: usize) -> Self {
        let mut scores: Vec<_> = scores.into_iter().filter(|&score| score > 0.0).collect();
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        Self { scores, lines }
    }

    /// How many lines are ranked.
    pub fn lines(&self) -> usize {
        self.lines
    }

    pub(super) fn tie(&self, score: f64) -> Tie {
        let above = self.scores.partition_point(|&other| other > score);
        let end = if score > 0.0 { self.scores.partition_point(|&other| other >= score) } else { self.lines };
        Tie { above, len: end - above }
    }

    /// The paper's E_inspect: the expected rank, from 1, of the first of some lines.
    pub(super) fn first_rank(&self, scores: &[f64]) -> f64 {
        let best = scores.iter().copied().fold(0.0, f64::max);
        let Tie { above, len } = self.tie(best);
        above as f64 + (len + 1) as f64 / (scores.iter().filter(|&&score| score == best).count() + 1) as f64
    }

    /// The chance that a line is within a top share of all lines.
    pub(super) fn chance_in_top(&self, score: f64, share: f64) -> f64 {
        let Tie { above, len } = self.tie(score);
        ((share * self.lines as f64 - above as f64) / len as f64).clamp(0.0, 1.0)
    }

    /// For each of the faulty lines' scores, sorted from the highest: the share of sound lines that such a line
    /// beats, and the expected precision at it. Their means are the areas under the ROC and precision-recall curves.
    pub(super) fn separation(&self, faulty: &[f64]) -> Vec<[f64; 2]> {
        let sound = (self.lines - faulty.len()).max(1) as f64;
        let mut found = Vec::with_capacity(faulty.len());
        for tied in faulty.chunk_by(|a, b| a == b) {
            let (Tie { above, len }, faulty_above) = (self.tie(tied[0]), found.len());
            let beaten_by = (above - faulty_above) as f64 + (len - tied.len()) as f64 / 2.0;
            let others = (tied.len() - 1) as f64 / (len - 1).max(1) as f64;
            let precision_at =
                |nth: usize| (faulty_above as f64 + 1.0 + nth as f64 * others) / (above + nth + 1) as f64;
            let precision = (0..len).map(precision_at).sum::<f64>() / len as f64;
            found.resize(faulty_above + tied.len(), [1.0 - beaten_by / sound, precision]);
        }
        found
    }
}
