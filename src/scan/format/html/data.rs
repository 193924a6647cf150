//! The JSON in the page. `data.js` describes the same shapes; both are private to it.

use bstr::ByteSlice;
use foldhash::HashMap;
use serde::Serialize;

use crate::output::{Links, escape, wording};
use crate::scan::{HeatMap, MappedFile};
use crate::types::{CitedFix, ObjectId};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview<'a> {
    project: Option<&'a str>,
    rev: String,
    model: &'static str,
    commits: usize,
    fixes: usize,
    warning: Option<String>,
    out_of_scope: usize,
    without_lines: usize,
    skipped: Vec<String>,
    bands: Vec<PageBand>,
    files: Vec<PageFile>,
    hotspots: Vec<PageHotspot>,
}

#[derive(Serialize)]
struct PageBand {
    level: u8,
    share: f64,
}

#[derive(Serialize)]
struct PageFile {
    path: String,
    lines: u32,
    score: f64,
    level: u8,
    fixes: Vec<usize>,
}

#[derive(Serialize)]
struct PageHotspot {
    file: usize,
    first: u32,
    last: u32,
    score: f64,
    level: u8,
    fixes: Vec<usize>,
}

#[derive(Serialize)]
pub struct PageSource {
    text: String,
    scores: Vec<f64>,
    levels: String,
    stretches: Vec<(u32, Vec<usize>)>,
}

#[derive(Serialize)]
pub struct PageFix {
    id: String,
    date: String,
    subject: String,
    url: Option<String>,
}

/// Numbers the fixes, so that each is written once.
#[derive(Default)]
pub struct PageFixes<'a> {
    numbers: HashMap<ObjectId, usize>,
    cited: Vec<&'a CitedFix>,
}

impl<'a> PageFixes<'a> {
    fn number(&mut self, fixes: &'a [CitedFix]) -> Vec<usize> {
        let number = |fix: &'a CitedFix| {
            *self.numbers.entry(fix.id).or_insert_with(|| {
                self.cited.push(fix);
                self.cited.len() - 1
            })
        };
        fixes.iter().map(number).collect()
    }

    pub fn list(&self, links: Option<&Links>) -> Vec<PageFix> {
        let fix = |fix: &&CitedFix| PageFix {
            id: fix.id.to_string(),
            date: fix.date(),
            subject: escape::visible(fix.subject.as_bytes()),
            url: links.map(|links| links.commit(fix.id)),
        };
        self.cited.iter().map(fix).collect()
    }
}

pub fn overview<'a>(map: &'a HeatMap, links: Option<&'a Links>, fixes: &mut PageFixes<'a>) -> Overview<'a> {
    let files = map.files.iter().map(|MappedFile { whole, .. }| PageFile {
        path: escape::visible(&whole.spot.file.file.path),
        lines: whole.spot.lines.end,
        score: rounded(whole.spot.score),
        level: map.level(whole.spot.score),
        fixes: fixes.number(&whole.fixes),
    });
    let files = files.collect();
    let indices: HashMap<_, _> = map.files.iter().map(|it| &it.whole.spot.file.file.path).zip(0..).collect();
    let hotspots = map.hotspots.iter().filter_map(|it| {
        Some(PageHotspot {
            file: *indices.get(&it.spot.file.file.path)?,
            first: it.spot.lines.start + 1,
            last: it.spot.lines.end,
            score: rounded(it.spot.score),
            level: map.level(it.spot.score),
            fixes: fixes.number(&it.fixes),
        })
    });
    let coverage = &map.coverage;
    Overview {
        project: links.map(Links::project),
        rev: coverage.rev.short().to_string(),
        model: coverage.model.name(),
        commits: coverage.commits,
        fixes: coverage.fixes,
        warning: (coverage.fixes == 0).then(|| wording::no_fixes(coverage)),
        out_of_scope: map.out_of_scope,
        without_lines: map.without_lines,
        skipped: wording::skipped_with(coverage, escape::visible),
        bands: map.bands.iter().map(|band| PageBand { level: band.level, share: band.share }).collect(),
        files,
        hotspots: hotspots.collect(),
    }
}

pub fn source<'a>(map: &HeatMap, file: &'a MappedFile, fixes: &mut PageFixes<'a>) -> Option<PageSource> {
    let (source, scores) = (file.source.as_ref()?, &file.whole.spot.file.scores);
    let keeping_tabs = |line: &[u8]| line.split_str("\t").map(escape::visible).collect::<Vec<_>>().join("\t");
    Some(PageSource {
        text: source.text.lines().map(keeping_tabs).collect::<Vec<_>>().join("\n"),
        scores: scores.iter().copied().map(rounded).collect(),
        levels: scores.iter().map(|&score| char::from(b'0' + map.level(score))).collect(),
        stretches: source.stretches.iter().map(|(line, cited)| (line + 1, fixes.number(cited))).collect(),
    })
}

/// The three significant digits that the page shows.
fn rounded(score: f64) -> f64 {
    format!("{score:.2e}").parse().unwrap_or(score)
}
