//! What a CI job's variables and event file say: which change to review, and where to post.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::context::is_set;
use crate::forge::{Access, Service, Target};
use crate::output::Links;
use crate::types::ObjectId;

/// A job on GitHub Actions or GitLab CI.
#[derive(Clone, Copy, Debug)]
pub struct Ci {
    pub service: Service,
}

/// The change that a job is about.
#[derive(Debug)]
pub struct JobChange {
    pub base: Base,
    /// Never the forge's test merge, whose line numbers are not the request's.
    pub head: ObjectId,
}

/// What a change is compared with.
#[derive(Debug)]
pub enum Base {
    Commit(ObjectId),
    /// A branch of the remote, which the checkout may lack.
    Branch(String),
}

/// The pull or merge request that a job is about.
#[derive(Debug)]
pub struct Request {
    pub target: Target,
    /// Whether the job checks it in GitHub's merge queue, on a commit that is not its head.
    pub is_queued: bool,
}

/// Why a job's settings cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not set, or is not what the CI sets it to")]
    Variable(&'static str),
    #[error("cannot read the file that {name} names: {cause}")]
    File { name: &'static str, cause: String },
    #[error("the event in GITHUB_EVENT_PATH has no valid {0}")]
    Event(&'static str),
    #[error("cannot post to Gitea or Forgejo, which would put the comments on the wrong lines")]
    Gitea,
}

impl Ci {
    /// The job that this process runs in, if any.
    pub fn detect() -> Option<Self> {
        let services = [("GITHUB_ACTIONS", Service::GitHub), ("GITLAB_CI", Service::GitLab)];
        services.into_iter().find(|(name, _)| is_set(name)).map(|(_, service)| Self { service })
    }

    /// The change to review; `None` if the job does not say.
    pub fn change(self) -> Result<Option<JobChange>, Error> {
        match self.service {
            Service::GitHub => github_change(&event()?),
            Service::GitLab => Ok(gitlab_change()),
        }
    }

    /// Links to the repository's commits. For a merge request from a fork, to those of its target.
    pub fn links(self) -> Option<Links> {
        match self.service {
            Service::GitHub => {
                Links::github(&format!("{}/{}", variable("GITHUB_SERVER_URL")?, variable("GITHUB_REPOSITORY")?))
            }
            Service::GitLab => Links::gitlab(&variable("CI_MERGE_REQUEST_PROJECT_URL").or(variable("CI_PROJECT_URL"))?),
        }
    }

    /// The request to post on; `None` for a push, a schedule and the like.
    pub fn request(self) -> Result<Option<Request>, Error> {
        let (number, is_queued) = match self.service {
            Service::GitHub => {
                let event = event()?;
                let queued = event["merge_group"]["head_ref"].as_str().and_then(queued_number);
                (event["pull_request"]["number"].as_u64().or(event["number"].as_u64()).or(queued), queued.is_some())
            }
            Service::GitLab => (variable("CI_MERGE_REQUEST_IID").and_then(|number| number.parse().ok()), false),
        };
        number.map(|number| Ok(Request { target: self.target(number)?, is_queued })).transpose()
    }

    /// The issue that a GitHub event is about, with its title and body as one text.
    pub fn issue(self) -> Result<Option<(Target, String)>, Error> {
        let event = if self.service == Service::GitHub { event()? } else { Value::Null };
        let [title, body] = ["title", "body"].map(|field| event["issue"][field].as_str().unwrap_or_default());
        event["issue"]["number"]
            .as_u64()
            .map(|number| Ok((self.target(number)?, format!("{title}\n\n{body}"))))
            .transpose()
    }

    fn target(self, number: u64) -> Result<Target, Error> {
        let name = match self.service {
            Service::GitHub => "GITHUB_REPOSITORY",
            Service::GitLab => "CI_MERGE_REQUEST_PROJECT_ID",
        };
        // It becomes part of a path in the API.
        let is_name = |text: &String| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._/".contains(&byte));
        Ok(Target {
            service: self.service,
            project: variable(name).filter(is_name).ok_or(Error::Variable(name))?,
            number,
        })
    }

    /// The file for the step's summary, on GitHub.
    pub fn step_summary(self) -> Option<PathBuf> {
        path("GITHUB_STEP_SUMMARY").filter(|_| self.service == Service::GitHub)
    }

    /// The variable that holds the token.
    pub fn token_variable(self) -> &'static str {
        match self.service {
            Service::GitHub => "GITHUB_TOKEN",
            Service::GitLab => "GITLAB_TOKEN",
        }
    }

    /// How to reach the API; `None` without a token that could post. There is no default address.
    pub fn access(self, time_limit: Duration) -> Result<Option<Access>, Error> {
        let (api_name, roots_name) = match self.service {
            Service::GitHub => ("GITHUB_API_URL", "NODE_EXTRA_CA_CERTS"),
            Service::GitLab => ("CI_API_V4_URL", "CI_SERVER_TLS_CA_FILE"),
        };
        let api = variable(api_name).and_then(|url| Url::parse(&url).ok());
        let is_gitea = ["GITEA_ACTIONS", "FORGEJO_ACTIONS"].into_iter().any(is_set)
            || api.as_ref().is_some_and(|api| api.path().trim_end_matches('/').ends_with("/api/v1"));
        if is_gitea {
            return Err(Error::Gitea);
        }
        let token = variable(self.token_variable()).filter(|token| Some(token) != variable("CI_JOB_TOKEN").as_ref());
        let Some(token) = token else { return Ok(None) };
        Ok(Some(Access {
            api: api.filter(|api| matches!(api.scheme(), "http" | "https")).ok_or(Error::Variable(api_name))?,
            token: token.into(),
            extra_roots: file(roots_name)?.unwrap_or_default(),
            time_limit,
        }))
    }
}

fn github_change(event: &Value) -> Result<Option<JobChange>, Error> {
    let id = |pointer: &'static str| event.pointer(pointer).and_then(Value::as_str).and_then(commit);
    let pair = |base, head| {
        let (base, head) = (id(base).ok_or(Error::Event(base))?, id(head).ok_or(Error::Event(head))?);
        Ok(Some(JobChange { base: Base::Commit(base), head }))
    };
    if event["pull_request"].is_object() {
        return pair("/pull_request/base/sha", "/pull_request/head/sha");
    }
    if event["merge_group"].is_object() {
        return pair("/merge_group/base_sha", "/merge_group/head_sha");
    }
    // For an annotated tag, `after` is the tag and GITHUB_SHA its commit.
    let Some(head) = commit_in("GITHUB_SHA").or(id("/after")) else { return Ok(None) };
    let default_branch = event["repository"]["default_branch"].as_str();
    let is_default = event["ref"].as_str().and_then(|name| name.strip_prefix("refs/heads/")) == default_branch;
    let base = match (id("/before"), default_branch) {
        _ if event["deleted"] == true => Base::Commit(head),
        // After a rebase, the commits since `before` would include the default branch's.
        (Some(before), _) if is_default || event["forced"] != true => Base::Commit(before),
        (_, Some(branch)) => Base::Branch(branch.to_owned()),
        (Some(before), None) => Base::Commit(before),
        (None, None) => return Ok(None),
    };
    Ok(Some(JobChange { base, head }))
}

fn gitlab_change() -> Option<JobChange> {
    // Merged-result and merge-train pipelines run on a test merge; only they name the source branch's commit.
    let head = commit_in("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA").or(commit_in("CI_COMMIT_SHA"))?;
    let default_branch = variable("CI_DEFAULT_BRANCH");
    let before = commit_in("CI_COMMIT_BEFORE_SHA").map(Base::Commit);
    let base = if let Some(base) = commit_in("CI_MERGE_REQUEST_DIFF_BASE_SHA") {
        Base::Commit(base)
    } else if let Some(branch) = variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME") {
        Base::Branch(branch)
    } else if variable("CI_COMMIT_BRANCH") == default_branch {
        before.or(default_branch.map(Base::Branch))?
    } else {
        // Nothing tells a force push from another, so a branch is reviewed as a whole.
        default_branch.map(Base::Branch).or(before)?
    };
    Some(JobChange { base, head })
}

/// The pull request in `refs/heads/gh-readonly-queue/main/pr-7-BASE`.
fn queued_number(queue_ref: &str) -> Option<u64> {
    queue_ref.rsplit('/').next()?.strip_prefix("pr-")?.split('-').next()?.parse().ok()
}

fn event() -> Result<Value, Error> {
    let name = "GITHUB_EVENT_PATH";
    let Some(bytes) = file(name)? else { return Ok(Value::Null) };
    serde_json::from_slice(&bytes).map_err(|error| Error::File { name, cause: error.to_string() })
}

fn file(name: &'static str) -> Result<Option<Vec<u8>>, Error> {
    path(name).map(std::fs::read).transpose().map_err(|error| Error::File { name, cause: error.to_string() })
}

fn path(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from)
}

/// An empty variable counts as unset: that is what a fork's job gets for a secret.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn commit_in(name: &str) -> Option<ObjectId> {
    commit(&variable(name)?)
}

/// All zeros stand for "none", as for the commit before a new branch.
fn commit(hex: &str) -> Option<ObjectId> {
    ObjectId::from_hex(hex.as_bytes()).filter(|id| !id.is_null())
}
