//! Guards and tests that small commits inserted, and where they are today.
//!
//! Commits are chosen by their titles and blocks are found by their text, so that neither relies on what is measured.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::Result;
use bstr::ByteSlice;
use linespots::git::{FilePair, Repository};
use linespots::lang::{Role, SourceFile, condition_at, end_of_branch, words};
use linespots::types::{Commit, Lines, Window};
use regex::Regex;

use crate::scratch::Scratch;
use crate::{Case, Group};

/// How many fixes are looked at in a project, and how many features.
const TRIES: usize = 1500;
/// The most that a small commit changes.
const SMALL_FILES: usize = 3;
const SMALL_LINES: usize = 60;
const GUARD_LINES: usize = 10;
/// A shorter block could be recognised by chance.
const LEAST_WORDS: usize = 6;
/// A guard with this share of another's words is the same one, reworded.
const ALIKE: f64 = 0.65;

static FIX: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bfix(e[sd])?\b"));
static FEATURE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([\w./-]+: *)?(feat|adds?|implement|introduce)\b"));
static UPKEEP: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(revert|typo|doc|test|lint|warn|build|compil|style|ci\b|perf)"));
static TROUBLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"fix|bug|crash|error|fail|issue|close|check|missing|prevent|avoid"));

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?i){text}")).expect("the patterns are valid")
}

fn title(commit: &Commit) -> &str {
    commit.message.lines().next().unwrap_or_default()
}

pub fn is_titled_as_fix(commit: &Commit) -> bool {
    FIX.is_match(title(commit)) && !UPKEEP.is_match(title(commit))
}

fn is_titled_as_feature(commit: &Commit) -> bool {
    FEATURE.is_match(title(commit)) && !UPKEEP.is_match(title(commit)) && !TROUBLE.is_match(&commit.message)
}

/// Changes that each delete one block from the newest commit. Their origins are of all ages.
pub fn cases(scratch: &Scratch, repo: &Repository, history: &Window, each: usize) -> Result<Vec<Case>> {
    let (tip, mut cases, mut taken) = (&history.commits[0], Vec::<Case>::new(), HashSet::new());
    for is_chosen in [is_titled_as_fix, is_titled_as_feature] {
        let mut commits: Vec<_> = history.commits.iter().filter(|it| it.parents.len() == 1 && is_chosen(it)).collect();
        // Ids are as good as a random order.
        commits.sort_by_key(|commit| commit.id);
        for commit in commits.into_iter().take(TRIES) {
            for pair in files_if_small(repo, commit)? {
                let path = &pair.change.path;
                let Ok(Some(text)) = repo.read_file(tip.tree, path) else { continue };
                let today = SourceFile::new(path, text);
                let Some((lines, is_same)) = inserted(&pair).find_map(|block| find(&pair.new, &block, &today, path))
                else {
                    continue;
                };
                let group = match (Role::of(path) == Role::Test, is_titled_as_fix(commit), is_same) {
                    (false, true, true) => Group::Guard,
                    (false, true, false) => Group::RewordedGuard,
                    (false, false, true) => Group::FeatureGuard,
                    (true, true, true) => Group::Test,
                    (true, false, true) => Group::FeatureTest,
                    _ => continue,
                };
                if cases.iter().filter(|it| it.group == group).count() < each
                    && taken.insert((path.clone(), lines.start))
                {
                    let rest = [today.text(&(0..lines.start)), today.text(&(lines.end..today.all().end))].concat();
                    let head = scratch.edit(tip.id, &path.to_str_lossy(), &rest)?;
                    cases.push(Case { group, origin: commit.id, base: tip.id, head });
                }
            }
        }
    }
    Ok(cases)
}

/// The source and test files that a commit edits, if it edits some source, and little.
fn files_if_small(repo: &Repository, commit: &Commit) -> Result<Vec<FilePair>> {
    let changes = repo.reader().changes(Some(commit.parents[0].tree), commit.tree, None)?;
    let with_role = |role| changes.iter().filter(move |it| Role::of(&it.path) == role);
    if !(1..=SMALL_FILES).contains(&with_role(Role::Source).count()) {
        return Ok(Vec::new());
    }
    let wanted: Vec<_> = with_role(Role::Source).chain(with_role(Role::Test).take(SMALL_FILES)).collect();
    let pairs: Vec<_> =
        repo.file_pairs(&wanted)?.into_iter().flatten().flatten().filter(|it| it.change.old.is_some()).collect();
    let edits = pairs.iter().filter(|it| Role::of(&it.change.path) == Role::Source).flat_map(|it| &it.edits);
    Ok(if edits.map(|edit| edit.old.len() + edit.new.len()).sum::<usize>() <= SMALL_LINES { pairs } else { Vec::new() })
}

/// The guards of a source file, or the cases of a test file.
fn blocks(file: &SourceFile, path: &[u8]) -> Vec<Lines> {
    if Role::of(path) == Role::Test {
        return file.outline().tests().filter(|it| !it.is_skipped).map(|it| it.lines.clone()).collect();
    }
    let starts_with = |line: u32, word: &str| words(file.structure(&(line..line + 1))).next() == Some(word.as_bytes());
    let conditions = file.all().filter(|&line| starts_with(line, "if")).filter_map(|line| condition_at(file, line));
    let guards = conditions.map(|condition| condition.start..end_of_branch(file, &condition));
    let has_other_arm =
        |it: &Lines| (it.start + 1..=it.end).any(|line| starts_with(line, "else") || starts_with(line, "elif"));
    guards.filter(|it| it.len() <= GUARD_LINES && !has_other_arm(it)).collect()
}

/// The blocks that are all that an edit inserts.
fn inserted(pair: &FilePair) -> impl Iterator<Item = Lines> {
    let is_all = |block: &Lines| {
        let mut insertions = pair.edits.iter().filter(|edit| edit.old.is_empty() && edit.new.contains(&block.start));
        insertions.any(|edit| words(pair.new.code(&edit.new)).eq(words(pair.new.code(block))))
    };
    blocks(&pair.new, &pair.change.path).into_iter().filter(is_all)
}

/// The one block of today's file that is like an old one, and whether it is the very same.
fn find(then: &SourceFile, block: &Lines, today: &SourceFile, path: &[u8]) -> Option<(Lines, bool)> {
    let wanted: HashSet<_> = words(then.code(block)).collect();
    let is_alike = |lines: &Lines| {
        let found: HashSet<_> = words(today.code(lines)).collect();
        wanted.intersection(&found).count() as f64 >= ALIKE * wanted.union(&found).count() as f64
    };
    let (same, others): (Vec<_>, Vec<_>) = blocks(today, path)
        .into_iter()
        .filter(is_alike)
        .partition(|it| words(today.code(it)).eq(words(then.code(block))));
    match (&same[..], &others[..]) {
        _ if wanted.len() < LEAST_WORDS => None,
        ([only], _) => Some((only.clone(), true)),
        ([], [only]) => Some((only.clone(), false)),
        _ => None,
    }
}
