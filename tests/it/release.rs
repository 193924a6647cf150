//! The release's file names, which the workflow, the Action, the GitLab jobs and binstall must agree on.

use std::collections::BTreeSet;

use regex::Regex;
use serde_yaml::Value;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The first group of each match, of which there must be some.
#[track_caller]
fn find(path: &str, pattern: &str) -> Vec<String> {
    let text = read(path);
    let found: Vec<_> = Regex::new(pattern).unwrap().captures_iter(&text).map(|found| found[1].to_owned()).collect();
    assert!(!found.is_empty(), "{path} lacks {pattern}");
    found
}

fn targets() -> Vec<String> {
    let workflow: Value = serde_yaml::from_str(&read(".github/workflows/release.yml")).unwrap();
    let builds = workflow["jobs"]["build"]["strategy"]["matrix"]["include"].as_sequence().unwrap();
    builds.iter().map(|build| build["target"].as_str().unwrap().to_owned()).collect()
}

fn expand(template: &str, target: &str) -> String {
    template.replace("$version", VERSION).replace("$target", target)
}

/// The folder inside a target's archive.
fn folder(target: &str) -> String {
    expand(&find(".ci/package.sh", r"\bname=(\S+)")[0], target)
}

fn archive(target: &str) -> String {
    let tool = if target.contains("-windows-") { "zip" } else { "tar" };
    find(".ci/package.sh", &format!(r#"{tool} -\w+ "\$dist/(\S+)""#))[0].replace("$name", &folder(target))
}

#[test]
fn the_action_downloads_exactly_the_archives_that_are_released() {
    let script = "action/install.sh";
    let (template, usual) = (&find(script, r"\narchive=(\S+)")[0], &find(script, r"\nprogram.* extension=(\S+)")[0]);
    let wanted = find(script, r"\) target=([a-z].*) ;;").into_iter().map(|settings| {
        let extension = settings.split_once("extension=").map_or(usual.as_str(), |(_, extension)| extension);
        expand(template, settings.split(' ').next().unwrap()).replace("$extension", extension)
    });
    assert_eq!(wanted.collect::<BTreeSet<_>>(), targets().iter().map(|target| archive(target)).collect());
    assert_eq!(find(script, r"download ([A-Z]\w+)"), find(".ci/package.sh", r#">(?:"\$dist/)?([A-Z]\w+)"#));
}

#[test]
fn the_gitlab_jobs_download_the_linux_archives() {
    let released = targets().into_iter().filter(|target| target.contains("-linux-")).map(|target| archive(&target));
    let released: Vec<_> = released.collect();
    for path in ["templates/linespots.yml", "docs/gitlab.md"] {
        let template = expand(&find(path, r"archive=(.+)")[0], "");
        assert_eq!(released, ["x86_64", "aarch64"].map(|machine| template.replace("$(uname -m)", machine)), "{path}");
    }
}

#[test]
fn binstall_finds_each_archive_and_the_binary_in_it() {
    for target in targets() {
        let setting = |key: &str| {
            let own = format!("binstall.overrides.{target}]");
            let table = if key == "pkg-url" && read("Cargo.toml").contains(&own) { &own } else { "binstall]" };
            let value = &find("Cargo.toml", &format!(r#"(?s){}.*?{key} = "(.*?)""#, regex::escape(table)))[0];
            value.replace("{ name }", "linespots").replace("{ version }", VERSION).replace("{ target }", &target)
        };
        assert_eq!(setting("pkg-url"), format!("{{ repo }}/releases/download/v{VERSION}/{}", archive(&target)));
        assert_eq!(setting("bin-dir"), format!("{}/{{ bin }}{{ binary-ext }}", folder(&target)));
    }
}

#[test]
fn the_component_and_the_manual_name_this_version() {
    for path in ["templates/linespots.yml", "docs/github.md", "docs/gitlab.md", "docs/hook.md", "docs/install.md"] {
        assert!(find(path, r"(\d+\.\d+\.\d+)").iter().all(|version| version == VERSION), "{path} has another version");
    }
}
