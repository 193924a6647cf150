//! The sentences of a body, without its markup, code, trailers and template.

/// Words whose full stop ends no sentence.
const ABBREVIATIONS: [&str; 6] = ["e.g", "i.e", "etc", "vs", "cf", "resp"];
/// Text that is indented this far is code or a log, as in Markdown.
const CODE_INDENT: &str = "    ";
/// A longer line that ends in a colon introduces something, and is no heading.
const HEADING_WORDS: usize = 3;

/// What a heading says of the text below it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    /// Nothing, or there is no heading.
    #[default]
    General,
    /// It tells what was wrong.
    Problem,
    /// It tells what was done.
    Remedy,
    /// It is about tests, or a template's questions.
    Formality,
}

impl Section {
    fn under(heading: &str) -> Self {
        let heading = heading.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| heading.contains(word));
        if has(&["test", "checklist", "conflicts", "release note", "changelog", "screenshot", "type of", "kind of"]) {
            Self::Formality
        } else if has(&["motivation", "problem", "why", "cause", "background", "issue", "bug", "before", "current"]) {
            Self::Problem
        } else if has(&["modif", "result", "solution", "change", "after", "fix", "detail", "how"]) {
            Self::Remedy
        } else {
            Self::General
        }
    }
}

/// A sentence, on one line.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// Its words.
    pub text: String,
    /// Where it stands.
    pub section: Section,
}

/// The sentences of a body. Of a squashed list of commits, only the first one's: the later ones touch it up.
pub fn sentences(body: &str, may_be_squashed: bool) -> Vec<Sentence> {
    let body = without_spans(&without_spans(body, "<!--", "-->"), "<details", "</details>");
    let is_squashed = may_be_squashed && body.trim_start().starts_with("* ");
    let (mut found, mut paragraph, mut section) = (Vec::new(), String::new(), Section::General);
    let (mut is_in_code, mut is_in_trailer, mut items) = (false, false, 0);
    for line in body.lines().chain([""]) {
        let text = line.trim();
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        is_in_code ^= is_fence && text.matches("```").count() < 2;
        let is_indented = paragraph.is_empty() && (line.starts_with(CODE_INDENT) || line.starts_with('\t'));
        let is_code = is_fence || is_in_code || is_indented || looks_like_code(text);
        let heading = heading(text).filter(|(_, rest)| !is_code && (paragraph.is_empty() || rest.is_empty()));
        is_in_trailer = !text.is_empty() && heading.is_none() && (is_trailer(text) || is_in_trailer && text != line);
        let item = list_item(text).filter(|_| !is_code);
        let is_checklist = item.is_some_and(|item| ["[ ]", "[x]", "[X]"].iter().any(|it| item.starts_with(it)));
        let is_skipped = is_code || is_in_trailer || is_checklist || !text.contains(char::is_alphanumeric);
        if is_skipped || heading.is_some() || item.is_some() {
            found.extend(split(&std::mem::take(&mut paragraph)).map(|text| Sentence { text, section }));
        }
        items += usize::from(is_squashed && !is_code && line.starts_with("* "));
        if items > 1 {
            break;
        } else if let Some((heading, _)) = heading {
            section = Section::under(heading);
        } else if is_checklist {
            // Its wrapped lines follow.
            section = Section::Formality;
        }
        if !is_skipped {
            paragraph.extend([heading.map(|(_, rest)| rest).or(item).unwrap_or(text), " "]);
        }
    }
    found.retain(|sentence| sentence.section != Section::Formality);
    found
}

fn without_spans(text: &str, open: &str, close: &str) -> String {
    let mut parts = text.split(open);
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once(close).map_or("", |(_, after)| after))).collect()
}

/// A heading, and the text that follows it on its line.
fn heading(line: &str) -> Option<(&str, &str)> {
    let is_bold = line.len() > 4 && line.starts_with("**") && line.trim_end_matches(':').ends_with("**");
    if is_bold || (line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')) {
        return Some((line, ""));
    }
    let (head, rest) = line.split_once(':').unwrap_or((line, ""));
    let head = head.trim_matches('*');
    let is_usual = ["Motivation", "Modification", "Modifications", "Result", "Summary", "Problem", "Solution", "Cause"];
    let is_alone = line.ends_with(':') && rest.is_empty() && head.split(' ').count() <= HEADING_WORDS;
    (is_alone || is_usual.contains(&head)).then(|| (head, rest.trim_start_matches(['*', ' '])))
}

fn list_item(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let marks: &[&str] = if numbered.len() < line.len() { &[". ", ") "] } else { &["* ", "- ", "+ ", "*) "] };
    marks.iter().find_map(|mark| numbered.strip_prefix(mark)).map(str::trim_start)
}

/// `Signed-off-by: ...`, `Refs: ...`, `Submitted by: ...`, and the notes that tools add.
fn is_trailer(line: &str) -> bool {
    let is_keyed = line.split_once(':').is_some_and(|(key, value)| {
        let is_name = key.bytes().all(|byte| byte.is_ascii_alphabetic() || matches!(byte, b'-' | b' '));
        let is_personal = [" by", " from"].iter().any(|end| key.to_ascii_lowercase().ends_with(end));
        let is_short = value.split_whitespace().count() <= HEADING_WORDS;
        is_name && value.starts_with(' ') && if key.contains(' ') { is_personal } else { key.contains('-') || is_short }
    });
    let notes = ["(cherry picked from", "This reverts commit", "See merge request", "🤖"];
    is_keyed || notes.iter().any(|note| line.starts_with(note))
}

fn looks_like_code(line: &str) -> bool {
    let is_frame = line.starts_with("at ") && line.ends_with(')') && line.matches(' ').count() <= 2;
    let is_statement = line.ends_with(';') && line.contains(['(', '=']) && line.matches(' ').count() <= 5;
    let starts = ["|", ">", "$ ", "![", "<img", "==", "//", "diff --git", "@@"];
    is_frame || is_statement || line.ends_with(['{', '}']) || starts.iter().any(|start| line.starts_with(start))
}

fn split(paragraph: &str) -> impl Iterator<Item = String> {
    let paragraph = without_link_targets(paragraph);
    let (mut sentences, mut words, mut is_quoted) = (Vec::new(), Vec::new(), false);
    for word in paragraph.split_whitespace() {
        words.push(word);
        is_quoted ^= word.matches('`').count() % 2 == 1;
        let stem = word.trim_end_matches([')', '"']).strip_suffix(['.', '!', '?', '。']);
        let is_end = stem.is_some_and(|stem| !stem.ends_with('.') && !ABBREVIATIONS.contains(&stem.trim_matches('(')));
        if is_end && !is_quoted {
            sentences.push(std::mem::take(&mut words).join(" "));
        }
    }
    sentences.extend((!words.is_empty()).then(|| words.join(" ")));
    sentences.into_iter()
}

/// `[text](address)` as `text`.
fn without_link_targets(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = text.split_once("](http")
        && let Some(((before, label), (_, after))) = before.rsplit_once('[').zip(after.split_once(')'))
    {
        plain.extend([before, label]);
        text = after;
    }
    plain + text
}
