//! Builds long or large histories quickly, through `git fast-import`.

use std::io::Write;
use std::process::Stdio;

use super::Repo;

/// A stream of commits, numbered from 1. The last becomes `main`.
#[derive(Default)]
pub struct Import {
    stream: Vec<u8>,
    commits: usize,
}

impl Import {
    /// Starts a commit with the files of its first parent, and gives its number.
    pub fn commit(&mut self, message: &str, parents: &[usize]) -> usize {
        self.commit_at(message, parents, self.commits as i64)
    }

    /// As [`Self::commit`], some hours into the history.
    pub fn commit_at(&mut self, message: &str, parents: &[usize], hours: i64) -> usize {
        self.commits += 1;
        let time = super::START + 3600 * hours;
        write!(self.stream, "reset refs/heads/main\ncommit refs/heads/main\nmark :{}\n", self.commits).unwrap();
        writeln!(self.stream, "committer Tester <tester@{}.example.com> {time} +0000", self.commits).unwrap();
        self.data(message.as_bytes());
        for (nth, parent) in parents.iter().enumerate() {
            writeln!(self.stream, "{} :{parent}", if nth == 0 { "from" } else { "merge" }).unwrap();
        }
        self.commits
    }

    /// Starts a commit on top of the last.
    pub fn next(&mut self, message: &str) -> &mut Self {
        self.commit(message, &Vec::from_iter((self.commits > 0).then_some(self.commits)));
        self
    }

    pub fn write(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        writeln!(self.stream, "M 100644 inline {path}").unwrap();
        self.data(content.as_ref());
        self
    }

    pub fn delete_all(&mut self) -> &mut Self {
        writeln!(self.stream, "deleteall").unwrap();
        self
    }

    fn data(&mut self, bytes: &[u8]) {
        writeln!(self.stream, "data {}", bytes.len()).unwrap();
        self.stream.extend(bytes.iter().chain(b"\n"));
    }

    /// A bare repository with the commits, whose files are packed as deltas.
    pub fn finish(&self) -> Repo {
        let repo = Repo::init(&["--bare"]);
        let mut git = repo.command("git");
        git.args(["-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force"]);
        let mut git = git.stdin(Stdio::piped()).spawn().unwrap();
        git.stdin.take().unwrap().write_all(&self.stream).unwrap();
        assert!(git.wait().unwrap().success());
        repo
    }
}
