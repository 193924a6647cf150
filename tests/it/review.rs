//! `review`: which change it takes, its settings, and its exit codes.

use crate::support::{HOT_FILE, HOT_LINE, Repo, Run, source};

#[test]
fn the_text_is_coloured_on_request() {
    let repo = Repo::with_hotspot();
    repo.branch("topic").touch_hotspot().commit("Add a prefix");
    assert!(Run::of(repo.linespots().arg("review").env("CLICOLOR_FORCE", "1")).ok().contains("\x1b["));
}

#[test]
fn a_change_is_scored_from_its_merge_base_and_numbered_as_in_its_head() {
    let repo = Repo::with_hotspot();
    repo.branch("topic").touch_hotspot().set_line("src/calm.js", 40, "first();").commit("fix: a crash");
    repo.set_line("src/calm.js", 40, "second();").edit(HOT_FILE, |lines| lines.insert(0, "top();".into()));
    repo.commit("fix: another crash");
    repo.switch("main").edit(HOT_FILE, |lines| drop(lines.drain(..5))).commit("Trim");
    let review = repo.json(&["review", "--head", "topic"]);
    assert_eq!(review["findings"].as_array().unwrap().len(), 1);
    assert_eq!(review["findings"][0]["start_line"], HOT_LINE + 1);
    assert_eq!((&review["hunks"][0]["path"], &review["hunks"][0]["linespots"]), (&"src/calm.js".into(), &0.0.into()));
}

#[test]
fn staged_and_unstaged_changes_are_told_apart() {
    let repo = Repo::with_hotspot();
    let findings = |flag| repo.json(&["review", flag])["findings"].as_array().unwrap().len();
    repo.touch_hotspot();
    assert_eq!([findings("--staged"), findings("--worktree")], [0, 1]);
    repo.git(&["add", "--all"]);
    assert_eq!([findings("--staged"), findings("--worktree")], [1, 1]);
    repo.git(&["restore", "--source=HEAD", HOT_FILE]);
    assert_eq!([findings("--staged"), findings("--worktree")], [1, 0]);
}

#[test]
fn the_work_tree_is_read_as_git_would_add_it() {
    let repo = Repo::with_hotspot();
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.write(HOT_FILE, repo.touch_hotspot().read(HOT_FILE).replace('\n', "\r\n"));
    let hunks = &repo.json(&["review", "--worktree"])["hunks"];
    assert_eq!((&hunks[0]["start_line"], &hunks[0]["end_line"]), (&17.into(), &23.into()));
}

#[test]
fn json_holds_every_finding_unless_a_limit_is_given() {
    let repo = Repo::new();
    for file in 0..5 {
        repo.write(format!("f{file}.js"), source("a", 9)).commit("Add a module");
        repo.set_line(format!("f{file}.js"), 5, &format!("if (late{file}) stop();")).commit("fix: stop in time");
    }
    (0..5).for_each(|file| _ = repo.write(format!("f{file}.js"), source("a", 9)));
    repo.commit("Simplify");
    let counts = |more: &[&str]| {
        let review = repo.json(&[&["review", "--base", "HEAD~1"], more].concat());
        (review["findings"].as_array().unwrap().len(), review["omitted"].as_u64().unwrap())
    };
    assert_eq!(
        [counts(&[]), counts(&["--max-findings", "3"]), counts(&["--max-findings", "0"])],
        [(5, 0), (3, 2), (5, 0)]
    );
}

#[test]
fn fail_on_sets_the_exit_code_and_options_override_the_file() {
    let repo = Repo::with_hotspot();
    repo.branch("topic").touch_hotspot().commit("Add a prefix");
    let code = |options: &[&str]| repo.run(&[&["review"], options].concat()).code;
    assert_eq!(
        [code(&["--fail-on", "hotspot"]), code(&["--fail-on", "undone-fix"]), code(&["--fail-on", "x"])],
        [1, 0, 2]
    );
    repo.write(".linespots.yml", "fail-on: any\n");
    assert_eq!([code(&[]), code(&["--fail-on", "never"]), code(&["--exclude", "src"])], [1, 0, 0]);
    repo.write(".linespots.yml", "depth: 9\nfailon: any\n");
    repo.run(&["review"]).fails(2, &[".linespots.yml", "line 2", "did you mean `fail-on`"]);
    repo.run(&["review", "--config", "absent.yml"]).fails(2, &["absent.yml"]);
    repo.run(&["review", "--format", "csv"]).fails(2, &["csv", "markdown"]);
}

#[test]
fn in_ci_a_change_cannot_silence_its_own_review() {
    let repo = Repo::with_hotspot();
    repo.branch("topic").write(".gitattributes", "*.js linguist-generated\n");
    repo.write(".linespots.yml", "exclude: src\n").write("ci.yml", "exclude: src\n").touch_hotspot().commit("Hush");
    let review = ["review", "--base", "main", "--head", "topic", "--fail-on", "any"];
    assert_eq!(repo.run(&review).code, 0);
    for config in [&[][..], &["--config", "ci.yml"]] {
        assert_eq!(Run::of(repo.linespots().args(review).args(config).env("GITLAB_CI", "true")).code, 1);
    }
}
