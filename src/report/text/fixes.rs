//! The verdict on each commit.

use std::io::{self, Write};

use super::{BOLD, DIM, citation, history, skipped};
use crate::analysis::{Basis, JudgedCommit};
use crate::report::escape;

/// Writes a line for each commit, which starts with `fix` if it is one.
pub fn fixes(basis: &Basis, commits: &[JudgedCommit], out: &mut dyn Write) -> io::Result<()> {
    for JudgedCommit { commit, is_fix, reason } in commits {
        let verdict = if *is_fix { "fix" } else { "-" };
        writeln!(
            out,
            "{BOLD}{verdict:3}{BOLD:#} {} {DIM}({}){DIM:#}",
            citation(commit),
            escape::plain(reason.as_bytes())
        )?;
    }
    writeln!(out, "\n{}.", history(basis))?;
    skipped(basis, out)
}
