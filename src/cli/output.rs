//! Standard output for results, and standard error for everything else.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;

use super::args::Format;
use super::progress;
use crate::output::{escape, wording};
use crate::types::Coverage;

const BUFFER_BYTES: usize = 1 << 16;

/// Writes a result. A reader that has seen enough, as `head` has, is no error.
pub fn print(format: Format, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    progress::stop();
    let stdout = io::stdout().lock();
    let written = if format == Format::Text {
        let mut styled = Vec::new();
        write(&mut styled)?;
        match AutoStream::choice(&stdout) {
            // In one write, where the stream would make one for each stretch between two styles.
            ColorChoice::Never => { stdout }.write_all(&anstream::adapter::strip_bytes(&styled).into_vec()),
            choice => AutoStream::new(stdout, choice).write_all(&styled),
        }
    } else {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, stdout);
        write(&mut out).and_then(|()| out.flush())
    };
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

/// Writes a message. It may quote anything: each line is made safe for a terminal and a CI log.
pub fn note(message: impl std::fmt::Display) {
    progress::stop();
    for line in message.to_string().lines() {
        // There is nowhere left to report a failure to write this.
        let _ = writeln!(io::stderr(), "{}", escape::plain(line.as_bytes()));
    }
}

/// Says what a result lacks, where its format does not.
pub fn caveats(format: Format, coverage: &Coverage) {
    if format != Format::Text {
        wording::skipped(coverage).iter().for_each(note);
    }
    if coverage.fixes == 0 {
        note(wording::no_fixes(coverage));
    }
}
