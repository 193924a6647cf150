//! Past changes and reports as TF-IDF vectors: the paper's bag of words.

use std::ops::Range;

use foldhash::HashMap;

use super::words::{Splitter, words};

/// A commit, or a tracker's report with the commit that fixed it.
#[derive(Clone, Debug, Default)]
pub struct Past {
    /// The report and the commit's message.
    pub text: String,
    /// The files that it changed, of those being ranked.
    pub files: Vec<usize>,
    /// Whether it fixed a bug.
    pub is_fix: bool,
    /// The commit's position in the history; 0 is the newest.
    pub position: usize,
    /// How many days before the newest commit it was made.
    pub age: f32,
}

/// An index into [`Lexicon::terms`].
pub type TermId = u32;

/// A text's terms in ascending order, with weights whose squares sum to 1.
pub type Bag = Vec<(TermId, f32)>;

/// Numbers the terms of texts.
#[derive(Default)]
pub struct Lexicon {
    /// The terms, in the order met.
    pub terms: Vec<String>,
    ids: HashMap<String, TermId>,
    splitter: Splitter,
    spellings: HashMap<Box<[u8]>, Range<usize>>,
    spelt: Vec<TermId>,
}

impl Lexicon {
    /// The terms of a text, in order.
    pub fn read(&mut self, text: &[u8]) -> Vec<TermId> {
        let mut found = Vec::new();
        for word in words(text) {
            let range = self.spellings.get(word).cloned().unwrap_or_else(|| self.learn(word));
            found.extend_from_slice(&self.spelt[range]);
        }
        found
    }

    fn learn(&mut self, word: &[u8]) -> Range<usize> {
        let start = self.spelt.len();
        self.splitter.terms(word, |term| {
            let id = self.ids.get(term).copied().unwrap_or_else(|| {
                self.ids.insert(term.to_owned(), self.terms.len() as TermId);
                self.terms.push(term.to_owned());
                self.terms.len() as TermId - 1
            });
            self.spelt.push(id);
        });
        self.spellings.insert(word.into(), start..self.spelt.len());
        start..self.spelt.len()
    }

    /// The number of a term that has been met.
    pub fn id(&self, term: &str) -> Option<TermId> {
        self.ids.get(term).copied()
    }
}

/// A new report beside past ones, in one vector space.
pub struct Bags {
    /// The terms of all of them.
    pub lexicon: Lexicon,
    /// The new report.
    pub report: Bag,
    /// The past ones, in the order given.
    pub past: Vec<Bag>,
    /// How rare each term is among the past ones.
    pub rarity: Vec<f32>,
}

impl Bags {
    /// Weighs every text's terms by their logarithmic frequency and their rarity among the past ones.
    pub fn new<'a>(report: &str, past: impl IntoIterator<Item = &'a Past>) -> Self {
        let mut lexicon = Lexicon::default();
        let mut count = |text: &str| -> Bag {
            let mut terms = lexicon.read(text.as_bytes());
            // The first line counts twice: it is the title or the subject.
            terms.extend(lexicon.read(text.lines().next().unwrap_or_default().as_bytes()));
            terms.sort_unstable();
            terms.chunk_by(|a, b| a == b).map(|run| (run[0], 1.0 + (run.len() as f32).ln())).collect()
        };
        let mut past: Vec<Bag> = past.into_iter().map(|past| count(&past.text)).collect();
        let mut report = count(report);
        let mut holders = vec![0u32; lexicon.terms.len()];
        past.iter().flatten().for_each(|&(term, _)| holders[term as usize] += 1);
        let total = past.len() as f32;
        let rarity: Vec<f32> = holders.iter().map(|&count| ((total + 2.0) / (count as f32 + 1.0)).ln()).collect();
        for bag in past.iter_mut().chain([&mut report]) {
            bag.iter_mut().for_each(|(term, weight)| *weight *= rarity[*term as usize]);
            let length = bag.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            bag.iter_mut().for_each(|(_, weight)| *weight /= length);
        }
        Self { lexicon, report, past, rarity }
    }

    /// The cosine of the new report with each past one.
    pub fn similarities(&self) -> Vec<f32> {
        let mut weights = vec![0.0; self.lexicon.terms.len()];
        self.report.iter().for_each(|&(term, weight)| weights[term as usize] = weight);
        let cosine = |bag: &Bag| bag.iter().fold(0.0, |sum, &(term, weight)| sum + weight * weights[term as usize]);
        self.past.iter().map(cosine).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn similarity_is_one_for_the_same_terms_and_zero_for_none() {
        let past = ["Cookies expired", "Cookie parser", "Slow start", ""];
        let past = past.map(|text| Past { text: text.into(), ..Past::default() });
        let similarities = Bags::new("the cookie expires", &past).similarities();
        assert!((similarities[0] - 1.0).abs() < 1e-6);
        assert!(similarities[1] > 0.0 && similarities[1] < 0.5);
        assert_eq!(similarities[2..], [0.0, 0.0]);
    }
}
