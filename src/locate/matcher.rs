//! Finding a query's clues in source text, in one pass and without an index.

use std::ops::Range;

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::query::{ClueId, Query, WordId};
use super::words::{Splitter, folded, word_spans};
use crate::types::{file_name, folder};

/// A clue on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The clue.
    pub clue: ClueId,
    /// The line, counted from 0.
    pub line: u32,
}

/// What a file has of a query.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// The hits, by line.
    pub hits: Vec<Hit>,
    /// How many parts the file has, matching or not.
    pub length: u32,
    /// How many lines it has.
    pub lines: u32,
    /// The file names that it mentions, as indices into [`Names::files`].
    pub mentions: Vec<u32>,
}

/// The names by which code and reports refer to files.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// The files that go by each name.
    pub files: Vec<Vec<usize>>,
    ids: HashMap<String, u32>,
    capitalised: Vec<bool>,
}

impl Names {
    /// Names every path.
    pub fn new(paths: &[BString]) -> Self {
        let mut names = Self::default();
        for (file, path) in paths.iter().enumerate() {
            let id = *names.ids.entry(folded(name_of(path))).or_insert(names.files.len() as u32);
            names.files.resize(names.ids.len(), Vec::new());
            names.capitalised.resize(names.ids.len(), name_of(path).first().is_some_and(u8::is_ascii_uppercase));
            names.files[id as usize].push(file);
        }
        names
    }

    /// The files that go by the same name as a path.
    pub(super) fn namesakes(&self, path: &[u8]) -> &[usize] {
        self.ids.get(&folded(name_of(path))).map_or(&[], |&id| &self.files[id as usize])
    }
}

/// A file's name without extensions, or its folder's if the file stands for that.
pub(super) fn name_of(path: &[u8]) -> &[u8] {
    match file_name(path).split_str(".").find(|stem| !stem.is_empty()).unwrap_or_default() {
        b"mod" | b"index" | b"__init__" if !folder(path).is_empty() => file_name(folder(path)),
        stem => stem,
    }
}

/// What a spelling means for the query. Working this out once per spelling is what makes the search quick.
#[derive(Clone)]
struct Meaning {
    /// Where its parts are in [`Matcher::parts`].
    parts: Range<u32>,
    compound: Option<ClueId>,
    word: Option<WordId>,
    name: Option<u32>,
}

/// Searches texts for one query. Each thread keeps its own.
pub struct Matcher<'a> {
    query: &'a Query,
    names: &'a Names,
    splitter: Splitter,
    /// By [`packed`] spelling.
    short_words: HashMap<u128, Meaning>,
    long_words: HashMap<Box<[u8]>, Meaning>,
    parts: Vec<Option<ClueId>>,
}

impl<'a> Matcher<'a> {
    /// Prepares to search for the query's clues, and for mentions of the names.
    pub fn new(query: &'a Query, names: &'a Names) -> Self {
        Self {
            query,
            names,
            splitter: Splitter::default(),
            short_words: HashMap::default(),
            long_words: HashMap::default(),
            parts: Vec::new(),
        }
    }

    /// Searches one file.
    pub fn search(&mut self, text: &[u8]) -> Matches {
        let query = self.query;
        let mut found = Matches::default();
        let (mut last_part, mut last_words) = (None, [None; 2]);
        let mut rest = text;
        for text in text.lines_with_terminator() {
            let line = found.lines;
            found.lines += 1;
            let mut hit = |clue: Option<ClueId>| found.hits.extend(clue.map(|clue| Hit { clue, line }));
            let mut previous = 0..0;
            for span in word_spans(text) {
                let meaning = self.meaning(&rest[span.start..], span.len());
                found.length += meaning.parts.len() as u32;
                for &part in &self.parts[meaning.parts.start as usize..meaning.parts.end as usize] {
                    hit(part);
                    hit(last_part.zip(part).and_then(|pair| query.pairs.get(&<[_; 2]>::from(pair)).copied()));
                    last_part = part;
                }
                hit(meaning.compound);
                if let Some(word) = meaning.word {
                    if let [Some(first), Some(second)] = last_words {
                        hit(query.phrases.get(&[first, second, word]).copied());
                    }
                    let defines = |_: &ClueId| is_definition(text, previous.clone(), span.clone());
                    hit(query.words[word as usize].definition.filter(defines));
                }
                last_words = [last_words[1], meaning.word];
                found.mentions.extend(meaning.name);
                previous = span;
            }
            rest = &rest[text.len()..];
        }
        found.mentions.sort_unstable();
        found.mentions.dedup();
        found.mentions.shrink_to_fit();
        found.hits.shrink_to_fit();
        found
    }

    /// The meaning of the word that takes the first `len` bytes of a text.
    fn meaning(&mut self, text: &[u8], len: usize) -> Meaning {
        let (spelling, short) = (&text[..len], packed(text, len));
        if let Some(known) = short.map_or_else(|| self.long_words.get(spelling), |short| self.short_words.get(&short)) {
            return known.clone();
        }
        let meaning = self.work_out(spelling);
        match short {
            Some(short) => self.short_words.insert(short, meaning.clone()),
            None => self.long_words.insert(spelling.into(), meaning.clone()),
        };
        meaning
    }

    fn work_out(&mut self, spelling: &[u8]) -> Meaning {
        let terms = &self.query.terms;
        let start = self.parts.len() as u32;
        let compound = self.splitter.split(spelling, |part, _| self.parts.push(terms.get(part).copied()));
        let compound_clue = compound.as_ref().and_then(|compound| terms.get(compound).copied());
        // A lower-case `request` is more often a variable than a file, unless files are named that way.
        let is_plain = compound.is_none() && !spelling[0].is_ascii_uppercase();
        let folded = compound.unwrap_or_else(|| folded(spelling));
        Meaning {
            parts: start..self.parts.len() as u32,
            compound: compound_clue,
            word: self.query.word_ids.get(&folded).copied(),
            name: self.names.ids.get(&folded).copied().filter(|&id| !is_plain || !self.names.capitalised[id as usize]),
        }
    }
}

/// The first `len` bytes of a text as one number, which is far quicker to look up. No word holds a NUL.
fn packed(text: &[u8], len: usize) -> Option<u128> {
    let spare_bits = 8 * size_of::<u128>().checked_sub(len)?;
    Some(u128::from_le_bytes(*text.first_chunk()?) & u128::MAX >> spare_bits)
}

/// Whether a word follows a defining keyword, or stands between a type and parameters, as in C and Java.
fn is_definition(line: &[u8], previous: Range<usize>, word: Range<usize>) -> bool {
    let (gap, after) = (&line[previous.end..word.start], &line[word.end..]);
    match &line[previous] {
        b"class" | b"def" | b"enum" | b"fn" | b"fun" | b"func" | b"function" | b"interface" | b"module" | b"struct"
        | b"trait" | b"type" => gap == b" " && line.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic),
        b"" | b"new" | b"return" | b"throw" | b"else" | b"await" | b"yield" | b"if" | b"in" | b"not" | b"and"
        | b"or" | b"assert" | b"raise" => false,
        _ => {
            let follows_type =
                matches!(gap, b" " | b"> " | b"[] " | b" *" | b"* " | b"::") || line.starts_with(b"func (");
            follows_type && after.starts_with(b"(") && !after.trim_ascii_end().ends_with(b";")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::query::ClueKind;
    use super::*;

    fn lines_with(kind: ClueKind, report: &str, source: &str) -> Vec<u32> {
        let (query, names) = (Query::new(report), Names::default());
        let hits = Matcher::new(&query, &names).search(source.as_bytes()).hits;
        hits.iter().filter(|hit| query.clues[hit.clue as usize].kind == kind).map(|hit| hit.line).collect()
    }

    #[test]
    fn prose_matches_identifiers_in_any_style() {
        let source = "let max_age;\nage(max);\nsetMaxAge()";
        assert_eq!(lines_with(ClueKind::Pair, "wrong max ages", source), [0, 2]);
        assert_eq!(lines_with(ClueKind::Compound, "maxAge is wrong", source), [0]);
    }

    #[test]
    fn words_of_any_length_are_told_apart_up_to_the_end_of_the_text() {
        let source = "maxAgeOfSessionsInDays\nmaxAgeOfSessions\r\nmaxAgeOfSessionz\nmaxAgeOfSession\nmaxAgeOfSessions";
        assert_eq!(lines_with(ClueKind::Compound, "maxAgeOfSessions", source), [1, 4]);
        assert_eq!(lines_with(ClueKind::Compound, "maxAgeOfSession", source), [3]);
    }

    #[test]
    fn quoted_messages_match_word_for_word() {
        let source = "// the pool is open\nfail(\"Pool is closed\")";
        assert_eq!(lines_with(ClueKind::Phrase, "It says: pool is closed", source), [1]);
    }

    #[test]
    fn definitions_are_told_from_calls() {
        let source = "def flush(self):\n  x.flush()\n  return flush()\nvoid flush() {\nfunc (p *Pool) Flush() {";
        assert_eq!(lines_with(ClueKind::Definition, "flush hangs", source), [0, 3, 4]);
    }

    #[test]
    fn files_are_mentioned_by_name_or_by_their_folder() {
        let names = Names::new(&["Pool.java", "src/router/mod.rs", "cart-item.js"].map(BString::from));
        let query = Query::new("anything");
        assert_eq!(Matcher::new(&query, &names).search(b"pool = router::CartItem").mentions, [1, 2]);
    }
}
