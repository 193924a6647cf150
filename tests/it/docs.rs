//! The commands and settings that the manual and `--help` show really work, and the manual's links lead somewhere.

use std::path::{Path, PathBuf};

use linespots::config::Config;

use crate::support::{Repo, Run, source};

fn pages() -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [root.to_owned(), root.join("docs")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let pages = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap().replace('\r', ""))).collect()
}

/// The contents of the manual's code blocks in one language.
fn blocks(language: &str) -> Vec<String> {
    let fenced = |(_, text): (_, String)| text.split("```").skip(1).step_by(2).map(str::to_owned).collect::<Vec<_>>();
    let all = pages().into_iter().flat_map(fenced);
    all.filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned())).collect()
}

/// A repository with every file that an example names.
fn workshop() -> Repo {
    let repo = Repo::with_hotspot();
    repo.write("src/api/users.js", format!("function find() {{\n  {}}}\n", source("user", 1)))
        .write("src/app.js", source("app", 50))
        .commit("feat: users");
    let fix = repo.set_line("src/app.js", 40, "guard();").commit("fix: a crash");
    let report =
        format!(r#"{{"title": "Crash in decode", "body": "", "opened": "2024-01-08T13:00:00Z", "fix": "{fix}"}}"#);
    repo.branch("topic").touch_hotspot().commit("Add a prefix");
    for file in ["bug.txt", "crash.log"] {
        repo.write(file, "Crash in decode when the stack is empty");
    }
    repo.write("past.jsonl", report);
    repo
}

#[cfg(unix)]
#[test]
fn every_command_shown_runs() {
    let repo = workshop();
    let commands = ["", "review", "scan", "explain", "fixes", "evaluate", "locate", "hook", "generate"];
    let helps = commands.map(|command| Run::of(repo.linespots().args(command.split_whitespace()).arg("--help")).ok());
    let examples =
        helps.iter().map(|help| help.split_once("Examples:").unwrap_or_else(|| panic!("{help}")).1.to_owned());
    let texts: Vec<_> = examples.chain(blocks("sh")).collect();
    let sessions = blocks("console").concat();
    let typed = sessions.lines().filter(|line| line.starts_with("$ ") && line.matches('"').count() != 1);
    let lines = texts.iter().flat_map(|text| text.lines()).chain(typed).map(|line| line.trim_start_matches([' ', '$']));
    // In `--help`, two spaces part a command from what it does.
    let shown: Vec<_> =
        lines.filter(|line| line.starts_with("linespots ")).filter_map(|line| line.split("  ").next()).collect();
    assert!(shown.len() > 25, "{shown:?}");
    for command in shown {
        // These need a forge, a push or another project, so only their arguments are checked.
        let is_elsewhere = ["--post", "--dry-run", "pre-push", "-C ", "v2.0", "FILE", "../", "~/"]
            .iter()
            .any(|word| command.contains(word));
        let command =
            if is_elsewhere { format!("{} --help", command.split('>').next().unwrap()) } else { command.to_owned() };
        let script = format!("linespots() {{ \"$BINARY\" \"$@\"; }}; {command}");
        let run = Run::of(repo.command("sh").args(["-c", &script]).env("BINARY", env!("CARGO_BIN_EXE_linespots")));
        assert_eq!(run.code, 0, "{command}: {}", run.stderr);
    }
}

#[test]
fn all_yaml_shown_is_valid() {
    let mut settings = 0;
    for block in blocks("yaml") {
        let yaml: serde_yaml::Value = serde_yaml::from_str(&block).unwrap_or_else(|error| panic!("{block}: {error}"));
        if ["fixes", "exclude", "fail-on"].iter().any(|key| yaml.get(key).is_some()) {
            Config::parse(block.as_bytes()).unwrap_or_else(|error| panic!("{block}: {error}"));
            settings += 1;
        }
    }
    assert!(settings >= 2);
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let pages = pages();
    let readme = &pages.iter().find(|(path, _)| path.ends_with("README.md")).unwrap().1;
    for (path, text) in &pages {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists() || target.is_empty(), "{} links to {target}", path.display());
        }
        let name = path.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("{name})")), "the README does not list {name}");
    }
}
