//! The three methods that the BULNER paper compares: the bag of words, alone or mixed with a second opinion.

mod embedding;
mod metrics;
mod network;
mod word2vec;

use bstr::BString;
pub use embedding::{TermReader, learn};
pub use metrics::{Metrics, measure};
pub use word2vec::{Encoding, Table, TableError};

use super::past::{Bag, Bags, Past};
use super::vectors::{Matrix, add_scaled, cosine};
use super::words::{Splitter, words};
use crate::types::{extension, file_name};
use metrics::{BINS, METRICS, bins};
use network::Network;

/// A fix that changes more files is a sweep through the code, and says little about any of them.
const LARGEST_FIX: usize = 50;
/// The weights of a report's or a file's edges to terms sum to this. Every other edge weighs 1.
const TERM_WEIGHT: f32 = 20.0;
/// How much of BULNER's opinion is the network's; the rest is that of the word vectors alone.
const NETWORK_SHARE: f32 = 0.5;

/// A new report beside the past fixes.
pub struct Precedents<'a> {
    /// The fixes.
    pub fixes: Vec<&'a Past>,
    /// Their terms and the report's.
    pub bags: Bags,
    paths: &'a [BString],
}

impl<'a> Precedents<'a> {
    /// Picks the fixes out of the past of some files.
    pub fn new(report: &str, past: &'a [Past], paths: &'a [BString]) -> Self {
        let fixes: Vec<&Past> = past.iter().filter(|past| past.is_fix && past.files.len() <= LARGEST_FIX).collect();
        Self { bags: Bags::new(report, fixes.iter().copied()), fixes, paths }
    }

    /// Each file's score by the bag of words.
    pub fn bag_of_words(&self) -> Vec<f32> {
        self.pooled(self.bags.similarities())
    }

    /// Shares each fix's similarity among its files, as BugLocator does. Squares let one close fix outweigh far ones.
    fn pooled(&self, similarities: Vec<f32>) -> Vec<f32> {
        let mut sums = vec![0.0f32; self.paths.len()];
        for (fix, similarity) in self.fixes.iter().zip(similarities) {
            fix.files.iter().for_each(|&file| sums[file] += similarity.max(0.0).powi(2) / fix.files.len() as f32);
        }
        sums.into_iter().map(f32::sqrt).collect()
    }
}

/// Equation 3: `alpha` of the second opinion, and the rest from the first.
pub fn mix(first: &[f32], second: &[f32], alpha: f32) -> Vec<f32> {
    first.iter().zip(second).map(|(first, second)| (1.0 - alpha) * first + alpha * second).collect()
}

/// The reports in the space of word vectors.
pub struct Space<'a> {
    precedents: &'a Precedents<'a>,
    vectors: Matrix,
}

impl<'a> Space<'a> {
    /// Takes a vector for each term of the precedents' lexicon; zero for an unknown one.
    ///
    /// Means of many word vectors all point much the same way, which would leave every cosine near 1. Moving the
    /// origin there shifts the solution of Equation 1 by the same amount, and spreads the cosines out.
    pub fn new(precedents: &'a Precedents<'a>, vectors: Matrix) -> Self {
        let (mut centre, past) = (vec![0.0; vectors.columns()], &precedents.bags.past);
        let mut space = Self { precedents, vectors };
        // One more report, of no words, keeps a sole precedent off the origin.
        past.iter().for_each(|bag| add_scaled(&mut centre, &space.mean(bag), 1.0 / (past.len() + 1) as f32));
        space.vectors.rows_mut().filter(|row| is_known(row)).for_each(|row| add_scaled(row, &centre, -1.0));
        space
    }

    /// Each file's score by how close its fixes' mean word vectors are to the report's.
    pub fn embedding(&self) -> Vec<f32> {
        let Bags { report, past, .. } = &self.precedents.bags;
        let report = self.mean(report);
        self.precedents.pooled(past.iter().map(|bag| cosine(&report, &self.mean(bag))).collect())
    }

    /// Each file's score by the word vectors and the regularised network, which the paper combines (section 5.1).
    pub fn bulner(&self, metrics: &[Metrics]) -> Vec<f32> {
        mix(&self.embedding(), &self.regularised(metrics), NETWORK_SHARE)
    }

    /// The cosine of the report with each file of the network (Equation 2).
    fn regularised(&self, metrics: &[Metrics]) -> Vec<f32> {
        let Precedents { fixes, bags, paths } = self.precedents;
        let (first_file, first_bin) = (fixes.len(), fixes.len() + paths.len());
        let mut network = Network::new(first_bin + METRICS * BINS, self.vectors.columns());
        for (report, (fix, bag)) in fixes.iter().zip(&bags.past).enumerate() {
            self.terms(bag).into_iter().for_each(|(vector, share)| network.anchor(report, vector, TERM_WEIGHT * share));
            fix.files.iter().for_each(|&file| network.link(report, first_file + file, 1.0));
        }
        // Beyond the paper: a file's name joins it to terms too, which reaches files with few fixes or none.
        let mut splitter = Splitter::default();
        for (file, path) in paths.iter().enumerate() {
            let (name, mut bag) = (file_name(path), Bag::new());
            for word in words(name.strip_suffix(extension(path)).unwrap_or(name)) {
                splitter.terms(word, |term| bag.extend(bags.lexicon.id(term).map(|id| (id, bags.rarity[id as usize]))));
            }
            for (vector, share) in self.terms(&bag) {
                network.anchor(first_file + file, vector, TERM_WEIGHT * share);
            }
        }
        let mut fixed: Vec<usize> = fixes.iter().flat_map(|fix| &fix.files).copied().collect();
        fixed.sort_unstable();
        fixed.dedup();
        for (&file, bins) in fixed.iter().zip(bins(&fixed.iter().map(|&file| metrics[file]).collect::<Vec<_>>())) {
            bins.into_iter().for_each(|bin| network.link(first_file + file, first_bin + bin, 1.0));
        }
        let (vectors, report) = (network.propagate(), self.mean(&bags.report));
        (first_file..first_bin).map(|file| cosine(&report, vectors.row(file))).collect()
    }

    /// A report's known terms: their vectors, and shares that sum to 1.
    fn terms(&self, bag: &Bag) -> Vec<(&[f32], f32)> {
        let all = bag.iter().map(|&(term, weight)| (self.vectors.row(term as usize), weight));
        let mut known: Vec<_> = all.filter(|(vector, _)| is_known(vector)).collect();
        let total: f32 = known.iter().map(|(_, weight)| weight).sum();
        known.iter_mut().for_each(|(_, weight)| *weight /= total);
        known
    }

    fn mean(&self, bag: &Bag) -> Vec<f32> {
        let mut mean = vec![0.0; self.vectors.columns()];
        self.terms(bag).into_iter().for_each(|(vector, share)| add_scaled(&mut mean, vector, share));
        mean
    }
}

fn is_known(vector: &[f32]) -> bool {
    vector.iter().any(|&value| value != 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn word_vectors_find_a_fix_that_shares_no_word() {
        let fix = |text: &str, file| Past { text: text.into(), files: vec![file], is_fix: true, ..Past::default() };
        let past = [fix("halt", 0), fix("colour", 1)];
        let paths = ["a.c", "b.c", "c.c"].map(BString::from);
        let precedents = Precedents::new("abort", &past, &paths);
        let mut vectors = Matrix::zeros(3, 2);
        for (term, vector) in [("halt", [1.0, 0.0]), ("colour", [0.0, 1.0]), ("abort", [0.96, 0.28])] {
            vectors.row_mut(precedents.bags.lexicon.id(term).unwrap() as usize).copy_from_slice(&vector);
        }
        let space = Space::new(&precedents, vectors);
        assert_eq!(precedents.bag_of_words(), [0.0; 3]);
        for scores in [space.embedding(), space.regularised(&[[1; METRICS], [2; METRICS], [3; METRICS]])] {
            assert!(scores[0] > 0.5 && scores[1] < 0.1 && scores[2] == 0.0, "{scores:?}");
        }
    }
}
