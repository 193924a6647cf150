//! The places that `scan` lists: ranges, functions and files.

use serde_json::{Value, json};

use crate::support::{Repo, source};

const APP: &str = "src/app.js";
const TANGLE: &str = "  if (check(a) && (parse(b) || load(c)) && depth(d) > limit) { retry(request, options, tries); }";

/// Functions of ten lines each.
fn functions(names: &[&str]) -> String {
    let body = |name: &str| (2..10).map(|line| format!("  {name}_{line} = {line};\n")).collect::<String>();
    names.iter().map(|name| format!("function {name}() {{\n{}}}\n", body(name))).collect()
}

fn started() -> Repo {
    let repo = Repo::new();
    repo.write(APP, functions(&["open", "read", "close"])).commit("Start");
    repo
}

/// Some fields of each place, with its fixes as their subjects.
fn listed(repo: &Repo, unit: &str, fields: &[&str]) -> Value {
    let places = repo.json(&["scan", "--by", unit])[format!("{unit}s")].take();
    let field = |place: &Value, name: &str| match place[name].as_array() {
        Some(fixes) => fixes.iter().map(|fix| fix["subject"].clone()).collect(),
        None => place[name].clone(),
    };
    let row = |place| fields.iter().map(|name| field(place, name)).collect::<Value>();
    places.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_range_cites_the_fixes_that_changed_it_and_keeps_to_its_function() {
    let repo = started();
    repo.set_line(APP, 25, TANGLE).commit("feat: retry");
    repo.set_line(APP, 9, "  flush(a);").commit("fix: flush");
    repo.set_line(APP, 12, "  seek(a);").commit("fix: seek");
    let mut ranges = listed(&repo, "range", &["function", "fixes"]);
    ranges.as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!(ranges, json!([["open", ["fix: flush"]], ["read", ["fix: seek"]]]));
    assert!(repo.run(&["scan", "--format", "csv"]).ok().contains("src/app.js,25,"));
}

#[test]
fn text_in_a_string_and_inline_tests_are_no_places() {
    let repo = Repo::new();
    let file = |help: &str, value: u8| {
        format!(
            "const HELP: &str = \"\n{help}\n\";\n\n#[cfg(test)]\nmod tests {{\n    #[test]\n    fn counts() {{\n        \
             assert_eq!(count(), {value});\n    }}\n}}\n"
        )
    };
    repo.write("src/lib.rs", file("Hello", 1)).commit("Start");
    repo.write("src/lib.rs", file(TANGLE, 2)).commit("fix: count rightly");
    assert_eq!([listed(&repo, "range", &["path"]), listed(&repo, "function", &["path"])], [json!([]), json!([])]);
}

#[test]
fn functions_rank_by_repeated_fixes_and_count_those_without_a_test() {
    let repo = started();
    repo.set_line(APP, 13, "  seek(a);").commit("fix: seek");
    repo.set_line(APP, 18, "  trim(a);").write("test/app.spec.js", "it('trims', () => {\n  expect(a);\n});\n");
    repo.commit("fix: trim");
    repo.set_line(APP, 13, "  seek(a, 0);").commit("fix: seek to the start");
    repo.set_line(APP, 25, TANGLE).commit("fix: retry");
    assert_eq!(
        listed(&repo, "function", &["function", "start_line", "end_line", "untested", "fixes"]),
        json!([
            ["read", 11, 20, 2, ["fix: seek to the start", "fix: trim", "fix: seek"]],
            ["close", 21, 30, 1, ["fix: retry"]]
        ])
    );
}

#[test]
fn a_fix_belongs_to_the_innermost_function_and_an_inline_test_is_a_test() {
    let repo = Repo::new();
    let file = |value: u8, test: &str| {
        format!("fn outer() {{\n    fn inner() -> u8 {{\n        half({value})\n    }}\n    inner();\n}}\n{test}")
    };
    repo.write("src/lib.rs", file(1, "")).commit("Start");
    repo.write("src/lib.rs", file(2, "\n#[test]\nfn halves() {\n    assert!(outer());\n}\n")).commit("fix: halve");
    assert_eq!(listed(&repo, "function", &["function", "untested"]), json!([["inner", 0]]));
}

#[test]
fn files_rank_by_all_their_history_and_not_by_one_line() {
    let repo = Repo::new();
    repo.write("often.js", source("a", 60)).write("once.js", source("b", 60)).write("never.js", source("c", 900));
    repo.commit("Start");
    repo.set_line("once.js", 30, TANGLE).commit("fix: retry");
    for line in [10, 20, 30, 40, 50] {
        repo.set_line("often.js", line, &format!("n = f({line});")).commit("fix: count");
    }
    assert_eq!(listed(&repo, "range", &["path"])[0], json!(["once.js"]));
    assert_eq!(listed(&repo, "file", &["path"]), json!([["often.js"], ["once.js"]]));
}

#[test]
fn a_short_list_is_the_start_of_the_whole_one() {
    let repo = Repo::new();
    for file in 0..6 {
        repo.write(format!("f{file}.js"), functions(&["a", "b", "c"]));
    }
    repo.commit("Start");
    for nth in 0..16 {
        let code = format!("  mend({});", "x, ".repeat(nth * 5 % 7) + &nth.to_string());
        repo.set_line(format!("f{}.js", nth * nth % 6), 2 + nth % 3 * 10 + nth % 7, &code).commit("fix: mend");
    }
    for unit in ["range", "function"] {
        let list = |top| repo.json(&["scan", "--by", unit, "--top", top])[format!("{unit}s")].take();
        assert_eq!(list("2").as_array().unwrap()[..], list("0").as_array().unwrap()[..2], "{unit}");
    }
}
