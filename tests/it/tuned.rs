//! The tuned model on small histories.

use crate::support::{HOT_FILE, HOT_LINE, Repo, Run, source};

/// The path, line and score of each line, the best first.
fn ranking(repo: &Repo, more: &[&str]) -> Vec<(String, usize, f64)> {
    let table = repo.run(&[&["scan", "--format", "csv"], more].concat()).ok();
    let row = |row: Vec<&str>| (row[0].to_owned(), row[1].parse().unwrap(), row[2].parse().unwrap());
    table.lines().skip(1).map(|line| row(line.split(',').collect())).collect()
}

#[test]
fn in_a_young_history_repeated_fixes_outrank_risky_looks() {
    let repo = Repo::new();
    let tangle = "if (check(a) && (parse(b) || load(c)) && depth(d) > limit) { retry(request, options, attempt); }\n";
    repo.write("plain.js", source("plain", 400)).write("tangled.js", tangle).commit("Start");
    for nth in 1..=3 {
        repo.set_line("plain.js", 200, &format!("n = {nth}")).commit("fix: count rightly");
    }
    repo.set_line("plain.js", 300, "m = 1").commit("fix: start at one");
    for nth in 0..5 {
        repo.write("tangled.js", tangle.replace("limit", &format!("limit + {nth}"))).commit("feat: go deeper");
    }
    let ranking = ranking(&repo, &[]);
    assert_eq!((ranking[0].0.as_str(), ranking[0].1), ("plain.js", 200));
    assert_eq!(ranking.iter().filter(|it| it.0 == "plain.js").nth(1).unwrap().1, 300);
}

#[test]
fn formatting_changes_no_score() {
    let repo = Repo::with_hotspot();
    let before = ranking(&repo, &[]);
    repo.edit(HOT_FILE, |lines| lines.iter_mut().for_each(|line| *line = format!("\t{}\r", line.replace(" = ", "="))));
    repo.commit("style: indent with tabs");
    assert_eq!(ranking(&repo, &[]), before);

    repo.edit(HOT_FILE, |lines| lines.insert(HOT_LINE, String::new())).commit("style: make room");
    let mut after = ranking(&repo, &[]);
    after.retain(|(path, line, _)| (path.as_str(), *line) != (HOT_FILE, HOT_LINE + 1));
    after.iter_mut().filter(|(path, line, _)| path == HOT_FILE && *line > HOT_LINE).for_each(|it| it.1 -= 1);
    assert_eq!(after, before);
}

#[test]
fn folders_and_roles_tell_untouched_files_apart() {
    let repo = Repo::new();
    for path in ["busy/a.js", "busy/b.js", "calm/a.js", "calm/b.js", "calm/b.test.js"] {
        repo.write(path, source("line", 10));
    }
    repo.commit("Start");
    repo.set_line("busy/a.js", 1, "repaired();").commit("fix: repair");
    let ranking = ranking(&repo, &["--all-files"]);
    let place = |path: &str| ranking.iter().position(|it| it.0 == path).unwrap();
    assert!(place("busy/b.js") < place("calm/b.js") && place("busy/b.js") < place("calm/b.test.js"));
}

#[test]
fn explain_gives_the_scores_of_scan_as_products_of_factors() {
    let repo = Repo::with_hotspot();
    let explanation = repo.json(&["explain", HOT_FILE]);
    for (_, line, score) in ranking(&repo, &[]).into_iter().filter(|it| it.0 == HOT_FILE) {
        let line = &explanation["lines"][line - 1];
        let product: f64 =
            line["factors"].as_array().unwrap().iter().map(|it| it["factor"].as_f64().unwrap()).product();
        assert!((line["score"].as_f64().unwrap() / score - 1.0).abs() < 1e-12 && (product / score - 1.0).abs() < 1e-9);
    }
    assert_eq!(explanation["lines"][HOT_LINE - 1]["factors"][0]["signal"], "fix-share");
}

#[test]
fn scores_do_not_depend_on_the_number_of_threads() {
    let repo = Repo::with_hotspot();
    let scan = |threads| Run::of(repo.linespots().args(["scan", "--format", "csv"]).env("RAYON_NUM_THREADS", threads));
    assert_eq!(scan("1").ok(), scan("5").ok());
}
