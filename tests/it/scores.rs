//! The papers' scores, against figures worked out by hand.

use crate::support::{Repo, Scores, source};

fn weight(position: usize, commits: usize) -> f64 {
    let recency = 1.0 - position as f64 / (commits - 1) as f64;
    1.0 / (1.0 + (12.0 - 12.0 * recency).exp())
}

#[track_caller]
fn assert_scores(scores: &Scores, path: &str, expected: impl IntoIterator<Item = (usize, f64)>) {
    let expected: Scores = expected.into_iter().map(|(line, score)| ((path.to_owned(), line), score)).collect();
    assert_eq!(scores.keys().collect::<Vec<_>>(), expected.keys().collect::<Vec<_>>());
    assert!(scores.values().zip(expected.values()).all(|(a, b)| (a - b).abs() < 1e-12 * b), "{scores:?}");
}

fn started() -> Repo {
    let repo = Repo::new();
    repo.write("a.js", source("a", 40)).commit("Start");
    repo
}

#[test]
fn a_fix_marks_its_hunk_and_added_lines_take_the_mean() {
    let repo = started();
    repo.set_line("a.js", 10, "guard();").commit("fix: guard");
    repo.edit("a.js", |lines| lines.insert(14, "extra();".into())).commit("feat: extra");
    let fix = weight(1, 3);
    // The insertion's old side is lines 12 to 17, of which two were marked.
    assert_scores(&repo.scores(&[]), "a.js", (7..=13).map(|line| (line, fix)).chain([(15, fix / 3.0)]));
}

#[test]
fn a_merge_keeps_each_fix_once() {
    let repo = started();
    repo.set_line("a.js", 10, "guard();").commit("fix: guard");
    repo.branch("side").set_line("a.js", 30, "limit();").commit("fix: limit");
    repo.switch("main").set_line("a.js", 20, "feature();").commit("feat: more");
    repo.merge("side", "Merge side");
    let marked = |lines: std::ops::RangeInclusive<usize>, position| lines.map(move |line| (line, weight(position, 5)));
    assert_scores(&repo.scores(&[]), "a.js", marked(7..=13, 3).chain(marked(27..=33, 2)));
}

#[test]
fn depth_bounds_the_window() {
    let repo = started();
    repo.set_line("a.js", 10, "guard();").commit("fix: guard");
    repo.set_line("a.js", 30, "limit();").commit("fix: limit");
    assert_scores(&repo.scores(&["--depth", "1"]), "a.js", (27..=33).map(|line| (line, 0.5)));
}

#[test]
fn bugspots_gives_every_line_the_sum_of_its_files_fixes() {
    let repo = started();
    repo.set_line("a.js", 10, "guard();").commit("fix: guard");
    repo.git(&["mv", "a.js", "b.js"]);
    repo.commit("Rename");
    repo.set_line("b.js", 30, "limit();").commit("fix: limit");
    let files = &repo.json(&["scan", "--model", "bugspots"])["ranges"];
    assert_eq!(
        (&files[0]["path"], &files[0]["start_line"], &files[0]["end_line"]),
        (&"b.js".into(), &1.into(), &40.into())
    );
    assert!((files[0]["score"].as_f64().unwrap() - weight(0, 4) - weight(2, 4)).abs() < 1e-12);
}

#[test]
fn a_binary_version_clears_the_scores() {
    let repo = started();
    repo.set_line("a.js", 10, "guard();").commit("fix: guard");
    let text = repo.read("a.js");
    repo.write("a.js", format!("\0{text}")).commit("Damage");
    repo.write("a.js", text).commit("Restore");
    assert_eq!(repo.scores(&[]), Scores::new());
}

#[test]
fn every_model_carries_the_linespots_score() {
    let repo = Repo::with_hotspot();
    let linespots = |model| {
        let lines = repo.json(&["explain", "src/router.js", "--model", model])["lines"].take();
        lines.as_array().unwrap().iter().map(|line| line["linespots"].as_f64().unwrap()).collect::<Vec<_>>()
    };
    assert!(linespots("linespots")[19] > 0.0);
    assert_eq!([linespots("tuned"), linespots("bugspots")], [linespots("linespots"), linespots("linespots")]);
}
