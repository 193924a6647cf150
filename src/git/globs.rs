//! Path patterns with the rules of `.gitignore`.

use bstr::ByteSlice;
use gix::glob::pattern::Case;

/// Path patterns with the rules of `.gitignore`.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    patterns: Vec<String>,
    search: Option<gix::ignore::Search>,
}

impl Globs {
    /// Later patterns outrank earlier ones.
    pub fn new(patterns: &[String]) -> Self {
        let from_root =
            |pattern: &String| pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}"));
        let search = || gix::ignore::Search::from_overrides(patterns.iter().map(from_root), Default::default());
        Self { patterns: patterns.to_vec(), search: (!patterns.is_empty()).then(search) }
    }

    /// Each pattern that is no exception, as it was written and on its own.
    pub(super) fn each(&self) -> impl Iterator<Item = (&str, Self)> {
        let positive = self.patterns.iter().filter(|pattern| !pattern.starts_with('!'));
        positive.map(|pattern| (pattern.as_str(), Self::new(std::slice::from_ref(pattern))))
    }

    /// Whether a file, or a folder above it, matches; `None` if there are no patterns.
    pub fn matches(&self, path: &[u8]) -> Option<bool> {
        let search = self.search.as_ref()?;
        let folders = path.find_iter("/").map(|slash| (&path[..slash], true));
        Some(folders.chain([(path, false)]).any(|(path, is_folder)| {
            let found = search.pattern_matching_relative_path(path.as_bstr(), Some(is_folder), Case::Sensitive);
            found.is_some_and(|found| !found.pattern.is_negative())
        }))
    }
}
