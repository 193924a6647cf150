//! A message's title and body, which for a merge are those of its pull request.

use super::merge::Merge;

/// A message, parted.
#[derive(Clone, Copy, Debug)]
pub struct Description<'a> {
    /// The first line.
    pub subject: &'a str,
    /// The title of the pull request that it merges, or else the subject.
    pub title: &'a str,
    /// What follows the title.
    pub body: &'a str,
    /// What it tells of a merge, if it has the form of one.
    pub merge: Option<Merge<'a>>,
}

impl<'a> Description<'a> {
    /// Parts a message.
    pub fn of(message: &'a str) -> Self {
        let part = |text: &'a str| {
            let text = text.trim_start();
            let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
            (first.trim_end(), rest)
        };
        let (merge, (subject, body)) = (Merge::parse(message), part(message));
        let titled = merge.map(|merge| part(merge.description)).filter(|(title, _)| !title.is_empty());
        let (title, body) = titled.unwrap_or((subject, body));
        Self {
            subject,
            title: title.strip_prefix("* ").or(title.strip_prefix("- ")).filter(|_| titled.is_some()).unwrap_or(title),
            body,
            merge,
        }
    }
}
