//! Cutting prose and code into words, and words into terms.
//!
//! A *word* is an identifier as it is written, such as `parseHTTPHeaders`. Its *terms* are its stemmed *parts*
//! (`pars`, `http`, `header`) and, if it has several, the *compound* (`parsehttpheaders`).

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

/// Longer runs are hashes or encoded data.
const LONGEST_WORD: usize = 80;

/// For each byte: 1 in an ASCII identifier, 2 outside ASCII, else 0.
const CLASS: [u8; 256] = {
    let mut classes = [2; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = (byte.is_ascii_alphanumeric() || byte == b'_') as u8;
        byte += 1;
    }
    classes
};

/// Where the words of a text are.
///
/// Words also end where ASCII does, which frees identifiers from curly quotes and from scripts without spaces.
pub fn word_spans(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let class = |byte: &u8| CLASS[usize::from(*byte)];
    let mut end = 0;
    let runs = std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|byte| class(byte) != 0)?;
        let own = class(&text[start]);
        end = text[start..].iter().position(|byte| class(byte) != own).map_or(text.len(), |len| start + len);
        Some(start..end)
    });
    runs.filter(|span| span.len() <= LONGEST_WORD)
}

/// The words of a text.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_spans(text).map(|span| &text[span])
}

/// A word in lower case and without separators, so that `max_age`, `MaxAge` and `max-age` are equal.
pub fn folded(word: &[u8]) -> String {
    if word.is_ascii() {
        return word
            .iter()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(|byte| char::from(byte.to_ascii_lowercase()))
            .collect();
    }
    let mut lower = word.to_str_lossy().to_lowercase();
    lower.retain(char::is_alphanumeric);
    lower
}

/// Cuts words into terms, remembering stems.
pub struct Splitter {
    stemmer: Stemmer,
    stems: HashMap<Box<[u8]>, Option<Box<str>>>,
}

impl Default for Splitter {
    fn default() -> Self {
        Self { stemmer: Stemmer::create(Algorithm::English), stems: HashMap::default() }
    }
}

impl Splitter {
    /// Visits the word's parts, stop words aside, each as its stem and as written. Returns the word's compound.
    pub fn split(&mut self, word: &[u8], mut visit: impl FnMut(&str, &[u8])) -> Option<String> {
        if !word.is_ascii() {
            let text = word.to_str_lossy();
            let parts = text.split(|letter: char| !letter.is_alphanumeric()).filter(|part| part.chars().count() > 1);
            parts.for_each(|part| visit(&part.to_lowercase(), part.as_bytes()));
            return None;
        }
        let mut count = 0;
        for part in parts(word) {
            count += 1;
            let mut visit = |stem: &Option<Box<str>>| stem.iter().for_each(|stem| visit(stem, part));
            if let Some(stem) = self.stems.get(part) {
                visit(stem);
                continue;
            }
            let lower = folded(part);
            let stem = is_telling(&lower).then(|| self.stemmer.stem(&lower).into());
            visit(&stem);
            self.stems.insert(part.into(), stem);
        }
        (count > 1).then(|| folded(word))
    }

    /// The one term that stands for a whole word: its compound, or else its stem.
    pub fn sole_term(&self, word: &[u8]) -> Option<String> {
        let lower = folded(word);
        let is_plain = word.is_ascii() && parts(word).count() == 1;
        (words(word).next() == Some(word))
            .then(|| if is_plain { self.stemmer.stem(&lower).into_owned() } else { lower })
    }

    /// Visits all of the word's terms.
    pub fn terms(&mut self, word: &[u8], mut visit: impl FnMut(&str)) {
        if let Some(compound) = self.split(word, |stem, _| visit(stem)) {
            visit(&compound);
        }
    }
}

/// Cuts an ASCII word at underscores, around digits, and where its case changes.
fn parts(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    word.split(|&byte| byte == b'_').flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let starts_part = |&at: &usize| {
                let (before, here) = (rest[at - 1], rest[at]);
                let starts_word = !before.is_ascii_uppercase() || rest.get(at + 1).is_some_and(u8::is_ascii_lowercase);
                before.is_ascii_digit() != here.is_ascii_digit() || here.is_ascii_uppercase() && starts_word
            };
            let part;
            (part, rest) = rest.split_at((1..rest.len()).find(starts_part).unwrap_or(rest.len()));
            (!part.is_empty()).then_some(part)
        })
    })
}

/// Whether a part says anything. Numbers do from three digits on, as status codes and the numbers of bugs.
fn is_telling(part: &str) -> bool {
    let shortest = if part.starts_with(|first: char| first.is_ascii_digit()) { 3 } else { 2 };
    part.len() >= shortest && !STOP_WORDS.contains(&[" ", part, " "].concat())
}

const STOP_WORDS: &str = " about again all also am an and any are as at be because been being both but by can cannot \
    could did didn do does doesn doing don each even for from had has have having he here how however if in into is \
    isn it its just ll me might more most much must my no nor not now of on once one only or other our please re same \
    see seem seems shall she should since so some still such than thank thanks that the their them then there these \
    they think this those through thus to too us ve very was we were what when where whether which while who why will \
    with won would you your ";

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> String {
        let (mut splitter, mut terms) = (Splitter::default(), Vec::new());
        words(text.as_bytes()).for_each(|word| splitter.terms(word, |term| terms.push(term.to_owned())));
        terms.join(" ")
    }

    #[test]
    fn identifiers_give_their_parts_and_their_compound() {
        assert_eq!(terms("parseHTTPHeaders"), "pars http header parsehttpheaders");
        assert_eq!(terms("MAX_AGE __init__ Http11Nio"), "max age maxage init http nio http11nio");
    }

    #[test]
    fn prose_is_stemmed_and_loses_its_stop_words() {
        assert_eq!(terms("The connections were closing with a 404 in 2 cases"), "connect close 404 case");
    }

    #[test]
    fn identifiers_are_found_in_any_script() {
        assert_eq!(terms("“Router”在Parser中 Ошибка"), "router parser ошибка");
    }
}
