//! Telling code, comments and strings apart.
//!
//! A string that may not span lines ends with its line, so a quote that is misread costs one line.

use bstr::ByteSlice;

use super::syntax::{Grammar, Quote};
use super::{Syntax, is_word_byte};

/// Stands for a space in a string, which unlike other spacing has meaning.
pub const STRING_SPACE: u8 = 0x1f;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What becomes of the text in strings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strings {
    Kept,
    Emptied,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Span {
    Code,
    Comment,
    Quote,
    Text,
}

/// What the next byte is inside.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Inside {
    Code,
    Comment {
        close: &'static str,
    },
    Text(Quote),
    Heredoc {
        tag: Vec<u8>,
    },
    /// A notebook, outside the source of its cells.
    Metadata,
}

/// Reads a file from its start, in pieces of whole lines.
#[derive(Clone)]
pub(super) struct Lexer {
    syntax: Syntax,
    grammar: &'static Grammar,
    /// The bytes at which plain code can end.
    stops: [bool; 256],
    inside: Inside,
    /// The last byte of code, which tells a division from a regular expression and an argument from a docstring.
    last: u8,
}

impl PartialEq for Lexer {
    fn eq(&self, other: &Self) -> bool {
        (&self.inside, self.last) == (&other.inside, other.last)
    }
}

impl Lexer {
    pub fn new(syntax: Syntax) -> Self {
        let (grammar, mut stops) = (syntax.grammar(), [false; 256]);
        let blocks = grammar.block_comments.iter().map(|(open, _)| open);
        for marker in blocks.chain(grammar.line_comments).chain(&grammar.heredoc) {
            stops[usize::from(marker.as_bytes()[0])] = true;
        }
        // A raw string is noticed at its quote, since the letter before that is common.
        grammar.quotes.iter().for_each(|quote| stops[usize::from(quote.open.as_bytes()[prefix_len(quote)])] = true);
        stops[usize::from(b'/')] |= grammar.has_regexes;
        let inside = if syntax == Syntax::Notebook { Inside::Metadata } else { Inside::Code };
        Self { syntax, grammar, stops, inside, last: b';' }
    }

    pub fn is_in_comment(&self) -> bool {
        matches!(self.inside, Inside::Comment { .. })
    }

    /// Passes over some lines.
    pub fn skip(&mut self, text: &[u8]) {
        self.run(text, &mut |_, _| ());
    }

    /// The code of some lines, each ended by a line feed.
    pub fn code(&mut self, text: &[u8], strings: Strings) -> Vec<u8> {
        let mut code = Vec::with_capacity(text.len() + 1);
        self.run(text, &mut |piece, bytes| match piece {
            Span::Code => code.extend_from_slice(bytes),
            // Formatters change one kind of quote for another.
            Span::Quote => code.push(b'"'),
            Span::Text if strings == Strings::Kept => push_text(&mut code, bytes),
            Span::Text | Span::Comment => code.extend(memchr::memchr_iter(b'\n', bytes).map(|_| b'\n')),
        });
        code.extend(text.last().filter(|&&last| last != b'\n').map(|_| b'\n'));
        code
    }

    fn run(&mut self, text: &[u8], emit: &mut impl FnMut(Span, &[u8])) {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        if self.syntax == Syntax::Notebook {
            return text.lines_with_terminator().for_each(|line| self.notebook_line(line, emit));
        }
        self.lex(text, emit);
    }

    fn lex(&mut self, text: &[u8], emit: &mut impl FnMut(Span, &[u8])) {
        let mut at = 0;
        while at < text.len() {
            at += match std::mem::replace(&mut self.inside, Inside::Code) {
                Inside::Comment { close } => self.comment(&text[at..], close, emit),
                Inside::Text(quote) => self.string(&text[at..], quote, emit),
                Inside::Heredoc { tag } => self.heredoc(&text[at..], tag, emit),
                Inside::Code | Inside::Metadata => self.plain(text, at, emit) - at,
            };
        }
    }

    /// Reads code from `start` up to and including what opens something else, and tells where that ends.
    fn plain(&mut self, text: &[u8], start: usize, emit: &mut impl FnMut(Span, &[u8])) -> usize {
        let stop = text[start..].iter().position(|&byte| self.stops[usize::from(byte)]);
        let at = stop.map_or(text.len(), |stop| start + stop);
        self.last = text[start..at].trim_ascii_end().last().copied().unwrap_or(self.last);
        emit(Span::Code, &text[start..at]);
        let (before, rest) = text.split_at(at);
        let Some(&first) = rest.first() else { return at };
        let line = || &rest[..rest.find_byte(b'\n').unwrap_or(rest.len())];
        let opens = |marker: &str| rest.starts_with(marker.as_bytes());

        if let Some(&(open, close)) = self.grammar.block_comments.iter().find(|(open, _)| opens(open)) {
            self.inside = Inside::Comment { close };
            return at + open.len();
        } else if self.grammar.line_comments.iter().any(|marker| opens(marker)) && self.may_comment(before) {
            return at + line().len();
        } else if let Some(&quote) = self.grammar.quotes.iter().find(|quote| self.opens_string(quote, before, rest)) {
            let len = quote.open.len() - prefix_len(&quote);
            if self.is_docstring(&quote, before) {
                self.inside = Inside::Comment { close: quote.close };
            } else {
                emit(Span::Quote, &rest[..len]);
                self.inside = Inside::Text(quote);
            }
            return at + len;
        }
        let mut len = 1;
        if let Some(tag) = self.grammar.heredoc.and_then(|open| heredoc_tag(rest.strip_prefix(open.as_bytes())?)) {
            (self.inside, len) = (Inside::Heredoc { tag: tag.to_vec() }, rest.len().min(line().len() + 1));
        } else if first == b'/' && self.grammar.has_regexes && b"(,=:[!&|?{;~".contains(&self.last) {
            len = regex_len(rest).unwrap_or(1);
        }
        emit(Span::Code, &rest[..len]);
        self.last = first;
        at + len
    }

    /// In `$#`, `${#list}` and `url(https://host)`, the marker is part of a word.
    fn may_comment(&self, before: &[u8]) -> bool {
        let needs_space = matches!(self.syntax, Syntax::Shell | Syntax::Yaml | Syntax::Ruby | Syntax::Css);
        !needs_space || before.last().is_none_or(u8::is_ascii_whitespace)
    }

    fn opens_string(&self, quote: &Quote, before: &[u8], rest: &[u8]) -> bool {
        let (prefix, mark) = quote.open.as_bytes().split_at(prefix_len(quote));
        if !rest.starts_with(mark) || !before.ends_with(prefix) {
            return false;
        }
        // A lifetime, as in `&'a str`, and not a character.
        let is_character =
            || rest.get(1).is_some_and(|&next| next == b'\\' || !next.is_ascii()) || rest.get(2) == Some(&b'\'');
        self.syntax != Syntax::Rust || quote.open != "'" || is_character()
    }

    /// A string in triple quotes that is a statement of its own.
    fn is_docstring(&self, quote: &Quote, before: &[u8]) -> bool {
        let lead = || before[before.rfind_byte(b'\n').map_or(0, |feed| feed + 1)..].trim_ascii();
        self.syntax == Syntax::Python
            && quote.spans_lines
            && match lead() {
                b"" => !b"([{,=+%\\".contains(&self.last),
                lead => matches!(lead, b"r" | b"u" | b"@doc" | b"@moduledoc"),
            }
    }

    fn comment(&mut self, text: &[u8], close: &'static str, emit: &mut impl FnMut(Span, &[u8])) -> usize {
        // A marker that must start a line can be the first thing in this piece.
        let at_start = close.strip_prefix('\n').filter(|word| text.starts_with(word.as_bytes())).map(str::len);
        let end = at_start.or_else(|| text.find(close).map(|at| at + close.len()));
        self.inside = if end.is_some() { Inside::Code } else { Inside::Comment { close } };
        let len = end.unwrap_or(text.len());
        emit(Span::Comment, &text[..len]);
        len
    }

    fn string(&mut self, text: &[u8], quote: Quote, emit: &mut impl FnMut(Span, &[u8])) -> usize {
        let (close, mut at) = (quote.close.as_bytes(), 0);
        self.last = b'"';
        while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr3(close[0], b'\\', b'\n', rest)) {
            at += found;
            let is_closed = text[at..].starts_with(close);
            if is_closed || text[at] == b'\n' && !quote.spans_lines {
                emit(Span::Text, &text[..at]);
                emit(if is_closed { Span::Quote } else { Span::Code }, b"");
                return at + if is_closed { close.len() } else { 0 };
            }
            at += 1 + usize::from(text[at] == b'\\' && quote.has_escapes);
        }
        emit(Span::Text, text);
        self.inside = Inside::Text(quote);
        text.len()
    }

    fn heredoc(&mut self, text: &[u8], tag: Vec<u8>, emit: &mut impl FnMut(Span, &[u8])) -> usize {
        let is_end = |line: &[u8]| {
            let rest = line.trim_ascii().strip_prefix(&tag[..]);
            rest.is_some_and(|rest| rest.first().is_none_or(|next| b";,)".contains(next)))
        };
        let body: usize = text.lines_with_terminator().take_while(|line| !is_end(line)).map(<[u8]>::len).sum();
        let end = text[body..].lines_with_terminator().next().map_or(0, <[u8]>::len);
        emit(Span::Text, &text[..body + end]);
        if end == 0 {
            self.inside = Inside::Heredoc { tag };
        }
        body + end
    }

    /// Jupyter writes each line of a cell's source on a line of its own, and no output starts a line with this key.
    fn notebook_line(&mut self, line: &[u8], emit: &mut impl FnMut(Span, &[u8])) {
        let trimmed = line.trim_ascii();
        let source = trimmed.strip_prefix(b"\"source\":");
        if source.is_some_and(|value| value.ends_with(b"[")) {
            self.inside = Inside::Code;
        } else if trimmed.starts_with(b"]") {
            self.inside = Inside::Metadata;
        } else if source.is_some() || self.inside == Inside::Code {
            // The last line of a cell lacks what ends the others.
            let code = source.unwrap_or(trimmed);
            let code =
                [&b","[..], b"\"", b"\\n"].iter().fold(code, |code, end| code.strip_suffix(*end).unwrap_or(code));
            let code = code.trim_ascii_start();
            emit(
                Span::Code,
                code.strip_prefix(b"\"").filter(|code| !code.trim_ascii().starts_with(b"#")).unwrap_or_default(),
            );
        }
        emit(Span::Comment, line);
    }
}

/// How many letters and hashes come before the quote that opens a string.
fn prefix_len(quote: &Quote) -> usize {
    quote.open.bytes().take_while(|byte| matches!(byte, b'r' | b'R' | b'#')).count()
}

/// Keeps the spaces of a string, but for the indentation of its later lines, which moves with the code around it.
fn push_text(code: &mut Vec<u8>, text: &[u8]) {
    let mut is_indentation = code.last().is_none_or(|&last| last == b'\n');
    for &byte in text {
        let is_space = matches!(byte, b' ' | b'\t');
        code.push(if is_space && !is_indentation { STRING_SPACE } else { byte });
        is_indentation = byte == b'\n' || is_indentation && is_space;
    }
}

/// The word of `<<~SQL` or `<<'END'`. By custom it is in capitals, which tells it from a shift.
fn heredoc_tag(rest: &[u8]) -> Option<&[u8]> {
    let start = rest.iter().take(2).take_while(|byte| b"~-'\"".contains(byte)).count();
    let tag = &rest[start..][..rest[start..].iter().take_while(|&&byte| is_word_byte(byte)).count()];
    (tag.len() > 1 && tag[0].is_ascii_uppercase() && !tag.iter().any(u8::is_ascii_lowercase)).then_some(tag)
}

/// The length of the regular expression that a text starts with, if it ends on its line.
fn regex_len(text: &[u8]) -> Option<usize> {
    /// Keeps a long line of slashes from being read again at each.
    const LONGEST: usize = 500;
    let (mut at, mut is_in_class) = (1, false);
    while at < LONGEST {
        match *text.get(at)? {
            b'\n' => return None,
            b'\\' => at += usize::from(text.get(at + 1) != Some(&b'\n')),
            b'/' if !is_in_class => return Some(at + 1),
            byte @ (b'[' | b']') => is_in_class = byte == b'[',
            _ => {}
        }
        at += 1;
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::types::line_count;

    #[test]
    fn code_is_told_from_comments_and_strings() {
        for (path, text, expected) in [
            ("a.c", "x = 1; // why\n/* a\n b */ y; /* c */ z;\n#include <a.h>", "x = 1;||y;  z;|#include <a.h>"),
            ("a.c", "f(\"a // b\", '\"'); /* \" */\ng(R\"(a \"b\")\");", "f(\"a_//_b\", \"\"\");|g(R\"a_\"b\"\");"),
            ("a.cs", "\u{feff}using System;", "using System;"),
            (
                "a.js",
                "glob('src/*.js')\nf(/[/*`]/, a / b) // c\nx = `a\n  // b c`",
                "glob(\"src/*.js\")|f(/[/*`]/, a / b)|x = \"a|//_b_c\"",
            ),
            ("a.jsx", "<p>Don't</p>\nf() // g", "<p>Don\"t</p>|f()"),
            (
                "a.rs",
                "fn f<'a>(x: &'a str) { '\"' } // a\nr#\"\" // b\"# // c",
                "fn f<'a>(x: &'a str) { \"\"\" }|r#\"\"_//_b\"",
            ),
            ("a.go", "x := `a\\`  // b", "x := \"a\\\""),
            ("a.py", "def f():\n    \"\"\"Docs\n    more\n    \"\"\"\n    f('#') # a", "def f():||||f(\"#\")"),
            (
                "a.py",
                "run(\n    \"\"\"select 1\"\"\"\n)\nsql = '''\na # b\n'''",
                "run(|\"select_1\"|)|sql = \"|a_#_b|\"",
            ),
            (
                "a.rb",
                "x = <<~SQL\n  a # b\nSQL\n=begin\nc\n=end\nlist << Item # d",
                "x = <<~SQL|a_#_b|SQL||||list << Item",
            ),
            ("a.sh", "echo $# ${#a} # b", "echo $# ${#a}"),
            ("a.php", "#[Test]\n$a = 1; # b", "#[Test]|$a = 1;"),
            ("a.css", "a { b: url(https://c) } /* d */", "a { b: url(https://c) }"),
            ("a.lua", "--[[ a\nb ]] c -- d", "|c"),
            (
                "a.ipynb",
                "\"text\": [\n\"0.1\"\n],\n\"source\": [\n\"# a\\n\",\n\"f(x)\\n\",\n\"g()\"\n]",
                "|||||f(x)|g()|",
            ),
            ("a.unknown", "// a", "// a"),
        ] {
            let code = Syntax::of(path.as_bytes()).code(text.as_bytes()).replace([STRING_SPACE], "_");
            assert_eq!(bstr::join("|", code.lines().map(<[u8]>::trim_ascii)).as_bstr(), expected, "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn lines_stay_in_place_and_may_be_read_in_pieces(
            path in "a\\.(c|js|rs|py|rb|php|lua|ipynb)",
            text in r#"(["'`/*#\\ \nar(\[\]]|"""|<<EOF|EOF|=begin|=end|--){0,40}"#,
        ) {
            let (syntax, text) = (Syntax::of(path.as_bytes()), text.as_bytes());
            let whole = syntax.code(text);
            prop_assert_eq!(line_count(&whole), line_count(text));
            let mut lexer = Lexer::new(syntax);
            let pieces: Vec<_> = text.lines_with_terminator().flat_map(|line| lexer.code(line, Strings::Kept)).collect();
            prop_assert_eq!(pieces.as_bstr(), whole.as_bstr());
        }
    }
}
