//! The verdict on each commit.

use super::JudgedCommit;
use crate::output::escape;
use crate::output::json::{FixJson, document};
use crate::output::text::{BOLD, DIM, citation, history, skipped};
use crate::types::Coverage;
use serde::Serialize;
use std::io::{self, Write};

/// Writes a line for each commit, which starts with `fix` if it is one.
pub fn text(coverage: &Coverage, commits: &[JudgedCommit], out: &mut dyn Write) -> io::Result<()> {
    for JudgedCommit { commit, is_fix, reason } in commits {
        let verdict = if *is_fix { "fix" } else { "-" };
        writeln!(
            out,
            "{BOLD}{verdict:3}{BOLD:#} {} {DIM}({}){DIM:#}",
            citation(commit),
            escape::plain(reason.as_bytes())
        )?;
    }
    writeln!(out, "\n{}.", history(coverage))?;
    skipped(coverage, out)
}

/// Writes the verdict on each commit.
pub fn json(coverage: &Coverage, commits: &[JudgedCommit], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct ListingJson<'a> {
        commits: Vec<CommitJson<'a>>,
    }
    #[derive(Serialize)]
    struct CommitJson<'a> {
        #[serde(flatten)]
        commit: FixJson<'a>,
        fix: bool,
        reason: &'a str,
    }
    let commits = commits.iter().map(|it| CommitJson {
        commit: FixJson::new(&it.commit, None),
        fix: it.is_fix,
        reason: &it.reason,
    });
    document(coverage, ListingJson { commits: commits.collect() }, out)
}
