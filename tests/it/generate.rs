//! `generate`: completions, the man page and the schema.

use crate::support::Repo;

fn generate(args: &[&str]) -> String {
    Repo::empty_folder().run(&[&["generate"], args].concat()).ok()
}

#[test]
fn the_committed_schema_is_current() {
    let is_current = generate(&["schema"]) == include_str!("../../linespots.schema.json");
    assert!(is_current, "run `cargo run -- generate schema > linespots.schema.json`");
}

#[test]
fn every_shell_completes_commands_and_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = generate(&["completions", shell]);
        assert!(script.contains("pre-push") && script.contains("fail-on"), "{shell}");
    }
}

#[test]
fn one_man_page_has_every_command() {
    let page = generate(&["man"]);
    for part in [".TH linespots 1", ".SH \"LINESPOTS REVIEW\"", ".SH \"LINESPOTS HOOK INSTALL\"", r"\-\-staged"] {
        assert_eq!(page.lines().find(|line| line.contains(part)).map(|_| part), Some(part));
    }
    assert_eq!(page.matches(r"\fB\-\-skip\-missing").count(), 2, "shared options: in the synopsis, and described once");
}
