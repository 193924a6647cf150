//! Running git itself.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

/// Runs a command that reads all of its input before it writes. Gives its output, or what it said on failing.
pub(super) fn run(git: &mut Command, input: &str) -> io::Result<Result<Vec<u8>, String>> {
    let mut git = git.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // If git has stopped reading, its own message says why.
    let _ = git.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = git.wait_with_output()?;
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(output.stderr.trim().to_str_lossy().into_owned()) })
}
