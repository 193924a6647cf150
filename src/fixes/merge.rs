//! Reads the messages that git and the forges write for merges.

use super::security::ADVISORY_MERGE;
use super::words::after;

/// What a merge's message tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Merge<'a> {
    /// The merged branch, or nothing.
    pub branch: &'a str,
    /// The pull request's title and description, or nothing.
    pub description: &'a str,
    /// The body of a merge without a pull request, or nothing.
    pub notes: &'a str,
    /// Whether a forge merged a pull request.
    pub is_request: bool,
}

impl<'a> Merge<'a> {
    /// Parses a message, if it has one of the known forms.
    pub fn parse(message: &'a str) -> Option<Self> {
        let message = message.trim_start();
        if !["merge", "auto merge", "rollup merge", "pull request #"]
            .iter()
            .any(|start| after(message, start).is_some())
        {
            return None;
        }
        let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
        let (subject, body) = (subject.trim_end(), body.trim_start());
        let request = |branch, description| Some(Self { branch, description, notes: "", is_request: true });
        let first_word = |text: &'a str| text.split([' ', ',']).next().unwrap_or_default();
        let between = |text: &'a str, open, close| Some(text.split_once(open)?.1.rsplit_once(close)?.0);

        if subject == ADVISORY_MERGE {
            return request("", if starts_with_title(body) { body } else { "" });
        }
        if let Some(rest) = subject.strip_prefix("Merge pull request ") {
            let source = rest.rsplit_once(" from ").map_or("", |(_, source)| first_word(source));
            return match between(rest, "'", "' (#") {
                // Gitea.
                Some(title) => request(source, title),
                // Bitbucket Data Center names no owner, and may list the commits in place of a title.
                None if rest.contains(" in ") => {
                    request(source, if body.starts_with("* commit '") { "" } else { body })
                }
                // GitHub.
                None if source.starts_with("GHSA-") && !starts_with_title(body) => request("", ""),
                None => request(source.split_once('/').map_or(source, |(_, branch)| branch), body),
            };
        }
        if let Some(rest) = after(subject, "auto merge of #").or_else(|| after(subject, "rollup merge of #")) {
            // Homu.
            return request(rest.split_once(':').map_or("", |(_, branch)| first_word(branch.trim_start())), body);
        }
        if subject.starts_with("Merge #") {
            // Bors: "12: The title r=reviewer a=author".
            let titled = body.split_once(": ").map_or(body, |(_, titled)| titled);
            return request("", titled.split_once(" r=").map_or(titled, |(title, _)| title));
        }
        if subject.starts_with("Merged PR ") || subject.starts_with("Pull request #") {
            // Azure DevOps, and Bitbucket Data Center.
            return request("", message.split_once(": ").map_or("", |(_, description)| description));
        }
        if let Some(rest) = subject.strip_prefix("Merged in ") {
            // Bitbucket Cloud.
            return request(first_word(rest), body);
        }
        if subject.starts_with("Merge \"") {
            // Gerrit.
            return request("", between(subject, "\"", "\"")?);
        }
        let forms = [
            "Merge branch ",
            "Merge branches ",
            "Merge remote-tracking branch ",
            "Merge remote branch ",
            "Merge tag ",
            "Merge commit ",
        ];
        let named = forms.iter().find_map(|form| subject.strip_prefix(form))?;
        let branch = first_word(named).trim_matches(['\'', '"']);
        // GitLab alone quotes the target.
        let is_request = named.contains(" into '") && body.contains("See merge request");
        let has_notes = !is_request && !body.starts_with("Conflicts:") && !body.starts_with('#');
        let has_title = is_request && !body.starts_with("See merge request");
        Some(Self {
            branch,
            description: if has_title { body } else { "" },
            notes: if has_notes { body } else { "" },
            is_request,
        })
    }

    /// Whether it brings in a main or release branch, and so no single piece of work.
    pub fn joins_lines_of_development(&self) -> bool {
        // People send pull requests from their fork's main branch.
        !self.is_request && (self.is_from_lasting_branch() || matches!(self.name(), "main" | "master" | "default"))
    }

    /// Whether the branch is named as one on which finished work gathers before it reaches the main one.
    pub fn is_from_lasting_branch(&self) -> bool {
        let name = self.name();
        let is_version =
            name.trim_start_matches('v').split_once('.').is_some_and(|(major, _)| major.parse::<u16>().is_ok());
        let lasting =
            "trunk develop development devel dev next stable staging stage preprod production integration qa uat";
        let is_release = self.branch.split('/').any(|part| part.starts_with("release")) || name.ends_with("-stable");
        lasting.split(' ').any(|it| it == name) || is_release || (is_version && !self.branch.contains("fix"))
    }

    fn name(&self) -> &'a str {
        self.branch.rsplit('/').next().unwrap_or_default()
    }
}

/// The merge of an advisory's fork has the commits' messages as its body, and a lone commit's without its subject.
fn starts_with_title(body: &str) -> bool {
    let mut lines = body.lines().map(str::trim);
    let first = lines.next().unwrap_or_default();
    first.starts_with("* ") || (!first.ends_with(':') && lines.next().is_none_or(str::is_empty))
}
