//! Lines that differ only in spacing, where that can have meaning: inside them, or in the block that holds them.

use bstr::ByteSlice;

use super::{Syntax, indentation};
use crate::types::{Edit, Patch};

/// Adds such lines to a patch that ignores whitespace. Gives the old numbers of those that changed their block.
pub(super) fn restore<'a>(syntax: Syntax, texts: [&'a [u8]; 2], patch: &mut Patch<'a>) -> Vec<u32> {
    let [old, new] = texts.map(|text| text.lines_with_terminator().collect::<Vec<_>>());
    let counterparts = counterparts(patch);
    let blocks = std::cell::LazyCell::new(|| texts.map(|text| openers(syntax, text)));
    let changes_block = |from: usize, to: usize| match (blocks[0][from], blocks[1][to]) {
        (Opener::Unclear, _) | (_, Opener::Unclear) => false,
        // If the line that opens either block was edited, that edit says it all.
        (Opener::Line(before), _) if counterparts[before].is_none() => false,
        (_, Opener::Line(after)) if is_added(&patch.edits, after as u32) => false,
        (Opener::Line(before), Opener::Line(after)) => counterparts[before] != Some(after),
        (before, after) => before != after,
    };
    let (mut restored, mut renested) = (Vec::new(), Vec::new());
    for (from, to) in counterparts.iter().enumerate().filter_map(|(from, to)| Some((from, (*to)?))) {
        let is_renested = old[from] != new[to] && syntax.heeds_indentation() && changes_block(from, to);
        if is_renested || old[from].trim_ascii() != new[to].trim_ascii() {
            restored.push((
                Edit { old: from as u32..from as u32 + 1, new: to as u32..to as u32 + 1 },
                (old[from], new[to]),
            ));
            renested.extend(is_renested.then_some(from as u32));
        }
    }
    restored.extend(patch.edits.drain(..).zip(patch.texts.drain(..)));
    restored.sort_by_key(|(edit, _)| (edit.old.start, edit.new.start));
    (patch.edits, patch.texts) = restored.into_iter().unzip();
    renested
}

fn is_added(edits: &[Edit], line: u32) -> bool {
    edits.get(edits.partition_point(|edit| edit.new.end <= line)).is_some_and(|edit| edit.new.contains(&line))
}

/// For each old line, its number in the new text, unless it was edited.
fn counterparts(patch: &Patch) -> Vec<Option<usize>> {
    let (mut lines, mut next) = (Vec::new(), 0);
    let end = Edit { old: patch.old_len..patch.old_len, new: patch.new_len..patch.new_len };
    for edit in patch.edits.iter().chain([&end]) {
        lines.extend((next..edit.new.start as usize).map(Some));
        lines.resize(edit.old.end as usize, None);
        next = edit.new.end as usize;
    }
    lines
}

/// What opens the block that a line is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opener {
    File,
    Line(usize),
    /// The line has no code, or continues a statement.
    Unclear,
}

fn openers(syntax: Syntax, text: &[u8]) -> Vec<Opener> {
    let structure = syntax.structure(text);
    let mut outer: Vec<(usize, &[u8])> = Vec::new();
    let opener = |(number, line): (usize, _)| {
        let code = <[u8]>::trim_ascii(line);
        if code.first().is_none_or(|first| b")]}\"".contains(first)) {
            return Opener::Unclear;
        }
        while outer.pop_if(|(_, above)| indentation(above) >= indentation(line)).is_some() {}
        let opener = match outer.last() {
            None => Opener::File,
            Some((_, above)) if syntax == Syntax::Python && !opens_block(above) => Opener::Unclear,
            Some(&(above, _)) => Opener::Line(above),
        };
        outer.push((number, line));
        opener
    };
    structure.lines().enumerate().map(opener).collect()
}

fn opens_block(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.ends_with(b":")
        || ["def ", "async def ", "if ", "elif ", "for ", "while ", "with "]
            .iter()
            .any(|it| line.starts_with(it.as_bytes()))
}
