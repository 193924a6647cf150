//! Telling the user what went wrong, and what to do next.

use super::{Exit, output};
use crate::{analysis, git};

/// Wrong usage or configuration.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

/// An error of usage or configuration. The message names the cause and the next step.
pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Usage(message.into()).into()
}

/// Prints an error, and gives its exit code.
pub fn report(error: &anyhow::Error) -> Exit {
    let (exit, help) = diagnose(error);
    output::note(format_args!("error: {error:#}"));
    if let Some(help) = help {
        output::note(format_args!("help: {help}"));
    }
    exit
}

/// An error's exit code, and the next step if its message does not give it.
pub fn diagnose(error: &anyhow::Error) -> (Exit, Option<&'static str>) {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(analysis::Error::Git(error)), _) | (_, Some(error)) => diagnose_git(error),
        (Some(analysis::Error::NoSuchPath(_)), _) => {
            (Exit::Usage, Some("check the spelling; only committed files have scores"))
        }
        (Some(_), _) => (Exit::Usage, None),
        _ if error.is::<Usage>() => (Exit::Usage, None),
        _ => (Exit::Failed, None),
    }
}

fn diagnose_git(error: &git::Error) -> (Exit, Option<&'static str>) {
    use git::Error::*;
    let (exit, help) = match error {
        UnknownRevision(_) => (Exit::Usage, "check the spelling, or get the commit with `git fetch`"),
        Bare => (Exit::Usage, "name two commits with --base and --head"),
        Open { .. } => (Exit::Failed, "run linespots inside a git clone, or name one with -C DIR"),
        Reftable => (Exit::Failed, "run `git refs migrate --ref-format=files`, or use another clone"),
        NoCommits => (Exit::Failed, "linespots goes by history; run it once there are commits"),
        Unrelated(..) => (Exit::Failed, "name the branch that this change started from with --base"),
        Shallow(_) => (Exit::Failed, "run `git fetch --unshallow`"),
        MissingObject(_) => {
            (Exit::Failed, "in a partial clone, run `git fetch --refetch --no-filter`; otherwise run `git fsck`")
        }
        MissingFile(_) => {
            (Exit::Failed, "run `git fetch --refetch --no-filter`, or leave such files out with --skip-missing")
        }
        Corrupt { .. } | Read { .. } => (Exit::Failed, "run `git fsck`, or clone the repository again"),
        Fetch(_) => (
            Exit::Failed,
            "let git reach the remote, or check out all history (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)",
        ),
        Conflict(_) => (Exit::Failed, "resolve it and run `git add`"),
    };
    (exit, Some(help))
}
