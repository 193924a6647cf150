//! The sentences that all formats share. They state facts: none calls code a bug or names a person.

use crate::output::Links;
use crate::output::wording::{count, no_fixes};
use crate::review::{Finding, FindingKind, RelatedTest, Review};
use crate::types::CitedFix;

/// How many test files a sentence names before it counts the rest.
const NAMED_TESTS: usize = 3;

/// How many fixes a comment lists before it counts the rest.
const LISTED_FIXES: usize = 5;

/// A finding in one sentence, without a full stop: its [`title`], then its [`recency`].
pub fn headline(finding: &Finding) -> String {
    format!("{}, {}", title(finding), recency(finding))
}

/// What was found, such as "Hotspot: 3 fixes in these lines".
pub fn title(finding: &Finding) -> String {
    let fixes = count(finding.fixes.len(), "fix", "fixes");
    match finding.kind {
        FindingKind::Hotspot => format!("Hotspot: {fixes} in these lines"),
        FindingKind::UndoneFix if finding.fixes.len() == 1 => "Undone fix: this change takes back a fix".to_owned(),
        FindingKind::UndoneFix => format!("Undone fix: this change takes back {fixes}"),
    }
}

/// How old the newest fix is, such as "the last 12 days before this branch".
pub fn recency(finding: &Finding) -> String {
    let which = if finding.fixes.len() == 1 { "made" } else { "the last" };
    match finding.days_since_fix {
        0 => format!("{which} less than a day before this branch"),
        days @ 730.. => format!("{which} {} years before this branch", days / 365),
        days => format!("{which} {} before this branch", count(days as usize, "day", "days")),
    }
}

/// The evidence, an item for each of the newest fixes as `cite` writes it, then a count of the others.
pub fn evidence(finding: &Finding, cite: impl Fn(&CitedFix) -> String) -> Vec<String> {
    let mut items: Vec<_> = finding.fixes.iter().take(LISTED_FIXES).map(cite).collect();
    if finding.fixes.len() > LISTED_FIXES {
        items.push(format!("and {}", count(finding.fixes.len() - LISTED_FIXES, "earlier fix", "earlier fixes")));
    }
    items
}

/// A fix on one line, for formats without markup. `quote` makes its subject safe for the format.
pub fn citation(fix: &CitedFix, links: Option<&Links>, quote: impl Fn(&[u8]) -> String) -> String {
    let link = links.map(|links| format!(" {}", links.commit(fix.id))).unwrap_or_default();
    format!("{} {} {}{link}", fix.id.short(), fix.date(), quote(fix.subject.as_bytes()))
}

/// Where a finding is, such as "src/router.js, lines 10-12". `quote` makes a path safe for the format.
pub fn place(finding: &Finding, quote: impl Fn(&[u8]) -> String) -> String {
    let path = quote(&finding.path);
    match finding.span() {
        (0, _) => format!("{path}, removed lines"),
        (first, last) if first == last => format!("{path}, line {first}"),
        (first, last) => format!("{path}, lines {first}-{last}"),
    }
}

/// A review's result in one sentence, such as "2 findings in 5 changed files."
pub fn tally(review: &Review) -> String {
    let files = count(review.files, "changed file", "changed files");
    match review.findings.len() {
        0 => format!("No findings in {files}."),
        findings => format!("{} in {files}.", count(findings, "finding", "findings")),
    }
}

/// What the reader can do about a finding, in whole sentences. `quote` makes a path safe for the format.
pub fn next_step(finding: &Finding, quote: impl Fn(&[u8]) -> String) -> String {
    let is_single = finding.fixes.len() == 1;
    let subject = if is_single { "It" } else { "They" };
    let (touched, untouched): (Vec<_>, Vec<_>) = finding.tests.iter().partition(|test| test.touched);
    let tests = match (name_tests(&touched, &quote), name_tests(&untouched, &quote)) {
        (None, None) => None,
        (Some(touched), None) => Some(format!("{touched}, which this change also touches")),
        (None, Some(untouched)) => Some(format!("{untouched}, which this change does not touch")),
        (Some(touched), Some(untouched)) => {
            Some(format!("{touched}, which this change also touches, and in {untouched}, which it does not"))
        }
    };
    let check = match (finding.kind, is_single) {
        (FindingKind::UndoneFix, true) => "Check that the bug it fixed does not return.",
        (FindingKind::UndoneFix, false) => "Check that the bugs they fixed do not return.",
        (FindingKind::Hotspot, _) if !touched.is_empty() => "Check that those cases are still tested.",
        (FindingKind::Hotspot, _) if tests.is_some() => "Check that those tests cover the new code.",
        (FindingKind::Hotspot, true) => "Check that the case it fixed still works.",
        (FindingKind::Hotspot, false) => "Check that the cases they fixed still work.",
    };
    match tests {
        Some(tests) => format!("{subject} came with tests in {tests}. {check}"),
        // Tests inside source files, and tests since deleted, are not seen, so claim no more than this.
        None => format!("No test file is linked to {}. {check}", if is_single { "this fix" } else { "these fixes" }),
    }
}

fn name_tests(tests: &[&RelatedTest], quote: impl Fn(&[u8]) -> String) -> Option<String> {
    let mut names: Vec<_> = tests.iter().take(NAMED_TESTS).map(|test| quote(&test.path)).collect();
    if tests.len() > NAMED_TESTS {
        names.push(count(tests.len() - NAMED_TESTS, "more file", "more files"));
    }
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}

/// What a reader must know besides the findings shown, a sentence each.
pub fn notes(review: &Review) -> Vec<String> {
    notes_after(review, review.shown().len())
}

/// As [`notes`], for a format that had room for only `shown` findings.
pub fn notes_after(review: &Review, shown: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if review.findings.len() > shown {
        notes.push(omitted(review.findings.len() - shown));
    }
    if review.coverage.fixes == 0 && review.files > 0 {
        notes.push(no_fixes(&review.coverage));
    }
    notes
}

/// The sentence that counts the findings left out.
pub fn omitted(findings: usize) -> String {
    format!("{} not shown.", count(findings, "more finding is", "more findings are"))
}
