//! Messages on their own.

use super::Sketch;
use crate::fixes::cite;

#[track_caller]
fn assert_all(are_fixes: bool, messages: &[&str]) {
    let judged = messages.iter().map(|message| (message, Sketch::line(&[message]).verdict(0)));
    let wrong: Vec<_> = judged.filter(|(_, verdict)| verdict.counts_as.is_some() != are_fixes).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn labels_mark_fixes() {
    assert_all(
        true,
        &[
            "fix: keep the query",
            "fix(router)!: keep the query",
            "FIX: keep the query",
            "BUG: lost query",
            "[FIX] router: keep the query",
            "🐛 Keep the query",
            ":bug: Keep the query",
            "WEB-12 fix the redirect",
            "net: router: fix the redirect",
            "fix(parser): handle comments",
            "fix(build): keep the output folder",
            "\u{feff}fix: keep the query\r\n\r\nIt was dropped.\r\n",
        ],
    );
}

#[test]
fn other_labels_outrank_the_text() {
    assert_all(
        false,
        &[
            "feat: add themes\n\nFixes #12",
            "refactor(router): split the table\n\nfixes #12",
            "chore: fix the release script",
            "docs: fix the wrong port",
            "[ci] fix the cache key",
            "ENH: allow lists, fixes #3",
            "✨ Themes\n\nFixes #12",
            "fix(docs): name the right port",
        ],
    );
}

#[test]
fn free_text_marks_fixes() {
    assert_all(
        true,
        &[
            "Fix double decode of params",
            "Fixed #12 -- Kept the query on redirect",
            "Router fixes for empty paths",
            "Correct the offset of the last page",
            "Resolve the problem with empty paths",
            "Fixed width of the sidebar",
            "Fix—at last—the redirect",
            "Avoid a deadlock on shutdown",
            "Use-after-free in the pool",
            "Don't retry when the body was consumed",
            "Close the socket properly",
            "Fix the redirect and add tests",
            "Fix typo and fix the redirect",
            "Fix comment parsing",
            "Fix date formatting",
            "Fix crash in the linter",
            "Fix the exit code when running tests",
            "Fix the review page",
            "Fix search suggestions",
            "Fix @Inject on fields",
            "-fixed the redirect",
            "Tidy/fix the redirect",
            "router: revert the route cache",
            "WEB-12 Error on an empty path when logged out",
            "Take the lock earlier\n\nTwo writers could race and corrupt the index.",
            "Take the lock earlier\n\nFixes #12",
            "Take the lock earlier\n\nFixes: 1a2b3c4d5e6f (\"Add the index\")",
            "修复重定向",
        ],
    );
}

#[test]
fn lookalike_words_are_no_fixes() {
    assert_all(
        false,
        &[
            "Strip the prefix",
            "New fixture for users",
            "Suffix the names",
            "Debug output for the pool",
            "Use fixed-width columns",
            "Fixed size buffers for the pool",
            "Switch to a fixed seed",
            "Call `fix` from the menu",
            "Rename fix_path to mend_path",
            "Resolve names lazily",
            "Use the cache to resolve names",
            "Send crash reports",
            "Remove the workaround for old kernels",
            "Show the error count (#12)",
            "Add themes\n\nFixes #12",
            "Fixed #12 -- Added themes",
            "Add themes\n\n- [ ] Bug fix\n- [x] Feature",
            "",
        ],
    );
}

#[test]
fn upkeep_is_no_fix() {
    assert_all(
        false,
        &[
            "fix typo",
            "Fix lint",
            "fix: typo in the router's help",
            "Fix a few typos in the router",
            "Fix formatting",
            "Fix the wrong comment",
            "Fix the link in README.md",
            "Fix failing tests on Windows",
            "Fix RouterTest",
            "Fix the build",
            "Fix CI",
            "Fix compiler warnings",
            "Style fixes",
            "Add missing @Override markers",
            "Minor fix (typo)",
            "Fixes #12: typo in the help",
            "Add a regression test for the crash",
            "fixup! Fix the redirect",
            "fix: address review comments",
        ],
    );
}

#[test]
fn a_squashed_list_is_judged_by_its_title_and_first_commit() {
    let by_git = |first: &str, second: &str| {
        let listed = format!("commit b\nDate: Tue\n\n    {second}\n\ncommit a\nDate: Mon\n\n    {first}\n");
        format!("Squashed commit of the following:\n\n{listed}")
    };
    assert_all(true, &["Redirects (#4)\n\n* Fix the lost query\n\n* Rename", &by_git("Fix the redirect", "Rename")]);
    assert_all(false, &["Themes (#4)\n\n* Dark theme\n\n* Fix the colours", &by_git("Add themes", "Fix the colours")]);
}

#[test]
fn a_convention_changes_what_a_message_means() {
    for message in ["perf: fix the slow lookup", "Don't retry when the body was consumed"] {
        assert_eq!(Sketch::line(&["net: add a", "Fix b", "net: add c", message]).fixes(), [1, 3]);
        assert_eq!(Sketch::line(&["feat: a", "fix: b", "chore: c", message]).fixes(), [1]);
    }
    let ticketed = ["WEB-12 Show the error when logged out"; 10];
    assert_eq!(Sketch::line(&ticketed[..1]).fixes(), [0]);
    assert!(Sketch::line(&ticketed).fixes().is_empty());
    assert_all(false, &["Bug 99 - Add themes"]);
}

#[test]
fn the_title_of_a_merge_is_the_pull_request_s() {
    for message in [
        "Merge pull request #1 from fork/topic\n\nFix the redirect\n\nDetails.",
        "Merge branch 'topic' into 'main'\n\nFix the redirect\n\nSee merge request group/project!1",
        "Merge pull request 'Fix the redirect' (#1) from topic into main",
        "Merged in topic (pull request #1)\n\nFix the redirect",
        "Merged PR 1: Fix the redirect",
        "Auto merge of #1 - fork:topic, r=team\n\nFix the redirect",
        "Merge #1\n\n1: Fix the redirect r=team a=fork\n\nDetails.",
        "Merge \"Fix the redirect\" into main",
    ] {
        let mut graph = Sketch::line(&["Start"]);
        let merge = graph.merge(message, &["Keep the query"]);
        assert_eq!(cite(&graph.window().commits[0]).subject, "Fix the redirect", "{message}");
        assert_eq!(graph.fixes(), [merge], "{message}");
    }
    for message in ["Merge branch 'topic'", "Merge pull request #1 from fork/topic", "Merge the two tables"] {
        assert_eq!(cite(&Sketch::line(&[message]).window().commits[0]).subject, message);
    }
}

#[test]
fn a_trailer_is_found_after_a_huge_body() {
    let filler = "é word ".repeat(200_000);
    assert_all(true, &[&format!("Take the lock\n\n{filler}\nFixes: 1a2b3c4d5e6f")]);
    assert_all(false, &[&filler]);
}

#[test]
fn an_explicit_fix_outranks_an_ambiguous_label() {
    assert_all(
        true,
        &[
            "add: fix segfault",
            "ref: fix the lookup of packed names",
            "fix(release): wrong tag",
            "fix(ref): keep the proxy",
            "build: fix crash without an output folder",
            "[Fix #12] Raise on an empty list",
            "Allow empty images (fixes #12)",
            "Improve the fix for BZ 4312",
            "Fix signature help in comments",
        ],
    );
    assert_all(false, &["add: themes", "release: 1.2", "build: fix the flags", "test: fix a race", "fix(ci): a crash"]);
}

#[test]
fn other_languages_are_judged_as_english_is() {
    assert_all(
        true,
        &[
            "fix购物车为空",
            "【BUG】购物车为空",
            "解决购物车为空时报错",
            "修復結帳金額",
            "合計の計算を修正",
            "장바구니 오류 수정",
            "버그 수정",
            "Починил корзину",
            "Фикс корзины",
            "Устранена утечка памяти",
            "Arreglado el carrito",
            "Correção do carrinho",
            "Corriger le panier vide",
            "Warenkorb korrigiert",
        ],
    );
    assert_all(
        false,
        &[
            "docs：修复链接",
            "修复错别字",
            "添加购物车",
            "テストを修正",
            "デバッグ出力を追加",
            "오타 수정",
            "버튼 색상 수정",
            "Исправлена опечатка",
            "Добавлен префикс",
            "Фиксированная ширина",
            "Tippfehler behoben",
            "Corregir errata",
        ],
    );
}

#[test]
fn a_numbered_bug_is_a_fix_if_it_describes_a_defect() {
    let habit = ["Bug 1 - Add a theme. r=team"; 12];
    for (subject, is_fix) in [
        ("Crash in the parser", true),
        ("Video fails to play after seeking", true),
        ("Don't close the tab when a dialog is open", true),
        ("Missing null check in the loader", true),
        ("Add an error page", false),
        ("Remove the failure counter", false),
        ("Use the new table", false),
        ("Fix a typo", false),
    ] {
        let mut graph = Sketch::line(&habit);
        let commit = graph.push(&format!("Bug 12345 - {subject}. r=team"));
        assert_eq!(graph.fixes() == [commit], is_fix, "{subject}");
    }
}
