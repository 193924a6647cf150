//! The formats of `locate`, and the sentences that they share.

pub mod comparison;
mod json;
mod markdown;
mod text;

pub use json::json;
pub use markdown::markdown;
pub use text::text;

use super::{Located, Method, RECENT_DAYS, Suspect};
use crate::output::wording::count;

/// Why a file is listed, a phrase each. `quote` makes the report's words safe for the format.
fn reasons(suspect: &Suspect, quote: impl Fn(&[u8]) -> String) -> Vec<String> {
    let why = &suspect.reasons;
    let list = |words: &[String]| words.iter().map(|word| quote(word.as_bytes())).collect::<Vec<_>>().join(", ");
    let frame = |(depth, line): (usize, Option<u32>)| {
        let place = if depth == 0 { "first".to_owned() } else { format!("number {}", depth + 1) };
        let line = line.map(|line| format!(", at line {}", line + 1)).unwrap_or_default();
        format!("{place} of this repository's files in the stack trace{line}")
    };
    let phrases = [
        why.frame.map(frame).or(why.is_named.then(|| "named in the report".to_owned())),
        (!why.defines.is_empty()).then(|| format!("defines {}", list(&why.defines))),
        why.phrase.as_ref().map(|phrase| format!("has the words \"{}\"", quote(phrase.as_bytes()))),
        (!why.terms.is_empty()).then(|| format!("matches {}", list(&why.terms))),
        (why.recent_fixes > 0).then(|| format!("{} in {RECENT_DAYS} days", count(why.recent_fixes, "fix", "fixes"))),
    ];
    phrases.into_iter().flatten().collect()
}

/// What was ranked and how, or why nothing could be.
pub fn summary(located: &Located) -> String {
    let files = count(located.searched, "file", "files");
    match located.method {
        _ if located.searched == 0 => {
            "No file is in scope, so there is nothing to rank. See --include, --exclude and --all-files.".to_owned()
        }
        method if !located.files.is_empty() => {
            format!(
                "Ranked {files} by the {} method, going by {}.",
                method.name(),
                crate::output::text::history(&located.coverage)
            )
        }
        Method::Combined => format!(
            "The report shares no word with the {files} in scope, so none can be ranked. \
             An error message, an identifier or a stack trace would help."
        ),
        method => format!(
            "The report resembles no past fix, which is all that the {} method goes by. \
             The combined method also reads the code.",
            method.name()
        ),
    }
}

/// How much of a tracker's file counted, if one was given.
pub fn tracker_note(located: &Located) -> Option<String> {
    let (used, given) = (located.reports_used, located.reports_given);
    let rest = if used < given { "; the others have no fix in this history, or no file in scope" } else { "" };
    (given > 0).then(|| format!("Used {used} of {}{rest}.", count(given, "past report", "past reports")))
}
