//! `locate`: the files and lines that a bug report probably concerns.

use super::archive::Archive;
use super::study::Study;
use super::{Encoding, Explainer, FixedReport, Lexicon, Method, Reasons, Result, Table, mix};
use crate::git::{DiffCache, Repository};
use crate::history::{History, Options, Reach};
use crate::score;
use crate::types::{CitedFix, Coverage, Lines, Model, ObjectId};
use bstr::{BString, ByteSlice};

/// How many of the best files get line ranges, for which their history is replayed.
const FILES_WITH_LINES: usize = 10;

/// What to look for, and how.
pub struct Search<'a> {
    /// The report; its first line is the title.
    pub report: &'a str,
    /// How to rank.
    pub method: Method,
    /// The share of the word vectors' opinion, for the methods that have one.
    pub alpha: f32,
    /// How many files to give.
    pub top: usize,
    /// A tracker's reports, whether they were fixed by then or not.
    pub reports: &'a [FixedReport],
    /// Word vectors to use in place of learnt ones.
    pub vectors: Option<VectorFile>,
}

/// A word2vec table, still to be read.
pub struct VectorFile {
    /// Its bytes.
    pub content: Box<dyn std::io::BufRead>,
    /// How it stores numbers.
    pub encoding: Encoding,
}

impl VectorFile {
    /// Reads the vectors of the words of some texts. Whole tables take gigabytes.
    pub(super) fn read<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> Result<Table> {
        let mut wanted = Lexicon::default();
        texts.into_iter().for_each(|text| _ = wanted.read(text.as_bytes()));
        Ok(Table::read(self.content, self.encoding, &wanted)?)
    }
}

/// The files that a report probably concerns.
#[derive(Clone, Debug)]
pub struct Located {
    /// What they were found from.
    pub coverage: Coverage,
    /// How they were ranked.
    pub method: Method,
    /// How many text files are in scope.
    pub searched: usize,
    /// How many of the tracker's reports were given.
    pub reports_given: usize,
    /// How many of those were fixed by then, in files that are in scope.
    pub reports_used: usize,
    /// The best first. There are none if the method has nothing to go by.
    pub files: Vec<Suspect>,
}

/// A file that a report may concern.
#[derive(Clone, Debug)]
pub struct Suspect {
    /// Its path.
    pub path: BString,
    /// The method's score, which compares only with others for the same report.
    pub score: f32,
    /// Why it fits.
    pub reasons: Reasons,
    /// The commits of [`Reasons::similar`].
    pub similar_fixes: Vec<CitedFix>,
    /// The likeliest ranges, the best first.
    pub ranges: Vec<SuspectRange>,
}

/// Lines that a report may concern.
#[derive(Clone, Debug)]
pub struct SuspectRange {
    /// The lines.
    pub lines: Lines,
    /// The one that fits best.
    pub best_line: u32,
    /// Its text, without indentation.
    pub text: BString,
}

/// Ranks the files in scope at a revision for a bug report.
pub fn locate(repo: &Repository, rev: ObjectId, search: Search, options: &Options) -> Result<Located> {
    let Search { report, method, alpha, top, reports, vectors } = search;
    let study = Study::new(&mut Archive::new(repo, options, reports), rev, report)?;
    let evidence = study.evidence();
    let scores = match method {
        Method::Combined if evidence.any() => evidence.scores(),
        // History alone would give the same answer to every report.
        Method::Combined => Vec::new(),
        Method::Bow => study.precedents().bag_of_words(),
        Method::Embedding | Method::Bulner => {
            let precedents = study.precedents();
            let texts = precedents.fixes.iter().map(|fix| &fix.text).chain([&study.query.text]);
            let table = vectors.map(|file| file.read(texts)).transpose()?;
            let (space, metrics) = study.space(repo, &precedents, table.as_ref())?;
            let second = if method == Method::Bulner { space.bulner(&metrics) } else { space.embedding() };
            mix(&precedents.bag_of_words(), &second, alpha)
        }
    };
    let mut ranking = study.rank(method, &scores);
    ranking.truncate(top);

    let explainer = Explainer::new(&evidence);
    let suspect = |&file: &usize| {
        let reasons = explainer.reasons(file);
        let mut similar_fixes: Vec<_> = reasons.similar.iter().map(|&fix| study.record.commits[fix].clone()).collect();
        similar_fixes.dedup_by_key(|fix| fix.id);
        Suspect {
            path: study.files[file].path.clone(),
            score: scores[file],
            reasons,
            similar_fixes,
            ranges: Vec::new(),
        }
    };
    let mut files: Vec<Suspect> = ranking.iter().map(suspect).collect();

    // The paper's line scores need far less history than the tuned ones, and no search for moved code.
    let options = &Options { model: Model::Linespots, ..options.clone() };
    let history = History::of_window(study.record.history.paper.window.prefix(options.paper_depth()), options);
    let best: Vec<_> = files.iter().take(FILES_WITH_LINES).map(|suspect| suspect.path.clone()).collect();
    let replayed = history.replay(repo, &mut DiffCache::new(repo), &best, Reach::Narrow)?;
    for ((suspect, &file), pasts) in files.iter_mut().zip(&ranking).zip(&replayed.pasts) {
        let text = repo.reader().blob(study.files[file].blob)?.unwrap_or_default();
        let line_scores = pasts.iter().flat_map(|pasts| score::line_scores(&history.paper, &pasts.literal.blame));
        let line_scores: Vec<f32> = line_scores.map(|score| score as f32).collect();
        let range = |(lines, best_line)| {
            let text = text.lines().nth(best_line as usize).unwrap_or_default().trim_ascii().into();
            SuspectRange { lines, best_line, text }
        };
        suspect.ranges = explainer.ranges(file, &text, &line_scores).into_iter().map(range).collect();
    }

    Ok(Located {
        coverage: study.record.history.coverage(options, [&study.skipped[..], &replayed.skipped].concat())?,
        method,
        searched: study.searched(),
        reports_given: reports.len(),
        reports_used: study.record.reports,
        files,
    })
}
