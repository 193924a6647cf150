//! Text for terminals and logs. It is always styled; the stream drops the styles where they do not belong.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use bstr::ByteSlice;

use super::{escape, wording};
use crate::types::{CitedFix, Coverage, Lines};

/// Headings.
pub const BOLD: Style = Style::new().bold();
/// What matters least.
pub const DIM: Style = Style::new().dimmed();
/// Line numbers.
pub const GUTTER: Style = AnsiColor::Blue.on_default().bold();
/// Commits' ids.
pub const COMMIT: Style = AnsiColor::Yellow.on_default();

/// Longer lines of source, and subjects, are cut.
const MAX_COLUMNS: usize = 160;

/// Untrusted bytes as one line of limited width.
pub fn one_line(text: &[u8]) -> String {
    let end = text.char_indices().nth(MAX_COLUMNS).map(|(start, ..)| start);
    let shown = escape::plain(&text[..end.unwrap_or(text.len())].replace("\t", "    "));
    if end.is_some() { shown + "…" } else { shown }
}

/// `path:7` or `path:7-9`, as `explain` takes it; just the path for no lines.
pub fn location(path: &[u8], lines: &Lines) -> String {
    match lines.len() {
        0 => escape::plain(path),
        1 => format!("{}:{}", escape::plain(path), lines.end),
        _ => format!("{}:{}-{}", escape::plain(path), lines.start + 1, lines.end),
    }
}

/// A fix on one line.
pub fn citation(fix: &CitedFix) -> String {
    format!("{COMMIT}{}{COMMIT:#} {DIM}{}{DIM:#} {}", fix.id.short(), fix.date(), one_line(fix.subject.as_bytes()))
}

/// Three significant digits, since the scores of one model span orders of magnitude.
pub fn score(score: f64) -> String {
    match score {
        0.0 => "0".to_owned(),
        ..0.000_1 => format!("{score:.1e}"),
        ..0.01 => format!("{score:.5}"),
        ..0.1 => format!("{score:.4}"),
        ..1.0 => format!("{score:.3}"),
        ..10.0 => format!("{score:.2}"),
        ..100.0 => format!("{score:.1}"),
        _ => format!("{score:.0}"),
    }
}

/// Such as "500 commits up to a1b2c3d, with 61 fixes".
pub fn history(coverage: &Coverage) -> String {
    let (commits, fixes) =
        (wording::count(coverage.commits, "commit", "commits"), wording::count(coverage.fixes, "fix", "fixes"));
    format!("{commits} up to {}, with {fixes}", coverage.rev.short())
}

/// Lists the files that were left out.
pub fn skipped(coverage: &Coverage, out: &mut dyn Write) -> io::Result<()> {
    wording::skipped(coverage).iter().try_for_each(|sentence| writeln!(out, "{sentence}"))
}
