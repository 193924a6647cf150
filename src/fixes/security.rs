//! Whether a message names a vulnerability.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::clauses::Signs;
use super::description::Description;
use super::label::{LabelKind, Labelled};
use super::message::reverted_text;
use super::release::is_release_title;
use super::vocabulary::Sense;
use super::words::after;

/// The subject that GitHub gives to the merge of an advisory's private fork.
pub const ADVISORY_MERGE: &str = "Merge commit from fork";

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i-u){text}")).expect("the pattern is valid")
}

/// An advisory's number.
static ADVISORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:(?:cve|rustsec|pysec|osv|talos)[- ]|(?-i:CAN-|GO-))(?:19|20)\d\d-\d+|\bghsa-\w{4}-\w{4}-\w{4}")
});

/// A vulnerability, and not a feature that deals with them, such as a "vulnerability scanner".
static WEAKNESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"\b(?:vulnerabilit(?:y|ies)|vulns?|vulnerable\s+to|security[\s-]+(?:fix|issue|bug|hole|flaw|problem)(?:e?s)?)",
        r"\b(?P<topic>\s+(?:report|scan|check|database|polic|disclos|alert|template|process|detect))?",
    ))
});

/// A kind of attack. Features name these too, so they count only in a title that mends or prevents something.
static ATTACK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:^|[^\w-])(?:xss|redos|ssrf|xxe|rce|(?-i:DoS)|denial.of.service|cross.site.scripting|code execution",
        r"|(?:sql|command|shell|code|header|crlf|html|script) injection|(?:path|directory) traversal|open redirect",
        r"|prototype pollution|request smuggling|response splitting|timing attack|privilege escalation)s?",
        r"\b(?P<topic>.(?:protection|filter|check|test|rule|detect))?",
    ))
});

/// Whether a message is that of a security fix.
pub fn is_security_fix(description: &Description<'_>) -> bool {
    let Description { subject, title, body, .. } = *description;
    if description.merge.is_some_and(|merge| merge.joins_lines_of_development()) {
        return false;
    }
    let heads = [title, subject];
    let in_title = || heads.iter().any(|head| ADVISORY.is_match(head.as_bytes()) || is_named(&WEAKNESS, head));
    let (in_title, in_body) = (subject == ADVISORY_MERGE || in_title() || mends_attack(title), || names_one(body));
    let is_revert = || reverted_text(title).or_else(|| reverted_text(Labelled::parse(title).text)).is_some();
    match in_title {
        true => !is_revert(),
        // The body of a release, or of an update of a dependency, is a changelog.
        false => in_body() && !is_release_title(title) && after(Labelled::parse(title).text, "bump ").is_none(),
    }
}

fn names_one(body: &str) -> bool {
    ADVISORY.is_match(body.as_bytes()) || is_named(&WEAKNESS, body)
}

/// Whether the pattern finds something that is neither a topic nor denied, as in "this is not a security issue".
fn is_named(pattern: &Regex, text: &str) -> bool {
    /// How many words before it a denial can stand.
    const REACH: usize = 5;
    let is_denied = |at: usize| {
        let clause = text[..text.floor_char_boundary(at)].rsplit(['.', ',', ';', ':']).next().unwrap_or_default();
        let mut before = clause.split_whitespace().rev().take(REACH);
        before.any(|word| word.ends_with("n't") || ["not", "no"].iter().any(|not| word.eq_ignore_ascii_case(not)))
    };
    pattern.is_match(text.as_bytes())
        && pattern
            .captures_iter(text.as_bytes())
            .any(|it| it.name("topic").is_none() && !is_denied(it.get_match().start()))
}

fn mends_attack(title: &str) -> bool {
    is_named(&ATTACK, title) && {
        let (labelled, mut signs) = (Labelled::parse(title), Signs::default());
        signs.read(labelled.text);
        let mends = signs.states_fix || signs.mentions_fix || signs.guards > 0 || signs.lead == Some(Sense::Harm);
        labelled.kind == LabelKind::Fix || (mends && signs.upkeep.is_none())
    }
}
