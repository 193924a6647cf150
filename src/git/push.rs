//! What the pre-push hook needs to know: where hooks live, and which commits a remote lacks.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use bstr::ByteSlice;

use super::{Error, Repository, Result};
use crate::model::ObjectId;

impl Repository {
    /// The folder in which git looks for hooks. It need not exist.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        let folder = self.ask_git(["rev-parse", "--git-path", "hooks"])?;
        Ok(self.location().join(folder.trim_end_with(|end| end == '\n').to_path_lossy()))
    }

    /// Sets a key of this clone's own git configuration to a path, or removes it.
    pub fn set_path_setting(&self, key: &str, path: Option<&Path>) -> Result<()> {
        let local = ["config", "--local"].map(OsStr::new).into_iter();
        // Git fails to remove a key that is not there, so it is set first in any case.
        self.ask_git(local.clone().chain([OsStr::new(key), path.unwrap_or(Path::new("")).as_os_str()]))?;
        if path.is_none() {
            self.ask_git(local.chain(["--unset", key].map(OsStr::new)))?;
        }
        Ok(())
    }

    /// The commits that a push of `head` builds on: the parents of those that the remote lacks.
    ///
    /// The remote has its tracking branches and the commits in `known`. No base is an ancestor of another, and the
    /// newest is first. There is none if the remote has `head` already, or none of its history.
    pub fn push_bases(&self, head: ObjectId, remote: &str, known: &[ObjectId]) -> Result<Vec<ObjectId>> {
        // A fork lags behind its upstream, whose commits are not the pusher's. A URL or a new remote has no
        // tracking branches, so then all that was ever fetched or pushed stands in for them.
        let published = match self.tracks(remote) {
            true => vec![format!("--remotes={remote}"), "--remotes=upstream".to_owned()],
            false => vec!["--remotes".to_owned()],
        };
        let start = ["rev-list", "--boundary", &head.to_string(), "--not"].map(str::to_owned);
        let excluded = published.into_iter().chain(known.iter().map(ObjectId::to_string));
        let listed = self.ask_git(start.into_iter().chain(excluded).chain(["--".to_owned()]))?;
        let mut bases: Vec<_> =
            listed.lines().filter_map(|line| ObjectId::from_hex(line.strip_prefix(b"-")?)).collect();
        if bases.len() > 1 {
            let options = ["merge-base", "--independent"].map(str::to_owned).into_iter();
            let independent = self.ask_git(options.chain(bases.iter().map(ObjectId::to_string)))?;
            bases.retain(|base| independent.contains_str(base.to_string()));
        }
        Ok(bases)
    }

    fn tracks(&self, remote: &str) -> bool {
        let repo = self.local();
        let prefix = format!("refs/remotes/{remote}/");
        repo.references().is_ok_and(|all| all.prefixed(prefix.as_str()).is_ok_and(|mut found| found.next().is_some()))
    }

    fn ask_git(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<Vec<u8>> {
        let failed = |cause: std::io::Error| Error::Git(cause.to_string());
        let git_dir = std::path::absolute(self.shared.git_dir()).map_err(failed)?;
        let mut git = Command::new("git");
        git.current_dir(self.location()).env("GIT_DIR", git_dir).env_remove("GIT_WORK_TREE");
        let output = git.args(args).stdin(Stdio::null()).output().map_err(failed)?;
        match output.status.success() {
            true => Ok(output.stdout),
            false => Err(Error::Git(output.stderr.trim().to_str_lossy().into_owned())),
        }
    }
}
