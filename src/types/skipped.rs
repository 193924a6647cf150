//! Files that could not be read.

use bstr::BString;

/// The size in bytes above which a text file is left out.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// A file left out of a result.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Skipped {
    /// Its path.
    pub path: BString,
    /// Why.
    pub reason: SkipReason,
}

/// Why a file was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SkipReason {
    /// The clone lacks a version of it, and `--skip-missing` was given.
    Missing,
    /// A version of it is over [`MAX_FILE_SIZE`].
    TooLarge,
}

impl Skipped {
    /// A file of which the clone lacks a version.
    pub fn missing(path: BString) -> Self {
        Self { path, reason: SkipReason::Missing }
    }
}
