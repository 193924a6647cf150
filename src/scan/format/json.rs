//! Scans and explanations as JSON.

use std::io::{self, Write};

use serde::Serialize;

use crate::output::json::{FixJson, RangeJson, document, text};
use crate::scan::{Explanation, FixShare, Scan, Spot, Unit};
use crate::types::ObjectId;

#[derive(Serialize)]
struct ShareJson<'a> {
    #[serde(flatten)]
    fix: FixJson<'a>,
    share: f64,
    contribution: f64,
}

fn shares(evidence: &[FixShare]) -> Vec<ShareJson<'_>> {
    evidence
        .iter()
        .map(|it| ShareJson { fix: FixJson::new(&it.fix, None), share: it.share, contribution: it.contribution })
        .collect()
}

/// Writes a scan's ranges, functions or files.
pub fn scan(scan: &Scan, unit: Unit, spots: &[Spot], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct SpotJson<'a> {
        #[serde(flatten)]
        range: RangeJson,
        #[serde(skip_serializing_if = "Option::is_none")]
        function: Option<Option<&'a str>>,
        fixes: Vec<ShareJson<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        untested: Option<usize>,
    }
    let entries = spots.iter().map(|spot| SpotJson {
        range: RangeJson::new(&spot.file.file.path, &spot.lines, spot.score, spot.linespots()),
        function: (unit != Unit::File).then_some(spot.function.as_deref()),
        fixes: shares(&spot.fixes),
        untested: spot.untested,
    });
    document(&scan.coverage, std::collections::BTreeMap::from([(unit.plural(), entries.collect::<Vec<_>>())]), out)
}

/// Writes an explanation.
pub fn explanation(explanation: &Explanation, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct ExplanationJson<'a> {
        path: String,
        fixes: Vec<ShareJson<'a>>,
        lines: Vec<LineJson<'a>>,
    }
    #[derive(Serialize)]
    struct LineJson<'a> {
        line: u32,
        text: String,
        written_in: Option<ObjectId>,
        score: f64,
        linespots: f64,
        fixes: Vec<ShareJson<'a>>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        factors: Vec<FactorJson>,
    }
    #[derive(Serialize)]
    struct FactorJson {
        signal: &'static str,
        factor: f64,
    }
    let lines = explanation.lines.iter().map(|line| LineJson {
        line: line.number + 1,
        text: text(&line.text),
        written_in: line.written_in,
        score: line.score,
        linespots: line.linespots,
        fixes: shares(&line.evidence),
        factors: line.factors.iter().map(|&(signal, factor)| FactorJson { signal: signal.key(), factor }).collect(),
    });
    let body =
        ExplanationJson { path: text(&explanation.path), fixes: shares(&explanation.evidence), lines: lines.collect() };
    document(&explanation.coverage, body, out)
}
