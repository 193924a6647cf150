//! A change holds only what its target does not have yet.

use crate::support::{Repo, source};

const CART: &str = "src/cart.js";
const ORDER: &str = "src/order.js";
const NONE: [&str; 0] = [];

/// A history with a fix in each of the two files.
fn fixed() -> Repo {
    let repo = Repo::new();
    repo.write(CART, source("cart", 40)).write(ORDER, source("order", 40)).commit("Start");
    repo.set_line(CART, 20, "if (items.length > 0) mean = total / items.length;").commit("fix: an empty cart");
    repo.set_line(ORDER, 20, "while (queue.isBusy()) await sleep(retryDelay);").commit("fix: a race in orders");
    repo
}

fn undo<'a>(repo: &'a Repo, path: &str) -> &'a Repo {
    repo.set_line(path, 20, source(&path[4..path.len() - 3], 20).lines().last().unwrap())
}

/// The files with findings. They must be the only ones with hunks.
#[track_caller]
fn flagged(repo: &Repo, options: &[&str]) -> Vec<String> {
    let review = repo.json(&[&["review"], options].concat());
    let paths = |list: &str| -> Vec<String> {
        review[list].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(paths("findings"), paths("hunks"));
    paths("findings")
}

#[test]
fn a_fork_may_lag_behind_upstream() {
    let upstream = fixed();
    let fork = upstream.clone_with(&["--bare"]);
    undo(&upstream, CART).commit("Simplify the cart");
    let repo = fork.clone_with(&[]);
    repo.git(&["remote", "add", "--fetch", "upstream", upstream.path().to_str().unwrap()]);
    repo.git(&["switch", "--create", "topic", "upstream/main"]);
    undo(&repo, ORDER).commit("Simplify the order");
    assert_eq!(flagged(&repo, &[]), [ORDER]);
}

#[test]
fn the_remotes_head_and_the_local_branch_may_be_stale() {
    let origin = fixed();
    origin.git(&["branch", "--move", "master"]);
    let repo = origin.clone_with(&[]);
    origin.git(&["branch", "--move", "main"]);
    repo.git(&["branch", "main"]);
    undo(&origin, CART).commit("Simplify the cart");
    repo.git(&["fetch"]);
    repo.git(&["switch", "--create", "topic", "origin/main"]);
    undo(&repo, ORDER).commit("Simplify the order");
    assert_eq!(flagged(&repo, &[]), [ORDER]);
    assert_eq!(flagged(&repo, &["--base", "main"]), [ORDER]);
    assert_eq!(flagged(&repo, &["--base", "main", "--head", "origin/main"]), [CART]);
    repo.git(&["fetch", "--prune"]);
    repo.git(&["branch", "--delete", "main"]);
    assert_eq!(flagged(&repo, &[]), [ORDER]);
    assert_eq!(flagged(&repo, &["--base", "main"]), [ORDER]);
}

#[test]
fn of_two_merge_bases_neither_is_the_changes_work() {
    for side in ["main", "develop"] {
        let repo = fixed();
        repo.branch("develop").write("src/a.js", source("a", 3)).commit("Add a");
        repo.switch("main").write("src/b.js", source("b", 3)).commit("Add b");
        undo(repo.switch(side), CART).commit("Simplify the cart");
        let main = repo.git(&["rev-parse", "main"]);
        repo.switch("main").merge("develop", "Merge develop");
        repo.switch("develop").merge(&main, "Merge main");
        assert_eq!(flagged(&repo, &["--base", "main"]), NONE);
        undo(&repo, ORDER).commit("Simplify the order");
        assert_eq!(flagged(&repo, &["--base", "main"]), [ORDER]);
    }
}

#[test]
fn during_a_merge_only_what_it_loses_or_adds_counts() {
    for (ours, theirs) in [("main", "topic"), ("topic", "main")] {
        let repo = fixed();
        repo.git(&["switch", "--create", "topic", "main~1"]);
        undo(&repo, CART).commit("Simplify the cart");
        repo.switch(ours).git(&["merge", "--no-commit", theirs]);
        assert_eq!(flagged(&repo, &["--staged"]), NONE);
        repo.git(&["checkout", "topic", "--", ORDER]);
        assert_eq!(flagged(&repo, &["--staged"]), [ORDER]);
        assert_eq!(flagged(&repo, &["--worktree"]), [ORDER]);
    }
}

#[test]
fn a_merge_that_loses_the_authors_own_fix_is_not_acknowledged() {
    let repo = fixed();
    let sign = || repo.git(&["commit", "--amend", "--no-edit", "--author", "Tester <one@example.com>"]);
    sign();
    repo.git(&["switch", "--create", "topic", "main~1"]);
    repo.write("README.md", "Run it.\n").commit("Describe it");
    sign();
    repo.set_line(ORDER, 20, "const order_20 = compute(20) || 0;").commit("fix: a crash on a missing order");
    sign();
    repo.git(&["merge", "--no-commit", "--strategy=ours", "main"]);
    assert_eq!(flagged(&repo, &["--staged"]), [ORDER]);
}
