//! A hotspot is an edit that replaces what a fix wrote. One that plainly keeps the fix is none.

use crate::support::{Import, Repo, after, assert_rows, before, summary};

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

#[test]
fn a_hotspot_takes_something_of_the_fix_away() {
    let rows = [
        (REWRITE, "Close sooner", "hotspot close"),
        (("(timer.isArmed)", "(timer.isArmed && socket.isIdle)"), "Keep timers", "hotspot close"),
        (("(timer.isArmed)", "(timer.isArmed || timer.isPaused)"), "Cancel more timers", ""),
        (("LINGER_MILLIS", "LINGER_MILLIS, signal"), "Take a signal", ""),
        (("timer.isArmed", "timer.isArmedNow"), "Use the new name", ""),
        (("(timer.isArmed)", "(timer.isArmed && socket.isIdle)"), "Fix a lost timer", ""),
        (("(timer.isArmed)", "(timer.isArmed && socket.isIdle)"), "Silence a warning", ""),
        (REWRITE, "Silence a warning", "hotspot close"),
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
fn a_fix_from_before_the_window_counts_only_if_much_of_it_goes() {
    let narrowing = ("(timer.isArmed)", "(timer.isArmed && socket.isIdle)");
    assert_rows([(REWRITE, "hotspot close"), (narrowing, "")].map(|((from, to), wanted)| {
        let mut import = Import::default();
        import.next("Add sockets").write(PATH, before(PATCH));
        import.next("Fix lost bytes on close").write(PATH, after(PATCH));
        (0..2100).for_each(|number| _ = import.next("Count").write("count.js", format!("count({number});")));
        let findings = import.next("Tune").write(PATH, after(PATCH).replace(from, to)).finish().findings();
        (to, summary(&findings.into()), wanted)
    }));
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
