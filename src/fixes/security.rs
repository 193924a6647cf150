//! Whether a message names a vulnerability.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::clauses::Signs;
use super::description::Description;
use super::glossary::glossed;
use super::label::{LabelKind, Labelled};
use super::message::reverted_text;
use super::release::is_release_title;
use super::vocabulary::Sense;
use super::words::after;

/// The subject that GitHub gives to the merge of an advisory's private fork.
pub const ADVISORY_MERGE: &str = "Merge commit from fork";

/// How many words before a vulnerability a denial or a verb can stand.
const REACH: usize = 5;
/// The stems of the verbs that do away with one.
const MENDING: [&str; 8] = ["fix", "prevent", "address", "patch", "clos", "mitigat", "resolv", "plug"];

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
        r"\b(?:vulnerability|vuln|security[\s-]+(?:fix|issue|bug|hole|flaw|problem)",
        r"|vulnerable\s+to\s+(?:[\w-]+\s+){0,3}?(?:attack|injection|xss|redos|dos|denial|out.of.bounds|overflow)s?",
        r"|(?P<several>vulnerabilities|vulns|security[\s-]+(?:fixes|issues|bugs|holes|flaws|problems)))",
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
    let title = &glossed(title);
    let in_title = [title, subject].iter().any(|head| ADVISORY.is_match(head.as_bytes()) || names_weakness(head, true));
    if in_title || subject == ADVISORY_MERGE || mends_attack(title) {
        let is_revert = reverted_text(title).or_else(|| reverted_text(Labelled::parse(title).text)).is_some();
        return !is_revert && !is_release_title(title);
    }
    // The body of a release, or of an update of a dependency, is a changelog.
    (ADVISORY.is_match(body.as_bytes()) || names_weakness(body, false)) && !is_release_title(title) && !is_update(title)
}

fn is_update(title: &str) -> bool {
    let text = Labelled::parse(title).text;
    let is_of_package =
        text.contains("dependenc") || text.contains(" to v") || text.contains(" from ") && text.contains('.');
    after(text, "bump ").is_some()
        || (is_of_package && ["update ", "upgrade "].iter().any(|it| after(text, it).is_some()))
}

/// Whether a text speaks of a vulnerability, and does not deny it, as in "this is not a security issue".
fn names_weakness(text: &str, is_title: bool) -> bool {
    let is_meant = |found: Captures<'_>| {
        let clause = text[..found.get_match().start()].rsplit(['.', ',', ';', ':']).next().unwrap_or_default();
        let before =
            || clause.split_whitespace().rev().take(REACH).map(|word| word.trim_matches(['*', '_']).to_lowercase());
        let follows = |starts: &[&str]| before().any(|word| starts.iter().any(|start| word.starts_with(start)));
        let is_denied = before().any(|word| matches!(&word[..], "not" | "no" | "isn't" | "doesn't" | "wasn't"));
        // In a body, the plural mostly speaks of them in general.
        let is_particular = found.name("several").is_none() || is_title || follows(&MENDING);
        found.name("topic").is_none() && is_particular && !is_denied
    };
    WEAKNESS.is_match(text.as_bytes()) && WEAKNESS.captures_iter(text.as_bytes()).any(is_meant)
}

fn mends_attack(title: &str) -> bool {
    let title_bytes = title.as_bytes();
    ATTACK.is_match(title_bytes) && ATTACK.captures_iter(title_bytes).any(|found| found.name("topic").is_none()) && {
        let (labelled, mut signs) = (Labelled::parse(title), Signs::default());
        signs.read(labelled.text);
        let mends = signs.states_fix || signs.mentions_fix || signs.guards > 0 || signs.lead == Some(Sense::Harm);
        labelled.kind == LabelKind::Fix || (mends && signs.upkeep.is_none())
    }
}
