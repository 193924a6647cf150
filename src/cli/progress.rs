//! Showing on standard error that long work is going on.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::ProgressBar;

use crate::types::Progress;

/// Most runs end sooner, and show nothing.
const SILENCE: Duration = Duration::from_secs(1);
const TERMINAL_PERIOD: Duration = Duration::from_millis(100);
/// Often enough to show that a CI job is alive, without filling its log.
const LOG_PERIOD: Duration = Duration::from_secs(15);

/// What is being watched, and its spinner once that is on the terminal.
static WATCHED: Mutex<Option<(Arc<Progress>, Option<ProgressBar>)>> = Mutex::new(None);

/// Shows progress until [`stop`]: after a second on a terminal, and now and then in a log.
pub fn watch(progress: Arc<Progress>) {
    static WATCHER: LazyLock<()> = LazyLock::new(|| drop(std::thread::Builder::new().spawn(show)));
    stop();
    *WATCHED.lock().unwrap_or_else(PoisonError::into_inner) = Some((progress, None));
    LazyLock::force(&WATCHER);
}

fn show() {
    let is_terminal = std::io::stderr().is_terminal();
    std::thread::sleep(SILENCE);
    loop {
        std::thread::sleep(if is_terminal { TERMINAL_PERIOD } else { LOG_PERIOD });
        let Some((progress, spinner)) = &mut *WATCHED.lock().unwrap_or_else(PoisonError::into_inner) else { continue };
        match progress.state() {
            (_, "") => {}
            (done, task) if is_terminal => {
                spinner.get_or_insert_with(ProgressBar::new_spinner).set_message(format!("{done} {task}"));
            }
            (done, task) => drop(writeln!(std::io::stderr(), "linespots: {done} {task}")),
        }
    }
}

/// Stops showing progress, and clears its line.
pub fn stop() {
    if let Some((_, Some(spinner))) = WATCHED.lock().unwrap_or_else(PoisonError::into_inner).take() {
        spinner.finish_and_clear();
    }
}
