//! Why no files could be ranked.

/// Why no files could be ranked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The repository could not be read.
    #[error(transparent)]
    Git(#[from] crate::git::Error),
    /// A table of word vectors cannot be used.
    #[error("cannot use the word vectors; they must be in word2vec's text format, or its binary one if named *.bin")]
    Vectors(#[from] crate::locate::TableError),
    /// None of a tracker's reports can be tried.
    #[error("no report can be judged: of {given}, {fixed} have their fix in this history, and none a file in scope")]
    NoUsableReports {
        /// How many there are.
        given: usize,
        /// How many of them were fixed by the revision.
        fixed: usize,
    },
}

/// The result of locating.
pub type Result<T> = std::result::Result<T, Error>;
