//! A hotspot is an edit that replaces what a fix wrote. One that plainly keeps the fix is none.

use crate::support::{Import, Repo, after, assert_rows, before, source, summary};

const PATH: &str = "net/socket.js";
const PATCH: &str = "\
export function close(socket, timer) {
  socket.pause();
-  socket.destroy();
+  socket.flushThenEnd(LINGER_MILLIS);
+  if (timer.isArmed) timer.cancel();
  return socket.id;
}
";
const REWRITE: (&str, &str) = ("flushThenEnd(LINGER_MILLIS)", "shutdown(WRITE_SIDE)");
const NARROWING: (&str, &str) = ("(timer.isArmed)", "(timer.isArmed && socket.isIdle)");

#[test]
fn a_hotspot_takes_something_of_the_fix_away() {
    let rows = [
        (REWRITE, "Close sooner", "hotspot close"),
        (("timer.isArmed", "socket.hasDeadline"), "Keep timers", "hotspot close"),
        (("(timer.isArmed)", "(timer.isArmed || timer.isPaused)"), "Cancel more timers", ""),
        (("LINGER_MILLIS", "LINGER_MILLIS, signal"), "Take a signal", ""),
        (("timer.isArmed", "timer.isArmedNow"), "Use the new name", ""),
        // A slight edit counts when one fix narrows another.
        (NARROWING, "Keep timers", ""),
        (NARROWING, "Fix a lost timer", "hotspot close"),
        (REWRITE, "Silence a warning", ""),
        (REWRITE, "Remove lingering", ""),
        (REWRITE, "Remove unnecessary lingering", "hotspot close"),
        (REWRITE, "Release v2.1.0", ""),
    ];
    assert_rows(rows.map(|((from, to), message, wanted)| {
        let review = Repo::fixed(&[(PATH, PATCH)]).replace(PATH, from, to).try_out(message);
        ((to, message), summary(&review["findings"]), wanted)
    }));
}

#[test]
fn a_fix_that_moves_into_a_helper_is_kept() {
    let repo = Repo::fixed(&[(PATH, PATCH)]);
    let helper = "function drain(stream) {\n  stream.flushThenEnd(LINGER_MILLIS);\n}\n\nexport function close";
    repo.replace(PATH, "socket.flushThenEnd(LINGER_MILLIS)", "drain(socket)");
    assert_eq!(repo.replace(PATH, "export function close", helper).told(), "");
}

#[test]
fn a_line_that_comes_back_counts_even_in_tidying() {
    let repo = Repo::fixed(&[(PATH, PATCH)]);
    let with = |line: &str| {
        repo.replace(PATH, "LINGER_MILLIS);", &format!("limit(CLOSES));\n  {line}")).try_out("Silence a warning")
    };
    assert_eq!(summary(&with("socket.destroy();")["findings"]), "hotspot close");
    assert_eq!(summary(&with("metrics.count();")["findings"]), "");
}

#[test]
fn a_deletion_is_told_as_no_more_than_that() {
    let repo = Repo::fixed(&[(PATH, "function close(socket) {\n+  socket.flush(LINGER);\n  socket.end();\n}\n")]);
    let message =
        repo.replace(PATH, "  socket.flush(LINGER);\n", "").try_out("Simplify")["findings"][0]["message"].take();
    assert!(message.as_str().unwrap().starts_with("Undone fix: this removes code in close() that a fix put there"));
}

#[test]
fn a_fix_that_gives_way_to_new_code_is_not_taken_back() {
    let patch = "function send(text) {\n-  write(text.trim());\n+  write((text || '').trim());\n}\n";
    let repo = Repo::fixed(&[(PATH, patch)]);
    assert_eq!(repo.replace(PATH, "(text || '')", "text").told(), "undone-fix send");
    repo.replace(PATH, "send(text) {", "send(text, cleaned = text ?? EMPTY) {");
    let told = repo.replace(PATH, "(text || '')", "cleaned").told();
    assert!(!told.contains("undone-fix"), "{told}");
}

#[test]
fn an_old_fix_counts_if_its_comment_goes_with_it() {
    let comment = "  // Peers miss the last bytes without this.\n";
    let fixed = after(PATCH).replace("  socket.flush", &format!("{comment}  socket.flush"));
    let rewritten = fixed.replace(REWRITE.0, REWRITE.1);
    assert_rows([(rewritten.replace(comment, ""), "hotspot close"), (rewritten, "")].map(|(text, wanted)| {
        let mut import = Import::default();
        import.next("Add sockets").write(PATH, before(PATCH));
        import.next("Fix lost bytes on close").write(PATH, &fixed);
        (0..2100).for_each(|number| _ = import.next("Count").write("count.js", format!("count({number});")));
        let findings = import.next("Tune").write(PATH, &text).finish().findings();
        (text, summary(&findings.into()), wanted)
    }));
}

#[test]
fn a_new_version_number_is_no_hotspot() {
    let repo = Repo::fixed(&[(
        "tools.js",
        "-export const compiler = load('4.1.0');\n+export const compiler = load('4.2.7');\n",
    )]);
    assert_eq!(repo.replace("tools.js", "4.2.7", "5.3.8").told(), "");
    assert_eq!(repo.replace("tools.js", "'4.2.7'", "newest()").told().split(' ').next(), Some("hotspot"));
}

#[test]
fn the_quoted_part_of_a_fix_is_the_one_at_stake() {
    let far = source("setting", 30);
    let patch = format!("-export const linger = 0;\n+export const linger = pick(SHORT);\n{far}{PATCH}");
    let repo = Repo::fixed(&[(PATH, &patch)]);
    repo.replace(PATH, "pick(SHORT)", "pick(SHORT, unit)").replace(PATH, REWRITE.0, REWRITE.1);
    let quoted = repo.try_out("Close sooner")["findings"][0]["fixes"][0]["patch"].take();
    assert!(quoted.as_str().unwrap().contains("+  socket.flushThenEnd"), "{quoted}");
}

#[test]
fn other_teams_do_not_use_up_the_window() {
    let mut import = Import::default();
    import.next("Add sockets").write(PATH, before(PATCH));
    import.next("Fix lost bytes on close").write(PATH, after(PATCH));
    (0..2100).for_each(|number| _ = import.next("Count").write("other/count.js", format!("count({number});")));
    let repo = import.finish();
    let read = |args: &[&str]| repo.json(&[&["scan"], args].concat())["history"]["commits"].as_u64().unwrap();
    assert_eq!([read(&[]), read(&["other"]), read(&["net", "--depth", "2000"])], [2000; 3]);
    assert_eq!([read(&["net"]), read(&["--include", "net/"])], [2102; 2]);
    assert_eq!(repo.json(&["scan", "net"])["ranges"][0]["fixes"][0]["subject"], "Fix lost bytes on close");
}
