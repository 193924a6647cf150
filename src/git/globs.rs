//! Path patterns with the rules of `.gitignore`.

use bstr::ByteSlice;
use gix::glob::pattern::Case;

use crate::lang::Role;
use crate::types::file_name;

/// Path patterns with the rules of `.gitignore`.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    patterns: Vec<String>,
    search: Option<gix::ignore::Search>,
}

impl Globs {
    /// Later patterns outrank earlier ones.
    pub fn new(patterns: &[String]) -> Self {
        let search =
            || gix::ignore::Search::from_overrides(patterns.iter().map(|it| normalised(it)), Default::default());
        Self { patterns: patterns.to_vec(), search: (!patterns.is_empty()).then(search) }
    }

    /// Whether there are no patterns.
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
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

/// A pattern as `.gitignore` would have it, from a path as a shell completes it, on Windows too.
fn normalised(pattern: &str) -> String {
    let (sign, pattern) = pattern.strip_prefix('!').map_or(("", pattern), |rest| ("!", rest));
    let is_separator = |at: usize| !pattern[at + 1..].starts_with(['[', ']', '?', '!', '#', ' ']);
    let slashed = |(at, letter)| if letter == '\\' && is_separator(at) { '/' } else { letter };
    let pattern: String = pattern.char_indices().map(slashed).collect();
    match pattern.strip_prefix("./") {
        _ if matches!(&pattern[..], "." | "./" | "/") => format!("{sign}*"),
        Some(rest) => format!("{sign}/{rest}"),
        None => format!("{sign}{pattern}"),
    }
}

/// What one pattern asks for in so many words, as `tests/` and `*.md` do, and `src/` and `*.js` do not.
pub(super) struct Pointer {
    whole: Globs,
    /// The pattern's last part alone.
    last: Globs,
    is_literal: bool,
    as_file: Role,
    as_folder: Role,
}

impl Pointer {
    pub fn new((pattern, whole): (&str, Globs)) -> Self {
        let pattern = normalised(pattern);
        let last = pattern.rsplit('/').next().unwrap_or_default();
        let sample = pattern.trim_matches('/').replace('*', "x");
        Self {
            whole,
            last: Globs::new(&[last.to_owned()]),
            is_literal: !last.contains(['*', '?']),
            as_file: Role::of(sample.as_bytes()),
            as_folder: Role::of_folder(sample.as_bytes()),
        }
    }

    /// Whether it asks for this file although it has this role.
    pub fn asks_for(&self, path: &[u8], role: Role) -> bool {
        let is_by_name =
            || (self.is_literal || self.as_file == role) && self.last.matches(file_name(path)) == Some(true);
        (self.as_folder == role || is_by_name()) && self.whole.matches(path) == Some(true)
    }
}
