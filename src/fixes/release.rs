//! Commits that release a version.

use super::description::Description;
use super::references::without_request_number;

/// The words, other than "release", of which the title of a release is made.
const WORDS: &str = "version versions bump bumped bumping prepare prepared preparing preparation prep publish tag \
    tagging cut update updated set increment start new next development iteration now working on for to the a of up \
    chore build ci skip main master stable unstable lts current final beta alpha rc candidate major minor patch \
    security bugfix hotfix maintenance number packages maven plugin changelog notes and";

/// Whether a commit releases a version, or prepares or follows a release. Its body may list many fixes.
pub fn is_release(message: &str) -> bool {
    is_release_title(Description::of(message).title)
}

/// Whether a title says that there is a new version, and nothing else.
pub(super) fn is_release_title(title: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '.' | '\'' | '_');
    let words = without_request_number(title).split(|letter| !is_in_word(letter)).map(|word| word.trim_matches('.'));
    let (mut version_parts, mut known, mut name) = (0, Vec::new(), None);
    for word in words.filter(|word| !word.is_empty()) {
        let number = word.trim_start_matches(['v', 'V']);
        let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        let vocabulary = ["release", "released", "releasing"].into_iter().chain(WORDS.split_ascii_whitespace());
        if number.starts_with(|first: char| first.is_ascii_digit()) {
            version_parts = version_parts.max(number.split('.').count());
        } else if let Some(word) = vocabulary.into_iter().find(|known| stem.eq_ignore_ascii_case(known)) {
            known.push(word);
        } else if name.replace(word).is_some() {
            return false;
        }
    }
    let has = |stem: &str| known.iter().any(|word| word.starts_with(stem));
    let is_announced = has("releas") || has("publish");
    match name {
        // The project's own name, as in "Release Tokio 1.2", but not "Prepare for Python 3.12" or "Fix release 1.2".
        Some(name) => {
            let is_numbered = (is_announced && version_parts > 1) || (has("prep") && version_parts > 2);
            is_numbered && !name.to_ascii_lowercase().starts_with("fix") && !name.eq_ignore_ascii_case("revert")
        }
        None if has("bugfix") || has("hotfix") => is_announced && version_parts > 1 && !title.contains(':'),
        None => {
            version_parts > 1
                || is_announced
                || (has("version") && (has("bump") || has("increment") || has("packages")))
        }
    }
}
