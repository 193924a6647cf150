//! JSON. These types are the public format: they change only together with [`VERSION`], or by gaining fields.

use std::io::{self, Write};

use bstr::{BString, ByteSlice};
use serde::Serialize;

use super::Links;
use crate::analysis::{Basis, Evidence, Explanation, JudgedCommit, Review, Scan, Spot};
use crate::findings::{CitedFix, Finding, Kind};
use crate::model::{Lines, ObjectId, SkipReason};
use crate::score::Model;

pub(super) const VERSION: u32 = 1;

/// Writes one object: the version, what the result was computed from, and the fields of `body`.
pub fn document(basis: &Basis, body: impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Document<T> {
        version: u32,
        rev: ObjectId,
        model: Model,
        history: History,
        #[serde(flatten)]
        body: T,
        skipped: Vec<Skipped>,
    }
    let (history, skipped) = (History::of(basis), Skipped::of(basis));
    write(&Document { version: VERSION, rev: basis.rev, model: basis.model, history, body, skipped }, out)
}

#[derive(Serialize)]
pub(super) struct History {
    commits: usize,
    fixes: usize,
}

impl History {
    pub fn of(basis: &Basis) -> Self {
        Self { commits: basis.commits, fixes: basis.fixes }
    }
}

#[derive(Serialize)]
pub(super) struct Skipped {
    path: String,
    reason: SkipReason,
}

impl Skipped {
    pub fn of(basis: &Basis) -> Vec<Self> {
        basis.skipped.iter().map(|file| Self { path: text(&file.path), reason: file.reason }).collect()
    }
}

/// Writes an object that has its own `version`.
pub(super) fn write(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    // Both mean the same in JSON, and the escaped form is no command to a CI runner that reads the log.
    writeln!(out, "{}", serde_json::to_string_pretty(document)?.replace("##[", "##\\u005b"))
}

/// Bytes as a string, with those that are not UTF-8 written as `\xNN`.
pub fn text(bytes: &BString) -> String {
    let invalid = |byte: &u8| format!("\\x{byte:02x}");
    let chunks = ByteSlice::utf8_chunks(&bytes[..]);
    chunks.flat_map(|chunk| [chunk.valid().to_owned(), chunk.invalid().iter().map(invalid).collect()]).collect()
}

#[derive(Serialize)]
struct Range {
    path: String,
    start_line: u32,
    end_line: u32,
    score: f64,
    linespots: f64,
}

impl Range {
    fn new(path: &BString, lines: &Lines, score: f64, linespots: f64) -> Self {
        let (start_line, end_line) = if lines.is_empty() { (0, 0) } else { (lines.start + 1, lines.end) };
        Self { path: text(path), start_line, end_line, score, linespots }
    }
}

#[derive(Serialize)]
pub(super) struct Fix<'a> {
    id: ObjectId,
    subject: &'a str,
    date: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

impl<'a> Fix<'a> {
    pub(super) fn new(fix: &'a CitedFix, links: Option<&Links>) -> Self {
        Self { id: fix.id, subject: &fix.subject, date: fix.date(), url: links.map(|links| links.commit(fix.id)) }
    }
}

#[derive(Serialize)]
struct Share<'a> {
    #[serde(flatten)]
    fix: Fix<'a>,
    share: f64,
    contribution: f64,
}

fn shares(evidence: &[Evidence]) -> Vec<Share<'_>> {
    evidence
        .iter()
        .map(|it| Share { fix: Fix::new(&it.fix, None), share: it.share, contribution: it.contribution })
        .collect()
}

/// Writes a review.
pub fn review(review: &Review, links: Option<&Links>, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Body<'a> {
        head: Option<ObjectId>,
        findings: Vec<Entry<'a>>,
        omitted: usize,
        hunks: Vec<Range>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        kind: Kind,
        #[serde(flatten)]
        range: Range,
        message: String,
        fixes: Vec<Fix<'a>>,
        tests: Vec<Test>,
        next_step: String,
    }
    #[derive(Serialize)]
    struct Test {
        path: String,
        touched: bool,
    }
    fn entry<'a>(finding: &'a Finding, links: Option<&Links>) -> Entry<'a> {
        Entry {
            kind: finding.kind,
            range: Range::new(&finding.path, &finding.lines, finding.score, finding.linespots),
            message: super::wording::headline(finding),
            fixes: finding.fixes.iter().map(|fix| Fix::new(fix, links)).collect(),
            tests: finding.tests.iter().map(|test| Test { path: text(&test.path), touched: test.touched }).collect(),
            next_step: super::wording::next_step(finding, |path| text(&path.into())),
        }
    }
    let findings = review.shown().iter().map(|finding| entry(finding, links)).collect();
    let hunks = review.hunks.iter().map(|it| Range::new(&it.path, &it.lines, it.score, it.linespots)).collect();
    document(&review.basis, Body { head: review.head, findings, omitted: review.omitted(), hunks }, out)
}

/// Writes a scan's ranges or files, under `key`.
pub fn scan(scan: &Scan, key: &str, spots: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        range: Range,
        fixes: Vec<Share<'a>>,
    }
    let evidence: Vec<_> = spots.iter().map(|spot| scan.evidence(spot)).collect();
    let entries = spots.iter().zip(&evidence).map(|(spot, evidence)| Entry {
        range: Range::new(&spot.file.file.path, &spot.lines, spot.score, spot.linespots),
        fixes: shares(evidence),
    });
    document(&scan.basis, std::collections::BTreeMap::from([(key, entries.collect::<Vec<_>>())]), out)
}

/// Writes an explanation.
pub fn explanation(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Body<'a> {
        path: String,
        fixes: Vec<Share<'a>>,
        lines: Vec<Line<'a>>,
    }
    #[derive(Serialize)]
    struct Line<'a> {
        line: u32,
        text: String,
        written_in: Option<ObjectId>,
        score: f64,
        linespots: f64,
        fixes: Vec<Share<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        factors: Vec<Factor>,
    }
    #[derive(Serialize)]
    struct Factor {
        signal: &'static str,
        factor: f64,
    }
    let lines = explanation.lines.iter().map(|line| Line {
        line: line.number + 1,
        text: text(&line.text),
        written_in: line.written_in,
        score: line.score,
        linespots: line.linespots,
        fixes: shares(&line.evidence),
        factors: line.factors.iter().map(|&(signal, factor)| Factor { signal: signal.key(), factor }).collect(),
    });
    let body = Body { path: text(&explanation.path), fixes: shares(&explanation.evidence), lines: lines.collect() };
    document(&explanation.basis, body, out)
}

/// Writes the verdict on each commit.
pub fn fixes(basis: &Basis, commits: &[JudgedCommit], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Body<'a> {
        commits: Vec<Entry<'a>>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        commit: Fix<'a>,
        fix: bool,
        reason: &'a str,
    }
    let commits =
        commits.iter().map(|it| Entry { commit: Fix::new(&it.commit, None), fix: it.is_fix, reason: &it.reason });
    document(basis, Body { commits: commits.collect() }, out)
}
