//! What is and is not a hotspot, and the evidence that comes with one.

use serde_json::json;

use crate::support::{HOT_FILE, HOT_LINE, Repo, source};

fn indent(repo: &Repo) -> &Repo {
    repo.edit(HOT_FILE, |lines| lines.iter_mut().for_each(|line| line.insert_str(0, "    ")))
}

/// Changes the line that holds the fixed code, wherever it is, and checks that all four fixes are cited there.
#[track_caller]
fn assert_still_hot(repo: &Repo, path: &str) {
    let line = 1 + repo.read(path).lines().position(|line| line.contains("decode(")).unwrap();
    repo.write(path, repo.read(path).replace("decode(", "prefix + decode(")).commit("Add a prefix");
    let findings = repo.findings();
    assert_eq!(findings.len(), 1, "{findings:?}");
    let finding = &findings[0];
    assert_eq!(json!([finding["path"], finding["start_line"], finding["end_line"]]), json!([path, line, line]));
    assert_eq!(finding["fixes"].as_array().unwrap().len(), 4);
    let by_paper = repo.json(&["review", "--base", "HEAD~1", "--model", "linespots"]);
    assert_eq!(by_paper["findings"][0]["fixes"], finding["fixes"]);
}

#[test]
fn calm_lines_and_comments_are_no_finding() {
    let repo = Repo::with_hotspot();
    repo.set_line(HOT_FILE, 50, "if (other) run(other);").commit("Run the other");
    assert_eq!(repo.findings(), [""; 0]);
    repo.edit(HOT_FILE, |lines| lines.insert(HOT_LINE - 1, "// Decode only once.".into())).commit("Explain");
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn reindenting_is_no_finding_and_leaves_lines_their_history() {
    let repo = Repo::with_hotspot();
    indent(&repo).commit("fix: nest the routes");
    assert_eq!(repo.findings(), [""; 0]);
    repo.set_line(HOT_FILE, 50, "if (other) run(other);").commit("Run the other");
    assert_eq!(repo.findings(), [""; 0]);
    assert_still_hot(&repo, HOT_FILE);
}

#[test]
fn a_real_edit_is_found_within_a_reindented_file() {
    let repo = Repo::with_hotspot();
    indent(&repo);
    assert_still_hot(&repo, HOT_FILE);
}

#[test]
fn rewrapping_leaves_lines_their_history() {
    let repo = Repo::with_hotspot();
    repo.write(HOT_FILE, repo.read(HOT_FILE).replace(" = ", " =\n  ")).commit("Wrap");
    assert_eq!(repo.findings(), [""; 0]);
    repo.write(HOT_FILE, repo.read(HOT_FILE).replace("decode(", "prefix + decode(")).commit("Add a prefix");
    let fixes = repo.findings()[0]["fixes"].take();
    let subjects: Vec<_> = fixes.as_array().unwrap().iter().map(|fix| &fix["subject"]).collect();
    // What the fourth fix wrote is now on the line above.
    let cited = ["keep the fragment", "keep the query on redirect", "decode parameters once"];
    assert_eq!(json!(subjects), json!(cited.map(|it| format!("fix(router): {it}"))));
}

#[test]
fn an_ignored_revision_leaves_lines_their_history() {
    let repo = Repo::with_hotspot();
    let restyled = repo.write(HOT_FILE, repo.read(HOT_FILE).replace(';', "").replace("const", "let")).commit("Restyle");
    repo.write(".git-blame-ignore-revs", format!("\u{feff}# Style\r\n{restyled}\r\n")).commit("Ignore the restyling");
    assert_still_hot(&repo, HOT_FILE);
}

#[test]
fn a_moved_block_keeps_its_history_within_a_file_and_between_files() {
    let repo = Repo::with_hotspot();
    repo.edit(HOT_FILE, |lines| lines[14..].rotate_left(10)).commit("Reorder");
    assert_eq!(repo.findings(), [""; 0]);
    let mut block = Vec::new();
    repo.edit(HOT_FILE, |lines| block = lines.split_off(50));
    repo.write("src/decode.js", source("fresh", 20) + &block.join("\n")).commit("Extract the decoding");
    assert_eq!(repo.findings(), [""; 0]);
    assert_still_hot(&repo, "src/decode.js");
}

#[test]
fn version_bumps_are_no_hotspot_even_when_fixes_made_them() {
    let repo = Repo::new();
    for round in 0..5 {
        repo.write("version.h", format!("#define APP_VERSION \"1.2.{round}\"\n")).commit("fix: a crash");
    }
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn large_commits_that_are_only_perhaps_fixes_are_not_cited() {
    let repo = Repo::new();
    for round in 0..5 {
        repo.write("a.js", source(&format!("take{round}"), 20));
        repo.commit(&format!("Tune the limit, take {round}\n\nThe old one was wrong, and invalid for lists."));
    }
    assert!(repo.run(&["fixes"]).ok().starts_with("fix") && repo.run(&["fixes"]).ok().contains("(perhaps: "));
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn sweeping_fixes_are_weak_evidence() {
    let repo = Repo::new();
    for round in 0..4 {
        for file in 0..300 {
            repo.write(format!("f{file}.js"), format!("{}if (x > {round}) stop({file});\n", source("a", 9)));
        }
        repo.commit("fix: stop in time");
    }
    repo.set_line("f0.js", 10, "if (x > 3 && y) stop(0);").commit("Stop on y");
    assert_eq!(repo.findings(), [""; 0]);
}

#[test]
fn a_long_hunk_gives_a_short_finding_at_its_fixed_lines() {
    let repo = Repo::with_hotspot();
    repo.edit(HOT_FILE, |lines| drop(lines.splice(HOT_LINE..HOT_LINE, source("more", 90).lines().map(Into::into))));
    repo.touch_hotspot().commit("Add more");
    let finding = &repo.findings()[0];
    assert_eq!(json!([finding["start_line"], finding["end_line"]]), json!([HOT_LINE, HOT_LINE + 39]));
}

#[test]
fn tests_are_named_by_their_present_paths() {
    let repo = Repo::with_hotspot();
    for (from, to) in [("test/router.spec.js", "test/paths.spec.js"), ("test", "spec")] {
        repo.git(&["mv", from, to]);
        repo.commit("Move the tests");
    }
    repo.touch_hotspot().commit("Add a prefix");
    assert_eq!(
        repo.findings()[0]["tests"],
        json!([{ "path": "spec/paths.spec.js", "name": null, "touched": false, "removed": false }])
    );
    repo.set_line("spec/paths.spec.js", 1, "expect(prefix);").git(&["commit", "--all", "--amend", "--no-edit"]);
    assert_eq!(
        repo.findings()[0]["tests"],
        json!([{ "path": "spec/paths.spec.js", "name": null, "touched": true, "removed": false }])
    );
}
