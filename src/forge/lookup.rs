//! Finding a pull request by its head, since a `workflow_run` event does not name one that comes from a fork.

use serde::Deserialize;

use super::http::Http;
use super::{Access, Error, Service};
use crate::types::ObjectId;

/// An open pull request on GitHub.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PullRequest {
    /// Its number within the project.
    pub number: u64,
    /// The commit that it goes into.
    pub base: ObjectId,
}

#[derive(Deserialize)]
struct ListedPull {
    number: u64,
    base: PullBranch,
    head: PullBranch,
}

#[derive(Deserialize)]
struct PullBranch {
    /// `OWNER:BRANCH`.
    label: Option<String>,
    sha: String,
}

impl PullBranch {
    fn commit(&self) -> Option<ObjectId> {
        ObjectId::from_hex(self.sha.as_bytes())
    }
}

/// The newest open pull request of `project` (`OWNER/NAME`) whose head is this commit on this owner's branch.
///
/// `None` if it was closed or has had another push.
pub fn find_pull_request(
    access: &Access,
    project: &str,
    head_sha: ObjectId,
    head_owner: &str,
    head_branch: &str,
) -> Result<Option<PullRequest>, Error> {
    let http = Http::new(Service::GitHub, access)?;
    let label = format!("{head_owner}:{head_branch}");
    let encoded = percent_encoding::utf8_percent_encode(&label, percent_encoding::NON_ALPHANUMERIC);
    let list = format!("{}/repos/{project}/pulls?state=open&head={encoded}&per_page=100", http.root());
    // Anybody can push a commit to their own fork, and GitHub ignores a filter that it cannot read. So check both.
    let is_wanted =
        |pull: &ListedPull| pull.head.label.as_ref() == Some(&label) && pull.head.commit() == Some(head_sha);
    let mut found = None;
    http.persist(|| {
        http.pages(&list, |page: Vec<ListedPull>| {
            found = page.into_iter().find(is_wanted);
            found.is_none()
        })
    })?;
    let described = |pull: ListedPull| match pull.base.commit() {
        Some(base) => Ok(PullRequest { number: pull.number, base }),
        None => Err(Error::Unexpected(format!("pull request {} has no base commit", pull.number))),
    };
    found.map(described).transpose()
}
