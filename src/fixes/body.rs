//! Reads what follows a message's subject.

use super::clauses::Signs;
use super::words::clip;

/// How much of a body is read as prose. What comes later is mostly logs and lists.
const PROSE_BYTES: usize = 800;

/// What a line that starts with "Fixes" names, the weaker evidence first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fixed {
    /// An issue, which may have asked for a feature.
    Issue,
    /// The commit that brought the fault.
    Commit,
}

/// Looks for `Fixes: 1a2b3c4d` and `Fixes #12`, however far down they are.
pub fn fixes_trailer(body: &str) -> Option<Fixed> {
    let bytes = body.as_bytes();
    let named = |at: usize| {
        let value = body[at..].strip_prefix("Fixes")?.strip_prefix([':', ' '])?.trim_start_matches(' ');
        let id = &value[..value.bytes().take_while(u8::is_ascii_hexdigit).count()];
        let is_commit = id.len() >= 12 || (id.len() >= 7 && !id.bytes().all(|byte| byte.is_ascii_digit()));
        if is_commit { Some(Fixed::Commit) } else { value.starts_with('#').then_some(Fixed::Issue) }
    };
    memchr::memchr_iter(b'F', bytes).filter(|&at| at == 0 || bytes[at - 1] == b'\n').filter_map(named).max()
}

/// Reads a body paragraph by paragraph, leaving out trailers, templates and the later items of a squashed list.
pub fn read_body(body: &str, may_be_squashed: bool) -> Signs<'_> {
    let body = clip(body.trim_start(), PROSE_BYTES);
    let is_list = may_be_squashed && body.starts_with("* ");
    let mut signs = Signs::default();
    let (mut start, mut end) = (0, 0);
    for line in body.split_inclusive('\n') {
        if is_list && end > 0 && line.starts_with("* ") {
            break;
        }
        let text = line.trim();
        let is_skipped =
            text.is_empty() || text.starts_with(['[', '|', '>']) || text.starts_with("- [ ]") || is_signature(text);
        if is_skipped || text.starts_with(|first: char| first.is_ascii_uppercase()) {
            signs.read(&body[start..end]);
            start = if is_skipped { end + line.len() } else { end };
        }
        end += line.len();
    }
    signs.read(&body[start..end]);
    signs
}

/// Whether a line is a trailer with a hyphenated key, such as `Signed-off-by:`, that tells of no bug or report.
fn is_signature(line: &str) -> bool {
    let length = line.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'-').count();
    let key = &line[..length];
    line[length..].starts_with(':') && key.contains('-') && !key.ends_with("-Bug") && !key.starts_with("Reported")
}
