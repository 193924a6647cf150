//! `explain`: a file's source with its scores, and each fix's share.

use bstr::{BString, ByteSlice};

use super::spots::best;
use super::{Error, FixShare, Result, score_files};
use crate::git::{self, PathSet, Repository};
use crate::history::{History, Options};
use crate::score::tuned::{self, Signal};
use crate::types::{Coverage, Lines, ObjectId, SkipReason, is_binary, line_count};

/// Why some lines score as they do.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// What the scores were computed from.
    pub coverage: Coverage,
    /// The file.
    pub path: BString,
    /// The lines asked for.
    pub lines: Vec<ExplainedLine>,
    /// The fixes behind them as a whole, the newest first.
    pub evidence: Vec<FixShare>,
}

/// A line with its scores.
#[derive(Clone, Debug)]
pub struct ExplainedLine {
    /// Its number, counted from 0.
    pub number: u32,
    /// Its text, without the line end. Untrusted.
    pub text: BString,
    /// The commit that wrote it, if the tuned model's window holds that commit.
    pub written_in: Option<ObjectId>,
    /// The chosen model's score.
    pub score: f64,
    /// The Linespots score.
    pub linespots: f64,
    /// Under the tuned model, what each signal multiplies the score by, the largest first.
    pub factors: Vec<(Signal, f64)>,
    /// The fixes behind it, the newest first.
    pub evidence: Vec<FixShare>,
}

/// Explains some lines of a file, or all. The file need not be in scope.
pub fn explain(
    repo: &Repository,
    rev: ObjectId,
    path: &BString,
    lines: Option<Lines>,
    options: &Options,
) -> Result<Explanation> {
    let found = repo.files(repo.tree_of(rev)?, Some(&PathSet::from_iter([path])))?.pop();
    let file = found.ok_or_else(|| Error::NoSuchPath(path.clone()))?;
    repo.prefetch([file.blob]);
    let text = match repo.reader().blob(file.blob)? {
        Ok(text) if !text.is_empty() && !is_binary(&text) => text,
        Err(SkipReason::Missing) => return Err(git::Error::MissingFile(path.clone()).into()),
        _ => return Err(Error::NotText(path.clone())),
    };
    let len = line_count(&text);
    let lines = lines.map_or(0..len, |lines| lines.start..lines.end.min(len));
    if lines.is_empty() {
        return Err(Error::NoSuchLine { path: path.clone(), lines: len });
    }

    let scan = score_files(repo, History::read(repo, rev, options)?, vec![file], options)?;
    let Some(scored) = scan.files.first() else {
        return Ok(Explanation {
            coverage: scan.coverage,
            path: path.clone(),
            lines: Vec::new(),
            evidence: Vec::new(),
        });
    };
    let signals = scan.signals(scored, &text);
    let explained = lines.clone().zip(text.lines().skip(lines.start as usize)).map(|(number, text)| {
        let line = number..number + 1;
        let evidence = scan.shares(scored, &line, scan.fixes_near(scored, &line));
        let written_in = scored.pasts.lenient.writer(number).map(|position| scan.history.deepest().commit(position).id);
        let factors = signals.get(number as usize).map_or(Vec::new(), tuned::factors);
        ExplainedLine {
            number,
            text: text.into(),
            written_in,
            score: best(&scored.scores, &line),
            linespots: best(&scored.linespots, &line),
            factors,
            evidence,
        }
    });
    let (lines, evidence) = (explained.collect(), scan.shares(scored, &lines, scan.fixes_near(scored, &lines)));
    Ok(Explanation { coverage: scan.coverage, path: path.clone(), lines, evidence })
}
