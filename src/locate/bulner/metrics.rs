//! Code metrics that need no parser, cut into bins. They stand in for the paper's, which came from a commercial tool.

use bstr::ByteSlice;

use crate::lang::{Syntax, is_import};
use crate::locate::words::words;

/// How many metrics a file has.
pub const METRICS: usize = 10;
/// How many bins each is cut into.
pub const BINS: usize = 10;

/// Counts of a file's lines, blank lines, comments, imports, deepest indentation, branches, loops, exits, blocks
/// and calls.
pub type Metrics = [u32; METRICS];

/// Measures a file.
pub fn measure(path: &[u8], text: &[u8]) -> Metrics {
    let [mut lines, mut blanks, mut comments, mut imports, mut depth, mut branches, mut loops, mut exits] = [0; 8];
    for (line, code) in text.lines().zip(Syntax::of(path).structure(text).lines()) {
        let code = code.trim_ascii_start();
        lines += 1;
        if code.is_empty() && !line.trim_ascii().is_empty() {
            comments += 1;
            continue;
        }
        match words(code).next() {
            None => blanks += u32::from(code.is_empty()),
            Some(_) if is_import(code) => imports += 1,
            Some(b"if" | b"else" | b"elif" | b"elsif" | b"case" | b"when" | b"match" | b"catch") => branches += 1,
            Some(b"for" | b"foreach" | b"while" | b"loop" | b"do") => loops += 1,
            Some(b"return" | b"throw" | b"raise" | b"break") => exits += 1,
            Some(_) => depth = depth.max((line.len() - line.trim_ascii_start().len()) as u32),
        }
    }
    let count = |byte| memchr::memchr_iter(byte, text).count() as u32;
    [lines, blanks, comments, imports, depth, branches, loops, exits, count(b'{'), count(b'(')]
}

/// For each file and metric, one of `METRICS * BINS` bins. A metric's bins hold about equally many files.
pub fn bins(files: &[Metrics]) -> Vec<[usize; METRICS]> {
    let sorted: [Vec<u32>; METRICS] = std::array::from_fn(|metric| {
        let mut values: Vec<u32> = files.iter().map(|file| file[metric]).collect();
        values.sort_unstable();
        values
    });
    let bin = |metric: usize, value| sorted[metric].partition_point(|&other| other < value) * BINS / files.len();
    files.iter().map(|file| std::array::from_fn(|metric| metric * BINS + bin(metric, file[metric]))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_counted_by_kind() {
        let source = b"import a;\n\n// if\nfor (x) {\n  if (y) return;\n    call();\n  return;\n}\n";
        assert_eq!(measure(b"a.js", source), [8, 1, 1, 1, 4, 1, 1, 1, 1, 3]);
    }

    #[test]
    fn equal_values_share_a_bin() {
        let bins = bins(&[[5; METRICS], [900; METRICS], [5; METRICS], [7; METRICS]]);
        assert_eq!(bins.iter().map(|file| file[1]).collect::<Vec<_>>(), [10, 17, 10, 15]);
    }
}
