//! Scoring files by their text: BM25, and the best passage.

use rayon::prelude::*;

use super::matcher::{Hit, Matches};
use super::query::{Clue, ClueId, ClueKind, Query, earliness};

/// BM25's saturation and length normalisation.
#[derive(Clone, Copy)]
pub struct Bm25 {
    k1: f32,
    b: f32,
}

impl Bm25 {
    /// The textbook values.
    pub const USUAL: Self = Self { k1: 1.2, b: 0.75 };
    /// For rare things, which a long file does not hold by chance.
    pub const RARE: Self = Self { k1: 0.6, b: 0.0 };
}

/// How much each of a query's clues counts.
#[derive(Clone, Copy, Debug)]
pub enum Emphasis {
    /// By how often the report has it.
    Report,
    /// The same, but less for what comes late.
    Opening,
    /// As `Opening`, but shared among the files that have it.
    Exclusive,
    /// Only if the title has it.
    Title,
}

/// How often each file has each clue.
pub struct Frequencies<'a> {
    query: &'a Query,
    matches: &'a [Matches],
    counts: Vec<Vec<(ClueId, f32)>>,
    /// For each clue, how many files have it.
    holders: Vec<u32>,
    mean_length: f32,
}

impl<'a> Frequencies<'a> {
    /// Counts the hits.
    pub fn new(query: &'a Query, matches: &'a [Matches]) -> Self {
        let count = |file: &Matches| {
            let mut clues: Vec<ClueId> = file.hits.iter().map(|hit| hit.clue).collect();
            clues.sort_unstable();
            clues.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32)).collect()
        };
        let counts: Vec<Vec<_>> = matches.par_iter().map(count).collect();
        let mut holders = vec![0; query.clues.len()];
        counts.iter().flatten().for_each(|&(clue, _)| holders[clue as usize] += 1);
        let total: u64 = matches.iter().map(|file| u64::from(file.length)).sum();
        Self { query, matches, counts, holders, mean_length: total.max(1) as f32 / matches.len() as f32 }
    }

    /// Whether any file has any clue.
    pub fn any(&self) -> bool {
        self.holders.iter().any(|&holders| holders > 0)
    }

    /// How many files have a clue.
    pub fn holders(&self, clue: ClueId) -> u32 {
        self.holders[clue as usize]
    }

    /// A file's clues, each with how often it has it.
    pub fn of(&self, file: usize) -> &[(ClueId, f32)] {
        &self.counts[file]
    }

    /// Each clue's weight: its rarity among the files, its emphasis, and a factor for its kind.
    pub fn weights(&self, emphasis: Emphasis, by_kind: impl Fn(ClueKind) -> f32) -> Vec<f32> {
        let files = self.matches.len() as f32;
        let weigh = |(clue, &holders): (&Clue, &u32)| {
            let (holders, frequency) = (holders as f32, 1.0 + (clue.count as f32).ln());
            let emphasis = match emphasis {
                Emphasis::Report => frequency,
                Emphasis::Opening => frequency * earliness(clue.word),
                Emphasis::Exclusive => frequency * earliness(clue.word) / holders.max(1.0),
                Emphasis::Title => f32::from(clue.in_title),
            };
            by_kind(clue.kind) * emphasis * ((files - holders + 0.5) / (holders + 0.5)).ln_1p()
        };
        self.query.clues.iter().zip(&self.holders).map(weigh).collect()
    }

    /// Each file's BM25 score for the clues of one kind.
    pub fn bm25(&self, kind: ClueKind, emphasis: Emphasis, Bm25 { k1, b }: Bm25) -> Vec<f32> {
        let weights = self.weights(emphasis, |other| f32::from(other == kind));
        let score = |(counts, file): (&Vec<(ClueId, f32)>, &Matches)| {
            let half = k1 * (1.0 - b + b * file.length as f32 / self.mean_length);
            counts.iter().fold(0.0, |sum, &(clue, count)| sum + weights[clue as usize] * count / (count + half))
        };
        self.counts.iter().zip(self.matches).map(score).collect()
    }

    /// For each file, the most weight of different clues within any `span` lines.
    pub fn best_passage(&self, emphasis: Emphasis, span: u32) -> Vec<f32> {
        let weights = self.weights(emphasis, |kind| match kind {
            ClueKind::Part | ClueKind::Compound => 1.0,
            ClueKind::Pair | ClueKind::Phrase => 0.3,
            ClueKind::Definition => 0.0,
        });
        let mut passage = Passage::new(&weights);
        let best = |file: &Matches| {
            let mut best = 0.0f32;
            passage.slide(&file.hits, span, |_, weight| best = best.max(weight));
            best
        };
        self.matches.iter().map(best).collect()
    }
}

/// A window that slides over hits, summing the weights of the different clues in it.
pub struct Passage<'a> {
    weights: &'a [f32],
    counts: Vec<u32>,
}

impl<'a> Passage<'a> {
    /// Takes a weight for each clue.
    pub fn new(weights: &'a [f32]) -> Self {
        Self { weights, counts: vec![0; weights.len()] }
    }

    /// For each hit, visits the hits from `span - 1` lines above up to it, and their weight.
    pub fn slide(&mut self, hits: &[Hit], span: u32, mut visit: impl FnMut(&[Hit], f32)) {
        let (mut first, mut weight) = (0, 0.0);
        for (last, hit) in hits.iter().enumerate() {
            while hits[first].line + span <= hit.line {
                let clue = hits[first].clue as usize;
                self.counts[clue] -= 1;
                weight -= if self.counts[clue] == 0 { self.weights[clue] } else { 0.0 };
                first += 1;
            }
            let clue = hit.clue as usize;
            // Starting afresh keeps rounding errors from piling up.
            weight = if first == last { 0.0 } else { weight };
            weight += if self.counts[clue] == 0 { self.weights[clue] } else { 0.0 };
            self.counts[clue] += 1;
            visit(&hits[first..=last], weight);
        }
        hits[first..].iter().for_each(|hit| self.counts[hit.clue as usize] = 0);
    }
}

#[cfg(test)]
mod tests {
    use super::super::matcher::{Matcher, Names};
    use super::*;

    fn search(query: &Query, texts: &[&str]) -> Vec<Matches> {
        texts.iter().map(|text| Matcher::new(query, &Names::default()).search(text.as_bytes())).collect()
    }

    #[test]
    fn bm25_follows_its_formula() {
        let query = Query::new("socket");
        let matches = search(&query, &["socket socket pool", "pool"]);
        let scores = Frequencies::new(&query, &matches).bm25(ClueKind::Part, Emphasis::Title, Bm25::USUAL);
        let expected = 2f32.ln() * 2.0 / (2.0 + 1.2 * (0.25 + 0.75 * 3.0 / 2.0));
        assert!((scores[0] - expected).abs() < 1e-6 && scores[1] == 0.0, "{scores:?}");
    }

    #[test]
    fn a_passage_counts_each_clue_once_and_only_nearby() {
        let query = Query::new("socket pool");
        let matches = search(&query, &["pool\n\nx socket", "pool\n\n\nx socket socket"]);
        let scores = Frequencies::new(&query, &matches).best_passage(Emphasis::Title, 3);
        assert!(scores[1] > 0.0 && (scores[0] - 2.0 * scores[1]).abs() < 1e-6, "{scores:?}");
    }
}
