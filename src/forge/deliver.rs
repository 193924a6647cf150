//! Rounds of reading, planning and writing, until the forge holds what the review says.

use super::github::GitHub;
use super::gitlab::GitLab;
use super::http::Http;
use super::marker::{Marker, Topic};
use super::patch::Diff;
use super::plan::{keep_one, plan};
use super::{Access, CommentWrite, Error, Forge, Plan, Policy, Service, Target};
use crate::review::Review;

/// Whether to carry a plan out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Read and write.
    Post,
    /// Only read.
    DryRun,
}

/// How a review's delivery ended.
#[derive(Debug)]
pub struct Delivery {
    /// The last round's plan. Its dismissals hold whatever the status.
    pub plan: Plan,
    /// What became of it.
    pub status: Status,
    /// The forge's reason for refusing new threads, whose findings then went to the summary.
    pub refusal: Option<String>,
}

/// What became of a plan.
#[derive(Debug)]
pub enum Status {
    /// It was carried out, or in a dry run would be.
    Done,
    /// The request's head is not the reviewed commit, so its comments are left to that head's run.
    OtherHead,
    /// The token may not write; with the forge's words.
    Forbidden(String),
}

/// Brings our comments on a pull or merge request in step with a review.
pub fn deliver(
    review: &Review,
    target: &Target,
    access: &Access,
    policy: Policy<'_>,
    mode: Mode,
) -> Result<Delivery, Error> {
    let http = Http::new(target.service, access)?;
    let mut forge: Box<dyn Forge> = match target.service {
        Service::GitHub => Box::new(GitHub::pull_request(&http, target)),
        Service::GitLab => Box::new(GitLab::new(&http, target)),
    };
    let mut delivery = Delivery { plan: Plan::default(), status: Status::Done, refusal: None };
    match http.persist(|| delivery.round(&mut *forge, review, policy, mode)) {
        Err(Error::Forbidden(answer)) => delivery.status = Status::Forbidden(answer),
        other => other?,
    }
    Ok(delivery)
}

impl Delivery {
    fn round(&mut self, forge: &mut dyn Forge, review: &Review, policy: Policy<'_>, mode: Mode) -> Result<(), Error> {
        let conversation = forge.read()?;
        let is_current = conversation.head.is_some() && conversation.head == review.head;
        let mut diff = Diff::default();
        if is_current && self.refusal.is_none() && !review.findings.is_empty() {
            diff = forge.diff(&review.findings.iter().map(|finding| finding.path.as_slice()).collect::<Vec<_>>())?;
        }
        self.plan = plan(review, &conversation.comments, &diff, policy);
        if !is_current {
            self.status = Status::OtherHead;
        } else if mode == Mode::Post {
            if !self.plan.threads.is_empty() {
                match forge.open(&self.plan.threads) {
                    // The forge does not say which threads it took, so look again; the rest go to the summary.
                    Err(Error::Invalid(answer)) => {
                        self.refusal = Some(answer);
                        return self.round(forge, review, policy, mode);
                    }
                    other => other?,
                }
            }
            self.plan.changes.iter().try_for_each(|change| forge.apply(change))?;
        }
        Ok(())
    }
}

/// Keeps one comment of ours on a GitHub issue, holding the Markdown `text`, or none for no text.
///
/// Returns the writes that it took, or in a dry run would take.
pub fn keep_issue_comment(
    text: Option<&str>,
    issue: &Target,
    access: &Access,
    mode: Mode,
) -> Result<Vec<CommentWrite>, Error> {
    let http = Http::new(Service::GitHub, access)?;
    let mut forge = GitHub::issue(&http, issue);
    http.persist(|| {
        let changes = keep_one(&forge.read()?.comments, &Marker { topic: Topic::Locate, key: None }, text);
        if mode == Mode::Post {
            changes.iter().try_for_each(|change| forge.apply(change))?;
        }
        Ok(changes)
    })
}
