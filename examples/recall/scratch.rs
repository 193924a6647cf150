//! A temporary repository that borrows a clone's objects, and takes the commits under review.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use linespots::git::{Fetching, Repository};
use linespots::types::ObjectId;
use tempfile::TempDir;

pub struct Scratch(TempDir);

impl Scratch {
    pub fn of(clone: &Path) -> Result<Self> {
        let scratch = Self(TempDir::new()?);
        scratch.git(&["clone", "--quiet", "--bare", "--shared", &clone.canonicalize()?.to_string_lossy(), "."])?;
        Ok(scratch)
    }

    pub fn open(&self) -> Result<Repository> {
        Ok(Repository::discover(self.0.path(), Fetching { commits: false, files: false })?)
    }

    /// A commit that gives one file a new content.
    pub fn edit(&self, parent: ObjectId, path: &str, content: &[u8]) -> Result<ObjectId> {
        std::fs::write(self.0.path().join("content"), content)?;
        let blob = self.git(&["hash-object", "-w", "--no-filters", "content"])?;
        self.git(&["read-tree", &parent.to_string()])?;
        self.git(&["update-index", "--cacheinfo", "100644", &blob, path])?;
        self.commit(parent, &self.git(&["write-tree", "--missing-ok"])?)
    }

    /// A commit by a stranger, whose message tells nothing.
    pub fn commit(&self, parent: ObjectId, tree: &str) -> Result<ObjectId> {
        let author = ["-c", "user.name=recall", "-c", "user.email=recall@example.com"];
        let id =
            self.git(&[&author[..], &["commit-tree", "-m", "A change", "-p", &parent.to_string(), tree]].concat())?;
        ObjectId::from_hex(id.as_bytes()).context("git gave no commit")
    }

    fn git(&self, args: &[&str]) -> Result<String> {
        let output = Command::new("git").current_dir(self.0.path()).args(args).output().context("cannot run git")?;
        ensure!(output.status.success(), "git {}: {}", args.join(" "), String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?.trim().to_owned())
    }
}
