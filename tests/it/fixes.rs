//! Which commits count as fixes, once their diffs have had their say.

use crate::support::{Repo, Scores, source};

fn started() -> Repo {
    let repo = Repo::new();
    repo.write("a.js", source("a", 40)).write("b.js", source("b", 40)).commit("Start");
    repo
}

fn listed(repo: &Repo) -> Vec<String> {
    let commits = repo.json(&["fixes"])["commits"].take();
    let fixes = commits.as_array().unwrap().iter().filter(|commit| commit["fix"] == true);
    fixes.map(|commit| commit["id"].as_str().unwrap().to_owned()).collect()
}

fn cited(repo: &Repo, target: &str) -> Vec<String> {
    let fixes = repo.json(&["explain", target])["fixes"].take();
    fixes.as_array().unwrap().iter().map(|fix| fix["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn words_that_only_hold_fix_or_bug_and_tidying_are_not_fixes() {
    let repo = started();
    let messages = ["Add a prefix", "Add a fixture", "Drop the suffix", "Add debug output", "Use a fixed-width font"];
    for (line, message) in (1..).zip(messages.into_iter().chain(["fix typo", "Fix lint"])) {
        repo.set_line("a.js", line, "other();").commit(message);
    }
    assert_eq!((listed(&repo), repo.scores(&[])), (vec![], Scores::new()));
}

#[test]
fn a_fix_counts_only_in_files_where_it_changes_code() {
    let repo = started();
    repo.write("README.md", "Words\n").write("test/a.js", "test();\n").write("yarn.lock", "a\n").commit("fix: a crash");
    repo.edit("a.js", |lines| lines.insert(5, "// Why.".into())).commit("fix: a hang");
    repo.edit("a.js", |lines| lines[9].insert(0, '\t')).commit("fix: a leak");
    assert_eq!((listed(&repo), repo.scores(&[])), (vec![], Scores::new()));
    let reasons = repo.run(&["fixes"]).ok();
    assert!(reasons.contains("no source file") && reasons.contains("only comments or layout"), "{reasons}");

    let fix =
        repo.set_line("b.js", 5, "guard();").edit("a.js", |lines| lines.push("// Note.".into())).commit("fix: a race");
    assert_eq!((listed(&repo), cited(&repo, "b.js"), cited(&repo, "a.js")), (vec![fix.clone()], vec![fix], vec![]));
}

#[test]
fn a_pull_request_is_one_fix_whoever_calls_it_so() {
    let repo = started();
    repo.branch("one").set_line("a.js", 5, "guard();").commit("Add a guard");
    repo.set_line("a.js", 30, "limit();").commit("Add a limit");
    let merge = repo.switch("main").merge("one", "Merge pull request #1 from team/one\n\nFix a crash on start");
    let commit = repo.branch("two").set_line("b.js", 5, "guard();").commit("Fix a crash on exit");
    repo.switch("main").merge("two", "Merge pull request #2 from team/two\n\nFix a crash on exit");
    assert_eq!(listed(&repo), [commit.clone(), merge.clone()]);
    assert_eq!(
        [cited(&repo, "a.js:5"), cited(&repo, "a.js:30"), cited(&repo, "b.js")],
        [[merge.clone()], [merge], [commit]]
    );
}

#[test]
fn a_cherry_pick_is_not_a_second_fix_and_a_reverted_fix_is_none() {
    let repo = started();
    repo.git(&["branch", "release"]);
    let fix = repo.set_line("a.js", 5, "guard();").commit("Fix a crash");
    repo.switch("release").set_line("b.js", 5, "release();").commit("Release");
    repo.git(&["cherry-pick", "-x", &fix]);
    repo.switch("main").merge("release", "Merge the release");
    assert_eq!([listed(&repo), cited(&repo, "a.js")], [[fix.clone()], [fix.clone()]]);
    repo.git(&["revert", "--no-edit", &fix]);
    assert_eq!((listed(&repo), repo.scores(&[])), (vec![], Scores::new()));
}

#[test]
fn the_configuration_adds_and_drops_fixes() {
    let repo = started();
    let ids = [(5, "OOPS-1 guard"), (15, "Add a limit"), (25, "Fix a crash"), (35, "Fix a hang in the demo")]
        .map(|(line, message)| repo.set_line("a.js", line, "other();").commit(message));
    let (added, dropped) = (&ids[1][..9], &ids[2]);
    let config = format!(
        "fixes:\n  add-patterns: ^oops-\n  drop-patterns: [demo]\n  add-commits: ['{added}']\n  drop-commits: {dropped}\n"
    );
    repo.write(".linespots.yml", config);
    assert_eq!(listed(&repo), [ids[1].clone(), ids[0].clone()]);
}

#[test]
fn a_message_is_decoded_by_its_encoding_header() {
    let repo = started();
    for (line, encoding, bytes, subject) in [
        (1, "CP936", &b"\xd0\xde\xb8\xb4\xb1\xc0\xc0\xa3"[..], "修复崩溃"),
        (2, "ISO-8859-1", b"Corrig\xe9 le total", "Corrigé le total"),
    ] {
        repo.set_line("a.js", line, "guard();").write(".git/message", bytes);
        repo.git(&["-c", &format!("i18n.commitEncoding={encoding}"), "commit", "-qaF", ".git/message"]);
        let newest = repo.json(&["fixes"])["commits"][0].take();
        assert_eq!((newest["subject"].as_str(), newest["fix"].as_bool()), (Some(subject), Some(true)));
    }
}
