//! Why a scan gave no result.

use bstr::BString;

/// Why a scan gave no result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The repository could not be read.
    #[error(transparent)]
    Git(#[from] crate::git::Error),
    /// A path that the user named is not in the tree.
    #[error("{0} is not in this revision")]
    NoSuchPath(BString),
    /// A file that the user named has no lines to score.
    #[error("{0} is binary, empty or over the size limit")]
    NotText(BString),
    /// A line that the user named is past the end of its file.
    #[error("{path} has only {lines} lines")]
    NoSuchLine {
        /// The file.
        path: BString,
        /// Its length.
        lines: u32,
    },
}

/// The result of a scan.
pub type Result<T> = std::result::Result<T, Error>;
