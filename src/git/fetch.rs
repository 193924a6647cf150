//! Completing shallow and partial clones through git, which has the user's credentials.

use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use bstr::{BString, ByteSlice};

use super::{Error, Repository, Result, process};
use crate::types::ObjectId;

/// How many generations the first deepening adds: enough for a default window.
pub(super) const FIRST_DEEPENING: usize = 2500;

/// What may be fetched when a clone is incomplete.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fetching {
    /// Commits beyond a shallow boundary. This changes the clone, so it is for CI.
    pub commits: bool,
    /// The files that a partial clone left on the server.
    pub files: bool,
}

impl Repository {
    /// Runs a walk, deepening the clone for as long as the walk meets its boundary.
    pub(super) fn deepening<T>(&self, mut walk: impl FnMut() -> Result<T>) -> Result<T> {
        let [first, second] = [1, 4].map(|times| format!("--deepen={}", times * FIRST_DEEPENING));
        for extent in [first.as_str(), second.as_str(), "--unshallow"] {
            match walk() {
                Err(Error::Shallow(boundary))
                    if self.fetching.commits
                        && let Some(remote) = self.remote() =>
                {
                    self.fetch(&remote, &[extent], &[boundary])?;
                }
                result => return result,
            }
        }
        walk()
    }

    /// Fetches a commit by its id, if that is allowed.
    pub(super) fn fetch_commit(&self, id: ObjectId) -> Result<bool> {
        let Some(remote) = self.remote().filter(|_| self.fetching.commits) else { return Ok(false) };
        // A depth would make a complete clone shallow.
        self.fetch(&remote, if self.is_shallow() { &["--depth=1"] } else { &[] }, &[id])?;
        Ok(true)
    }

    /// Brings the clone's copy of a remote branch up to date, if that is allowed, and gives its name.
    pub fn fetch_branch(&self, branch: &str) -> Result<String> {
        let Some(remote) = self.remote() else { return Ok(branch.to_owned()) };
        let copy = format!("refs/remotes/{remote}/{branch}");
        if self.fetching.commits {
            let depth: &[_] = if self.is_shallow() { &["--depth=1"] } else { &[] };
            let fetched = self.fetch(&remote, depth, &[format!("+refs/heads/{branch}:{copy}")]);
            // A complete checkout has every branch, and may have been left no credentials.
            if self.is_shallow() || self.try_resolve(&copy)?.is_none() {
                fetched?;
            }
        }
        Ok(copy)
    }

    /// Fetches in one batch those of the blobs that a partial clone lacks.
    ///
    /// If that fails they stay missing, and whoever reads one can name its file or skip it.
    pub fn prefetch(&self, blobs: impl IntoIterator<Item = ObjectId>) {
        let Some(remote) = self.promisor().filter(|_| !self.is_offline.load(Relaxed)) else { return };
        let mut reader = self.reader();
        let mut missing: Vec<_> = blobs.into_iter().filter(|&blob| !reader.contains(blob)).collect();
        // This look is slower, but sees what was fetched meanwhile, and the work tree's files.
        missing.retain(|&blob| !matches!(reader.blob(blob), Ok(Ok(_))));
        missing.sort_unstable();
        missing.dedup();
        if !missing.is_empty() && self.fetch(remote, &["--filter=blob:none"], &missing).is_err() {
            self.is_offline.store(true, Relaxed);
        }
    }

    /// The remote that promised to deliver missing files, if they may be fetched.
    fn promisor(&self) -> Option<&BString> {
        let find = || {
            let repo = self.local();
            let config = repo.config_snapshot();
            let promises = |name: &BString| {
                matches!(config.try_boolean(format!("remote.{name}.promisor").as_str()), Ok(Some(true)))
            };
            let mut remotes = repo.remote_names().into_iter().map(|name| BString::from(name.as_bytes()));
            remotes.find(promises).or_else(|| config.string("extensions.partialClone"))
        };
        self.promisor.get_or_init(|| self.fetching.files.then(find).flatten()).as_ref()
    }

    fn fetch(&self, remote: &BString, options: &[&str], objects: &[impl std::fmt::Display]) -> Result<()> {
        // Two runs of git would compete for its lock files.
        static FETCHING: Mutex<()> = Mutex::new(());
        let _turn = FETCHING.lock();
        self.progress().begin("objects being fetched");
        self.progress().advance(objects.len());
        let failed = |cause: std::io::Error| Error::Fetch(format!("cannot run git: {cause}"));
        let mut command = Command::new("git");
        // From inside, so that git applies its own check on who owns the repository.
        command.current_dir(self.location()).env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
        if options.iter().any(|option| option.starts_with("--filter")) {
            command.args(["-c", "fetch.negotiationAlgorithm=noop"]);
        }
        command.args(["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"]);
        command.args(["--no-auto-gc", "--stdin"]).args(options).arg("--").arg(remote.to_os_str_lossy());
        let wanted: String = objects.iter().map(|id| format!("{id}\n")).collect();
        process::run(&mut command, &wanted).map_err(failed)?.map(drop).map_err(Error::Fetch)
    }
}
