//! The sentences that all formats share. They state facts: none calls code a bug or names a person.
//!
//! `quote` makes a path, a name or a commit's words safe for the format.

use crate::git::LeftOut;
use crate::lang::Role;
use crate::output::Links;
use crate::output::wording::{count, no_fixes};
use crate::review::{Action, Finding, FindingKind, Omission, RelatedTest, Review, TestState, Touch};
use crate::types::{CitedFix, Lines};

/// How many tests, places or files a sentence names before it counts the rest.
const NAMED: usize = 3;
/// How many fixes a comment lists before it counts the rest.
const LISTED_FIXES: usize = 4;

/// A way to make untrusted text safe.
pub type Quoting<'a> = &'a dyn Fn(&[u8]) -> String;

/// A finding's kind, for people.
pub fn title(finding: &Finding) -> &'static str {
    match finding.kind {
        FindingKind::UndoneFix => "Undone fix",
        FindingKind::RemovedTest => "Removed test",
        FindingKind::Hotspot => "Hotspot",
    }
}

/// What the change does, to follow "this": "removes a guard in `f()` that a fix added 3 years ago".
pub fn deed(finding: &Finding, quote: Quoting) -> String {
    let name = finding
        .function
        .as_ref()
        .map(|name| quote(format!("{name}{}", if finding.is_in_function { "()" } else { "" }).as_bytes()));
    let within = name.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
    let (fixes, when) = match (finding.fixes.len(), finding.is_security()) {
        (1, true) => ("a security fix".to_owned(), format!(" {}", age(finding.days_since_fix))),
        (1, false) => ("a fix".to_owned(), format!(" {}", age(finding.days_since_fix))),
        (many, is_security) => {
            let security = if is_security { ", one of them for security" } else { "" };
            (format!("{many} fixes"), format!("{security}, most recently {}", age(finding.days_since_fix)))
        }
    };
    let test =
        |verb: &str| format!("{verb} the test {}, which came with {fixes}{when}", name.clone().unwrap_or_default());
    match finding.action {
        Action::RemovesGuard => format!("removes a guard{within} that {fixes} added{when}"),
        // Whether deleted code lives on in another form is more than the diff can show.
        Action::TakesBack if finding.touch != Touch::Writes => {
            format!("removes code{within} that {fixes} put there{when}")
        }
        Action::TakesBack => format!("takes back what {fixes} did{within}{when}"),
        Action::DeletesTest => test("deletes"),
        Action::SkipsTest => test("turns off"),
        Action::EmptiesTest => test("removes every check from"),
        Action::Rewrites => format!("rewrites code{within} that {fixes} wrote{when}"),
    }
}

/// A finding in one sentence, without a full stop: its [`title`], then its [`deed`].
pub fn headline(finding: &Finding, quote: Quoting) -> String {
    format!("{}: this {}", title(finding), deed(finding, quote))
}

/// A number of days, as a person would say it.
fn age(days: u32) -> String {
    match days {
        0 => "less than a day ago".to_owned(),
        1 => "yesterday".to_owned(),
        2..7 => format!("{days} days ago"),
        7..14 => "last week".to_owned(),
        14..61 => format!("{} weeks ago", days / 7),
        61..730 => format!("{} months ago", days * 12 / 365),
        _ => format!("{} years ago", days / 365),
    }
}

/// The fixes that a finding lists, and a phrase that counts the others.
pub fn listed_fixes(finding: &Finding) -> (&[crate::types::Evidence], Option<String>) {
    let (listed, rest) = finding.fixes.split_at(finding.fixes.len().min(LISTED_FIXES));
    (listed, (!rest.is_empty()).then(|| format!("and {}", count(rest.len(), "earlier fix", "earlier fixes"))))
}

/// The evidence, an item for each listed fix as `cite` writes it, with its reason.
pub fn evidence(finding: &Finding, cite: impl Fn(&CitedFix) -> String, quote: Quoting) -> Vec<String> {
    let (listed, rest) = listed_fixes(finding);
    let reason = |fix: &CitedFix| fix.reason.as_ref().map(|reason| format!(" ({})", quote(reason.as_bytes())));
    listed.iter().map(|it| cite(&it.fix) + &reason(&it.fix).unwrap_or_default()).chain(rest).collect()
}

/// A fix on one line, for formats without markup.
pub fn citation(fix: &CitedFix, links: Option<&Links>, quote: Quoting) -> String {
    let link = links.map(|links| format!(" {}", links.commit(fix.id))).unwrap_or_default();
    format!("{} {} {}{link}", fix.id.short(), fix.date(), quote(fix.subject.as_bytes()))
}

/// Where some lines are, such as "src/router.js, lines 10-12".
pub fn place(path: &[u8], lines: &Lines, quote: Quoting) -> String {
    match lines.len() {
        0 => format!("{}, removed lines", quote(path)),
        1 => format!("{}, line {}", quote(path), lines.end),
        _ => format!("{}, lines {}-{}", quote(path), lines.start + 1, lines.end),
    }
}

/// What else a reader needs, a sentence each: the other places, the tests, and what to do.
pub fn advice(finding: &Finding, quote: Quoting) -> Vec<String> {
    [other_places(finding, quote), tests(finding, quote), Some(next_step(finding, quote))]
        .into_iter()
        .flatten()
        .collect()
}

fn other_places(finding: &Finding, quote: Quoting) -> Option<String> {
    let places = finding
        .other_places
        .iter()
        .map(|it| quote(&[&it.path[..], format!(":{}", it.lines.start + 1).as_bytes()].concat()));
    let which = if finding.fixes.len() == 1 { "fix is" } else { "fixes are" };
    Some(format!("The same {which} also changed at {}.", list(places.collect())?))
}

fn tests(finding: &Finding, quote: Quoting) -> Option<String> {
    let is_told =
        |test: &&RelatedTest| finding.kind == FindingKind::RemovedTest && Some(*test) == finding.tests.first();
    let name = |test: &RelatedTest| match &test.name {
        Some(name) => format!("{} in {}", quote(name.as_bytes()), quote(&test.path)),
        None => quote(&test.path),
    };
    // Only the tests in the most pressing state are named.
    let state = finding.tests.iter().filter(|test| !is_told(test)).map(|test| test.state).min();
    let mut named: Vec<_> = finding.tests.iter().filter(|test| !is_told(test) && Some(test.state) == state).collect();
    let has_cases = named.iter().any(|test| test.name.is_some());
    named.retain(|test| test.name.is_some() || !has_cases);
    let owner = if finding.fixes.len() == 1 { "Its" } else { "Their" };
    let (noun, verb) = if named.len() == 1 { ("test", "is") } else { ("tests", "are") };
    let names = list(named.into_iter().map(name).collect());
    let fate = match state {
        Some(TestState::Lost(Action::SkipsTest)) => "turned off by this change too",
        Some(TestState::Lost(Action::EmptiesTest)) => "left without checks by this change",
        Some(TestState::Lost(_)) => "deleted by this change too",
        _ if finding.kind == FindingKind::RemovedTest => return None,
        Some(TestState::Edited) => "edited by this change",
        Some(TestState::Untouched) => "not touched by this change",
        None => {
            return Some(format!(
                "No test is linked to {}.",
                if finding.fixes.len() == 1 { "this fix" } else { "these fixes" }
            ));
        }
    };
    Some(format!("{owner} {noun}, {}, {verb} {fate}.", names?))
}

/// What the reader can do about a finding.
fn next_step(finding: &Finding, quote: Quoting) -> String {
    let check = match (finding.kind, finding.fixes.len()) {
        (FindingKind::RemovedTest, _) => "Check that another test covers the bug.",
        (FindingKind::UndoneFix, 1) => "Check that the bug does not return.",
        (FindingKind::UndoneFix, _) => "Check that the bugs do not return.",
        (FindingKind::Hotspot, 1) => "Check that the case it fixed still works.",
        (FindingKind::Hotspot, _) => "Check that the cases they fixed still work.",
    };
    match &finding.fixes[..] {
        _ if finding.is_security() => check.to_owned(),
        [only] => {
            format!("{check} If this is intended, name {} in a commit message.", quote(only.fix.id.short().as_bytes()))
        }
        _ => format!("{check} If this is intended, name their ids in a commit message."),
    }
}

/// "a", "a and b", or "a, b, c and 2 more"; `None` for no items.
fn list(mut items: Vec<String>) -> Option<String> {
    let rest = items.len().saturating_sub(NAMED);
    items.truncate(NAMED);
    let last = if rest > 0 { format!("{rest} more") } else { items.pop()? };
    Some(if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) })
}

/// A review's result, such as "2 findings in 5 changed files since origin/main", without a full stop.
pub fn tally(review: &Review, quote: Quoting) -> String {
    let base = review.base_name.as_ref().map_or_else(|| review.coverage.rev.short(), |name| quote(name.as_bytes()));
    let files = count(review.files, "changed file", "changed files");
    let has_other_files = !review.left_out.is_empty() || !review.coverage.skipped.is_empty();
    match (review.findings.len(), review.files) {
        (0, 0) if has_other_files => format!("No source file was reviewed against {base}"),
        (0, 0) => format!("Nothing to review: no file has changed since {base}"),
        (0, _) => format!("No findings in {files} against {base}"),
        (findings, 0) => format!("{} against {base}", count(findings, "finding", "findings")),
        (findings, _) => format!("{} in {files} against {base}", count(findings, "finding", "findings")),
    }
}

/// What a summary adds to its tally, a sentence each: the acknowledged findings, and the files that were left out.
pub fn asides(review: &Review, quote: Quoting) -> Vec<String> {
    let acknowledged = review.acknowledged.iter().map(|finding| {
        let ids = list(finding.fixes.iter().map(|it| it.fix.id.short()).collect()).unwrap_or_default();
        format!("Acknowledged: {} {} ({ids}).", place(&finding.path, &finding.lines, quote), deed(finding, quote))
    });
    acknowledged.chain(left_out(review, quote)).collect()
}

fn left_out(review: &Review, quote: Quoting) -> Option<String> {
    let (mut reasons, mut remedies) = (Vec::new(), Vec::new());
    let mut files: Vec<_> = review.left_out.iter().map(|file| (why(file.why), quote(&file.path))).collect();
    files.sort();
    for group in files.chunk_by(|a, b| a.0 == b.0) {
        let ((reason, remedy), paths) = (group[0].0, group.iter().map(|it| it.1.clone()));
        let is_named = group.len() == 1 || reason == why(Omission::NotText).0;
        reasons.push(format!(
            "{} ({reason})",
            if is_named { list(paths.collect())? } else { format!("{} files", group.len()) }
        ));
        remedies.extend((!remedies.contains(&remedy)).then_some(remedy));
    }
    let files = count(review.left_out.len(), "changed file", "changed files");
    (!reasons.is_empty())
        .then(|| format!("Left out {files}: {}. To take them in, {}.", reasons.join(", "), remedies.join(", or ")))
}

/// Why a file is left out, and how to take it in.
pub fn why(omission: Omission) -> (&'static str, &'static str) {
    let by_role = "use --all-files or name them in --include";
    match omission {
        Omission::NotText => ("binary or UTF-16", "store them as UTF-8 text"),
        Omission::Scope(LeftOut::NotIncluded) => ("not in `include`", "widen `include`"),
        Omission::Scope(LeftOut::Excluded) => ("in `exclude`", "narrow `exclude`"),
        Omission::Scope(LeftOut::Role(Role::Test)) => ("tests, checked only for removed cases", by_role),
        Omission::Scope(LeftOut::Role(Role::Documentation)) => ("documentation", by_role),
        Omission::Scope(LeftOut::Role(Role::Vendored)) => ("vendored", by_role),
        Omission::Scope(LeftOut::Role(Role::Generated)) => ("generated", by_role),
        Omission::Scope(LeftOut::Role(Role::Configuration | Role::Source)) => ("settings or data", by_role),
    }
}

/// What a reader must know besides the `shown` findings, a sentence each.
pub fn notes(review: &Review, shown: usize, quote: Quoting) -> Vec<String> {
    let idle = review
        .idle_patterns
        .iter()
        .map(|pattern| format!("The `include` pattern {} matches no file.", quote(pattern.as_bytes())));
    let notes = [
        (review.findings.len() > shown).then(|| omitted(review.findings.len() - shown)),
        (review.coverage.fixes == 0 && review.files > 0 && review.findings.is_empty())
            .then(|| no_fixes(&review.coverage)),
        review.is_history_cut.then(|| HISTORY_CUT.to_owned()),
    ];
    notes.into_iter().flatten().chain(idle).collect()
}

pub use crate::output::wording::HISTORY_CUT;

/// The sentence that counts the findings left out.
pub fn omitted(findings: usize) -> String {
    format!("{} not shown.", count(findings, "more finding is", "more findings are"))
}
