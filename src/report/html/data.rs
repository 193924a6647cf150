//! The JSON in the page. `data.js` describes the same shapes; both are private to it.

use bstr::ByteSlice;
use foldhash::HashMap;
use serde::Serialize;

use crate::analysis::{HeatMap, MappedFile};
use crate::findings::CitedFix;
use crate::model::ObjectId;
use crate::report::{Links, escape, wording};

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
    bands: Vec<Band>,
    files: Vec<File>,
    hotspots: Vec<Hotspot>,
}

#[derive(Serialize)]
struct Band {
    level: u8,
    share: f64,
}

#[derive(Serialize)]
struct File {
    path: String,
    lines: u32,
    score: f64,
    level: u8,
    fixes: Vec<usize>,
}

#[derive(Serialize)]
struct Hotspot {
    file: usize,
    first: u32,
    last: u32,
    score: f64,
    level: u8,
    fixes: Vec<usize>,
}

#[derive(Serialize)]
pub struct Source {
    text: String,
    scores: Vec<f64>,
    levels: String,
    stretches: Vec<(u32, Vec<usize>)>,
}

#[derive(Serialize)]
pub struct Fix {
    id: String,
    date: String,
    subject: String,
    url: Option<String>,
}

/// Numbers the fixes, so that each is written once.
#[derive(Default)]
pub struct Fixes<'a> {
    numbers: HashMap<ObjectId, usize>,
    cited: Vec<&'a CitedFix>,
}

impl<'a> Fixes<'a> {
    fn number(&mut self, fixes: &'a [CitedFix]) -> Vec<usize> {
        let number = |fix: &'a CitedFix| {
            *self.numbers.entry(fix.id).or_insert_with(|| {
                self.cited.push(fix);
                self.cited.len() - 1
            })
        };
        fixes.iter().map(number).collect()
    }

    pub fn list(&self, links: Option<&Links>) -> Vec<Fix> {
        let fix = |fix: &&CitedFix| Fix {
            id: fix.id.to_string(),
            date: fix.date(),
            subject: escape::visible(fix.subject.as_bytes()),
            url: links.map(|links| links.commit(fix.id)),
        };
        self.cited.iter().map(fix).collect()
    }
}

pub fn overview<'a>(map: &'a HeatMap, links: Option<&'a Links>, fixes: &mut Fixes<'a>) -> Overview<'a> {
    let files = map.files.iter().map(|MappedFile { whole, .. }| File {
        path: escape::visible(&whole.spot.file.file.path),
        lines: whole.spot.lines.end,
        score: rounded(whole.spot.score),
        level: map.level(whole.spot.score),
        fixes: fixes.number(&whole.fixes),
    });
    let files = files.collect();
    let indices: HashMap<_, _> = map.files.iter().map(|it| &it.whole.spot.file.file.path).zip(0..).collect();
    let hotspots = map.hotspots.iter().filter_map(|it| {
        Some(Hotspot {
            file: *indices.get(&it.spot.file.file.path)?,
            first: it.spot.lines.start + 1,
            last: it.spot.lines.end,
            score: rounded(it.spot.score),
            level: map.level(it.spot.score),
            fixes: fixes.number(&it.fixes),
        })
    });
    let basis = &map.basis;
    Overview {
        project: links.map(Links::project),
        rev: basis.rev.short().to_string(),
        model: basis.model.name(),
        commits: basis.commits,
        fixes: basis.fixes,
        warning: (basis.fixes == 0).then(|| wording::no_fixes(basis)),
        out_of_scope: map.out_of_scope,
        without_lines: map.without_lines,
        skipped: wording::skipped_with(basis, escape::visible),
        bands: map.bands.iter().map(|band| Band { level: band.level, share: band.share }).collect(),
        files,
        hotspots: hotspots.collect(),
    }
}

pub fn source<'a>(map: &HeatMap, file: &'a MappedFile, fixes: &mut Fixes<'a>) -> Option<Source> {
    let (source, scores) = (file.source.as_ref()?, &file.whole.spot.file.scores);
    let keeping_tabs = |line: &[u8]| line.split_str("\t").map(escape::visible).collect::<Vec<_>>().join("\t");
    Some(Source {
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
