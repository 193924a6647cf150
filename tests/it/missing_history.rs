//! An incomplete clone gives the full clone's result, or the command that mends it.

use crate::support::{HOT_FILE, Repo, Run};

const REVIEW: [&str; 5] = ["review", "--base", "HEAD~1", "--format", "json"];

fn origin() -> Repo {
    let repo = Repo::with_hotspot();
    (0..20).for_each(|number| drop(repo.commit(&format!("chore: release {number}"))));
    repo.touch_hotspot().commit("Add a prefix");
    repo
}

#[test]
fn a_shallow_clone_is_refused_outside_ci_and_deepened_in_it() {
    let origin = origin();
    for depth in ["--depth=1", "--depth=20"] {
        let clone = origin.clone_with(&[depth]);
        clone.run(&REVIEW).fails(3, &["shallow", "git fetch --unshallow"]);
        clone.run(&["scan"]).fails(3, &["git fetch --unshallow"]);
        assert_eq!(Run::of(clone.linespots().args(REVIEW).env("GITLAB_CI", "true")).json(), origin.run(&REVIEW).json());
    }
}

#[test]
fn a_shallow_clone_that_holds_the_window_is_enough() {
    let origin = origin();
    let scan = ["scan", "--depth", "22"];
    assert_eq!(origin.clone_with(&["--depth=23"]).json(&scan), origin.json(&scan));
    origin.clone_with(&["--depth=22"]).run(&scan).fails(3, &["shallow"]);
}

#[test]
fn a_hidden_merge_base_is_not_taken_for_unrelated_histories() {
    let origin = origin();
    origin.git(&["branch", "old", "HEAD~10"]);
    origin.switch("old").commit("Branch off");
    let clone = origin.clone_with(&["--depth=2", "--no-single-branch"]);
    clone.run(&["review", "--base", "origin/main", "--depth", "1"]).fails(3, &["shallow"]);
}

#[test]
fn an_unreachable_remote_fails_in_ci() {
    let clone = origin().clone_with(&["--depth=1"]);
    Run::of(clone.linespots().arg("scan").env("GITLAB_CI", "true")).fails(3, &["git fetch", "fetch-depth: 0"]);
}

#[test]
fn a_blobless_clone_fetches_what_it_needs_in_batches() {
    let origin = origin();
    let clone = origin.clone_with(&["--filter=blob:none"]);
    let packs = || std::fs::read_dir(clone.join(".git/objects/pack")).unwrap().flatten();
    let count = || packs().filter(|file| file.path().extension().unwrap() == "pack").count();
    let before = count();
    assert_eq!(clone.run(&REVIEW).json(), origin.run(&REVIEW).json());
    assert!(count() <= before + 2, "one fetch for the change, and one for its past");
    assert!(clone.git(&["rev-list", "--objects", "--missing=print", "HEAD"]).contains('?'), "other files stay away");
}

#[test]
fn a_file_that_stays_missing_is_an_error_unless_it_is_skipped_and_listed() {
    let origin = origin();
    let clone = origin.clone_with(&["--filter=blob:none"]);
    let offline = |args: &[&str]| Run::of(clone.linespots().args(args).env("GIT_NO_LAZY_FETCH", "1"));
    offline(&REVIEW).fails(3, &[HOT_FILE, "--skip-missing"]);
    let review = offline(&[&REVIEW[..], &["--skip-missing"]].concat()).json();
    assert_eq!(review["skipped"], serde_json::json!([{ "path": HOT_FILE, "reason": "missing" }]));
    assert!(offline(&["scan", "--skip-missing", "--format", "csv"]).stderr.contains(HOT_FILE));
    drop(origin);
    clone.run(&REVIEW).fails(3, &[HOT_FILE, "git fetch --refetch"]);
}
