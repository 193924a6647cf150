//! The labels before a subject's text: `fix(parser):`, `BUG:`, `[FIX]`, emoji, tracker keys and subsystems.

use super::words::{after, clip};

/// What a label says of its commit, the weakest claim first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelKind {
    /// Nothing: there is none, or it names a subsystem or a ticket.
    #[default]
    Silent,
    /// A type in Conventional Commits, and a subsystem elsewhere.
    TypeOrSubsystem,
    /// A fix.
    Fix,
    /// A new feature.
    Feature,
    /// Upkeep.
    Upkeep,
}

/// What the text must say to outrank a label that claims no fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Firmness {
    /// That it fixes something. The label may as well name a command or a subsystem.
    Ambiguous,
    /// That it fixes a defect, which it names.
    Firm,
    /// Nothing can: whatever was broken is not the product.
    Final,
}

impl Firmness {
    /// How firm a label is.
    pub fn of(label: &str) -> Self {
        let is_in = |list: &str| list.split(' ').any(|listed| label.eq_ignore_ascii_case(listed));
        if is_in("add added new imp ref rel release maint mnt") {
            Self::Ambiguous
        } else if is_in("feat feature enh chore refactor refactoring cleanup build lint perf style types ux dev") {
            Self::Firm
        } else {
            Self::Final
        }
    }
}

/// A subject, parted into its labels and its text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Labelled<'a> {
    /// What the labels say.
    pub kind: LabelKind,
    /// The label that says so.
    pub label: &'a str,
    /// Whether one of them is a tracker key.
    pub has_key: bool,
    /// Whether that key is `Bug 12345`, as some projects call every ticket.
    pub is_filed_as_bug: bool,
    /// What follows the labels.
    pub text: &'a str,
}

/// Longer text before a colon or in brackets is prose.
const LONGEST_LABEL: usize = 80;

const EMOJI: &[(LabelKind, &[&str])] = &[
    (LabelKind::Fix, &["🐛", "🐞", "🚑", "🩹", "🔒", ":bug:", ":ambulance:", ":adhesive_bandage:", ":lock:"]),
    (LabelKind::Feature, &["✨", "🎉", ":sparkles:", ":tada:"]),
    (LabelKind::Upkeep, &["📝", "📚", "🎨", "♻", "✅", "💚", "👷", "🚨", "✏", "⬆", "🔖", "🔧", "💡"]),
    (
        LabelKind::Upkeep,
        &[":memo:", ":books:", ":art:", ":recycle:", ":white_check_mark:", ":green_heart:", ":pencil2:"],
    ),
    (
        LabelKind::Upkeep,
        &[":construction_worker:", ":rotating_light:", ":arrow_up:", ":bookmark:", ":wrench:", ":bulb:"],
    ),
];

impl<'a> Labelled<'a> {
    /// Takes the labels off a subject.
    pub fn parse(subject: &'a str) -> Self {
        let mut found = Self { text: subject, ..Self::default() };
        loop {
            found.text = found.text.trim_start_matches([' ', '\t', '\n', '\r', '*', ')', '-', '\u{fe0f}', '\u{feff}']);
            let text = found.text;
            let bug = bug_number(text);
            let key = tracker_key(text).or(bug);
            found.is_filed_as_bug |= bug.is_some();
            found.has_key |= key.is_some();
            let Some((kind, label, rest)) =
                emoji(text).or_else(|| bracketed(text)).or(key).or_else(|| before_colon(text))
            else {
                return found;
            };
            // After `fix:`, a further `name:` is part of the text.
            if kind > found.kind && found.kind != LabelKind::Fix {
                (found.kind, found.label) = (kind, label);
            }
            found.text = rest;
        }
    }
}

type Parted<'a> = Option<(LabelKind, &'a str, &'a str)>;

fn emoji(text: &str) -> Parted<'_> {
    if text.bytes().next().is_none_or(|first| first.is_ascii() && first != b':') {
        return None;
    }
    EMOJI.iter().find_map(|&(kind, all)| all.iter().find_map(|&emoji| Some((kind, emoji, text.strip_prefix(emoji)?))))
}

fn bracketed(text: &str) -> Parted<'_> {
    let inside = text.strip_prefix('[')?;
    let label = &inside[..clip(inside, LONGEST_LABEL).find(']')?];
    // `[Fix #12]` is text.
    let is_text = after(label, "fix").is_some() && label.contains('#');
    (!is_text).then(|| (kind_of(label.trim()), label.trim(), inside[label.len() + 1..].trim_start_matches(':')))
}

/// `PROJ-123`.
fn tracker_key(text: &str) -> Parted<'_> {
    let letters = text.bytes().take_while(u8::is_ascii_uppercase).count();
    let number = text[letters..].strip_prefix('-').filter(|_| letters > 1)?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_key = rest.len() < number.len() && !matches!(&text[..letters], "CVE" | "UTF");
    is_key.then(|| (LabelKind::Silent, "", rest.trim_start_matches([':', '.', ','])))
}

/// `Bug 12345 - `.
fn bug_number(text: &str) -> Parted<'_> {
    let number = after(text, "bug ")?;
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = rest.trim_start().strip_prefix(['-', '–', ':', ',', '.']).filter(|_| rest.len() < number.len())?;
    Some((LabelKind::Silent, "", text))
}

/// `name:`, `name(scope)!:`, or a change log's `path (function):`.
fn before_colon(text: &str) -> Parted<'_> {
    let colon = memchr::memchr(b':', clip(text, LONGEST_LABEL).as_bytes())?;
    let (head, rest) = (text[..colon].trim_end_matches([' ', '!']), &text[colon + 1..]);
    let (name, scope) = head.strip_suffix(')').and_then(|head| head.split_once('(')).unwrap_or((head, ""));
    let name = name.trim_end();
    let kind = kind_of(name);
    let is_label = kind != LabelKind::Silent
        || (!name.contains(' ') && rest.bytes().next().is_none_or(|next| next.is_ascii_whitespace()));
    match kind {
        LabelKind::Fix if kind_of(scope) == LabelKind::Upkeep && !may_be_product(scope) => {
            Some((LabelKind::Upkeep, head, rest))
        }
        _ => is_label.then_some((kind, name, rest)),
    }
}

/// Tools have commands called "build", "lint" or "release", so such a scope proves nothing.
fn may_be_product(scope: &str) -> bool {
    Firmness::of(scope) == Firmness::Ambiguous || matches!(scope, "build" | "lint" | "cleanup" | "refactor" | "bench")
}

/// Of a list such as `fix+docs` or a path such as `docs/guide`, the first part decides.
fn kind_of(label: &str) -> LabelKind {
    let mut lower = [0; 16];
    let first = label.bytes().take_while(|byte| !matches!(byte, b'+' | b'/' | b',' | b'.'));
    let length = lower.iter_mut().zip(first).map(|(slot, byte)| *slot = byte.to_ascii_lowercase()).count();
    match &lower[..length] {
        b"fix" | b"fixes" | b"fixed" | b"bug" | b"bugfix" | b"bug fix" | b"bug-fix" | b"hotfix" | b"regr" => {
            LabelKind::Fix
        }
        b"feat" | b"feature" | b"enh" | b"enhancement" | b"add" | b"added" | b"new" | b"imp" | b"breaking change" => {
            LabelKind::Feature
        }
        b"chore" | b"chores" | b"docs" | b"doc" | b"documentation" | b"readme" | b"changelog" | b"test" | b"tests"
        | b"testsuite" | b"selftests" | b"tst" | b"e2e" | b"ci" | b"travis" | b"build" | b"bld" | b"refactor"
        | b"refactoring" | b"ref" | b"cleanup" | b"cln" | b"maint" | b"mnt" | b"sty" | b"lint" | b"typo" | b"deps"
        | b"release" | b"rel" | b"example" | b"examples" | b"bench" | b"benches" | b"nfc" => LabelKind::Upkeep,
        b"style" | b"perf" | b"types" | b"ux" | b"dev" => LabelKind::TypeOrSubsystem,
        _ => LabelKind::Silent,
    }
}
