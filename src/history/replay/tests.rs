//! The replay on one file, without a repository.

use super::*;
use crate::git::{DiffKey, Whitespace, diff};
use crate::lang::Syntax;
use crate::types::{Commit, FileChange, ObjectId, Parent, Window};

/// A file with a line of code for each letter. A capital is the same line, indented.
fn text(letters: &str) -> Vec<u8> {
    let line = |it: char| {
        format!("{}call_the_function_named_{}();\n", if it.is_uppercase() { "  " } else { "" }, it.to_lowercase())
    };
    letters.chars().map(line).collect::<String>().into_bytes()
}

/// Each line's share of the one fix, which is the second of the versions, in tenths. `#` is all of it.
fn shares(versions: &[&str], rules: Rules) -> String {
    let id = |version: usize| ObjectId::from_bytes(&[version as u8; 20]);
    let last = versions.len() - 1;
    let commit = |version: usize| {
        let parent = |it| Parent { position: Some(last - it), id: id(it), tree: id(it) };
        let parents = version.checked_sub(1).map(parent).into_iter().collect();
        Commit {
            id: id(version),
            tree: id(version),
            parents,
            time: 0,
            author_time: 0,
            author: Default::default(),
            message: String::new(),
        }
    };
    let window = Window { commits: (0..=last).rev().map(commit).collect() };
    let mut roles = vec![CommitRole::default(); versions.len()];
    let fix = last as u32 - 1;
    roles[last - 1].fix = Some(fix);

    let (mut lineage, mut diffs) = (Lineage::new(&window, &roles, rules), KnownDiffs::default());
    for version in 0..=last {
        let change = FileChange::new("a.c".into(), version.checked_sub(1).map(id), Some(id(version)));
        let (old, new) = (version.checked_sub(1).map_or(Vec::new(), |it| text(versions[it])), text(versions[version]));
        let (patch, loose) = (diff(&old, &new, Whitespace::Counts), || diff(&old, &new, Whitespace::Ignored));
        let reading = Some(CodeDiff::new(Syntax::of(b"a.c"), false, [&old, &new], &patch, loose));
        let file_diff = FileDiff { old_len: patch.old_len, new_len: patch.new_len, edits: patch.edits, reading };
        diffs.insert(DiffKey::of(&change), Ok(Some(Arc::new(file_diff))));
        lineage.add(last - version, &[vec![change]]);
    }
    let Some(tip) = lineage.tip("a.c".into()) else { return String::new() };
    let (mut replay, steps) = Replay::plan(&lineage, [tip]);
    steps.into_iter().for_each(|step| replay.advance(step, &diffs));
    let blame = replay.blame(tip).unwrap();
    let share = |line| blame.mean(line..line + 1).iter().find(|mark| mark.commit == fix).map_or(0.0, |mark| mark.share);
    let digit =
        |share: f64| if share == 0.0 { '.' } else { char::from_digit((10.0 * share) as u32, 10).unwrap_or('#') };
    (0..versions[last].len() as u32).map(|line| digit(share(line))).collect()
}

#[test]
fn lines_carry_their_share_of_a_fix() {
    use Rules::*;
    for (what, versions, rules, expected) in [
        ("a fix marks its hunk", &["abcdefghijk", "abcdeXghijk"][..], Literal, "..#######.."),
        ("a deletion marks its context", &["abcdefghijk", "abcdeghijk"], Literal, "..######.."),
        ("marks shift", &["abcdefghijk", "xbcdefghijk", "xbcdefghijkl"], Literal, "####........"),
        ("an added line takes the mean", &["abcdefghijk", "xbcdefghijk", "xbcdyefghijk"], Literal, "####5......."),
        ("removed lines lose theirs", &["abcdefghijk", "xbcdefghijk", "efghijk"], Literal, "......."),
        ("indenting blurs them", &["abcdefgh", "xbcdefgh", "XBCDEFGH"], Literal, "55555555"),
        ("unless the rules are lenient", &["abcdefgh", "xbcdefgh", "XBCDEFGH"], Lenient, "####...."),
        ("moved lines keep theirs", &["abcdefghijk", "xbcdefghijk", "efghijkxbcd"], Lenient, ".......####"),
        ("a fix of layout marks nothing", &["abcd", "aBcd"], Lenient, "...."),
    ] {
        assert_eq!(shares(versions, rules), expected, "{what}");
    }
}
