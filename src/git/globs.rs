//! Path patterns with the rules of `.gitignore`.

use bstr::ByteSlice;
use gix::glob::pattern::Case;

/// Path patterns with the rules of `.gitignore`.
#[derive(Clone, Debug, Default)]
pub struct Globs(Option<gix::ignore::Search>);

impl Globs {
    /// Later patterns outrank earlier ones.
    pub fn new(patterns: &[String]) -> Self {
        let from_root =
            |pattern: &String| pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}"));
        let search = || gix::ignore::Search::from_overrides(patterns.iter().map(from_root), Default::default());
        Self((!patterns.is_empty()).then(search))
    }

    /// Whether a file, or a folder above it, matches; `None` if there are no patterns.
    pub fn matches(&self, path: &[u8]) -> Option<bool> {
        let search = self.0.as_ref()?;
        let folders = path.find_iter("/").map(|slash| (&path[..slash], true));
        Some(folders.chain([(path, false)]).any(|(path, is_folder)| {
            let found = search.pattern_matching_relative_path(path.as_bstr(), Some(is_folder), Case::Sensitive);
            found.is_some_and(|found| !found.pattern.is_negative())
        }))
    }
}
