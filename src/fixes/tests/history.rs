//! Merges, cherry-picks, reverts and corrections.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use regex::Regex;

use super::{Sketch, id};
use crate::fixes::{Corrections, Detection, judge};

const NONE: [usize; 0] = [];

fn start() -> Sketch {
    Sketch::line(&["Start"])
}

fn patterns(pattern: &str) -> Vec<Regex> {
    vec![Regex::new(pattern).unwrap()]
}

#[test]
fn a_fix_and_the_merge_that_names_it_are_one_fix() {
    let mut graph = start();
    let merge = graph.request("topic", "Fix the redirect", &["Fix the lost query", "Rename"]);
    assert_eq!(graph.fixes(), [1]);
    assert_eq!(graph.verdict(merge).reason, format!("the fix that it merges is {}", id(1).short()));
}

#[test]
fn a_merge_counts_when_its_branch_holds_only_touch_ups() {
    let mut graph = start();
    let merge = graph.request("topic", "Fix the redirect", &["Keep the query", "fix tests", "small fix"]);
    assert_eq!(graph.fixes(), [merge]);
}

#[test]
fn a_branch_name_marks_a_fix() {
    let mut graph = start();
    let plain = graph.merge("Merge branch 'fixRedirect'\n\nConflicts:\n\ttests/a.rs", &["Keep the query"]);
    let requested = graph.request("bugfix-12", "Keep the fragment", &["Keep the fragment"]);
    graph.request("fix-typo", "Better words", &["Better words"]);
    graph.request("prefix-routes", "Routes", &["Routes"]);
    assert_eq!(graph.fixes(), [plain, requested]);
}

#[test]
fn a_hotfix_merged_into_two_branches_counts_once() {
    let mut graph = start();
    let main = graph.merge("Merge branch 'hotfix/1.0.1'", &["Keep the query"]);
    let other = graph.add("Themes", &[0]);
    let develop = graph.add("Merge branch 'hotfix/1.0.1' into develop", &[other, 1]);
    graph.add("Merge branch 'develop'", &[main, develop]);
    assert_eq!(graph.fixes(), [main]);
}

#[test]
fn merging_main_into_a_branch_is_no_fix_and_hides_none() {
    let mut graph = Sketch::line(&["Start", "Rename", "Fix the redirect"]);
    let work = graph.add("Dark theme", &[0]);
    let synced = graph.add("Merge branch 'main' into fix/theme", &[work, 2]);
    assert_eq!(graph.fixes(), [2]);
    graph.add("Merge pull request #7 from fork/theme\n\nAdd themes", &[2, synced]);
    assert_eq!(graph.fixes(), [2]);
}

#[test]
fn a_release_merge_is_no_fix() {
    let mut graph = start();
    graph.request("next", "Fixes for the release", &["Work"; 30]);
    assert_eq!(graph.fixes(), NONE);
}

#[test]
fn touch_ups_inside_a_feature_branch_do_not_count() {
    let mut graph = start();
    let branch =
        ["Fix the old palette", "Dark theme", "Fix the contrast", "fixup! Dark theme", "Fix the menu (bug 12)"];
    graph.request("themes", "Add themes", &branch);
    assert_eq!(graph.fixes(), [1, 5]);
    assert_eq!(graph.verdict(3).reason, "a touch-up inside a feature branch");
}

#[test]
fn a_cherry_pick_counts_as_the_oldest_copy() {
    let mut graph = Sketch::line(&["Start", "Fix the redirect"]);
    let named = graph.add(&format!("Backport\n\n(cherry picked from commit {})", id(1)), &[0]);
    let twin = graph.add("Fix the redirect", &[0]);
    graph.commits[twin].2 = graph.commits[1].2;
    let namesake = graph.add("Fix the redirect", &[0]);
    graph.add("Merge branches 'a', 'b' and 'c'", &[1, named, twin, namesake]);
    assert_eq!(graph.counted(&Detection::default()), [(1, 1), (named, 1), (twin, 1), (namesake, namesake)]);
    assert_eq!(graph.fixes_with(Corrections { drop_commits: vec![id(1).short()], ..Default::default() }), [namesake]);
    graph.revert(1);
    assert_eq!(graph.counted(&Detection::default()), [(twin, twin), (namesake, namesake)]);
}

#[test]
fn a_reverted_fix_stops_counting() {
    let by_id = format!("Revert the last change\n\nThis reverts commit {}.", id(1).short());
    for revert in ["Revert \"fix: keep the query\" (#9)", "revert: fix: keep the query", &by_id] {
        let graph = Sketch::line(&["Start", "fix: keep the query (#8)", revert]);
        assert_eq!(graph.fixes(), NONE, "{revert}");
        assert_eq!(graph.verdict(1).reason, format!("reverted by {}", id(2).short()));
    }
}

#[test]
fn a_revert_does_not_reach_a_later_fix_of_the_same_subject() {
    assert_eq!(Sketch::line(&["Fix the redirect", "Revert \"Fix the redirect\"", "Fix the redirect"]).fixes(), [2]);
}

#[test]
fn reverting_the_revert_restores_the_fix() {
    let mut graph = Sketch::line(&["Start", "Fix the redirect"]);
    let revert = graph.revert(1);
    let restoring = graph.revert(revert);
    assert_eq!(graph.counted(&Detection::default()), [(1, 1), (restoring, 1)]);
    graph.revert(restoring);
    assert_eq!(graph.fixes(), NONE);
}

#[test]
fn a_pull_request_is_reverted_through_its_merge_or_its_commits() {
    let mut graph = start();
    let merge = graph.request("topic", "Redirects", &["Fix the redirect"]);
    graph.revert(merge);
    assert_eq!(graph.fixes(), NONE);

    let mut graph = start();
    graph.request("topic", "Fix the redirect", &["Keep the query"]);
    graph.revert(1);
    assert_eq!(graph.fixes(), NONE);
}

#[test]
fn taking_back_a_feature_is_a_fix_but_taking_back_upkeep_is_not() {
    let mut graph = Sketch::line(&["Cache the routes", "docs: describe the cache"]);
    let revert = graph.revert(0);
    graph.revert(1);
    assert_eq!(graph.fixes(), [revert]);
}

#[test]
fn commits_outrank_patterns_and_dropping_outranks_adding() {
    let graph = Sketch::line(&["OPS-1 a", "OPS-2 b skip", "OPS-3 c skip", "OPS-4 d", "Fix the redirect"]);
    let corrections = Corrections {
        add_patterns: patterns("^OPS-"),
        drop_patterns: patterns("skip"),
        add_commits: vec![id(2).short(), id(3).to_string()],
        drop_commits: vec![id(3).short()],
    };
    assert_eq!(graph.fixes_with(corrections.clone()), [0, 2, 4]);
    let verdicts = judge(&graph.window(), &Detection::Automatic(corrections));
    assert_eq!(verdicts.iter().map(|verdict| verdict.is_final).collect::<Vec<_>>(), [false, true, true, true, true]);
}

#[test]
fn an_added_pattern_still_counts_once_and_ends_with_a_revert() {
    let corrections = Corrections { add_patterns: patterns("OPS-"), ..Default::default() };
    let mut graph = start();
    graph.request("topic", "OPS-1 Keep the query", &["OPS-1 Keep the query"]);
    assert_eq!(graph.fixes_with(corrections.clone()), [1]);
    graph.revert(1);
    assert_eq!(graph.fixes_with(corrections), NONE);
}

#[test]
fn a_dropped_fix_does_not_come_back_as_its_merge() {
    let mut graph = start();
    graph.request("topic", "Fix the redirect", &["Fix the redirect"]);
    assert_eq!(graph.fixes_with(Corrections { drop_commits: vec![id(1).short()], ..Default::default() }), NONE);
}

#[test]
fn a_pattern_knows_no_merges_copies_or_reverts() {
    let mut graph = Sketch::line(&["fix typo", &format!("fix typo\n\n(cherry picked from commit {})", id(0))]);
    graph.merge("fix by a merge", &["Work"]);
    graph.revert(0);
    assert_eq!(graph.counted(&Detection::Pattern(Regex::new("^fix").unwrap())), [(0, 0), (1, 1)]);
}

#[test]
fn a_long_history_needs_no_deep_stack() {
    let mut graph = start();
    for _ in 0..25_000 {
        graph.request("topic", "Fix the redirect", &["Keep the query"]);
    }
    assert_eq!(graph.fixes().len(), 25_000);
}

/// Scraps of everything that the readers look for.
const MESSAGE: &str = "(fix|fixed|Revert |Merge branch |bug |to|[-\\[\\]`'():#@./ \n1é🐛]){0,12}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_history_gives_reasons_and_fixes_that_count_as_themselves(
        steps in prop::collection::vec((0..6, any::<prop::sample::Index>(), MESSAGE), 1..30),
        depth in 1..30usize,
    ) {
        let mut graph = start();
        for (kind, earlier, text) in steps {
            let (earlier, newest) = (earlier.index(graph.commits.len()), graph.commits.len() - 1);
            match kind {
                0 => graph.add(&text, &[earlier]),
                1 => graph.add(&text, &[newest, earlier]),
                2 => graph.push(&format!("Revert it\n\nThis reverts commit {}.", id(earlier))),
                3 => graph.push(&format!("{text}\n\n(cherry picked from commit {})", id(earlier))),
                _ => graph.push(&text),
            };
        }
        let verdicts = judge(&graph.window().prefix(depth), &Detection::default());
        for verdict in &verdicts {
            prop_assert!(!verdict.reason.is_empty());
            prop_assert!(verdict.counts_as.is_none_or(|fix| verdicts[fix].counts_as == Some(fix)));
        }
    }
}

#[test]
fn fixes_inside_a_line_of_development_keep_counting() {
    let short = ["Dark theme", "Fix the contrast"];
    for (name, title) in [("develop", "Add themes"), ("release/1.2", "Add themes"), ("main", "New release 1.2")] {
        let mut graph = start();
        graph.request(name, title, &short);
        assert_eq!(graph.fixes(), [2], "{name}");
    }
    for earlier in [&["Work"; 30][..], &["Light theme (#3)"]] {
        let mut graph = start();
        let merge = graph.request("themes", "Add themes", &[earlier, &short].concat());
        assert_eq!(graph.fixes(), [merge - 1]);
    }
    let mut graph = start();
    graph.add("Start the themes", &[]);
    let fix = graph.push("Fix the contrast");
    graph.add("Add 'themes/' from commit '1a2b3c4'", &[0, fix]);
    assert_eq!(graph.fixes(), [fix]);
}

#[test]
fn a_revert_is_one_whatever_its_title_holds() {
    let fix = "Fix crash in partial rendering";
    let reverted = |title: &str| Sketch::line(&[fix, &format!("{title}\n\nThis reverts commit {}.", id(0))]).fixes();
    for title in [&format!("Revert \"{fix}\""), "Revert the partial rendering change", "Undo the crash fix"] {
        assert_eq!(reverted(title), NONE, "{title}");
    }
    for title in [&format!("Revert \"{fix}\" in part"), "Partially revert the last change"] {
        assert!(reverted(title).contains(&0), "{title}");
    }
    assert_eq!(Sketch::line(&[fix, &format!("[2.x] Revert \"{fix}\"")]).fixes(), NONE);
}
