//! The commits that a project has declared to be mere formatting.

use bstr::ByteSlice;
use foldhash::HashSet;

use super::{Repository, Result};
use crate::types::ObjectId;

impl Repository {
    /// The commits in `.git-blame-ignore-revs`.
    pub fn reformatting_commits(&self, tree: ObjectId) -> Result<HashSet<ObjectId>> {
        let list = self.read_file(tree, b".git-blame-ignore-revs")?.unwrap_or_default();
        let entries = list.lines().filter_map(|line| line.split_str("#").next());
        let words = entries.flat_map(|entry| entry.split(|byte| !byte.is_ascii_alphanumeric()));
        Ok(words.filter_map(ObjectId::from_hex).collect())
    }
}
