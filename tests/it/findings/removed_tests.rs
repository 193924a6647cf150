//! Losing the test case that came with a fix, while the fixed code stays.

use serde_json::{Value, json};

use super::samples::{ALL, C, GO, JAVA, JAVASCRIPT, PYTHON, RUBY, RUST, Sample, added};
use crate::support::{Repo, after, assert_rows, before, summary};

fn removed(sample: &Sample) -> String {
    format!("removed-test {}", sample.case)
}

#[test]
fn a_deleted_case_or_file_is_found() {
    assert_rows(ALL.iter().flat_map(|it| {
        let repo = it.repo();
        [("case", it.drop_case(&repo).told()), ("file", repo.remove(it.test_path).told())]
            .map(|(what, told)| ((it.test_path, what), told, removed(it)))
    }));
}

#[test]
fn a_skipped_case_is_found() {
    let rows = [
        (&PYTHON, "def test_rejects", "@pytest.mark.skip(reason=\"slow\")\ndef test_rejects"),
        (&PYTHON, "def test_rejects", "def _test_rejects"),
        (&PYTHON, "def test_describes", "pytestmark = pytest.mark.skip\n\n\ndef test_describes"),
        (&PYTHON, "    feather =", "    return\n    feather ="),
        (&JAVASCRIPT, "track', ()", "track', { skip: true }, ()"),
        (&JAVASCRIPT, "  const deck", "  return;\n  const deck"),
        (&JAVASCRIPT, "it('stops", "it.skip('stops"),
        (&JAVASCRIPT, "it('stops", "xit('stops"),
        (&GO, "\terr :=", "\tt.Skip(\"flaky\")\n\terr :="),
        (&GO, "func TestRenew", "func xTestRenew"),
        (&RUBY, "it \"spares", "xit \"spares"),
        (&RUBY, "describe Reminder", "xdescribe Reminder"),
        (&RUBY, "left\" do", "left\", :skip do"),
        (&RUBY, "left\" do", "left\", skip: \"slow\" do"),
        (&JAVA, "@Test\n    void refuses", "@Test(enabled = false)\n    void refuses"),
        (&JAVA, "    void refuses", "    @Disabled\n    void refuses"),
        (&JAVA, "    @Test\n    void refuses", "    void refuses"),
        (&RUST, "fn a_flat", "#[ignore]\nfn a_flat"),
        (&C, "    int status", "    GTEST_SKIP();\n    int status"),
        (&C, "RefusesTooMuch", "DISABLED_RefusesTooMuch"),
    ];
    assert_rows(rows.map(|(it, from, to)| (to, it.repo().replace(it.test_path, from, to).told(), removed(it))));
}

#[test]
fn a_case_that_is_commented_out_is_found() {
    let rows = [(&PYTHON, "# "), (&RUBY, "# "), (&JAVASCRIPT, "// "), (&GO, "// "), (&RUST, "// ")];
    assert_rows(rows.map(|(it, mark)| {
        let comment: String = added(it.tests).lines().map(|line| format!("{mark}{line}\n")).collect();
        (it.test_path, it.repo().replace(it.test_path, &added(it.tests), &comment).told(), removed(it))
    }));
    let case = added(JAVA.tests);
    assert_eq!(JAVA.repo().replace(JAVA.test_path, &case, &format!("/*{case}*/\n")).told(), removed(&JAVA));
}

#[test]
fn a_case_that_loses_its_assertions_is_found() {
    assert_rows(ALL.map(|it| {
        let case = added(it.tests);
        let checks = |line: &&str| ["assert", "expect", "require", "EXPECT"].iter().any(|word| line.contains(word));
        let assertion = case.split_inclusive('\n').find(checks).unwrap();
        (it.test_path, it.repo().replace(it.test_path, assertion, "").told(), removed(it))
    }));
}

#[test]
fn a_case_that_is_moved_or_renamed_is_not_removed() {
    assert_rows(ALL.iter().flat_map(|it| {
        let (repo, name) = (it.repo(), it.case.rsplit('.').next().unwrap());
        let other_file = it.test_path.replacen('/', "/more/", 1);
        [
            ("renamed", repo.replace(it.test_path, name, &format!("{}Again", &name[..6])).told()),
            ("file moved", repo.remove(it.test_path).write(&other_file, after(it.tests)).told()),
            ("case moved", it.drop_case(&repo).write(&other_file, added(it.tests)).told()),
        ]
        .map(|(what, told)| ((it.test_path, what), told, ""))
    }));
}

#[test]
fn a_case_that_is_folded_into_a_table_or_still_runs_is_not_removed() {
    let table = "\n\n@pytest.mark.parametrize(\"weight, postcode\", [(0, \"9021\"), (-1, \"1000\")])\n\
        def test_bad_parcels(weight, postcode):\n    assert fails_with(Unweighed, quote, Parcel(weight, postcode))\n";
    let each = "\nit.each([[41, silence], [2, third]])('advances from %i', (at, sound) => {\n  \
        expect(advance(album, playerAt(at))).toEqual(sound);\n});\n";
    let rows = [
        (&PYTHON, added(PYTHON.tests), table),
        (&JAVASCRIPT, added(JAVASCRIPT.tests), each),
        (&PYTHON, "def test_rejects".into(), "@pytest.mark.skipif(WINDOWS, reason=\"paths\")\ndef test_rejects"),
        (&GO, "\terr :=".into(), "\tif testing.Short() {\n\t\tt.Skip()\n\t}\n\terr :="),
        (&PYTHON, "def test_describes".into(), "pytestmark = pytest.mark.skipif(WINDOWS)\ndef test_describes"),
        (&PYTHON, "def test_rejects".into(), "def test_all():\n    _test_rejects_weightless()\ndef _test_rejects"),
        (&JAVASCRIPT, "track', ()".into(), "track', { skip: isWindows }, ()"),
        (&JAVASCRIPT, "  const deck".into(), "  if (isWindows) {\n    return;\n  }\n  const deck"),
        (&RUST, "fn a_flat".into(), "#[cfg_attr(miri, ignore)]\nfn a_flat"),
        (&RUBY, "left\" do".into(), "left\", :skip_cleanup do"),
        (&RUBY, "expect(outbox).to be_empty".into(), "verify_nothing_sent"),
    ];
    assert_rows(rows.map(|(it, from, to)| (to, it.repo().replace(it.test_path, &from, to).told(), "")));
}

#[test]
fn a_case_that_no_fix_brought_or_whose_fixed_code_is_gone_may_go() {
    let repo = PYTHON.repo();
    assert_eq!(repo.write(PYTHON.test_path, added(PYTHON.tests)).told(), "", "the other case");
    let without_quote = before(PYTHON.code).split("\n\n").next().unwrap().to_owned() + "\n";
    assert_eq!(PYTHON.drop_case(&repo).write(PYTHON.path, &without_quote).told(), "", "with its function");
}

#[test]
fn a_case_is_remembered_through_a_move_and_an_edit() {
    let (repo, path) = (JAVASCRIPT.repo(), "test/player/queue.test.js");
    repo.remove(JAVASCRIPT.test_path).write(path, after(JAVASCRIPT.tests)).commit("Sort the tests");
    repo.replace(path, "deck", "player").commit("Speak of players");
    assert_eq!(repo.write(path, before(JAVASCRIPT.tests)).told(), removed(&JAVASCRIPT));
}

#[test]
fn an_inline_case_counts() {
    let patch = format!("{}\n#[cfg(test)]\nmod tests {{{}}}\n", RUST.code, RUST.tests);
    let repo = Repo::fixed(&[(RUST.path, &patch)]);
    assert_eq!(repo.replace(RUST.path, &added(RUST.tests), "").told(), removed(&RUST));
}

#[test]
fn undoing_the_fix_too_is_one_finding_that_says_both() {
    for it in ALL {
        let findings = it.drop_guard(it.drop_case(&it.repo())).try_out("Simplify")["findings"].take();
        assert_eq!(summary(&findings), format!("undone-fix {}", it.function));
        let test = json!({ "path": it.test_path, "name": it.case, "touched": true, "removed": true });
        assert_eq!(findings[0]["tests"], json!([test]));
        assert!(findings[0]["next_step"].as_str().unwrap().contains("is deleted by this change"), "{findings}");
    }
}

#[test]
fn fail_on_knows_the_kind() {
    let repo = GO.repo();
    let codes = || {
        ["removed-test", "any", "undone-fix", "hotspot"]
            .map(|kind| repo.run(&["review", "--base", "HEAD~1", "--fail-on", kind]).code)
    };
    GO.drop_case(&repo).commit("Trim the tests");
    assert_eq!(codes(), [1, 1, 0, 0]);
    GO.drop_guard(&repo).git(&["commit", "--all", "--amend", "--no-edit"]);
    assert_eq!(codes(), [1, 1, 1, 0], "undoing the fix as well is no way past the check");
}

#[test]
fn every_format_tells_of_a_removed_test() {
    let repo = GO.repo();
    let fix = repo.git(&["rev-parse", "--short=7", "HEAD"]);
    GO.drop_case(&repo).commit("Trim the tests");
    for format in ["text", "json", "markdown", "github", "gitlab", "sarif"] {
        let review = repo.review_as(format).replace('`', "");
        let words = ["deletes the test TestRenewStranger, which came with a fix", GO.test_path, &fix];
        assert!(words.iter().all(|word| review.contains(word)), "{review}");
    }
    let parsed = |format| serde_json::from_str::<Value>(&repo.review_as(format)).unwrap();
    assert_eq!(parsed("gitlab")[0]["check_name"], "linespots/removed-test");
    assert_eq!(parsed("sarif")["runs"][0]["results"][0]["ruleId"], "removed-test");
}
