//! What a change takes away and what it adds, over all its files. Code that turns up again was not lost.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};

use super::compared::Compared;
use crate::git::FilePair;
use crate::lang::{Definition, DefinitionKind, EditKind, SourceFile, Syntax, condition_at, names, words};
use crate::types::{Edit, Lines, non_space};

/// A name that this many edits take out is being replaced everywhere.
const SWEEP_EDITS: usize = 3;
/// How far from some lines new code can take over from them.
pub(super) const NEARBY: u32 = 10;
/// A new function with this share of some lines' names has taken them over.
const IN_HELPER: f64 = 0.6;
/// Fewer names than this are in a function by chance.
const TELLING_NAMES: usize = 4;
/// Past this many new functions, a change is too large to compare each with each edit.
const MOST_FUNCTIONS: usize = 2000;

/// The code of a change.
pub(super) struct ChangedCode<'a> {
    /// The source files, and then the test files.
    pub files: Vec<&'a FilePair>,
    /// How many of them are source.
    pub sources: usize,
    /// The [`gist`] of each line that is added to source.
    added_lines: HashSet<u64>,
    /// In how many edits of source each name is taken out.
    taken_names: HashMap<&'a [u8], usize>,
    /// The functions and types that no changed file defines any more.
    pub dropped: HashSet<&'a str>,
    /// The name, file and lines of each function that the change adds to source.
    added_functions: OnceCell<Vec<(String, usize, Lines)>>,
    /// The names that an edit of source gains, and all that new functions use.
    brought_names: OnceCell<HashSet<&'a [u8]>>,
    /// The words of all added lines, comments too.
    written_words: OnceCell<HashSet<&'a [u8]>>,
}

/// A hash of a line's names in their order, which survives restyling; `None` if it has none.
pub(super) fn gist(code: &[u8]) -> Option<u64> {
    let hasher = foldhash::fast::FixedState::default();
    names(code).fold(None, |hash, name| Some(hasher.hash_one((hash, name))))
}

/// The edits that change what a program does: not its comments, imports or inline tests.
pub(super) fn logic_edits(pair: &FilePair) -> impl Iterator<Item = &Edit> + Clone {
    let is_logic = |edit: &&Edit| {
        non_space(pair.old.logic(&edit.old)).chain(non_space(pair.new.logic(&edit.new))).next().is_some()
    };
    pair.edits_of(EditKind::Order).filter(is_logic)
}

/// The edits of logic in and around some old lines.
pub(super) fn edits_around<'a>(pair: &'a FilePair, lines: &Lines) -> impl Iterator<Item = &'a Edit> + use<'a> {
    let area = lines.start.saturating_sub(NEARBY)..=lines.end + NEARBY;
    logic_edits(pair).filter(move |edit| edit.old.start <= *area.end() && *area.start() <= edit.old.end)
}

/// The names that some edits together use more often than before.
pub(super) fn gained_names<'a, 'b>(
    pair: &'a FilePair,
    edits: impl IntoIterator<Item = &'b Edit>,
) -> impl Iterator<Item = &'a [u8]> {
    let mut gains = HashMap::<_, i32>::default();
    for edit in edits {
        names(pair.new.logic(&edit.new)).for_each(|name| *gains.entry(name).or_default() += 1);
        names(pair.old.logic(&edit.old)).for_each(|name| *gains.entry(name).or_default() -= 1);
    }
    gains.into_iter().filter(|&(_, gain)| gain > 0).map(|(name, _)| name)
}

/// The lines among some that have a name in their logic, each with its gist.
pub(super) fn named_lines<'a>(file: &'a SourceFile, lines: &Lines) -> impl Iterator<Item = (u32, u64)> + use<'a> {
    (lines.start..).zip(file.logic(lines).lines()).filter_map(|(line, code)| Some((line, gist(code)?)))
}

/// Whether a line does something or holds a value, and is not just part of a declaration.
pub(super) fn is_statement(file: &SourceFile, line: u32) -> bool {
    match file.outline().at(line) {
        Some(it) if it.kind == DefinitionKind::Function => {
            let is_open = |end: u32| {
                let head = file.structure(&(it.header..end));
                head.find_iter("(").count() > head.find_iter(")").count() && !head.contains(&b'{')
            };
            it.lines.len() == 1 || it.header < line && !(it.header + 1..=line).all(is_open)
        }
        Some(it) if it.header == line => false,
        _ => {
            let code = file.logic(&(line..line + 1)).trim_ascii();
            let is_prototype = file.syntax() == Syntax::C && code.ends_with(b");") && !code.contains(&b'=');
            !file.syntax().is_program()
                || code.find_byteset("=(\"").is_some() && !is_prototype
                || condition_at(file, line).is_some()
        }
    }
}

/// Whether a file's logic uses a name.
pub(super) fn has_name(file: &SourceFile, name: &[u8]) -> bool {
    names(file.logic(&file.all())).any(|it| it == name)
}

/// The edit that removes an old line.
pub(super) fn edit_removing(pair: &FilePair, line: u32) -> Option<&Edit> {
    let index = pair.reading.edits.partition_point(|edit| edit.old.end <= line);
    pair.reading
        .edits
        .get(index)
        .filter(|edit| edit.old.contains(&line) && pair.reading.kinds[index] >= EditKind::Order)
}

impl<'a> ChangedCode<'a> {
    pub fn new(compared: &'a Compared) -> Self {
        let (mut added_lines, mut taken_names) = (HashSet::default(), HashMap::default());
        let mut dropped = HashSet::default();
        for pair in &compared.sources {
            for edit in logic_edits(pair) {
                added_lines.extend(named_lines(&pair.new, &edit.new).map(|(_, gist)| gist));
                let kept: HashSet<_> = names(pair.new.logic(&edit.new)).collect();
                let taken: HashSet<_> = names(pair.old.logic(&edit.old)).filter(|name| !kept.contains(name)).collect();
                taken.into_iter().for_each(|name| *taken_names.entry(name).or_default() += 1);
            }
            if logic_edits(pair).any(|edit| !edit.old.is_empty()) {
                let removed = pair
                    .old
                    .outline()
                    .definitions
                    .iter()
                    .filter(|it| !it.is_test_code && edit_removing(pair, it.header).is_some());
                dropped.extend(removed.map(|definition| definition.name.as_str()));
            }
        }
        for pair in compared.sources.iter().take(if dropped.is_empty() { 0 } else { usize::MAX }) {
            let added = pair.new.outline().definitions.iter();
            added.for_each(|definition| _ = dropped.remove(definition.name.as_str()));
        }
        let files = compared.sources.iter().chain(&compared.tests).collect();
        Self {
            files,
            sources: compared.sources.len(),
            added_lines,
            taken_names,
            dropped,
            added_functions: OnceCell::new(),
            brought_names: OnceCell::new(),
            written_words: OnceCell::new(),
        }
    }

    /// The source files, each with its index.
    pub fn sources(&self) -> impl Iterator<Item = (usize, &'a FilePair)> + Clone {
        self.files[..self.sources].iter().copied().enumerate()
    }

    /// Whether the change adds a line like this one to its source, anywhere.
    pub fn adds(&self, gist: u64) -> bool {
        self.added_lines.contains(&gist)
    }

    /// The name, file and lines of each function that the change adds.
    pub fn added_functions(&self) -> impl Iterator<Item = (&[u8], &'a SourceFile, &Lines)> {
        let of_file = |(file, pair): (usize, &'a FilePair)| {
            let headed = move |line| pair.new.outline().at(line).filter(|it| it.header == line);
            let added = logic_edits(pair).flat_map(|edit| edit.new.clone()).filter_map(headed);
            let is_new = |it: &&Definition| pair.old.outline().definitions.iter().all(|old| old.name != it.name);
            let functions = added.filter(|it| it.kind == DefinitionKind::Function).filter(is_new);
            functions.map(move |it| (it.name.clone(), file, it.lines.clone()))
        };
        let all = self.added_functions.get_or_init(|| self.sources().flat_map(of_file).take(MOST_FUNCTIONS).collect());
        all.iter().map(|(name, file, lines)| (name.as_bytes(), &self.files[*file].new, lines))
    }

    /// Whether some old lines of a fix go on in a new function that their file names. One that the fix deleted is not new.
    pub fn has_helper_for(&self, pair: &FilePair, lines: &Lines, fix: &FilePair) -> bool {
        let removed: HashSet<_> = names(pair.old.logic(lines)).collect();
        let holds_them = |(name, file, lines): (&[u8], &SourceFile, &Lines)| {
            let there: HashSet<_> = names(file.logic(lines)).collect();
            removed.intersection(&there).count() as f64 >= IN_HELPER * removed.len() as f64
                && !has_name(&fix.old, name)
                && has_name(&pair.new, name)
        };
        removed.len() >= TELLING_NAMES && self.added_functions().any(holds_them)
    }

    /// Whether the change brings a name to a place in its source that did not have it.
    pub fn brings(&self, name: &[u8]) -> bool {
        let all = || {
            let gained =
                self.sources().flat_map(|(_, pair)| logic_edits(pair).flat_map(move |it| gained_names(pair, [it])));
            gained.chain(self.added_functions().flat_map(|(_, file, lines)| names(file.logic(lines)))).collect()
        };
        self.brought_names.get_or_init(all).contains(name)
    }

    /// Whether an added line has a word, in its code or its comments.
    pub fn writes(&self, word: &[u8]) -> bool {
        let of_file = |pair: &'a FilePair| pair.reading.edits.iter().flat_map(|it| words(pair.new.text(&it.new)));
        self.written_words.get_or_init(|| self.files.iter().copied().flat_map(of_file).collect()).contains(word)
    }

    /// Whether a name that is older than a fix leaves its file and other places too, and turns up nowhere else.
    pub fn drops_old_name(&self, pair: &FilePair, fix: &FilePair, name: &[u8]) -> bool {
        let gains_it =
            |pair: &FilePair| logic_edits(pair).any(|edit| names(pair.new.logic(&edit.new)).any(|it| it == name));
        self.edits_taking(name) > 1
            && !has_name(&pair.new, name)
            && has_name(&fix.old, name)
            && !self.sources().any(|(_, pair)| gains_it(pair))
    }

    /// In how many edits the change takes a name out.
    pub fn edits_taking(&self, name: &[u8]) -> usize {
        self.taken_names.get(name).copied().unwrap_or(0)
    }

    /// Whether a name is being replaced or dropped throughout the change.
    pub fn is_swept(&self, name: &[u8]) -> bool {
        self.edits_taking(name) >= SWEEP_EDITS || name.to_str().is_ok_and(|name| self.dropped.contains(name))
    }

    /// Whether the code around an old line is still there: its function, where it was or elsewhere.
    pub fn keeps_function_of(&self, pair: &FilePair, line: u32) -> bool {
        let function = pair.old.outline().at(line).filter(|it| it.kind != DefinitionKind::Group);
        match function {
            Some(function) => edit_removing(pair, function.header).is_none() || self.has_successor(pair, function),
            None => pair.change.new.is_some(),
        }
    }

    /// Whether a function whose first line was removed is defined again, or most of its lines live on.
    fn has_successor(&self, pair: &FilePair, function: &Definition) -> bool {
        let count = |file: &SourceFile| file.outline().definitions.iter().filter(|it| it.name == function.name).count();
        let lives_on = |&(line, gist): &(u32, u64)| edit_removing(pair, line).is_none() || self.adds(gist);
        let (kept, lost): (Vec<_>, Vec<_>) = named_lines(&pair.old, &function.lines).partition(lives_on);
        count(&pair.new) >= count(&pair.old) || kept.len() >= lost.len()
    }
}
