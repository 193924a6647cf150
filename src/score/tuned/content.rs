//! The signals that come from a file's text. They go by marks and words that most languages share.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Signal, Signals, smooth};
use crate::lang::{Syntax, is_import};
use crate::types::{non_space, spaceless_hash};

/// Below the first length a line is as good as empty, and above the second it is data.
const LENGTHS: [usize; 2] = [4, 120];
/// How many bytes of a line are looked at, not counting whitespace.
const MAX_BYTES: usize = 400;
const MAX_CALLS: usize = 4;
/// Over how many lines the effect of a branch fades by half.
const BRANCH_REACH: f32 = 6.0;

/// What a line's code, without its comment and the text of its strings, is like.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LineShape {
    pub is_blank: bool,
    non_space: usize,
    hash: u64,
    calls: usize,
    has_logic: bool,
    has_branch: bool,
    is_declaration: bool,
    /// Only set for a blank line.
    follows_import: bool,
    is_list_item: bool,
}

pub(super) fn lines(path: &[u8], text: &[u8]) -> Vec<LineShape> {
    let code = Syntax::of(path).structure(text);
    let lines = text.lines().zip(code.lines().map(<[u8]>::trim_ascii));
    let mut code_above = &[][..];
    let read = |(line, code): (&[u8], _)| {
        let (is_blank, above) = (line.trim_ascii().is_empty(), std::mem::replace(&mut code_above, code));
        LineShape { is_blank, follows_import: is_blank && is_import(above), ..LineShape::of(code) }
    };
    lines.map(read).collect()
}

impl LineShape {
    fn of(code: &[u8]) -> Self {
        let mut line = Self { hash: spaceless_hash(code), is_list_item: code.ends_with(b","), ..Self::default() };
        let mut previous = 0;
        for byte in non_space(code).take(MAX_BYTES) {
            line.non_space += 1;
            line.calls += usize::from(byte == b'(');
            line.has_logic |= byte == previous && matches!(byte, b'&' | b'|');
            previous = byte;
        }
        let words = code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|word| !word.is_empty());
        for (nth, word) in words.take(MAX_BYTES).enumerate() {
            match word {
                b"and" | b"or" => line.has_logic = true,
                b"if" | b"elif" | b"elsif" | b"unless" | b"while" | b"when" => line.has_branch = true,
                _ if nth > 0 => {}
                b"def" | b"function" | b"fn" | b"func" | b"fun" | b"class" | b"struct" | b"interface" | b"impl"
                | b"module" | b"package" | b"public" | b"private" | b"protected" | b"static" | b"pub" | b"export" => {
                    line.is_declaration = true;
                }
                _ => {}
            }
        }
        line
    }
}

pub(super) fn describe(lines: &[LineShape], signals: &mut [Signals]) {
    let code = || lines.iter().filter(|line| line.non_space > 0);
    let file_length = (code().count() as f32 + 10.0).ln();
    let mut copies: HashMap<u64, f32> = HashMap::with_capacity_and_hasher(lines.len(), Default::default());
    code().for_each(|line| *copies.entry(line.hash).or_default() += 1.0);
    let branches: Vec<_> = lines.iter().map(|line| f32::from(line.has_branch)).collect();
    let branching = smooth(&branches, lines, BRANCH_REACH);
    let last = lines.iter().rposition(|line| !line.is_blank);

    let mut above = LineShape::default();
    for (at, (line, signals)) in lines.iter().zip(signals).enumerate() {
        signals[Signal::FileLength] = file_length;
        signals[Signal::Length] = (line.non_space.clamp(LENGTHS[0], LENGTHS[1]) as f32).ln();
        signals[Signal::Calls] = (1.0 + line.calls.min(MAX_CALLS) as f32).ln();
        signals[Signal::Logic] = f32::from(line.has_logic);
        signals[Signal::Branching] = branching[at];
        signals[Signal::Declaration] = f32::from(line.is_declaration);
        signals[Signal::ListItem] = f32::from(line.is_list_item);
        signals[Signal::Copies] = copies.get(&line.hash).map_or(0.0, |count| count.ln());
        // A fix that only adds code blames the line after it.
        let is_seam = match line.is_blank {
            true => line.follows_import,
            false => line.non_space == 0 && above.non_space > 0 || Some(at) == last && line.non_space < LENGTHS[0],
        };
        signals[Signal::Seam] = f32::from(is_seam);
        above = if line.is_blank { above } else { *line };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_with(signal: Signal, text: &str) -> Vec<usize> {
        let lines = lines(b"a.js", text.as_bytes());
        let mut signals = vec![Signals::default(); lines.len()];
        describe(&lines, &mut signals);
        (1..).zip(signals).filter(|(_, signals)| signals[signal] > 0.0).map(|(number, _)| number).collect()
    }

    #[test]
    fn text_in_strings_is_not_code() {
        let text = "a = 'if (b && c) or d';\ne = `\nif (f(g) || h)\n`;\n";
        assert_eq!([Signal::Logic, Signal::Calls, Signal::Branching].map(|it| lines_with(it, text)), [[0; 0]; 3]);
    }

    #[test]
    fn lines_are_read_by_their_code() {
        let text = "\u{feff}import a from 'a';\r\n\r\n\r\n// f(a && b)\n// more\nexport function f(a,\n  b) {\n  g(a || b);\n\tg(a||b); // again\n}\n";
        assert_eq!(lines_with(Signal::Seam, text), [2, 4, 10]);
        assert_eq!(lines_with(Signal::Logic, text), [8, 9]);
        assert_eq!(lines_with(Signal::Copies, text), [8, 9]);
        assert_eq!(lines_with(Signal::Calls, text), [6, 8, 9]);
        assert_eq!(lines_with(Signal::Declaration, text), [6]);
        assert_eq!(lines_with(Signal::ListItem, text), [6]);
    }
}
