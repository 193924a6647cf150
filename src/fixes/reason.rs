//! The sentence of a message that describes the bug.

use super::clauses::Signs;
use super::description::Description;
use super::prose::{Section, Sentence, sentences};
use super::vocabulary::Sense;
use super::words::{after, clip};

/// How much of a body is searched. A pull request's template can fill the first few thousand bytes.
const BODY_BYTES: usize = 8000;
/// About three lines of a comment.
const LONGEST_REASON: usize = 300;
/// Fewer words, links aside, describe nothing.
const FEWEST_WORDS: usize = 5;
/// The points that one clear sign of trouble gives, or two faint ones.
const ENOUGH: i32 = 3;

/// Words that tell how things were.
const FORMERLY: &str = "previously currently was were would had wasn't weren't didn't wouldn't couldn't formerly";
/// Words that tell of something that does not happen, or that happens though it should not.
const AMISS: &str = "not never no doesn't don't isn't aren't can't cannot won't even always still twice but only \
    instead could might may because";
/// How a sentence starts that only adds to another.
const ASIDES: [&str; 13] = [
    "also",
    "along the way",
    "on the other hand",
    "none of",
    "more ",
    "which ",
    "additionally",
    "note",
    "while at it",
    "does not",
    "see ",
    "for example",
    "per ",
];
/// Words that bring a person's name with them.
const CREDITS: &str = "thanks thank thx kudos courtesy";
/// Words that do so before "by".
const DEEDS: &str = "reported found spotted noticed discovered patch provided submitted suggested reviewed \
    contributed identified out fix authored case report";

/// Verbs that follow a name, as in "so-and-so pointed out", unless they follow one of the other words.
const TELLING: &str = "pointed reported reports noticed discovered found noted observed";
const NO_NAMES: &str = "i we it was been is user users and have has";

/// The sentence of the body that best tells what went wrong.
pub fn reason(description: &Description<'_>) -> Option<String> {
    let may_be_squashed = description.subject.ends_with(')') || description.merge.is_some();
    // The rest of a wrapped subject is half a sentence.
    let is_wrapped = description.body.trim_start_matches([' ', '\t']).starts_with(char::is_lowercase);
    let title = words(description.title);
    let candidates = sentences(clip(description.body, BODY_BYTES), may_be_squashed).into_iter();
    let rated = candidates.skip(usize::from(is_wrapped)).filter_map(|it| Some((points(&it, &title)?, it.text)));
    // Writers begin with the problem, so a later sentence has to be better.
    let ranked = rated.zip(0..).filter(|((points, _), _)| *points >= ENOUGH);
    let ((_, text), _) = ranked.min_by_key(|&((points, _), nth)| nth.min(4) - 2 * points)?;
    Some(shortened(&text))
}

/// The words in lower case, without links and numbers.
fn words(text: &str) -> Vec<String> {
    let plain = text.split_whitespace().filter(|word| !word.contains("://"));
    let trimmed = plain.map(|word| word.trim_matches(|letter: char| !letter.is_alphanumeric()));
    trimmed
        .filter(|word| word.contains(char::is_alphabetic))
        .map(|word| word.to_lowercase().replace('’', "'"))
        .collect()
}

/// How well a sentence describes a bug; `None` if it must not be shown.
fn points(Sentence { text, section }: &Sentence, title: &[String]) -> Option<i32> {
    let words = words(text);
    let new_words = words.iter().filter(|word| word.len() > 3 && !title.contains(word)).count();
    if words.len() < FEWEST_WORDS || new_words < 3 || is_unfinished(text, &words) || names_a_person(text, &words) {
        return None;
    }
    let mut signs = Signs::default();
    signs.read(text);
    let has = |list: &str| list.split_ascii_whitespace().any(|listed| words.iter().any(|word| word == listed));
    let is_about_change = matches!(
        (&words[0][..], &words[1][..]),
        ("this" | "the", "pr" | "commit" | "patch" | "change" | "fix" | "mr" | "pull")
            | ("let's" | "instead" | "with", _)
    ) || has("now");
    let is_imperative = matches!(signs.lead, Some(Sense::Feature | Sense::Tidy | Sense::Drop | Sense::Guard));
    let tells_of_trouble = signs.harms + signs.wrongs + signs.troubles + signs.causes > 0
        || *section == Section::Problem
        || (has(AMISS) && (has(FORMERLY) || signs.has_condition && words[0] != "only"));
    if !tells_of_trouble || !text.starts_with(|first: char| first.is_alphanumeric() || first.is_ascii()) {
        return None;
    }
    let hints = [
        (signs.harms + signs.wrongs > 0, 4),
        (signs.troubles > 0, 3),
        (signs.causes > 0, 2),
        (signs.has_condition, 1),
        (has(FORMERLY), 2),
        (has(AMISS), 2),
        (*section == Section::Problem, 3),
        (*section == Section::Remedy, -3),
        (is_about_change, -3),
        (is_imperative || matches!(&words[0][..], "use" | "make" | "modify" | "change"), -2),
        (signs.states_fix, -1),
        (has("test tests"), -4),
        (has("i i'm i've my"), -4),
        // It leans on a sentence or a listing that is not shown.
        (matches!(&words[0][..], "this" | "that" | "it" | "these" | "otherwise" | "so"), -1),
        (ASIDES.iter().any(|start| after(text, start).is_some()) || has("above below"), -3),
        (text.ends_with(':'), -2),
        (text.contains("://"), -2),
        (text.len() > LONGEST_REASON, -2),
    ];
    Some(hints.iter().map(|&(applies, points)| i32::from(applies) * points).sum())
}

/// Whether it asks something, or breaks off before a listing.
fn is_unfinished(text: &str, words: &[String]) -> bool {
    text.ends_with(['?', ','])
        || words.last().is_some_and(|last| matches!(&last[..], "and" | "or" | "the" | "e.g" | "like"))
}

fn names_a_person(text: &str, words: &[String]) -> bool {
    let is_in = |list: &str, word: &String| list.split_ascii_whitespace().any(|listed| listed == word);
    // In quoted code, `@` starts a variable or an annotation.
    text.split('`').step_by(2).any(|prose| prose.contains('@'))
        || words.iter().any(|word| is_in(CREDITS, word))
        || words.windows(3).any(|it| !is_in(NO_NAMES, &it[0]) && is_in(TELLING, &it[1]) && is_in("that out", &it[2]))
        || words.windows(2).any(|pair| pair[1] == "by" && is_in(DEEDS, &pair[0]))
}

fn shortened(text: &str) -> String {
    if text.len() <= LONGEST_REASON {
        return text.strip_suffix(':').map_or_else(|| text.to_owned(), |text| format!("{text}."));
    }
    let start = clip(text, LONGEST_REASON - '…'.len_utf8());
    format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words).trim_end_matches([',', ';', ':']))
}
