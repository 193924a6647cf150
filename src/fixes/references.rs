//! Finds the earlier commits that a commit reverts or repeats.

use std::cell::OnceCell;

use foldhash::HashMap;
use memchr::memmem::Finder;

use super::label::Labelled;
use super::words::after;
use crate::types::{ObjectId, Window};

/// How the commits of a window refer to each other.
pub struct References {
    /// For each commit, those that it reverts.
    pub reverts: Vec<Vec<usize>>,
    /// For each commit, the oldest of which it is a copy, or itself.
    pub original: Vec<usize>,
}

impl References {
    /// Reads the messages in the order `parents_first`; a commit can refer only to those before it.
    pub fn of(window: &Window, titles: &[&str], parents_first: &[usize]) -> Self {
        let commits = &window.commits;
        let ids = Ids { window, sorted: OnceCell::new() };
        let reverting = ["This reverts commit ", "Backed out changeset "].map(Finder::new);
        let picking = Finder::new("cherry picked from commit ");
        let mut reverts = vec![Vec::new(); commits.len()];
        let mut copies = Copies((0..commits.len()).collect());
        let mut by_title = HashMap::with_capacity_and_hasher(commits.len(), Default::default());
        let mut by_authorship = HashMap::with_capacity_and_hasher(commits.len(), Default::default());
        for &position in parents_first {
            let (commit, title) = (&commits[position], titles[position]);
            if !commit.is_merge() {
                if !is_partial_revert(title) {
                    reverts[position].extend(reverting.iter().flat_map(|phrase| ids.named(&commit.message, phrase)));
                }
                if reverts[position].is_empty() {
                    reverts[position].extend(reverted_title(title).and_then(|title| by_title.get(title)));
                }
                let twin = *by_authorship.entry((commit.author_time, title)).or_insert(position);
                // A script can make a row of commits with one title in one second, and they are no copies.
                let is_in_a_row = commit.parents.first().and_then(|it| it.position).is_some_and(|parent| {
                    (commits[parent].author_time, commits[parent].time) == (commit.author_time, commit.time)
                });
                for source in ids.named(&commit.message, &picking).chain((!is_in_a_row).then_some(twin)) {
                    copies.join(position, source);
                }
            }
            by_title.insert(without_request_number(title), position);
        }
        Self { reverts, original: (0..commits.len()).map(|position| copies.oldest(position)).collect() }
    }
}

/// Sets of copies, as a forest whose roots are the oldest.
struct Copies(Vec<usize>);

impl Copies {
    fn oldest(&mut self, mut position: usize) -> usize {
        while self.0[position] != position {
            self.0[position] = self.0[self.0[position]];
            position = self.0[position];
        }
        position
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.oldest(one), self.oldest(other));
        self.0[one.min(other)] = one.max(other);
    }
}

/// Looks commits up by abbreviated id. Most windows need no lookup, so the index is made late.
struct Ids<'a> {
    window: &'a Window,
    sorted: OnceCell<Vec<(u32, usize)>>,
}

impl Ids<'_> {
    /// The commits whose ids follow the phrase.
    fn named(&self, message: &str, phrase: &Finder<'_>) -> impl Iterator<Item = usize> {
        phrase.find_iter(message.as_bytes()).filter_map(|at| self.find(&message[at + phrase.needle().len()..]))
    }

    fn find(&self, text: &str) -> Option<usize> {
        let hex = &text[..text.bytes().take_while(u8::is_ascii_hexdigit).count()];
        let key = u32::from_str_radix(hex.get(..7)?, 16).ok()?;
        let commits = &self.window.commits;
        let sorted = self.sorted.get_or_init(|| {
            let seven_digits =
                |id: &ObjectId| id.as_bytes()[..4].iter().fold(0, |key, &byte| key << 8 | u32::from(byte)) >> 4;
            let mut keys: Vec<_> = commits.iter().map(|commit| seven_digits(&commit.id)).zip(0..).collect();
            keys.sort_unstable();
            keys
        });
        let candidates =
            sorted[sorted.partition_point(|entry| entry.0 < key)..].iter().take_while(|entry| entry.0 == key);
        candidates.map(|entry| entry.1).find(|&position| has_prefix(&commits[position].id, hex))
    }
}

/// Whether an id starts with these lower-case hexadecimal digits.
pub fn has_prefix(id: &ObjectId, hex: &str) -> bool {
    let mut digits = id.as_bytes().iter().flat_map(|byte| [byte >> 4, byte & 15]);
    hex.chars().all(|digit| digits.next().is_some_and(|own| digit.to_digit(16) == Some(own.into())))
}

/// Whether a title says that only part is taken back. The title that it quotes has no say.
fn is_partial_revert(title: &str) -> bool {
    if !title.contains("art") || after(title, "revert:").is_some() {
        return false;
    }
    let quoted = title.split_once('"').zip(title.rsplit_once('"'));
    let own = quoted.map_or(title.to_owned(), |((before, _), (_, after))| format!("{before}\"{after}")).to_lowercase();
    let forms =
        ["partial revert", "partially revert", "partly revert", "revert part of", "revert parts of", "(partial"];
    forms.iter().any(|form| own.contains(form))
        || (quoted.is_some() && own.contains("part"))
        || own.ends_with("partially")
}

/// The title that `Revert "title"` or `revert: title` names.
fn reverted_title(title: &str) -> Option<&str> {
    let labelled = || title.contains("evert \"").then(|| after(Labelled::parse(title).text, "revert"))?;
    let rest = without_request_number(after(title, "revert").or_else(labelled)?);
    let named = rest.strip_prefix([':', ' '])?.trim_start();
    Some(without_request_number(named.strip_prefix('"').and_then(|named| named.strip_suffix('"')).unwrap_or(named)))
}

/// A title without the ` (#12)` that a forge adds when it squashes.
pub fn without_request_number(title: &str) -> &str {
    let numbered = title.strip_suffix(')').map(|title| title.trim_end_matches(|c: char| c.is_ascii_digit()));
    numbered.and_then(|title| title.strip_suffix(" (#")).unwrap_or(title)
}
