//! Opening a repository, and what its names stand for.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use bstr::{BString, ByteSlice};
use foldhash::HashMap;

use super::packs::Packs;
use super::reader::Caches;
use super::{Error, Fetching, Result};
use crate::types::{ObjectId, Progress};

/// Names that default branches go by, when the remote has not said.
const USUAL_DEFAULT_BRANCHES: [&str; 5] = ["main", "master", "trunk", "develop", "default"];

/// A git repository, which many threads can read at once.
pub struct Repository {
    pub(super) shared: gix::ThreadSafeRepository,
    pub(super) fetching: Fetching,
    pub(super) idle_caches: Mutex<Vec<Caches>>,
    /// Work tree files under review, which are never written to the object database.
    pub(super) unwritten: Mutex<HashMap<ObjectId, Vec<u8>>>,
    pub(super) packs: OnceLock<Packs>,
    pub(super) promisor: OnceLock<Option<BString>>,
    /// Whether fetching files has failed, so that it is not tried again.
    pub(super) is_offline: AtomicBool,
    progress: Arc<Progress>,
}

impl Repository {
    /// Opens the repository at or above a folder, heeding `GIT_DIR` as git does.
    pub fn discover(folder: &Path, fetching: Fetching) -> Result<Self> {
        // A fixed cap, so that a checkout owned by somebody else gives the same result.
        let options = |options: gix::open::Options, _| options.config_overrides(["gitoxide.objects.allocLimit=256m"]);
        let shared =
            gix::ThreadSafeRepository::discover_with_environment_overrides_opts(folder, Default::default(), options)
                .map_err(|cause| Error::Open { path: folder.to_owned(), source: cause.into() })?;
        if shared.to_thread_local().config_snapshot().string("extensions.refStorage").is_some_and(|s| s == "reftable") {
            return Err(Error::Reftable);
        }
        Ok(Self {
            shared,
            fetching,
            idle_caches: Mutex::default(),
            unwritten: Mutex::default(),
            packs: OnceLock::new(),
            promisor: OnceLock::new(),
            is_offline: AtomicBool::new(false),
            progress: Arc::default(),
        })
    }

    /// The counter that long reads keep up to date.
    pub fn progress(&self) -> &Arc<Progress> {
        &self.progress
    }

    /// The root of the work tree; `None` for a bare repository.
    pub fn work_dir(&self) -> Option<&Path> {
        self.shared.work_dir()
    }

    /// The root of the work tree, or the folder of a bare repository, as an absolute path.
    pub fn location(&self) -> PathBuf {
        let folder = self.work_dir().unwrap_or(self.shared.git_dir());
        folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
    }

    /// The commit that a revision names. In CI, a full id that the clone lacks is fetched.
    pub fn resolve(&self, revision: &str) -> Result<ObjectId> {
        if let Some(id) = self.try_resolve(revision)? {
            return Ok(id);
        }
        if let Some(id) = ObjectId::from_hex(revision.as_bytes())
            && self.fetch_commit(id)?
            && let Some(id) = self.try_resolve(revision)?
        {
            return Ok(id);
        }
        // `HEAD~3` can lie beyond the end of a shallow clone, or behind a damaged commit.
        if let Some((start, _)) = revision.split_once(['~', '^'])
            && let Some(start) = self.try_resolve(start)?
        {
            self.window(start, super::fetch::FIRST_DEEPENING)?;
            if let Some(id) = self.try_resolve(revision)? {
                return Ok(id);
            }
        }
        let unborn = self.local().head().is_ok_and(|head| head.is_unborn());
        Err(if unborn && revision.starts_with("HEAD") {
            Error::NoCommits
        } else {
            Error::UnknownRevision(revision.to_owned())
        })
    }

    /// The commit that a revision names, if the clone has it.
    pub fn try_resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        let (repo, ours) = (self.local(), |id: &gix::oid| ObjectId::from_bytes(id.as_bytes()));
        let full_id = ObjectId::from_hex(revision.as_bytes());
        if let Some(id) = full_id.filter(|id| id.as_bytes().len() == repo.object_hash().len_in_bytes()) {
            return self.reader().peel_to_commit(id);
        }
        // A reference is followed apart, so that a damaged commit is not taken for a misspelt name.
        let id = match repo.try_find_reference(revision) {
            Ok(Some(mut reference)) => reference.follow_to_object().map(|id| ours(&id)),
            _ => repo.rev_parse_single(revision).map(|id| ours(&id)),
        };
        id.map_or(Ok(None), |id| self.reader().peel_to_commit(id))
    }

    /// The branch that changes are usually merged into: the remote's default, or a local one.
    pub fn default_branch(&self) -> Option<String> {
        let repo = self.local();
        let remote = self.remote().map(|remote| format!("refs/remotes/{remote}/"));
        let remote_head = remote.iter().map(|prefix| format!("{prefix}HEAD"));
        let prefixes = remote.iter().map(String::as_str).chain(["refs/heads/"]);
        let usual = prefixes.flat_map(|prefix| USUAL_DEFAULT_BRANCHES.map(|name| format!("{prefix}{name}")));
        remote_head.chain(usual).find_map(|name| {
            let reference = repo.try_find_reference(name.as_str()).ok()??;
            let target = reference.target();
            let name = target.try_name().unwrap_or(reference.name());
            repo.try_find_reference(name).ok()?.map(|_| name.shorten().to_string())
        })
    }

    /// The address of the main remote, as configured. It can hold credentials.
    pub fn remote_url(&self) -> Option<String> {
        let key = format!("remote.{}.url", self.remote()?);
        self.local().config_snapshot().string(key.as_str()).map(|url| url.to_string())
    }

    /// `origin`, or else the first remote.
    pub(super) fn remote(&self) -> Option<BString> {
        let names = self.local().remote_names();
        let name = names.iter().find(|name| name.as_bytes() == b"origin").or(names.first())?;
        Some(name.as_bytes().into())
    }

    pub(super) fn is_shallow(&self) -> bool {
        self.local().is_shallow().unwrap_or(true)
    }

    pub(super) fn local(&self) -> gix::Repository {
        self.shared.to_thread_local()
    }
}
