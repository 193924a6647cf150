//! Working out every [`FileSignal`] for every file.

use bstr::BString;
use foldhash::HashMap;
use rayon::prelude::*;

use super::matcher::{Matcher, Matches, Names, name_of};
use super::past::Past;
use super::query::{ClueKind, Query, Word, WordId, earliness};
use super::signals::{FileSignal, WEIGHTS};
use super::text::{Bm25, Emphasis, Frequencies};
use super::trace::{Sighting, sightings};
use super::vectors::add_scaled;
use crate::types::{extension, file_name, folder};

/// From this many fixes on, their spread over the folders counts in full.
const TELLING_FIXES: usize = 30;

/// A mention of a name that more files share than this says nothing about any of them.
const MOST_NAMESAKES: usize = 8;
/// Files of a larger commit did not change together for a reason that concerns one bug.
const LARGEST_COMPANY: usize = 30;

/// What is known about a report and the files that it may concern. Files are indices into `paths`.
pub struct Clues<'a> {
    pub(super) query: &'a Query,
    pub(super) paths: &'a [BString],
    names: &'a Names,
    pub(super) matches: &'a [Matches],
    pub(super) past: &'a [Past],
    /// The report's similarity to each of `past`.
    pub(super) similarities: &'a [f32],
    pub(super) text: Frequencies<'a>,
    pub(super) sightings: Vec<Sighting>,
    in_names: Vec<Matches>,
    in_folders: Vec<Matches>,
    /// For each file, the report's word that is its name.
    named_by: Vec<Option<WordId>>,
}

impl<'a> Clues<'a> {
    /// Takes each path's matches, and each past change's similarity to the report.
    pub fn new(
        query: &'a Query,
        (paths, names, matches): (&'a [BString], &'a Names, &'a [Matches]),
        (past, similarities): (&'a [Past], &'a [f32]),
    ) -> Self {
        let mut matcher = Matcher::new(query, names);
        Self {
            text: Frequencies::new(query, matches),
            sightings: sightings(&query.frames, paths),
            in_names: paths.iter().map(|path| matcher.search(name_of(path))).collect(),
            in_folders: paths.iter().map(|path| matcher.search(folder(path))).collect(),
            named_by: paths.iter().map(|path| query.word(name_of(path))).collect(),
            query,
            paths,
            names,
            matches,
            past,
            similarities,
        }
    }

    /// Whether the report has anything in common with the files' text or paths.
    pub fn any(&self) -> bool {
        let in_paths = self.in_names.iter().chain(&self.in_folders).any(|path| !path.hits.is_empty());
        self.text.any() || in_paths || !self.sightings.is_empty()
    }

    /// Each signal's value for each file, in the order of [`WEIGHTS`].
    pub fn signals(&self) -> Vec<Vec<f32>> {
        let best_matches = self.best_matches();
        WEIGHTS.par_iter().map(|&(signal, _)| self.signal(signal, &best_matches)).collect()
    }

    /// Each file's score by the combined method.
    pub fn scores(&self) -> Vec<f32> {
        let mut scores = vec![0.0; self.paths.len()];
        self.signals().iter().zip(WEIGHTS).for_each(|(values, (_, weight))| add_scaled(&mut scores, values, weight));
        scores
    }

    /// The powers say how quickly a signal falls off below the best file's; they were chosen by cross-validation.
    fn signal(&self, signal: FileSignal, best_matches: &[f32]) -> Vec<f32> {
        use {ClueKind::*, Emphasis::*};
        match signal {
            FileSignal::Text => relative(self.text.bm25(Part, Opening, Bm25::USUAL), 2.0),
            FileSignal::TitleText => relative(self.text.bm25(Part, Title, Bm25::USUAL), 2.0),
            FileSignal::Identifiers => relative(self.text.bm25(Compound, Exclusive, Bm25::RARE), 0.5),
            FileSignal::Pairs => relative(self.text.bm25(Pair, Report, Bm25::USUAL), 0.5),
            FileSignal::Definitions => relative(self.text.bm25(Definition, Report, Bm25::USUAL), 1.0),
            FileSignal::Phrases => relative(self.text.bm25(Phrase, Exclusive, Bm25::RARE), 1.0),
            FileSignal::TitlePassage => relative(self.text.best_passage(Title, 3), 2.0),
            FileSignal::Passage => relative(self.text.best_passage(Opening, 25), 2.0),
            FileSignal::NameParts => self.in_names.iter().map(|name| self.share_matched(name)).collect(),
            FileSignal::Folder => {
                relative(Frequencies::new(self.query, &self.in_folders).bm25(Part, Opening, Bm25::USUAL), 1.0)
            }
            FileSignal::NamedInTitle => self.named(|_, word| f32::from(word.in_title)),
            FileSignal::Named => self.named(|id, _| earliness(id).sqrt()),
            FileSignal::NamedWithFolder => self.each(|_, path| {
                let (folder, name) = (folder(path), name_of(path));
                let above = if file_name(folder) == name { crate::types::folder(folder) } else { folder };
                f32::from(self.query.joins(file_name(above), name))
            }),
            FileSignal::NamedWithExtension => {
                let mut named = self.each(|_, path| f32::from(self.query.joins(name_of(path), extension(path))));
                self.sightings.iter().for_each(|sighting| named[sighting.file] = 0.0);
                named
            }
            FileSignal::Frame => {
                let mut frames = vec![0.0f32; self.paths.len()];
                for Sighting { file, depth, certainty, .. } in &self.sightings {
                    frames[*file] = frames[*file].max(certainty / (1 + depth) as f32);
                }
                frames
            }
            FileSignal::SimilarFixes => relative(self.sum(|past, alike| f32::from(past.is_fix) * alike * alike), 0.5),
            FileSignal::SimilarChanges => {
                relative(self.sum(|past, alike| alike * alike / (1.0 + past.position as f32 / 100.0)), 0.25)
            }
            FileSignal::RecentFixes => {
                // Measured against a fixed number in a quiet repository, and against the hottest file in a busy one.
                let fixes = self.fixes(30.0);
                let scale = largest(&fixes) + 10.0;
                fixes.iter().map(|fixes| fixes / scale).collect()
            }
            FileSignal::FolderFixes => {
                // A handful of fixes does not tell which folders are prone to them.
                let trust = self.past.iter().filter(|past| past.is_fix).take(TELLING_FIXES).count() as f32
                    / TELLING_FIXES as f32;
                relative(self.folder_fixes(), 0.5).into_iter().map(|share| trust * share).collect()
            }
            FileSignal::Popularity => {
                let (users, scale) = (self.users(), (self.paths.len() as f32).ln_1p());
                let mut popularity = vec![0.0; self.paths.len()];
                for (files, users) in self.names.files.iter().zip(users) {
                    files.iter().for_each(|&file| popularity[file] = (users / files.len() as f32).ln_1p() / scale);
                }
                popularity
            }
            FileSignal::UsedByMatches => relative(self.used_by(best_matches), 0.25),
            FileSignal::ChangesWithMatches => relative(self.changes_with(best_matches), 0.25),
        }
    }

    /// A first guess from the report's words alone, as probabilities. The neighbours of these files may be at fault.
    fn best_matches(&self) -> Vec<f32> {
        let mut scores = vec![0.0; self.paths.len()];
        for (values, weight) in [
            (relative(self.text.bm25(ClueKind::Part, Emphasis::Opening, Bm25::USUAL), 1.0), 6.0),
            (relative(self.text.bm25(ClueKind::Part, Emphasis::Title, Bm25::USUAL), 1.0), 3.0),
            (self.named(|id, word| 2.0 * earliness(id) + 1.5 * f32::from(word.in_title)), 1.0),
            (self.signal(FileSignal::Frame, &[]), 2.0),
        ] {
            add_scaled(&mut scores, &values, weight);
        }
        let total: f32 = scores.iter().map(|score| score.exp()).sum();
        scores.iter().map(|score| score.exp() / total).collect()
    }

    fn each(&self, value: impl Fn(usize, &[u8]) -> f32) -> Vec<f32> {
        self.paths.iter().enumerate().map(|(file, path)| value(file, path)).collect()
    }

    fn share_matched(&self, name: &Matches) -> f32 {
        let parts = name.hits.iter().filter(|hit| self.query.clues[hit.clue as usize].kind == ClueKind::Part);
        parts.count() as f32 / name.length.max(1) as f32
    }

    /// The report's word that names a file, if it is written as code.
    pub(super) fn naming(&self, file: usize) -> Option<(WordId, &Word)> {
        self.named_by[file].map(|id| (id, &self.query.words[id as usize])).filter(|(_, word)| word.is_code)
    }

    fn named(&self, value: impl Fn(WordId, &Word) -> f32) -> Vec<f32> {
        let share = |path| (self.names.namesakes(path).len() as f32).sqrt();
        let each = self.paths.iter().enumerate();
        each.map(|(file, path)| self.naming(file).map_or(0.0, |(id, word)| value(id, word) / share(path))).collect()
    }

    /// Sums a value of each past change, given its similarity, over its files. Large changes count less.
    fn sum(&self, value: impl Fn(&Past, f32) -> f32) -> Vec<f32> {
        let mut sums = vec![0.0; self.paths.len()];
        for (past, &similarity) in self.past.iter().zip(self.similarities) {
            let share = value(past, similarity) / (past.files.len() as f32).sqrt();
            past.files.iter().for_each(|&file| sums[file] += share);
        }
        sums
    }

    /// Each file's fixes, which count half for every `half_life` days of their age.
    fn fixes(&self, half_life: f32) -> Vec<f32> {
        self.sum(|past, _| f32::from(past.is_fix) * (-past.age / half_life).exp2())
    }

    fn folder_fixes(&self) -> Vec<f32> {
        let mut folders: HashMap<&[u8], (f32, f32)> = HashMap::default();
        for (path, fixes) in self.paths.iter().zip(self.fixes(200.0)) {
            // Two files without fixes keep a small folder's mean modest.
            let (sum, files) = folders.entry(folder(path)).or_insert((0.0, 2.0));
            *sum += fixes.ln_1p();
            *files += 1.0;
        }
        self.paths.iter().map(|path| folders[folder(path)]).map(|(sum, files)| sum / files).collect()
    }

    /// For each name, how many files mention it.
    fn users(&self) -> Vec<f32> {
        let mut users = vec![0.0; self.names.files.len()];
        self.matches.iter().flat_map(|file| &file.mentions).for_each(|&name| users[name as usize] += 1.0);
        users
    }

    fn used_by(&self, best_matches: &[f32]) -> Vec<f32> {
        let (users, mut used) = (self.users(), vec![0.0; self.paths.len()]);
        for (user, matches) in self.matches.iter().enumerate() {
            for &name in &matches.mentions {
                let files = &self.names.files[name as usize];
                let share = best_matches[user] / files.len() as f32 / users[name as usize].sqrt();
                if files.len() <= MOST_NAMESAKES {
                    files.iter().filter(|&&file| file != user).for_each(|&file| used[file] += share);
                }
            }
        }
        used
    }

    fn changes_with(&self, best_matches: &[f32]) -> Vec<f32> {
        let commits = || self.past.iter().map(|past| &past.files).filter(|files| files.len() <= LARGEST_COMPANY);
        let mut changes = vec![2.0; self.paths.len()];
        commits().flatten().for_each(|&file| changes[file] += 1.0);
        let mut together = vec![0.0; self.paths.len()];
        for files in commits() {
            for &file in files {
                let others = files.iter().filter(|&&other| other != file);
                let pull: f32 = others.map(|&other| best_matches[other] / changes[other]).sum();
                together[file] += pull / (files.len() as f32).sqrt();
            }
        }
        together
    }
}

pub(super) fn largest(values: &[f32]) -> f32 {
    values.iter().copied().fold(0.0, f32::max)
}

/// Each value's share of the largest, raised to a power.
fn relative(mut values: Vec<f32>, power: f32) -> Vec<f32> {
    let largest = largest(&values);
    values.iter_mut().for_each(|value| *value = if *value > 0.0 { (*value / largest).powf(power) } else { 0.0 });
    values
}
