//! How output names a fix, and whether a message does.

use super::description::Description;
use super::reason::reason;
use super::references::{has_prefix, without_request_number};
use super::security::is_security_fix;
use crate::types::{CitedFix, Commit};

/// Git's shortest abbreviation of an id. Fewer digits are a word or a number by chance.
const SHORTEST_ID: usize = 7;

/// Cites a commit by its subject, or by the title of the pull request that it merges. It gives no reason.
pub fn cite(commit: &Commit) -> CitedFix {
    let description = Description::of(&commit.message);
    let mut subject = description.title.to_owned();
    // A first line such as "parser:" says nothing without the next.
    if subject.ends_with(':') && subject == description.subject {
        let next = description.body.lines().next().unwrap_or_default();
        subject = format!("{subject} {}", next.trim()).trim_end().to_owned();
    }
    CitedFix {
        id: commit.id,
        subject,
        time: commit.time,
        is_security: is_security_fix(&description),
        request: request(&description),
        reason: None,
    }
}

/// As [`cite`], with the sentence that describes the bug. That takes a reading of the whole body.
pub fn cite_with_reason(commit: &Commit) -> CitedFix {
    CitedFix { reason: reason(&Description::of(&commit.message)), ..cite(commit) }
}

/// Whether a message names a fix: by its id, by its request's number, or as the subject of its revert.
pub fn names(message: &str, fix: &CitedFix) -> bool {
    let mut words = message.split(|letter: char| !letter.is_ascii_alphanumeric());
    let is_numbered = |(at, mark): (usize, &str)| {
        // `other/project#12` is another project's.
        let is_own = mark.starts_with('/') || !message[..at].ends_with(char::is_alphanumeric);
        is_own && leading_number(&message[at + mark.len()..]) == fix.request
    };
    let marks = ["#", "!", "/pull/", "/pulls/", "/merge_requests/", "/pull-requests/"];
    let subjects = [&fix.subject, without_request_number(&fix.subject)];
    words.any(|word| word.len() >= SHORTEST_ID && has_prefix(&fix.id, word))
        || (fix.request.is_some() && marks.iter().flat_map(|mark| message.match_indices(mark)).any(is_numbered))
        || subjects.iter().any(|subject| message.contains(&format!("Revert \"{subject}\"")))
}

/// The number of the pull or merge request that a commit came from.
fn request(&Description { subject, body, merge, .. }: &Description<'_>) -> Option<u64> {
    let last = |text: &str, mark: &str| leading_number(text.rsplit_once(mark)?.1);
    let squashed = || last(subject, "(#").or_else(|| last(subject, "(!")).filter(|_| subject.ends_with(')'));
    let merged = || {
        let marks = ["request #", "' (#", "merge of #", "Merge #", "Merged PR "];
        merge.and_then(|_| marks.iter().find_map(|mark| leading_number(subject.split_once(mark)?.1)))
    };
    let in_trailer = |line: &str| match line.split_once(' ')? {
        ("PR-URL:" | "Pull-Request:" | "Pull-request:", link) => last(link, "/").or_else(|| last(link, "#")),
        ("See", rest) if rest.starts_with("merge request ") => last(rest, "!"),
        _ => None,
    };
    merged().or_else(squashed).or_else(|| body.lines().rev().find_map(in_trailer))
}

fn leading_number(text: &str) -> Option<u64> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?.parse().ok()
}
