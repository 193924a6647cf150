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
    /// A function that the user named is not in its file.
    #[error("found no function `{name}` in {path}; {}", instead(similar))]
    NoSuchFunction {
        /// The file.
        path: BString,
        /// The name.
        name: String,
        /// The file's names that are most like it.
        similar: Vec<String>,
    },
}

fn instead(similar: &[String]) -> String {
    let names = similar.iter().map(|name| format!("`{name}`, ")).collect::<String>();
    format!("try {names}{}its lines, as in PATH:40-55", if similar.is_empty() { "" } else { "or " })
}

/// The result of a scan.
pub type Result<T> = std::result::Result<T, Error>;
