//! Commits that say that they only tidy up.

use super::description::Description;
use super::vocabulary::Sense;
use super::words::Words;

/// Other words for tidying, which the vocabulary leaves open because a fix's message may have them too.
const WORDS: [&str; 8] = ["chore", "style", "warning", "warnings", "modernize", "typing", "sonar", "revert"];

/// Whether a commit's title speaks of linters, warnings, spelling or the like, or of going back.
pub fn is_tidying(message: &str) -> bool {
    let is_listed = |text: &str| WORDS.iter().any(|word| text.eq_ignore_ascii_case(word));
    Words::new(Description::of(message).title).any(|word| word.sense == Sense::Chore || is_listed(word.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_tells_of_tidying_and_a_body_does_not() {
        for message in ["chore: turn on more rules", "net: silence sign warnings", "Appease clippy"] {
            assert!(is_tidying(message), "{message}");
        }
        assert!(!is_tidying("Simplify the retry loop\n\nThis also ends a warning."));
    }
}
