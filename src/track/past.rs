//! What a replay has learnt about one file.

use std::sync::Arc;

use super::{Blame, Delta};

/// What a replay has learnt about one file. The default is a file that the window never changed.
#[derive(Clone, Debug, Default)]
pub struct FilePast {
    /// The past of its lines.
    pub blame: Arc<Blame>,
    /// The commits that marked it, each once, the newest first. Renames are followed.
    pub visits: Vec<Visit>,
    /// The diffs of the fixes that marked it or code that moved into it, by position. Only kept for reviews.
    pub fix_diffs: Vec<(u32, Arc<Delta>)>,
}

/// A commit that left its mark on a file.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    /// Its position in the window.
    pub commit: u32,
    /// How many of the file's lines it removed and added.
    pub lines: u32,
    /// Whether it created the file.
    pub is_creation: bool,
}
