//! Located files as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::locate::{Located, Method, Suspect, SuspectRange};
use crate::output::Links;
use crate::output::json::{FixJson, document, text};

#[derive(Serialize)]
struct LocatedJson<'a> {
    method: Method,
    files_searched: usize,
    reports_used: usize,
    files: Vec<SuspectJson<'a>>,
}

#[derive(Serialize)]
struct SuspectJson<'a> {
    path: String,
    score: f32,
    ranges: Vec<SuspectRangeJson>,
    reasons: ReasonsJson<'a>,
}

#[derive(Serialize)]
struct SuspectRangeJson {
    start_line: u32,
    end_line: u32,
    best_line: u32,
}

#[derive(Serialize)]
struct ReasonsJson<'a> {
    frame: Option<FrameJson>,
    named: bool,
    defines: &'a [String],
    phrase: Option<&'a str>,
    terms: &'a [String],
    similar_fixes: Vec<FixJson<'a>>,
    recent_fixes: usize,
}

#[derive(Serialize)]
struct FrameJson {
    position: usize,
    line: Option<u32>,
}

/// Writes the files, the best first.
pub fn json(located: &Located, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    let files = located.files.iter().map(|suspect| entry(suspect, links)).collect();
    let body = LocatedJson {
        method: located.method,
        files_searched: located.searched,
        reports_used: located.reports_used,
        files,
    };
    document(&located.coverage, body, out)
}

fn entry<'a>(suspect: &'a Suspect, links: Option<&Links>) -> SuspectJson<'a> {
    let range = |it: &SuspectRange| SuspectRangeJson {
        start_line: it.lines.start + 1,
        end_line: it.lines.end,
        best_line: it.best_line + 1,
    };
    let why = &suspect.reasons;
    SuspectJson {
        path: text(&suspect.path),
        score: suspect.score,
        ranges: suspect.ranges.iter().map(range).collect(),
        reasons: ReasonsJson {
            frame: why.frame.map(|(depth, line)| FrameJson { position: depth + 1, line: line.map(|line| line + 1) }),
            named: why.is_named,
            defines: &why.defines,
            phrase: why.phrase.as_deref(),
            terms: &why.terms,
            similar_fixes: suspect.similar_fixes.iter().map(|fix| FixJson::new(fix, links)).collect(),
            recent_fixes: why.recent_fixes,
        },
    }
}
