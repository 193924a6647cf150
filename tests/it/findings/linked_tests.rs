//! The tests that came with a fix, in a finding and in `--format tests`.

use super::samples::{ALL, GO, JAVASCRIPT, PYTHON, RUBY, RUST, Sample, added};
use crate::support::{Repo, after, assert_rows};

/// The sentence about tests, when a guard is lost whose fix came with these other patches.
fn sentence(sample: &Sample, patches: &[(&str, &str)]) -> String {
    let repo = Repo::fixed(&[&[(sample.path, sample.code)], patches].concat());
    let finding = &repo.replace(sample.path, &added(sample.code), "").try_out("Simplify")["findings"][0];
    finding["next_step"].as_str().unwrap_or_default().split(" Check that").next().unwrap().to_owned()
}

fn untouched(test: &str) -> String {
    format!("Its test, {test}, is not touched by this change.")
}

#[test]
fn the_case_that_the_fix_added_is_named_and_not_its_neighbours() {
    assert_rows(ALL.map(|it| {
        let wanted = untouched(&format!("{} in {}", it.case, it.test_path));
        (it.path, sentence(it, &[(it.test_path, it.tests)]), wanted)
    }));
}

#[test]
fn methods_inline_cases_and_data_count() {
    let method = "class TestQuote:\n    rate = 1\n+    def test_zero(self):\n+        assert fails(quote, NOTHING)\n";
    let inline = format!("{}\n#[cfg(test)]\nmod tests {{{}}}\n", RUST.code, RUST.tests);
    let rows = [
        (&PYTHON, PYTHON.test_path, method, "TestQuote::test_zero in tests/test_freight.py"),
        (&RUST, RUST.path, &inline, "a_flat_tank_has_no_level in src/gauge.rs"),
        (&PYTHON, "tests/data/weightless.json", "+{ \"weight\": 0 }\n", "tests/data/weightless.json"),
        (&GO, "lease/testdata/stranger.txt", "+renew nobody\n", "lease/testdata/stranger.txt"),
        (&RUST, "tests/cases/flat.md", "# Tanks\n+A flat one has no level.\n", "tests/cases/flat.md"),
        (&RUST, "src/snapshots/flat.snap", "-Some(0)\n+None\n", "src/snapshots/flat.snap"),
    ];
    assert_rows(rows.map(|(it, path, patch, test)| (path, sentence(it, &[(path, patch)]), untouched(test))));
    assert_eq!(sentence(&GO, &[("CHANGELOG.md", "+- No panic\n")]), "No test is linked to this fix.");
}

#[test]
fn three_cases_are_named_at_most_and_no_fixtures_beside_them() {
    let cases: String = (1..=5).map(|n| format!("+def test_{n}():\n+    assert quote(load({n}))\n")).collect();
    let fixtures: Vec<_> = (1..=20).map(|n| format!("tests/fixtures/{n}.json")).collect();
    let mut patches: Vec<_> = fixtures.iter().map(|path| (&path[..], "+{}\n")).collect();
    patches.push(("tests/test_q.py", &cases));
    let named = [1, 2, 3].map(|n| format!("test_{n} in tests/test_q.py")).join(", ");
    assert_eq!(sentence(&PYTHON, &patches), format!("Its tests, {named} and 2 more, are not touched by this change."));
}

#[test]
fn the_tests_format_lists_the_files_for_any_touched_line_of_a_fix() {
    let repo = Repo::new();
    for it in [&PYTHON, &GO, &JAVASCRIPT, &RUBY] {
        let data = format!("tests/data/{}.json", it.function);
        repo.add_fix("Fix a crash", &[&it.patches()[..], &[(&data[..], "+{}\n")]].concat());
    }
    repo.replace(JAVASCRIPT.path, "name.trim()", "name.trimEnd()").commit("Keep leading spaces");
    assert_eq!(repo.review_as("tests"), "");

    repo.replace(PYTHON.path, "Unweighed(parcel.label)", "Unweighed(parcel.label, zone)");
    repo.replace(GO.path, "return ErrUnknownHolder", "return wrap(ErrUnknownHolder)");
    repo.remove(GO.test_path).write("lease/pool_test.go", after(GO.tests));
    RUBY.drop_guard(&repo).remove(RUBY.test_path).commit("Say more in errors");
    assert_eq!(repo.review_as("tests"), "lease/pool_test.go\ntests/test_freight.py\n");
}
