//! A repository with a request from `topic` into `main`, its forge, and the CI jobs that review it.
//!
//! The findings are undone fixes, which depend on no model's thresholds.

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

pub use linespots::forge::Service::{self, GitHub, GitLab};
use serde_json::{Value, json};

use super::server::{Request, Server};
use super::state::{State, TOKEN, Thread};
use super::{fake_github, fake_gitlab};
use crate::support::{Repo, Run, source};

pub const BOTH: [Service; 2] = [GitHub, GitLab];
pub const FILES: [&str; 3] = ["src/cart.js", "src/order.js", "src/price.js"];
pub const LINE: usize = 20;

pub struct World {
    pub service: Service,
    pub repo: Repo,
    pub server: Server,
    state: Arc<Mutex<State>>,
}

/// Commits a file of 60 lines, and then a fix of its [`LINE`].
pub fn add_fixed_file(repo: &Repo, path: &str, subject: &str) {
    repo.write(path, source(&stem(path), 60)).commit("Add a module");
    repo.set_line(path, LINE, &fixed(path, LINE)).commit(subject);
}

pub fn fixed(path: &str, line: usize) -> String {
    format!("if ({0}_items{line}.length > 0) {0}_mean{line} = total / {0}_items{line}.length;", stem(path))
}

pub fn unfixed(path: &str, line: usize) -> String {
    source(&stem(path), line).lines().last().unwrap().to_owned()
}

pub fn undo(repo: &Repo, path: &str) {
    repo.set_line(path, LINE, &unfixed(path, LINE));
}

fn stem(path: &str) -> String {
    path.chars().rev().filter(char::is_ascii_alphanumeric).take(8).collect()
}

/// A history with a fix in each of these files, and on `topic` a commit that undoes them.
pub fn undoing(paths: &[&str]) -> Repo {
    let repo = Repo::new();
    paths.iter().for_each(|path| add_fixed_file(&repo, path, "fix: guard against an empty list"));
    repo.branch("topic");
    paths.iter().for_each(|path| undo(&repo, path));
    repo.commit("Simplify");
    repo
}

/// Keeps a value for `.ci/peers/openapi.sh`, when that runs the tests.
pub fn record(suffix: &str, value: &Value) {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    if let Some(folder) = std::env::var_os("LINESPOTS_TEST_RECORD") {
        let name = format!("{}.{suffix}", COUNT.fetch_add(1, Ordering::SeqCst));
        std::fs::write(PathBuf::from(folder).join(name), value.to_string()).unwrap();
    }
}

impl World {
    pub fn new(service: Service, repo: Repo) -> Self {
        Self::with_tls(service, repo, None)
    }

    pub fn with_tls(service: Service, repo: Repo, tls: Option<Arc<rustls::ServerConfig>>) -> Self {
        let state = Arc::new(Mutex::new(State { repository: repo.path().to_owned(), ..State::default() }));
        let shared = state.clone();
        let server = Server::start(tls, move |request| match service {
            GitLab => shared.lock().unwrap().answer(request, fake_gitlab::route),
            GitHub => {
                let Request { method, path, query, body, .. } = request;
                record("github.json", &json!({ "method": method, "path": path, "query": query, "body": body }));
                shared.lock().unwrap().answer(request, fake_github::route)
            }
        });
        Self { service, repo, server, state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn threads(&self) -> Vec<Thread> {
        self.state().threads.clone()
    }

    /// Each thread's path and line, sorted; a comment on the whole request is `summary`.
    pub fn places(&self) -> Vec<String> {
        let place = |thread: Thread| thread.place.map_or("summary".to_owned(), |it| format!("{}:{}", it.path, it.line));
        let mut places: Vec<_> = self.threads().into_iter().map(place).collect();
        places.sort();
        places
    }

    pub fn summary(&self) -> String {
        self.threads().into_iter().find(|thread| thread.place.is_none()).unwrap().notes.remove(0).body
    }

    /// How many writes were sent since the requests were last taken.
    pub fn writes(&self) -> usize {
        self.server.take_requests().iter().filter(|request| request.is_write()).count()
    }

    /// The variables that hold the token and the API's address.
    pub fn variables(&self) -> (&'static str, &'static str) {
        match self.service {
            GitHub => ("GITHUB_TOKEN", "GITHUB_API_URL"),
            GitLab => ("GITLAB_TOKEN", "CI_API_V4_URL"),
        }
    }

    pub fn api(&self, origin: &str) -> String {
        format!("{origin}/api/{}", if self.service == GitHub { "v3" } else { "v4" })
    }

    /// `linespots review` in a job that is about no change yet.
    pub fn bare_job(&self, checkout: &Repo) -> Command {
        let mut job = checkout.linespots();
        let (token, api) = self.variables();
        job.arg("review").env(token, TOKEN).env(api, self.api(&self.server.origin()));
        match self.service {
            GitHub => job
                .envs([("GITHUB_ACTIONS", "true"), ("GITHUB_REPOSITORY", "acme/shop")])
                .env("GITHUB_SERVER_URL", "https://forge.example")
                .env("GITHUB_SHA", checkout.git(&["rev-parse", "HEAD"]))
                .env("GITHUB_STEP_SUMMARY", checkout.join(".git/summary.md")),
            GitLab => job
                .envs([("GITLAB_CI", "true"), ("CI_DEFAULT_BRANCH", "main"), ("CI_JOB_TOKEN", "job-token")])
                .env("CI_PROJECT_URL", "https://forge.example/acme/shop")
                .env("CI_COMMIT_SHA", checkout.git(&["rev-parse", "HEAD"])),
        };
        job
    }

    /// A job on GitHub for an event.
    pub fn event_job(&self, checkout: &Repo, event: &Value) -> Command {
        checkout.write(".git/event.json", event.to_string());
        let mut job = self.bare_job(checkout);
        job.env("GITHUB_EVENT_PATH", checkout.join(".git/event.json"));
        job
    }

    /// The request's job. On GitLab it is a merged-result pipeline unless the request's head is checked out.
    pub fn job_in(&self, checkout: &Repo) -> Command {
        let (base, head) = (self.repo.git(&["rev-parse", "main"]), self.repo.git(&["rev-parse", "topic"]));
        if self.service == GitHub {
            let request = json!({ "number": 7, "base": { "sha": base }, "head": { "sha": head } });
            return self.event_job(checkout, &json!({ "pull_request": request }));
        }
        let is_detached = checkout.git(&["rev-parse", "HEAD"]) == head;
        let mut job = self.bare_job(checkout);
        job.envs([("CI_MERGE_REQUEST_PROJECT_ID", "42"), ("CI_MERGE_REQUEST_IID", "7")])
            .env("CI_MERGE_REQUEST_DIFF_BASE_SHA", self.repo.git(&["merge-base", "main", "topic"]))
            .env("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", if is_detached { "" } else { &head });
        job
    }

    pub fn job(&self) -> Command {
        self.job_in(&self.repo)
    }

    /// Runs the request's job with `--post`, and sees that the token is not printed.
    #[track_caller]
    pub fn post(&self, args: &[&str]) -> Run {
        let run = Run::of(self.job().arg("--post").args(args));
        assert!(!run.stdout.contains(TOKEN) && !run.stderr.contains(TOKEN), "{run:?}");
        run
    }

    /// What CI checks out: one commit, detached, with no branches.
    pub fn checkout(&self, revision: &str) -> Repo {
        let checkout = Repo::new();
        checkout.git(&["remote", "add", "origin", &format!("file://{}", self.repo.path().display())]);
        checkout.git(&["fetch", "--quiet", "--depth=1", "origin", revision]);
        checkout.git(&["checkout", "--quiet", "--detach", "FETCH_HEAD"]);
        checkout
    }

    /// Makes the forge's test merge of the request, and gives its name.
    pub fn test_merge(&self) -> &'static str {
        self.repo.git(&["switch", "--quiet", "--detach", "main"]);
        let merge = self.repo.merge("topic", "Merge the request");
        self.repo.switch("topic").git(&["update-ref", "refs/pull/7/merge", &merge]);
        "refs/pull/7/merge"
    }

    /// Commits five new lines at the top of a file on a branch.
    pub fn shift(&self, branch: &str, path: &str) {
        let text = source(branch, 5) + &self.repo.switch(branch).read(path);
        self.repo.write(path, text).commit("Add imports");
        self.repo.switch("topic");
    }
}
