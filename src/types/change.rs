//! How files differ between two trees.

use bstr::BString;

use super::{Edit, ObjectId};

/// A regular file in a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path from the root.
    pub path: BString,
    /// Its content.
    pub blob: ObjectId,
}

impl File {
    /// Whether a path is the file's own, a folder above it, or empty.
    pub fn is_below(&self, path: &[u8]) -> bool {
        path.is_empty() || self.path.strip_prefix(path).is_some_and(|rest| matches!(rest, [] | [b'/', ..]))
    }
}

/// A regular file that was added, deleted, edited or renamed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileChange {
    /// Its new path; for a deleted file, the path that it had.
    pub path: BString,
    /// Its old path, if it was renamed.
    pub renamed_from: Option<BString>,
    /// Its old content.
    pub old: Option<ObjectId>,
    /// Its new content.
    pub new: Option<ObjectId>,
    /// Blocks that came here from other files. Empty unless moves were looked for.
    pub moved_in: Vec<MovedIn>,
}

impl FileChange {
    /// A change that keeps the path.
    pub fn new(path: BString, old: Option<ObjectId>, new: Option<ObjectId>) -> Self {
        Self { path, renamed_from: None, old, new, moved_in: Vec::new() }
    }

    /// The versions that it has.
    pub fn blobs(&self) -> impl Iterator<Item = ObjectId> + use<> {
        self.old.into_iter().chain(self.new)
    }

    /// The path before the change.
    pub fn old_path(&self) -> &BString {
        self.renamed_from.as_ref().unwrap_or(&self.path)
    }
}

/// Blocks that a commit moved out of another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MovedIn {
    /// That file, before the commit.
    pub from: File,
    /// Where the blocks were and where they are.
    pub blocks: Vec<Block>,
}

/// Lines that a diff shows as removed and added, but that only moved or changed their spacing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The first line before.
    pub old: u32,
    /// The first line after.
    pub new: u32,
    /// How many lines.
    pub len: u32,
}

/// The difference between two texts, borrowing from both.
#[derive(Clone, Debug, Default)]
pub struct Patch<'a> {
    /// How many lines the old text has.
    pub old_len: u32,
    /// How many lines the new text has.
    pub new_len: u32,
    /// The edits, from top to bottom.
    pub edits: Vec<Edit>,
    /// For each edit, the text that it removes and the text that it adds.
    pub texts: Vec<(&'a [u8], &'a [u8])>,
}
