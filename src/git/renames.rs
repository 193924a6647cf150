//! Pairing deleted files with added ones, by git's rules.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::Arc;

use bstr::{BString, ByteSlice};
use foldhash::HashMap;
use rayon::prelude::*;

use super::{Reader, Repository, Result};
use crate::types::{FileChange, MAX_FILE_SIZE, Memo, ObjectId, SkipReason, file_name, is_binary};

/// Similarities are on git's scale, so that they round as git's do.
const IDENTICAL: u64 = 60_000;
const SIMILAR: u64 = IDENTICAL / 2;
/// What git asks of files that it pairs by name, before it compares all with all.
const SIMILAR_NAMESAKE: u64 = IDENTICAL * 3 / 4;
/// Git's `diff.renameLimit`, squared.
const MAX_PAIRS: usize = 1000 * 1000;
/// The next three are git's figures.
const CANDIDATES_PER_FILE: usize = 4;
const MAX_IDENTICAL_SOURCES: usize = 100;
const PIECE_BYTES: usize = 64;
/// A name with three folders tells nearly all the files of a moved tree apart.
const MAX_PATH_ENDING: usize = 4;
/// This many files cost less to fetch in vain than a further round trip.
const FEW_RIVALS: usize = 50;

/// The changes between two trees.
#[derive(Debug, Default)]
pub struct TreeDiff {
    /// The changed files.
    pub changes: Vec<FileChange>,
    /// Files that might have been renamed, but whose content the clone lacks.
    pub missing: Vec<BString>,
}

impl Repository {
    /// The changes between two trees, renames followed.
    pub fn compare(&self, old: Option<ObjectId>, new: ObjectId) -> Result<TreeDiff> {
        let changes = self.reader().changes(old, new, None)?;
        Ok(self.find_renames(vec![changes], |_| true)?.pop().unwrap_or_default())
    }

    /// Joins deletions and additions into renames, in each complete list of changes.
    ///
    /// The result is git's for the added files that `matter`; others may be left as additions.
    pub fn find_renames(
        &self,
        lists: Vec<Vec<FileChange>>,
        matter: impl Fn(&FileChange) -> bool + Sync,
    ) -> Result<Vec<TreeDiff>> {
        let mut pairings: Vec<_> = lists.into_iter().map(Pairing::of_identical_files).collect();
        let mut open: Vec<_> = pairings.iter_mut().filter(|pairing| pairing.is_open(&matter)).collect();
        // A moved file mostly keeps its name. Then the other files of a large commit need not be fetched.
        self.prefetch(open.iter().flat_map(|pairing| pairing.first_needed(&matter)));
        open.par_iter_mut().try_for_each(|pairing| pairing.pair_by_path_ending(self, 1, SIMILAR_NAMESAKE, &matter))?;
        open.retain(|pairing| pairing.is_open(&matter));
        self.prefetch(open.iter().flat_map(|pairing| pairing.candidates(&matter)));
        let known = KnownPrints::default();
        open.par_iter_mut().try_for_each(|pairing| pairing.pair_similar_files(self, &known, &matter))?;
        Ok(pairings.into_iter().map(Pairing::finish).collect())
    }
}

/// Picks some of the added files.
type Choice<'a> = &'a dyn Fn(&FileChange) -> bool;

/// Merges of branches that left long ago all seem to add and delete the same files.
type KnownPrints = Memo<ObjectId, std::result::Result<Arc<Fingerprint>, SkipReason>>;

/// Rename detection under way. Files are indices into `changes`.
struct Pairing {
    changes: Vec<FileChange>,
    deleted: Vec<usize>,
    added: Vec<usize>,
    paired: Vec<bool>,
    missing: Vec<BString>,
}

impl Pairing {
    fn of_identical_files(changes: Vec<FileChange>) -> Self {
        let having = |test: fn(&FileChange) -> bool| (0..changes.len()).filter(|&at| test(&changes[at])).collect();
        let (deleted, added) = (having(|change| change.new.is_none()), having(|change| change.old.is_none()));
        let mut this = Self { deleted, added, paired: vec![false; changes.len()], changes, missing: Vec::new() };
        let mut by_blob: HashMap<ObjectId, std::collections::VecDeque<usize>> = HashMap::default();
        for &source in &this.deleted {
            by_blob.entry(this.blob(source)).or_default().push_back(source);
        }
        let pairs = this.added.iter().filter_map(|&target| {
            let sources = by_blob.get_mut(&this.blob(target))?;
            let namesake =
                sources.iter().take(MAX_IDENTICAL_SOURCES).position(|&source| this.are_namesakes(source, target));
            Some((sources.remove(namesake.unwrap_or(0))?, target))
        });
        let pairs: Vec<_> = pairs.collect();
        this.pair(pairs);
        this
    }

    fn is_open(&self, matter: Choice) -> bool {
        !self.deleted.is_empty() && self.added.iter().any(|&target| matter(&self.changes[target]))
    }

    /// The blobs of the chosen files and of their possible sources, and of their rivals unless those are many.
    fn candidates(&self, chosen: Choice) -> Vec<ObjectId> {
        let targets = self.added.iter().filter(|&&file| self.added.len() <= FEW_RIVALS || chosen(&self.changes[file]));
        self.deleted.iter().chain(targets).map(|&file| self.blob(file)).collect()
    }

    /// The blobs that can settle the files that matter: their namesakes' if all have one, and else all.
    fn first_needed(&self, matter: Choice) -> Vec<ObjectId> {
        let pairs = self.with_same_ending(1, matter);
        if pairs.len() < self.added.iter().filter(|&&target| matter(&self.changes[target])).count() {
            return self.candidates(matter);
        }
        pairs.into_iter().flat_map(|(source, target)| [self.blob(source), self.blob(target)]).collect()
    }

    fn pair_similar_files(&mut self, repo: &Repository, known: &KnownPrints, matter: Choice) -> Result<()> {
        let fits = |this: &Self| this.deleted.len() * this.added.len() <= MAX_PAIRS;
        // The other files only compete, so they are read only if there is something to compete for.
        if fits(self)
            && self.added.iter().any(|&it| !matter(&self.changes[it]))
            && self.best_matches(repo, known, matter)?.is_empty()
        {
            return Ok(());
        }
        repo.prefetch(self.candidates(&|_| true));
        self.pair_by_path_ending(repo, 1, SIMILAR_NAMESAKE, &|change| !matter(change))?;
        // Past its limit git gives up. A moved folder keeps the ends of its paths, so we go by those.
        for components in 1..=MAX_PATH_ENDING {
            if !fits(self) {
                self.pair_by_path_ending(repo, components, SIMILAR, &|_| true)?;
            }
        }
        if self.is_open(matter) && fits(self) {
            let matches = self.best_matches(repo, known, &|_| true)?;
            self.pair(matches);
        }
        Ok(())
    }

    /// The deleted and added files whose last path components no other file on either side has.
    fn with_same_ending(&self, components: usize, chosen: Choice) -> Vec<(usize, usize)> {
        let mut by_ending: HashMap<&[u8], [Vec<usize>; 2]> = HashMap::default();
        for (side, files) in [&self.deleted, &self.added].into_iter().enumerate() {
            for &file in files {
                let path = &self.changes[file].path;
                let start = path.rfind_iter("/").nth(components - 1).map_or(0, |slash| slash + 1);
                by_ending.entry(&path[start..]).or_default()[side].push(file);
            }
        }
        let unique = by_ending.into_values().filter(|sides| sides.iter().all(|files| files.len() == 1));
        let pairs = unique.map(|[sources, targets]| (sources[0], targets[0]));
        pairs.filter(|&(_, target)| chosen(&self.changes[target])).collect()
    }

    /// Pairs those of the files [with the same ending](Self::with_same_ending) that are at `least` so similar.
    fn pair_by_path_ending(&mut self, repo: &Repository, components: usize, least: u64, chosen: Choice) -> Result<()> {
        let mut pairs = self.with_same_ending(components, chosen);
        repo.sort_for_reading(&mut pairs, |&(_, target)| Some(self.blob(target)));
        let check = |reader: &mut Reader, &(source, target): &(usize, usize)| {
            let prints = (Fingerprint::read(reader, self.blob(source))?, Fingerprint::read(reader, self.blob(target))?);
            Ok(matches!(prints, (Ok(a), Ok(b)) if a.similarity(&b) >= least).then_some((source, target)))
        };
        let similar: Result<Vec<_>> = pairs.par_iter().map_init(|| repo.reader(), check).collect();
        self.pair(similar?.into_iter().flatten());
        Ok(())
    }

    /// The likeliest sources of the chosen files, the most similar pair first.
    fn best_matches(&mut self, repo: &Repository, known: &KnownPrints, chosen: Choice) -> Result<Vec<(usize, usize)>> {
        let mut reader = repo.reader();
        let mut sized = |file: &usize| (*file, reader.size(self.blob(*file)));
        let deleted: Vec<_> = self.deleted.iter().map(&mut sized).collect();
        let added: Vec<_> = self.added.iter().filter(|&&file| chosen(&self.changes[file])).map(sized).collect();
        drop(reader);
        // A file that is over twice as large as another cannot be half the same.
        let with_peers = |files: &[(usize, Option<usize>)], others: &[(usize, Option<usize>)]| -> Vec<usize> {
            let are_peers = |a: Option<usize>, b| a.zip(b).is_none_or(|(a, b)| a.max(b) <= 2 * a.min(b));
            files
                .iter()
                .filter(|file| others.iter().any(|other| are_peers(file.1, other.1)))
                .map(|file| file.0)
                .collect()
        };
        let (deleted, added) = (with_peers(&deleted, &added), with_peers(&added, &deleted));
        let mut read = |files: Vec<usize>| -> Result<Vec<(usize, Arc<Fingerprint>)>> {
            let read = |reader: &mut Reader, &file: &usize| {
                let blob = self.blob(file);
                known.get_or_work_out(blob, || Ok(Fingerprint::read(reader, blob)?.map(Arc::new)))
            };
            let prints: Result<Vec<_>> = files.par_iter().map_init(|| repo.reader(), read).collect();
            let usable = files.into_iter().zip(prints?).filter_map(|(file, print)| {
                if matches!(print, Err(SkipReason::Missing)) {
                    self.missing.push(self.changes[file].path.clone());
                }
                Some((file, print.ok()?))
            });
            Ok(usable.collect())
        };
        let (sources, targets) = (read(deleted)?, read(added)?);
        let this = &*self;
        let best_sources = |(target, print): &(usize, Arc<Fingerprint>)| {
            let scored = sources.iter().map(|(source, other)| (other.similarity(print), *source));
            let mut best: Vec<_> = scored
                .filter(|&(score, _)| score >= SIMILAR)
                .map(|(score, source)| (Reverse((score, this.are_namesakes(source, *target))), *target, source))
                .collect();
            best.sort_unstable();
            best.truncate(CANDIDATES_PER_FILE);
            best
        };
        let mut candidates: Vec<_> = targets.par_iter().flat_map_iter(best_sources).collect();
        candidates.sort_unstable();
        Ok(candidates.into_iter().map(|(_, target, source)| (source, target)).collect())
    }

    /// Takes pairs in order, passing over those with a file that is already taken.
    fn pair(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        for (source, target) in pairs {
            if !self.paired[source] && !self.paired[target] {
                (self.paired[source], self.paired[target]) = (true, true);
                self.changes[target].old = self.changes[source].old;
                self.changes[target].renamed_from = Some(self.changes[source].path.clone());
            }
        }
        self.deleted.retain(|&file| !self.paired[file]);
        self.added.retain(|&file| !self.paired[file]);
    }

    fn finish(self) -> TreeDiff {
        let kept = self.changes.into_iter().zip(self.paired).filter(|(change, paired)| !paired || change.new.is_some());
        TreeDiff { changes: kept.map(|(change, _)| change).collect(), missing: self.missing }
    }

    fn blob(&self, file: usize) -> ObjectId {
        let change = &self.changes[file];
        change.new.or(change.old).expect("a change has a side")
    }

    fn are_namesakes(&self, one: usize, other: usize) -> bool {
        file_name(&self.changes[one].path) == file_name(&self.changes[other].path)
    }
}

/// How many bytes a file has of each piece, a piece being a line or 64 bytes of one.
struct Fingerprint {
    size: u64,
    pieces: Vec<(u64, u32)>,
}

impl Fingerprint {
    fn read(reader: &mut Reader, blob: ObjectId) -> Result<std::result::Result<Self, SkipReason>> {
        if reader.size(blob).is_some_and(|size| size > MAX_FILE_SIZE) {
            return Ok(Err(SkipReason::TooLarge));
        }
        Ok(reader.blob(blob)?.map(|content| Self::new(&content)))
    }

    fn new(content: &[u8]) -> Self {
        let size = content.len() as u64;
        let without_returns = (!is_binary(content) && content.contains(&b'\r')).then(|| content.replace("\r\n", "\n"));
        let pieces =
            without_returns.as_deref().unwrap_or(content).lines_with_terminator().flat_map(|it| it.chunks(PIECE_BYTES));
        let hasher = foldhash::quality::FixedState::default();
        let mut pieces: Vec<_> = pieces.map(|piece| (hasher.hash_one(piece), piece.len() as u32)).collect();
        pieces.sort_unstable_by_key(|piece| piece.0);
        pieces.dedup_by(|later, first| {
            let same = later.0 == first.0;
            first.1 += if same { later.1 } else { 0 };
            same
        });
        Self { size, pieces }
    }

    /// The share of the larger file that both have.
    fn similarity(&self, other: &Self) -> u64 {
        let larger = self.size.max(other.size);
        if larger == 0 || 2 * self.size.min(other.size) < larger {
            return 0;
        }
        let (mut here, mut there, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.pieces.get(here), other.pieces.get(there)) {
            shared += if a.0 == b.0 { u64::from(a.1.min(b.1)) } else { 0 };
            here += usize::from(a.0 <= b.0);
            there += usize::from(b.0 <= a.0);
        }
        shared * IDENTICAL / larger
    }
}
