//! What the model knows about the whole repository. It comes from trees and messages, so no other file is read.

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::{Signal, Signals};
use crate::history::Timeline;
use crate::lang::Role;
use crate::types::{File, FileChange, extension, folder};

/// After how many later fixes a commit counts half: fast, medium and slow.
const HALF_LIVES: [f32; 3] = [6.0, 60.0, 120.0];
/// The same for a weight that falls with the inverse of age, and so has a long tail.
const INVERSE_HALF_LIFE: f32 = 4.0;

/// What the model knows about the whole repository.
#[derive(Clone, Debug, Default)]
pub struct RepositoryStats {
    /// By position.
    pub(super) commits: Vec<Weights>,
    pub(super) fixes: f32,
    /// For other files and for source, which are fixed at rates of their own.
    rates: [Rates; 2],
}

/// How much a commit counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weights {
    pub fast: f32,
    pub medium: f32,
    pub slow: f32,
    pub inverse: f32,
    /// As `slow` for a fix of one file, less for a broad one, and 0 for any other commit.
    pub fix: f32,
}

#[derive(Clone, Debug, Default)]
struct Rates {
    all: Rate,
    folders: HashMap<BString, Rate>,
    extensions: HashMap<BString, Rate>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Rate {
    files: f32,
    fixes: f32,
}

impl Rates {
    fn add(&mut self, path: &[u8], files: f32, fixes: f32) {
        let of_folder = self.folders.entry(folder(path).into()).or_default();
        for rate in [&mut self.all, of_folder, self.extensions.entry(extension(path).into()).or_default()] {
            rate.files += files;
            rate.fixes += fixes;
        }
    }

    /// A group's fixes per file against the usual number. One more file of the usual kind steadies small groups.
    fn relative(&self, group: Option<&Rate>) -> f32 {
        let (usual, group) = ((self.all.fixes + 1.0) / self.all.files.max(1.0), group.copied().unwrap_or_default());
        ((group.fixes + usual) / (group.files + 1.0) / usual + 0.1).ln()
    }
}

fn class(path: &[u8]) -> usize {
    usize::from(Role::of(path) == Role::Source)
}

impl RepositoryStats {
    /// Takes all `files` of the newest commit, and the `changes` of each of [`Timeline::fixes`].
    pub fn new<'a>(timeline: &Timeline, files: &[File], changes: impl Fn(u32) -> &'a [FileChange]) -> Self {
        let mut stats = Self::default();
        for file in files {
            stats.rates[class(&file.path)].add(&file.path, 1.0, 0.0);
        }
        for (position, role) in (0..).zip(&timeline.roles) {
            let age = stats.fixes;
            let [fast, medium, slow] = HALF_LIVES.map(|half_life| 0.5f32.powf(age / half_life).max(f32::EPSILON));
            let mut weights = Weights { fast, medium, slow, inverse: 1.0 / (1.0 + age / INVERSE_HALF_LIFE), fix: 0.0 };
            if role.fix == Some(position) && !role.is_reformatting {
                let paths: Vec<_> = changes(position).iter().map(|it| (&it.path, class(&it.path))).collect();
                let breadths = [0, 1].map(|class| paths.iter().filter(|it| it.1 == class).count().max(1) as f32);
                for (path, class) in paths {
                    stats.rates[class].add(path, 0.0, slow / breadths[class]);
                }
                weights.fix = slow / breadths[1].sqrt();
                stats.fixes += timeline.pace;
            }
            stats.commits.push(weights);
        }
        stats
    }

    /// How much a fix counts: 1 for the newest if it changed one file, and less for an older or a broader one.
    pub fn fix_weight(&self, position: u32) -> f64 {
        self.commits[position as usize].fix.into()
    }

    /// Sets the signals that follow from a path.
    pub(super) fn describe(&self, path: &[u8], signals: &mut Signals) {
        let (role, rates) = (Role::of(path), &self.rates[class(path)]);
        signals[Signal::FolderFixes] = rates.relative(rates.folders.get(folder(path).as_bstr()));
        signals[Signal::ExtensionFixes] = rates.relative(rates.extensions.get(extension(path).as_bstr()));
        signals[Signal::Test] = f32::from(role == Role::Test);
        signals[Signal::NotCode] = f32::from(!matches!(role, Role::Source | Role::Test));
    }
}
