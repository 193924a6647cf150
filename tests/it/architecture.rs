//! The code keeps to what `ARCHITECTURE.md` says of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// What the first group of a pattern finds in the files of a folder.
fn found(folder: &Path, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let texts: Vec<_> = sources(folder).iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    texts.iter().flat_map(|text| pattern.captures_iter(text)).map(|groups| groups[1].to_owned()).collect()
}

fn folders() -> impl Iterator<Item = (String, PathBuf)> {
    let entries = root().join("src").read_dir().unwrap().map(|entry| entry.unwrap());
    entries.filter(|it| it.path().is_dir()).map(|it| (it.file_name().into_string().unwrap(), it.path()))
}

#[test]
fn each_folder_uses_exactly_those_that_the_table_lists() {
    let page = std::fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let table = &page[..page.find("\n## ").unwrap()];
    let row = Regex::new(r"(?m)^\| `(\w+)/` \|.*\|([^|]*)\|$").unwrap();
    let names = |cell: &str| cell.split('`').skip(1).step_by(2).map(str::to_owned).collect::<BTreeSet<_>>();
    let listed: BTreeMap<_, _> = row.captures_iter(table).map(|row| (row[1].to_owned(), names(&row[2]))).collect();
    let uses = |(name, folder): (String, PathBuf)| {
        let used = found(&folder, r"(?m)^(?:[^/\n].*)?\bcrate::(\{[^}]*|\w+)").join(" ");
        let words = used.split(|letter: char| !letter.is_alphanumeric()).filter(|&it| !it.is_empty() && it != name);
        let used = words.map(str::to_owned).collect::<BTreeSet<_>>();
        (name, used)
    };
    assert_eq!(folders().map(uses).collect::<BTreeMap<_, _>>(), listed);
}

#[test]
fn git_the_network_and_the_environment_each_have_one_user() {
    for (owner, pattern) in
        [("git", r"\b(gix::|Command::new)"), ("forge", r"\b(reqwest|octocrab|tokio)::"), ("cli", r"(std::env::)")]
    {
        let users = folders().filter(|(_, folder)| !found(folder, pattern).is_empty());
        assert_eq!(users.map(|(name, _)| name).collect::<Vec<_>>(), [owner]);
    }
}

#[test]
fn no_two_types_share_a_name() {
    let mut seen = BTreeSet::new();
    let mut names = found(&root().join("src"), r"(?m)^\s*(?:pub\S* )?(?:struct|enum|trait) (\w+)");
    names.retain(|name| !seen.insert(name.clone()) && !["Args", "Error", "Options"].contains(&name.as_str()));
    assert_eq!(names, [""; 0]);
}
