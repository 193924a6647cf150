//! What a commit says that it is for, beyond whether it is a fix.

use super::description::Description;
use super::label::Labelled;
use super::vocabulary::Sense;
use super::words::{MessageWord, Words};

/// Other words for tidying, which the vocabulary leaves open because a fix's message may have them too.
const TIDYING: &str = "chore style warning warnings modernize typing sonar codeql pyflakes nags revert";
/// Words for what a fix can be about without mending a behaviour.
const NO_BEHAVIOUR: &str = "perf performance faster optimize optimise optimization optimizations cleanup conflicts";
/// Verbs that start the title of a wish, even if it closes an issue.
const ADDING: &str = "add added implement include log expose";
/// What a project keeps only for a time.
const RETIRED: &str = "support deprecated deprecation deprecations legacy obsolete compat compatibility workaround \
    workarounds hack hacks";
/// Words by which an author holds that some code does nothing. Then nobody means to lose what it does.
const NEEDLESS: &str = "unnecessary unneeded needless redundant useless unused dead duplicate superfluous";

fn title(message: &str) -> &str {
    Description::of(message).title
}

fn has_word(text: &str, list: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    words.any(|word| list.split_ascii_whitespace().any(|listed| word.eq_ignore_ascii_case(listed)))
}

/// Whether a commit's title speaks of linters, warnings, spelling or the like, or of going back.
pub fn is_tidying(message: &str) -> bool {
    Words::new(title(message)).any(|word| word.sense == Sense::Chore) || has_word(title(message), TIDYING)
}

/// Whether a fix's title speaks of tidying, of speed, or of something new and nothing amiss.
pub fn mends_no_behaviour(message: &str) -> bool {
    let text = Labelled::parse(title(message)).text;
    let adds = text.split_whitespace().next().is_some_and(|verb| has_word(verb, ADDING));
    let is_amiss = |word: MessageWord| matches!(word.sense, Sense::Harm | Sense::Wrong | Sense::Trouble | Sense::Guard);
    is_tidying(message) || has_word(text, NO_BEHAVIOUR) || adds && !Words::new(text).any(is_amiss)
}

/// Whether a commit's title names a misbehaviour, such as a crash, a leak or a race.
pub fn names_harm(message: &str) -> bool {
    Words::new(title(message)).any(|word| word.sense == Sense::Harm)
}

/// Whether a commit's title starts by saying that it takes out something that was in use.
pub fn is_removal(message: &str) -> bool {
    let text = Labelled::parse(title(message)).text;
    Words::new(text).next().is_some_and(|word| word.sense == Sense::Drop) && !has_word(text, NEEDLESS)
}

/// Whether it is the removal of support for something, of deprecated code or of a workaround.
pub fn is_retirement(message: &str) -> bool {
    is_removal(message) && has_word(title(message), RETIRED)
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

    #[test]
    fn a_fix_may_be_a_wish_or_a_matter_of_speed() {
        for message in ["fix(query): add an option to skip dates", "Faster copying (fixes #12)", "Fix IDE nags"] {
            assert!(mends_no_behaviour(message), "{message}");
        }
        for message in ["fix: add a missing lock", "Add a null check", "Fix adding to an empty list"] {
            assert!(!mends_no_behaviour(message), "{message}");
        }
    }

    #[test]
    fn a_removal_is_meant_unless_its_author_thinks_that_nothing_is_lost() {
        let rows = [
            ("net: drop support for HTTP 0.9", (true, true)),
            ("refactor(parser): remove the workaround for old engines", (true, true)),
            ("Remove the retry loop", (true, false)),
            ("Remove an unnecessary workaround", (false, false)),
            ("Support removing a key", (false, false)),
        ];
        for (message, wanted) in rows {
            assert_eq!((is_removal(message), is_retirement(message)), wanted, "{message}");
        }
    }
}
