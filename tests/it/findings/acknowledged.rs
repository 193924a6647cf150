//! A change that shows its author to know a fix is not told about it.

use serde_json::Value;

use super::samples::{GO, PYTHON};
use crate::support::{Repo, Run, assert_rows, summary};

const OPEN: &str = "open";
const KNOWN: &str = "acknowledged";

fn state(review: &Value) -> String {
    match [&review["findings"], &review["acknowledged"]].map(|list| list.as_array().unwrap().len()) {
        [1, 0] => OPEN.to_owned(),
        [0, 1] => KNOWN.to_owned(),
        counts => format!("{counts:?}"),
    }
}

fn fixed() -> (Repo, String) {
    let repo = Repo::new();
    let fix = repo.add_fix("Fix a division by zero (#812)", &PYTHON.patches());
    (repo, fix)
}

#[test]
fn a_message_may_name_the_fix_by_id_or_by_request() {
    let (repo, fix) = fixed();
    let rows = [
        (format!("Simplify\n\nThe scales make {} needless.", &fix[..7]), KNOWN),
        (format!("Simplify\n\nUndoes {fix}"), KNOWN),
        ("Drop the check from #812".to_owned(), KNOWN),
        ("Simplify\n\nSee https://github.com/acme/depot/pull/812".to_owned(), KNOWN),
        ("Simplify (#8120)".to_owned(), OPEN),
        ("Simplify 812 quotes".to_owned(), OPEN),
        (format!("Simplify, after {}", repo.git(&["rev-parse", "HEAD~1"])), OPEN),
    ];
    assert_rows(
        rows.iter().map(|(message, wanted)| (message, state(&PYTHON.drop_guard(&repo).try_out(message)), wanted)),
    );
    assert_eq!(state(&PYTHON.drop_case(&repo).try_out("Drop the test from #812")), KNOWN);
}

#[test]
fn a_change_that_retires_something_means_to_lose_its_fixes() {
    let (repo, _) = fixed();
    let rows = [
        ("Drop support for unweighed parcels", KNOWN),
        ("depot: remove the workaround for old scales", KNOWN),
        ("Remove an unnecessary workaround", OPEN),
        ("Remove the check", OPEN),
    ];
    assert_rows(rows.map(|(message, wanted)| (message, state(&PYTHON.drop_guard(&repo).try_out(message)), wanted)));
    repo.add_fix("Fix CVE-2024-1234", &GO.patches());
    assert_eq!(state(&GO.drop_guard(&repo).try_out("Drop support for unknown ids")), OPEN);
}

#[test]
fn a_later_commit_of_the_change_may_name_it_and_other_findings_stay() {
    let (repo, fix) = fixed();
    repo.add_fix("Fix a panic", &GO.patches());
    GO.drop_guard(PYTHON.drop_guard(repo.branch("topic"))).commit("Simplify");
    repo.commit(&format!("Undo {} on purpose", &fix[..7]));
    let review = repo.json(&["review"]);
    assert_eq!(
        [summary(&review["findings"]), summary(&review["acknowledged"])],
        ["undone-fix Renew", "undone-fix quote"]
    );
}

#[test]
fn each_cited_fix_must_be_named() {
    let repo = Repo::with_hotspot();
    let fixes = repo.git(&["log", "--format=%h", "--grep=^fix"]);
    assert_eq!(state(&repo.touch_hotspot().try_out(&format!("Add a prefix\n\n{fixes}"))), KNOWN);
    assert_eq!(state(&repo.touch_hotspot().try_out(&format!("Add a prefix\n\n{}", &fixes[..7]))), OPEN);
}

#[test]
fn a_revert_takes_one_line_gets_no_annotation_and_fails_nothing() {
    let (repo, fix) = fixed();
    repo.git(&["revert", "--no-edit", "HEAD"]);
    let review = |format| repo.run(&["review", "--base", "HEAD~1", "--fail-on", "any", "--format", format]).ok();
    for format in ["text", "markdown", "github"] {
        let review = review(format);
        let lines: Vec<_> = review.lines().filter(|line| line.contains("quote()")).collect();
        assert!(
            matches!(lines[..], [line] if line.starts_with("Acknowledged: ") && line.contains(&fix[..7])),
            "{review}"
        );
        assert!(!review.contains("::warning"), "{review}");
    }
    assert_eq!(review("gitlab"), "[]\n");
    assert!(review("sarif").contains("\"results\": []"));
    assert_eq!(state(&serde_json::from_str(&review("json")).unwrap()), KNOWN);
}

#[test]
fn authors_know_their_own_recent_fixes_but_may_undo_one_by_mistake() {
    let rewrite: fn(&Repo) -> &Repo = |repo| repo.replace(PYTHON.path, "weight <= 0", "weight < tariff.least_weight");
    let undo: fn(&Repo) -> &Repo = |repo| PYTHON.drop_guard(repo);
    let rows = [
        (rewrite, "Use the tariff's limit", true, 29, KNOWN),
        (rewrite, "Use the tariff's limit", true, 31, OPEN),
        (rewrite, "Use the tariff's limit", false, 1, OPEN),
        (undo, "Simplify", true, 1, OPEN),
        (undo, "Fix quotes for letters", true, 1, KNOWN),
        (undo, "Fix quotes for letters", true, 31, OPEN),
        (undo, "Fix quotes for letters", false, 1, OPEN),
    ];
    assert_rows(rows.map(|(change, message, is_fixer, days, wanted)| {
        let (repo, _) = fixed();
        let time: i64 = repo.git(&["log", "-1", "--format=%at"]).parse().unwrap();
        let author =
            if is_fixer { repo.git(&["log", "-1", "--format=%an <%ae>"]) } else { "Other <o@example.com>".into() };
        let date = format!("{} +0000", time + days * 86_400);
        let commit = ["commit", "--all", "--message", message, "--author", &author, "--date", &date];
        Run::of(change(&repo).command("git").args(commit).env("GIT_COMMITTER_DATE", &date)).ok();
        ((message, is_fixer, days), state(&repo.json(&["review", "--base", "HEAD~1"])), wanted)
    }));
}

#[test]
fn a_change_by_several_authors_is_not_the_fixers_own() {
    let (repo, _) = fixed();
    PYTHON.drop_guard(repo.branch("topic")).git(&["commit", "--all", "--message", "Fix quotes for letters"]);
    assert_eq!(state(&repo.json(&["review"])), KNOWN);
    repo.write("depot/letters.py", "STAMP = 85\n").commit("Add the price of a stamp");
    assert_eq!(state(&repo.json(&["review"])), OPEN);
}
