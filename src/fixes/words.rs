//! Splits text into words and looks up their senses, without allocating.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::vocabulary::{DOC_TAGS, FIXED_THINGS, Sense, WORDS};

/// A word or a known phrase.
#[derive(Clone, Copy, Debug)]
pub struct MessageWord<'a> {
    /// As it was written.
    pub text: &'a str,
    /// What it suggests.
    pub sense: Sense,
    /// Whether punctuation parts it from the word before.
    pub follows_break: bool,
}

#[derive(Clone, Copy)]
struct WordEntry {
    sense: Sense,
    opens_phrase: bool,
}

const UNKNOWN: WordEntry = WordEntry { sense: Sense::Other, opens_phrase: false };

/// Keyed by a hash of the letters that the scanner computes as it goes, so that no word is copied.
static ENTRIES: LazyLock<HashMap<u64, WordEntry>> = LazyLock::new(|| {
    let mut entries = HashMap::with_capacity_and_hasher(1700, Default::default());
    for &(sense, words) in WORDS {
        for word in words.split_ascii_whitespace() {
            let mut define = |key| entries.entry(key).or_insert(UNKNOWN).sense = sense;
            if let Some(stem) = word.strip_suffix('*') {
                let (whole, clipped) = (key_of(0, stem), key_of(0, stem.trim_end_matches('e')));
                [whole, key_of(whole, "s")].into_iter().for_each(&mut define);
                ["es", "ed", "ing"].into_iter().for_each(|ending| define(key_of(clipped, ending)));
            } else if let Some((first, second)) = word.split_once('+') {
                define(key_of(key_of(0, first), second));
                entries.entry(key_of(0, first)).or_insert(UNKNOWN).opens_phrase = true;
            } else {
                define(key_of(0, word));
            }
        }
    }
    entries
});

fn extend_key(key: u64, byte: u8) -> u64 {
    // Setting this bit makes ASCII letters lower-case.
    (key ^ u64::from(byte | 0x20)).wrapping_mul(0x0000_0100_0000_01b3)
}

fn key_of(start: u64, word: &str) -> u64 {
    word.bytes().fold(start, extend_key)
}

fn entry(key: u64) -> WordEntry {
    ENTRIES.get(&key).copied().unwrap_or(UNKNOWN)
}

static IS_LETTER: [bool; 256] = {
    let mut table = [true; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    // In UTF-8 these start punctuation, symbols and emoji.
    (table[0xe2], table[0xef], table[0xf0]) = (false, false, false);
    table
};

/// The words of a text.
pub struct Words<'a> {
    text: &'a str,
    at: usize,
    /// The sense of the word before, or `And` at the start of a clause.
    previous: Sense,
}

impl<'a> Words<'a> {
    /// Starts at the text's beginning.
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0, previous: Sense::And }
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    fn is_letter(&self, at: usize) -> bool {
        IS_LETTER[usize::from(self.byte(at))]
    }

    /// The end of the letters that start at `at`, and `key` extended by them.
    fn letters(&self, mut at: usize, mut key: u64) -> (usize, u64) {
        while self.is_letter(at) || (self.byte(at) == b'\'' && self.byte(at + 1) | 0x20 == b't') {
            key = extend_key(key, self.byte(at));
            at += 1;
        }
        (at, key)
    }

    /// Moves to the next word and tells whether a clause ended on the way. Quoted code is passed over.
    fn skip_gap(&mut self) -> Option<bool> {
        let mut is_break = false;
        while !self.is_letter(self.at) {
            match *self.text.as_bytes().get(self.at)? {
                b'.' | b',' | b';' | b'!' | b'+' | b'&' => is_break |= self.byte(self.at + 1).is_ascii_whitespace(),
                b'(' => is_break |= self.at == 0 || !self.is_letter(self.at - 1),
                b'[' | b']' | b'*' => is_break = true,
                b':' => is_break |= !matches!(self.previous, Sense::Fix | Sense::Bug | Sense::Tracker),
                b'-' | b'/' => is_break |= self.byte(self.at + 1) == b' ',
                b'`' => break,
                0x80.. => self.at = self.text.ceil_char_boundary(self.at + 1) - 1,
                _ => {}
            }
            self.at += 1;
        }
        Some(is_break)
    }

    fn quoted_code(&mut self) -> Sense {
        let inside = &self.text.as_bytes()[self.at + 1..];
        self.at += memchr::memchr3(b'`', b'\'', b'\n', inside).map_or(1, |length| length + 2);
        Sense::Other
    }

    /// Reads on to the end of a path, address or qualified name whose first part has the sense `first`.
    fn compound(&mut self, first: Sense) -> Sense {
        let (start, is_slashed) = (self.at, self.byte(self.at) == b'/');
        while !self.byte(self.at).is_ascii_whitespace() {
            self.at += 1;
        }
        let rest = self.text[start..self.at].trim_end_matches(['.', ',', ':', ';']);
        self.at = start + rest.len();
        match first {
            Sense::Chore | Sense::Aside => first,
            Sense::Fix if is_slashed => first,
            // "Tidy/fix".
            _ if is_slashed && entry(key_of(0, &rest[1..])).sense == Sense::Fix => Sense::Fix,
            Sense::Tracker => Sense::Ticket,
            _ if rest.starts_with("://") && (rest.contains("issue") || rest.contains("bug")) => Sense::Ticket,
            _ if [".md", ".rst", ".adoc"].iter().any(|ending| rest.ends_with(ending)) => Sense::Chore,
            _ => Sense::Other,
        }
    }

    fn plain_word(&mut self) -> Sense {
        let start = self.at;
        let (end, key) = self.letters(start, 0);
        let (found, text) = (entry(key), &self.text[start..end]);
        self.at = end;
        if start > 0 && self.byte(start - 1) == b'@' {
            // Anything else is a person, an address or the product's own annotation.
            let is_doc_tag = DOC_TAGS.iter().any(|tag| text.eq_ignore_ascii_case(tag));
            return if is_doc_tag { Sense::Chore } else { self.compound(Sense::Other) };
        }
        match self.byte(end) {
            b' ' | b'-' if found.opens_phrase && self.is_letter(end + 1) => {
                let (phrase_end, phrase_key) = self.letters(end + 1, key);
                let sense = entry(phrase_key).sense;
                if sense != Sense::Other {
                    self.at = phrase_end;
                    return match sense {
                        Sense::Term => Sense::Other,
                        Sense::Surface if self.previous == Sense::Other => Sense::Other,
                        Sense::Surface => Sense::Aside,
                        sense => sense,
                    };
                }
            }
            b'.' | b'/' if self.is_letter(end + 1) => return self.compound(found.sense),
            b':' if matches!(self.byte(end + 1), b':' | b'/') => return self.compound(found.sense),
            b'(' if found.sense != Sense::Fix => return Sense::Other,
            b'=' if !self.byte(end + 1).is_ascii_digit() => return Sense::Other,
            _ => {}
        }
        match found.sense {
            Sense::Other => self.unknown_word(start, text),
            Sense::Fix if text.eq_ignore_ascii_case("fixed") && self.is_fixed_an_adjective(start) => Sense::Other,
            // The end of a hyphenated name.
            Sense::Bug if self.follows_hyphen(start) => Sense::Other,
            Sense::Surface | Sense::Review if self.previous == Sense::Other => Sense::Other,
            Sense::Surface => Sense::Aside,
            sense => sense,
        }
    }

    fn follows_hyphen(&self, start: usize) -> bool {
        start > 1 && self.byte(start - 1) == b'-' && self.byte(start - 2).is_ascii_alphabetic()
    }

    fn is_fixed_an_adjective(&self, start: usize) -> bool {
        let is_hyphenated = (self.byte(self.at) == b'-' && self.is_letter(self.at + 1)) || self.follows_hyphen(start);
        let end = self.letters(self.at + 1, 0).0;
        let next = self.text.get(self.at + 1..end).unwrap_or_default();
        let is_noun_after = self.is_letter(end + 1) && entry(self.letters(end + 1, 0).1).sense == Sense::Other;
        is_hyphenated
            || matches!(self.previous, Sense::Article | Sense::Place | Sense::When | Sense::Feature)
            || (is_noun_after && FIXED_THINGS.iter().any(|thing| next.eq_ignore_ascii_case(thing)))
    }

    fn unknown_word(&self, start: usize, text: &str) -> Sense {
        let first = self.byte(start);
        if first.is_ascii_digit() {
            let is_named =
                matches!(self.previous, Sense::Tracker | Sense::Bug) || (start > 0 && self.byte(start - 1) == b'#');
            return if is_named { Sense::Ticket } else { Sense::Other };
        }
        if !first.is_ascii_uppercase() {
            return if text.starts_with("test_") || text.ends_with("_test") { Sense::Aside } else { Sense::Other };
        }
        if text.ends_with("Exception") || text.ends_with("Error") {
            Sense::Trouble
        } else if text.starts_with("Test") || text.ends_with("Test") || text.ends_with("Tests") {
            Sense::Aside
        } else {
            Sense::Other
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = MessageWord<'a>;

    fn next(&mut self) -> Option<MessageWord<'a>> {
        let follows_break = self.skip_gap()?;
        if follows_break {
            self.previous = Sense::And;
        }
        let start = self.at;
        let sense = if self.byte(start) == b'`' { self.quoted_code() } else { self.plain_word() };
        self.previous = sense;
        Some(MessageWord { text: &self.text[start..self.at], sense, follows_break })
    }
}

/// The rest of `text` after `prefix`, whatever its case.
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(prefix.len())?;
    head.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// At most the first `bytes` of a text.
pub fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
