//! What tables in CSV share.

use std::io;

use bstr::BString;

use super::escape;

/// A path that no spreadsheet reads as a formula, and no terminal as a command.
pub fn cell(path: &BString) -> String {
    let is_formula = path.trim_ascii_start().first().is_some_and(|first| b"=+-@".contains(first));
    let guard = if is_formula || path.starts_with(b"\t") || path.starts_with(b"\r") { "./" } else { "" };
    format!("{guard}{}", escape::plain(path))
}

/// Keeps the kind of a failed write, by which a closed pipe is known.
pub fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
