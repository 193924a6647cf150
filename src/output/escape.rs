//! Keeping untrusted text as text: paths, source and commit messages.

use std::fmt::Write;

/// Where [`brief`] cuts.
const BRIEF_CHARS: usize = 240;

/// Untrusted bytes as one line that is safe for a terminal and a CI log.
///
/// It is [`visible`]. GitHub's runner obeys a line that starts with `::` or holds `##[` anywhere, so a
/// backslash breaks both.
pub fn plain(text: &[u8]) -> String {
    let mut line = visible(text);
    if line.trim_start().starts_with("::") {
        line = line.replacen("::", "\\::", 1);
    }
    line.replace("##[", "##\\[")
}

/// Untrusted bytes as one line, with escapes for control characters, those that reorder text and invalid UTF-8.
pub fn visible(text: &[u8]) -> String {
    let mut line = String::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for character in chunk.valid().chars() {
            if acts_on_display(character) {
                line.extend(character.escape_default());
            } else {
                line.push(character);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(line, "\\x{byte:02x}");
        }
    }
    line
}

/// Whether a character moves the cursor, breaks the line or changes the direction of text.
fn acts_on_display(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// As [`plain`], but cut short, so that no subject or path can fill a comment or an annotation.
pub fn brief(text: &[u8]) -> String {
    let line = plain(text);
    match line.char_indices().nth(BRIEF_CHARS) {
        Some((end, _)) => format!("{}\u{2026}", &line[..end]),
        None => line,
    }
}

/// Untrusted bytes as one [`brief`] Markdown code span, in which no markup, mention or quick action is live.
pub fn code(text: &[u8]) -> String {
    span(&brief(text))
}

/// As [`code`], for a text whose length is already bounded.
pub fn long_code(text: &[u8]) -> String {
    span(&plain(text))
}

pub(super) fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or_default()
}

fn span(line: &str) -> String {
    if line.is_empty() {
        return "` `".to_owned();
    }
    let fence = "`".repeat(longest_backtick_run(line) + 1);
    // Markdown strips one space from each end of a span, unless it holds nothing else.
    let is_padded = (line.starts_with(['`', ' ']) || line.ends_with(['`', ' '])) && line.contains(|c| c != ' ');
    let pad = if is_padded { " " } else { "" };
    format!("{fence}{pad}{line}{pad}{fence}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_markdown_parser_reads_code_back_as_one_span(text in "([` \\\\\n\r<>*$|/@a]|##\\[|::|-->){1,12}") {
            let markdown = format!("a {} b", code(text.as_bytes()));
            let events: Vec<_> = Parser::new_ext(&markdown, Options::all()).collect();
            prop_assert_eq!(events.len(), 5);
            prop_assert_eq!(&events[2], &Event::Code(plain(text.as_bytes()).into()));
        }
    }

    #[test]
    fn plain_shows_what_a_terminal_would_obey() {
        assert_eq!(plain(b"a\x1b[31m\r\nb\xff"), r"a\u{1b}[31m\r\nb\xff");
        assert_eq!(plain("caf\u{e9} \u{202e}txt \u{9b}".as_bytes()), "caf\u{e9} \\u{202e}txt \\u{9b}");
    }

    #[test]
    fn plain_breaks_workflow_commands() {
        assert_eq!(plain(b"  ::error::x"), r"  \::error::x");
        assert_eq!(plain(b"a ###[error]x"), r"a ###\[error]x");
        assert_eq!(plain(b"fix Vec::push"), "fix Vec::push");
    }

    #[test]
    fn code_outgrows_the_backticks_inside() {
        assert_eq!(code(b"@team"), "`@team`");
        assert_eq!(code(b"use ``x`` and `y`"), "``` use ``x`` and `y` ```");
    }
}
