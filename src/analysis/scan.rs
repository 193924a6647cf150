//! `scan`: the score of every line of a tree.

use bstr::BString;

use super::diffs::Differ;
use super::history::{History, Pasts, Reach, Replayed};
use super::{Basis, Error, Options, Result, footprints};
use crate::git::Repository;
use crate::model::{File, ObjectId, Skipped, is_binary, line_count};
use crate::score::tuned::{self, Backdrop, Signals};
use crate::score::{self, Model, Timeline};

/// Up to this many files, it pays to look only at their folders in each commit.
const FEW_FILES: usize = 200;

/// The scores of a tree's lines.
#[derive(Clone, Debug)]
pub struct Scan {
    /// What they were computed from.
    pub basis: Basis,
    /// The files in scope, by path. Under the papers' models, a file without a score has no lines here.
    pub files: Vec<ScoredFile>,
    pub(super) history: History,
    /// Only for the tuned model.
    backdrop: Option<Backdrop>,
}

impl Scan {
    /// The scores of a file, if it is in scope.
    pub fn file(&self, path: &BString) -> Option<&ScoredFile> {
        self.index_of(path).map(|index| &self.files[index])
    }

    pub(super) fn index_of(&self, path: &BString) -> Option<usize> {
        self.files.binary_search_by(|scored| scored.file.path.cmp(path)).ok()
    }

    /// What the tuned model knows about each line of a file's `text`. Empty under another model.
    pub fn signals(&self, file: &ScoredFile, text: &[u8]) -> Vec<Signals> {
        self.backdrop.as_ref().map_or(Vec::new(), |backdrop| file.signals(backdrop, text))
    }
}

impl ScoredFile {
    fn signals(&self, backdrop: &Backdrop, text: &[u8]) -> Vec<Signals> {
        tuned::signals(backdrop, &self.file.path, &self.pasts.lenient, text)
    }
}

/// The scores of a file's lines.
#[derive(Clone, Debug)]
pub struct ScoredFile {
    /// The file.
    pub file: File,
    /// The chosen model's score of each line. Lines past the end score 0.
    pub scores: Vec<f64>,
    /// The Linespots score of each line. Lines past the end score 0.
    pub linespots: Vec<f64>,
    pub(super) pasts: Pasts,
}

/// Scores the files in scope at a revision; if `paths` are given, only those at or below them.
pub fn scan(repo: &Repository, rev: ObjectId, paths: &[BString], options: &Options) -> Result<Scan> {
    let tree = repo.tree_of(rev)?;
    let files = || -> Result<_> {
        let mut files = repo.files(tree, None)?;
        let is_below = |file: &File, path: &BString| {
            path.is_empty() || file.path.strip_prefix(&path[..]).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
        };
        if let Some(absent) = paths.iter().find(|path| !files.iter().any(|file| is_below(file, path))) {
            return Err(Error::NoSuchPath(absent.clone()));
        }
        files.retain(|file| paths.is_empty() || paths.iter().any(|path| is_below(file, path)));
        // A file that is asked for by name is wanted, whatever its role.
        let named: Vec<_> = files.extract_if(.., |file| paths.contains(&file.path)).collect();
        options.scope.retain(repo, tree, &mut files, |file| &file.path)?;
        files.extend(named);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    };
    let (history, files) = rayon::join(|| History::read(repo, rev, options), files);
    score_files(repo, history?, files?, options)
}

/// Scores some files of a history's newest commit.
pub(super) fn score_files(repo: &Repository, history: History, files: Vec<File>, options: &Options) -> Result<Scan> {
    let paths: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
    let reach = if paths.len() <= FEW_FILES { Reach::Narrow(Default::default()) } else { Reach::Wide };
    let Replayed { pasts, mut skipped } = history.replay(repo, &mut Differ::new(repo, false), &paths, reach)?;
    let scored = files.into_iter().zip(pasts).filter_map(|(file, pasts)| {
        let pasts = pasts?;
        let linespots = score::line_scores(&history.paper, &pasts.literal.blame);
        let scores = if options.model == Model::Linespots { linespots.clone() } else { Vec::new() };
        Some(ScoredFile { file, scores, linespots, pasts })
    });
    let mut files: Vec<_> = scored.collect();

    let backdrop = (options.model == Model::Tuned).then(|| backdrop(repo, history.deepest())).transpose()?;
    let needs_text = |file: &&mut ScoredFile| match options.model {
        Model::Tuned => true,
        Model::Bugspots => !file.pasts.literal.visits.is_empty(),
        Model::Linespots => false,
    };
    let mut unscored: Vec<_> = files.iter_mut().filter(needs_text).collect();
    let scores = repo.map_blobs(
        &unscored,
        |it| it.file.blob,
        |it, blob| {
            let text = blob.map(|content| if is_binary(&content) { Vec::new() } else { content })?;
            Ok(match &backdrop {
                Some(backdrop) => it.signals(backdrop, &text).iter().map(tuned::score).collect(),
                None => vec![score::bugspots(&history.paper, &it.pasts.literal); line_count(&text) as usize],
            })
        },
    )?;
    for (file, scores) in unscored.iter_mut().zip(scores) {
        match scores {
            Ok(scores) => file.scores = scores,
            Err(reason) => skipped.push(Skipped { path: file.file.path.clone(), reason }),
        }
    }
    Ok(Scan { basis: history.basis(options, skipped)?, files, history, backdrop })
}

fn backdrop(repo: &Repository, timeline: &Timeline) -> Result<Backdrop> {
    let (files, footprints) = rayon::join(
        || repo.files(timeline.commit(0).tree, None),
        || footprints::read(repo, &timeline.window, timeline.fixes()),
    );
    let footprints = footprints?;
    Ok(Backdrop::new(timeline, &files?, |fix| &footprints[&fix]))
}
