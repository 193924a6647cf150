//! What the pre-push hook needs to know: where hooks live, and which commits a remote lacks.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::{Error, Repository, Result, process};
use crate::types::ObjectId;

type Parents = HashMap<ObjectId, Vec<ObjectId>>;

impl Repository {
    /// The folder in which git looks for hooks. It need not exist.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let folder = self.ask_git(["rev-parse", "--git-path", "hooks"], "")?;
        Ok(self.location().join(folder.trim_end_with(|end| end == '\n').to_path_lossy()))
    }

    /// Sets a key of this clone's own git configuration to a path, or removes it.
    pub fn set_path_setting(&self, key: &str, path: Option<&Path>) -> Result<()> {
        let local = ["config", "--local"].map(OsStr::new).into_iter();
        // Git fails to remove a key that is not there, so it is set first in any case.
        self.ask_git(local.clone().chain([OsStr::new(key), path.unwrap_or(Path::new("")).as_os_str()]), "")?;
        if path.is_none() {
            self.ask_git(local.chain(["--unset", key].map(OsStr::new)), "")?;
        }
        Ok(())
    }

    /// For each pushed commit, those that it builds on: the parents of the commits that the remote lacks.
    ///
    /// The remote has its tracking branches and the commits in `known`. None of a head's bases is an ancestor of
    /// another. It has none if the remote has the head already, or none of its history.
    pub fn push_bases(&self, heads: &[ObjectId], remote: &str, known: &[ObjectId]) -> Result<Vec<Vec<ObjectId>>> {
        // A fork lags behind its upstream, whose commits are not the pusher's. A URL or a new remote has no
        // tracking branches, so then all that was ever fetched or pushed stands in for them.
        let own = format!("--remotes={remote}");
        let published: &[&str] = if self.tracks(remote) { &[&own, "--remotes=upstream"] } else { &["--remotes"] };
        let tips = heads.iter().map(|id| format!("{id}\n")).chain(known.iter().map(|id| format!("^{id}\n")));
        // One walk for all, since a push can hold thousands of tags.
        let walk = [&["rev-list", "--parents", "--stdin", "--not"], published, &["--"]].concat();
        let listed = self.ask_git(walk, &tips.collect::<String>())?;
        let family = |line: &[u8]| {
            let mut ids = line.fields().filter_map(ObjectId::from_hex);
            Some((ids.next()?, ids.collect()))
        };
        let lacked: Parents = listed.lines().filter_map(family).collect();
        let is_first_push = lacked.values().flatten().all(|parent| lacked.contains_key(parent));
        let bases = |head| if is_first_push { Ok(Vec::new()) } else { self.independent(boundary(&lacked, head)) };
        heads.iter().copied().map(bases).collect()
    }

    fn independent(&self, mut commits: Vec<ObjectId>) -> Result<Vec<ObjectId>> {
        if commits.len() > 1 {
            let options = ["merge-base", "--independent"].map(str::to_owned).into_iter();
            let independent = self.ask_git(options.chain(commits.iter().map(ObjectId::to_string)), "")?;
            commits.retain(|commit| independent.contains_str(commit.to_string()));
        }
        Ok(commits)
    }

    fn tracks(&self, remote: &str) -> bool {
        let repo = self.local();
        let prefix = format!("refs/remotes/{remote}/");
        repo.references().is_ok_and(|all| all.prefixed(prefix.as_str()).is_ok_and(|mut found| found.next().is_some()))
    }

    /// Runs a git command that reads all of its input before it writes.
    fn ask_git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>, input: &str) -> Result<Vec<u8>> {
        let run = || {
            let mut git = Command::new("git");
            git.env("GIT_DIR", std::path::absolute(self.shared.git_dir())?).env_remove("GIT_WORK_TREE");
            process::run(git.current_dir(self.location()).args(args), input)
        };
        run().map_err(|cause| Error::Git(cause.to_string()))?.map_err(Error::Git)
    }
}

/// Where the ancestry of `head` leaves a set of commits. What was merged in comes before what it was merged into.
fn boundary(commits: &Parents, head: ObjectId) -> Vec<ObjectId> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let mut pending = commits.get(&head).cloned().unwrap_or_default();
    while let Some(commit) = pending.pop() {
        if seen.insert(commit) {
            match commits.get(&commit) {
                Some(parents) => pending.extend(parents),
                None => found.push(commit),
            }
        }
    }
    found
}
