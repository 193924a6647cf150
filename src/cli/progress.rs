//! Showing on standard error that long work is going on.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::model::Progress;

const CLEAR_LINE: &str = "\r\x1b[K";

/// What is being watched, and whether a line about it is on the terminal.
static WATCHED: Mutex<(Option<Arc<Progress>>, bool)> = Mutex::new((None, false));

/// Shows progress until [`stop`]: after a second on a terminal, and now and then in a log.
pub fn watch(progress: Arc<Progress>) {
    static WATCHER: std::sync::Once = std::sync::Once::new();
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner).0 = Some(progress);
    WATCHER.call_once(|| drop(std::thread::Builder::new().spawn(show)));
}

fn show() {
    let is_terminal = std::io::stderr().is_terminal();
    std::thread::sleep(Duration::from_secs(1));
    loop {
        std::thread::sleep(Duration::from_millis(if is_terminal { 100 } else { 15_000 }));
        let (progress, is_shown) = &mut *WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((done, task)) = progress.as_deref().map(Progress::state).filter(|(_, task)| !task.is_empty()) {
            let (start, end) = if is_terminal { (CLEAR_LINE, "") } else { ("", "\n") };
            let _ = write!(std::io::stderr(), "{start}linespots: {done} {task}{end}");
            *is_shown = is_terminal;
        }
    }
}

/// Stops showing progress, and clears its line.
pub fn stop() {
    let (_, was_shown) = std::mem::take(&mut *WATCHED.lock().unwrap_or_else(PoisonError::into_inner));
    if was_shown {
        let _ = write!(std::io::stderr(), "{CLEAR_LINE}");
    }
}
