//! Located files as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::analysis::{Located, Suspect, SuspectRange};
use crate::locate::Method;
use crate::report::Links;
use crate::report::json::{Fix, document, text};

#[derive(Serialize)]
struct Body<'a> {
    method: Method,
    files_searched: usize,
    reports_used: usize,
    files: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    path: String,
    score: f32,
    ranges: Vec<Range>,
    reasons: Reasons<'a>,
}

#[derive(Serialize)]
struct Range {
    start_line: u32,
    end_line: u32,
    best_line: u32,
}

#[derive(Serialize)]
struct Reasons<'a> {
    frame: Option<Frame>,
    named: bool,
    defines: &'a [String],
    phrase: Option<&'a str>,
    terms: &'a [String],
    similar_fixes: Vec<Fix<'a>>,
    recent_fixes: usize,
}

#[derive(Serialize)]
struct Frame {
    position: usize,
    line: Option<u32>,
}

/// Writes the files, the best first.
pub fn json(located: &Located, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    let files = located.files.iter().map(|suspect| entry(suspect, links)).collect();
    let body =
        Body { method: located.method, files_searched: located.searched, reports_used: located.reports_used, files };
    document(&located.basis, body, out)
}

fn entry<'a>(suspect: &'a Suspect, links: Option<&Links>) -> Entry<'a> {
    let range = |it: &SuspectRange| Range {
        start_line: it.lines.start + 1,
        end_line: it.lines.end,
        best_line: it.best_line + 1,
    };
    let why = &suspect.reasons;
    Entry {
        path: text(&suspect.path),
        score: suspect.score,
        ranges: suspect.ranges.iter().map(range).collect(),
        reasons: Reasons {
            frame: why.frame.map(|(depth, line)| Frame { position: depth + 1, line: line.map(|line| line + 1) }),
            named: why.is_named,
            defines: &why.defines,
            phrase: why.phrase.as_deref(),
            terms: &why.terms,
            similar_fixes: suspect.similar_fixes.iter().map(|fix| Fix::new(fix, links)).collect(),
            recent_fixes: why.recent_fixes,
        },
    }
}
