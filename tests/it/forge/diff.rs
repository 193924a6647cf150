//! A request's diff as a forge sees it, from real git and with none of the crate's code.

use std::path::Path;
use std::process::Command;

#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    pub old_path: String,
    /// From the first `@@` on.
    pub patch: String,
}

/// A line that a comment can sit on.
#[derive(Clone, Debug)]
pub struct Row {
    pub hunk: usize,
    pub old: Option<u64>,
    pub new: Option<u64>,
    /// With its leading `+`, `-` or space.
    pub text: String,
}

pub fn git(repository: &Path, arguments: &[&str]) -> String {
    let output = Command::new("git")
        .env_clear()
        .env("PATH", std::env::var_os("PATH").unwrap())
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .current_dir(repository)
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned()
}

/// The files of `main...topic`.
pub fn files(repository: &Path, context: u32) -> Vec<File> {
    let names = git(repository, &["diff", "-M", "-z", "--name-status", "main...topic"]);
    let mut names = names.split_terminator('\0');
    let patches = git(repository, &["diff", "-M", &format!("-U{context}"), "main...topic"]);
    let file = |section: &str| {
        let status = names.next()?;
        let old_path = names.next()?;
        let path = if status.starts_with('R') { names.next()? } else { old_path };
        let patch = section.find("\n@@").map_or("", |start| &section[start + 1..]);
        Some(File { path: path.to_owned(), old_path: old_path.to_owned(), patch: patch.to_owned() })
    };
    patches.split("\ndiff --git ").filter_map(file).collect()
}

impl File {
    pub fn rows(&self) -> Vec<Row> {
        let (mut rows, mut hunk, mut old, mut new) = (Vec::new(), 0, 0, 0);
        for text in self.patch.lines().filter(|line| !line.starts_with('\\')) {
            if text.starts_with("@@") {
                let start =
                    |word: usize| text.split(' ').nth(word).unwrap()[1..].split(',').next().unwrap().parse().unwrap();
                (hunk, old, new) = (hunk + 1, start(1), start(2));
                continue;
            }
            let (is_old, is_new) = (!text.starts_with('+'), !text.starts_with('-'));
            rows.push(Row { hunk, old: is_old.then_some(old), new: is_new.then_some(new), text: text.to_owned() });
            old += u64::from(is_old);
            new += u64::from(is_new);
        }
        rows
    }
}
