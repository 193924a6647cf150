//! Odd files and odd names get git's line numbers, make no noise, and stay text.

use crate::support::{HOT_FILE, Repo, Run, source};

fn scored_paths(repo: &Repo, options: &[&str]) -> Vec<String> {
    let mut paths: Vec<_> = repo.scores(options).into_keys().map(|(path, _)| path).collect();
    paths.dedup();
    paths
}

/// A repository in which one fix changed each of the files.
fn fixed(paths: &[&str]) -> Repo {
    let repo = Repo::new();
    for (message, len) in [("Start", 5), ("fix: a crash", 6)] {
        paths.iter().for_each(|path| _ = repo.write(path, source("x", len)));
        repo.commit(message);
    }
    repo
}

#[test]
fn line_ends_do_not_shift_lines() {
    let repo = Repo::new();
    let text = |last: &str| source("a", 19).replace('\n', "\r\n").replace("a_3 ", "a_3\r") + last;
    repo.write("a.js", text("end();")).commit("Start");
    repo.write("a.js", text("finish();")).commit("fix: finish");
    assert_eq!(repo.scores(&[]).into_keys().map(|(_, line)| line).collect::<Vec<_>>(), [17, 18, 19, 20]);
}

#[cfg(unix)]
#[test]
fn links_submodules_modes_and_pointers_have_no_scores() {
    let repo = Repo::new();
    let pointer =
        |size| format!("version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {size}\n", "a".repeat(64));
    repo.write("run.sh", source("a", 5)).write("model.bin", pointer(1)).write("thing", source("b", 5));
    let start = repo.commit("Start");
    std::os::unix::fs::symlink("run.sh", repo.join("link.sh")).unwrap();
    std::fs::remove_file(repo.join("thing")).unwrap();
    repo.write("model.bin", pointer(2)).write("thing/inner.js", "inner();\n").git(&["add", "--all"]);
    repo.git(&["update-index", "--chmod=+x", "run.sh"]);
    repo.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{start},module")]);
    repo.git(&["commit", "--quiet", "--message", "fix: a crash"]);
    assert_eq!(scored_paths(&repo, &["--all-files", "--fix-pattern", "^fix"]), ["thing/inner.js"]);
    let hunks = repo.json(&["review", "--base", "HEAD~1"])["hunks"].take();
    assert_eq!(
        hunks.as_array().unwrap().iter().map(|hunk| &hunk["path"]).collect::<Vec<_>>(),
        ["thing", "thing/inner.js"]
    );
}

#[test]
fn a_moved_file_keeps_its_history_and_a_deleted_one_is_not_listed() {
    let repo = Repo::with_hotspot();
    std::fs::create_dir(repo.join("lib")).unwrap();
    repo.git(&["mv", HOT_FILE, "lib/paths.js"]);
    repo.set_line("lib/paths.js", 50, "moved();").commit("Move the router");
    assert_eq!(scored_paths(&repo, &[]), ["lib/paths.js"]);
    assert_eq!(repo.json(&["explain", "lib/paths.js:20"])["fixes"].as_array().unwrap().len(), 4);
    repo.git(&["rm", "--quiet", "lib/paths.js"]);
    repo.commit("Drop the router");
    assert_eq!(scored_paths(&repo, &[]), [""; 0]);
}

#[test]
fn the_default_scope_is_production_source() {
    let others = ["README.md", "api.js", "package-lock.json", "test/a.js", "vendor/b.js"];
    let repo = fixed(&[&others[..], &["src/a.js", "src/b.odd", "vendor/ours.js"]].concat());
    repo.write(".gitattributes", "api.js linguist-generated=true\n")
        .write("vendor/.gitattributes", "ours.js -linguist-vendored\n");
    repo.commit("Describe the files");
    assert_eq!(scored_paths(&repo, &[]), ["src/a.js", "src/b.odd", "vendor/ours.js"]);
    assert_eq!(scored_paths(&repo, &["--all-files"]).len(), 8);
    assert_eq!(scored_paths(&repo, &["--include", "src/", "--exclude", "*.odd"]), ["src/a.js"]);
    assert_eq!(scored_paths(&repo, &["--exclude", "*.js", "--exclude", "!a.js"]), ["src/a.js", "src/b.odd"]);
    assert_eq!(scored_paths(&repo, &["test/a.js"]), ["test/a.js"]);
    repo.run(&["scan", "source"]).fails(2, &["source is not in this revision"]);
}

#[cfg(target_os = "linux")]
#[test]
fn hostile_names_and_messages_stay_text_in_every_format() {
    use std::os::unix::ffi::OsStrExt;
    let names = [&b"caf\xe9.js"[..], b"a b,\"c\":1.js", b"new\n::error::x.js", b"=SUM(1).js", b"##[error]\x1b[2J.js"];
    let names = names.map(std::ffi::OsStr::from_bytes);
    let repo = Repo::new();
    for round in 0..6 {
        for (number, name) in names.iter().enumerate() {
            repo.write(
                name,
                format!("{}if (x > {round}) stop('\x1b[2J##[error]');\n", source(&format!("f{number}"), 3)),
            );
        }
        repo.write(".git/message", b"fix: d\xe9j\xe0 vu \x1b[2J ##[error] crash").git(&["add", "--all"]);
        let author = format!("--author=Tester <tester@{round}.example.com>");
        repo.git(&["-c", "i18n.commitEncoding=ISO-8859-1", "commit", "--quiet", "--file", ".git/message", &author]);
    }
    let review =
        ["text", "json", "markdown", "github", "gitlab", "sarif"].map(|it| (&["review", "--base", "HEAD~1"][..], it));
    let scan = ["text", "json", "csv"].map(|format| (&["scan"][..], format));
    for (args, format) in
        review.into_iter().chain(scan).chain([(&["fixes"][..], "text"), (&["explain", "=SUM(1).js"], "text")])
    {
        let output = repo.linespots().args(args).args(["--format", format]).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && (text.contains("crash") || format == "csv"), "{args:?} {format}: {text}");
        assert!(
            !text.contains(['\x1b', '\r']) && !text.contains("##[") && !text.contains("\n::error"),
            "{format}: {text}"
        );
    }
    let paths = scored_paths(&repo, &[]);
    assert!(paths.len() == 5 && paths.contains(&"./=SUM(1).js".to_owned()), "{paths:?}");
    assert_eq!(
        Run::of(repo.linespots().args(["explain", "--format", "json"]).arg(names[0])).json()["path"],
        "caf\\xe9.js"
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let repo = Repo::with_hotspot();
    for format in ["text", "json", "csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = Run::of(repo.linespots().args(["scan", "--format", format]).stdout(writer));
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    }
}
