//! Settings apply however they are stored, or the run says that they cannot.

use crate::support::{Repo, Run};

const REVIEW: [&str; 5] = ["review", "--base", "HEAD~1", "--head", "HEAD"];

#[test]
fn settings_may_be_in_utf_16() {
    let repo = Repo::with_hotspot();
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        repo.write(".linespots.yml", "\u{feff}depth: 3\r\n".encode_utf16().flat_map(bytes_of).collect::<Vec<_>>());
        assert_eq!(repo.json(&["scan"])["history"]["commits"], 3);
    }
}

#[cfg(unix)]
#[test]
fn in_ci_links_are_followed_within_the_base() {
    use std::os::unix::fs::symlink;
    let repo = Repo::with_hotspot();
    let job = |options: &[&str]| {
        Run::of(repo.linespots().args(REVIEW).args(["--format", "json"]).args(options).env("GITLAB_CI", "true"))
    };
    repo.write("tools/ci/settings.yml", "depth: 3\n");
    symlink("ci/../ci", repo.join("tools/current")).unwrap();
    symlink("./tools/current/settings.yml", repo.join(".linespots.yml")).unwrap();
    repo.commit("Configure");
    repo.write("tools/ci/settings.yml", "depth: 1\n").commit("Look less far back");
    for options in [&[][..], &["--config", "tools/current/settings.yml"]] {
        assert_eq!(job(options).json()["history"]["commits"], 3);
    }

    for target in ["gone.yml", "../outside.yml", ".linespots.yml"] {
        std::fs::remove_file(repo.join(".linespots.yml")).unwrap();
        symlink(target, repo.join(".linespots.yml")).unwrap();
        repo.commit("Break the link");
        repo.commit("Change nothing");
        job(&[]).fails(2, &[".linespots.yml", "link"]);
        repo.run(&REVIEW).fails(2, &[".linespots.yml"]);
    }
}
