//! `explain`: the fixes behind some lines.

use serde_json::{Value, json};

use crate::support::{Import, Repo, source};

const CART: &str = "src/cart.js";
const GUARD: &str = "  if (items.length === 0) return emptyBasket();\n";
const TEST: &str = "it('takes an empty basket', () => {\n  expect(mean([])).toBe(0);\n});\n";

fn cart(guard: &str) -> String {
    format!(
        "function mean(items) {{\n{guard}  const total = sum(items);\n  return total / items.length;\n}}\n\n\
         function size(items) {{\n  return items.length;\n}}\n"
    )
}

/// A guard on line 2, which a fix added with a test.
fn guarded() -> Repo {
    let repo = Repo::new();
    repo.write(CART, cart("")).commit("Add the cart");
    repo.write("test/cart.spec.js", TEST);
    repo.write(CART, cart(GUARD)).commit("fix: the mean of nothing\n\nAn empty basket gave NaN, which broke checkout.");
    repo
}

/// The subjects of the fixes that changed a target.
fn changing(repo: &Repo, target: &str) -> Value {
    let fixes = repo.json(&["explain", target])["fixes"].take();
    fixes.as_array().unwrap().iter().filter(|fix| fix["changed"] == true).map(|fix| fix["subject"].clone()).collect()
}

#[test]
fn the_fixes_come_first_and_diffs_and_scores_only_on_request() {
    let repo = guarded();
    let text = repo.run(&["explain", "src/cart.js:2"]).ok();
    let place = |words: &str| text.find(words).unwrap_or_else(|| panic!("no {words} in {text}"));
    let parts = ["the mean of nothing", "gave NaN", "takes an empty basket, in test/cart.spec.js:1-3", "emptyBasket"];
    assert!(parts.map(place).is_sorted(), "{text}");
    assert!(!text.contains("+  if") && !text.contains("typical line"), "{text}");
    assert!(repo.run(&["explain", "src/cart.js:2", "--patch"]).ok().contains("+  if (items.length === 0)"));
    assert!(repo.run(&["explain", "src/cart.js:2", "--scores"]).ok().contains("times a typical line"));
}

#[test]
fn a_fix_from_before_the_window_is_found_through_a_rename_and_a_rewording() {
    let mut import = Import::default();
    import.next("Add the cart").write(CART, cart(""));
    import.next("fix: the mean of nothing").write(CART, cart(GUARD)).write("test/cart.spec.js", TEST);
    import.next("Rename the cart").delete_all().write("src/basket.js", cart(GUARD)).write("test/cart.spec.js", TEST);
    import.next("Add money").write("src/basket.js", cart(&GUARD.replace("()", "(currency)")));
    for _ in 0..2000 {
        import.next("Move on");
    }
    let repo = import.finish();
    let explanation = repo.json(&["explain", "src/basket.js:2"]);
    assert_eq!(explanation["history"], json!({"commits": 2000, "fixes": 0}));
    assert_eq!(
        explanation["fixes"][0]["tests"],
        json!([{"path": "test/cart.spec.js", "name": "takes an empty basket"}])
    );
    assert_eq!(explanation["lines"][0]["fixes"][0]["subject"], "fix: the mean of nothing");

    let run = repo.run(&["explain", "src/basket.js:2"]);
    assert_eq!(run.stderr, "");
    assert!(run.ok().contains("has 1 fix in the whole history"));
    assert!(
        repo.run(&["explain", "src/basket.js:2", "--depth", "9"]).ok().contains("has no fix in the last 9 commits")
    );
    let shallow = repo.clone_with(&["--depth=2001"]);
    assert!(shallow.run(&["explain", "src/basket.js:2"]).ok().contains("git fetch --unshallow"));
    assert_eq!(shallow.json(&["explain", "src/basket.js:2"])["shallow"], true);
}

#[test]
fn a_fix_nearby_is_no_fix_of_a_line_but_one_that_deleted_there_is() {
    let repo = guarded();
    assert_eq!(changing(&repo, "src/cart.js:3-4"), json!([]));
    assert_eq!(repo.json(&["explain", "src/cart.js:3-4"])["fixes"][0]["changed"], false);
    assert!(repo.run(&["explain", "src/cart.js:3-4"]).ok().starts_with("src/cart.js:3-4 has no fix in"));

    repo.write("a.js", source("a", 20)).commit("Add more");
    repo.edit("a.js", |lines| drop(lines.remove(9))).commit("fix: compute once");
    assert_eq!(
        [changing(&repo, "a.js:9-10"), changing(&repo, "a.js:11-12")],
        [json!(["fix: compute once"]), json!([])]
    );
}

#[test]
fn a_fix_that_swapped_lines_is_theirs_and_not_that_of_a_line_inserted_later() {
    let repo = Repo::new();
    let with = |first: &str, last: &str| format!("{first}\n{}{last}\n", source("a", 9));
    let [app, request] = ["return current_app.get(context);", "return current_request.get(context);"];
    repo.write("a.js", with(app, request)).commit("Start");
    repo.write("a.js", with(request, app)).commit("fix: ask the right one");
    repo.edit("a.js", |lines| lines.insert(10, "log(visit);".into())).commit("Log visits");
    assert_eq!(
        [changing(&repo, "a.js:12"), changing(&repo, "a.js:11")],
        [json!(["fix: ask the right one"]), json!([])]
    );
}

#[test]
fn a_security_fix_comes_before_newer_ones() {
    let repo = guarded();
    repo.set_line(CART, 3, "  const total = sum(checked(items));").commit("Check items (CVE-2024-12345)");
    repo.set_line(CART, 4, "  return round(total / items.length);").commit("fix: round the mean");
    let expected = ["Check items (CVE-2024-12345)", "fix: round the mean", "fix: the mean of nothing"];
    assert_eq!(changing(&repo, CART), json!(expected));
    assert!(repo.run(&["explain", CART]).ok().contains("A security fix"));
}

#[test]
fn a_function_is_found_by_its_name_with_or_without_its_type() {
    let repo = guarded();
    assert_eq!(changing(&repo, "src/cart.js:mean"), json!(["fix: the mean of nothing"]));
    assert_eq!(changing(&repo, "src/cart.js:size"), json!([]));
    repo.run(&["explain", "src/cart.js:meen"]).fails(2, &["no function `meen` in src/cart.js", "try `mean`"]);
    repo.run(&["explain", "src/kart.js:Cart::mean"]).fails(2, &["src/kart.js is not in this revision"]);

    repo.write("a.py", "class A:\n  def run(self):\n    a()\n\nclass B:\n  def run(self):\n    b()\n")
        .commit("Add more");
    let lines = |target| {
        let lines = repo.json(&["explain", target])["lines"].take();
        lines.as_array().unwrap().iter().map(|line| line["line"].clone()).collect::<Value>()
    };
    assert_eq!(lines("a.py:run"), json!([2, 3, 6, 7]));
    assert_eq!([lines("a.py:B.run"), lines("a.py:B::run()")], [json!([6, 7]), json!([6, 7])]);
}

#[cfg(unix)]
#[test]
fn a_path_may_hold_a_colon() {
    let repo = guarded();
    repo.write("src/cart.js:old.js", cart("")).commit("Add a copy");
    for target in ["src/cart.js:old.js", "src/cart.js:old.js:size"] {
        assert_eq!(repo.json(&["explain", target])["path"], "src/cart.js:old.js");
    }
}
