//! Judges one message by itself, under the repository's convention.

use std::borrow::Cow;

use super::body::{Fixed, fixes_trailer, read_body};
use super::clauses::Signs;
use super::description::Description;
use super::glossary::glossed;
use super::label::{Firmness, LabelKind, Labelled};
use super::merge::Merge;
use super::references::without_request_number;
use super::release::is_release_title;
use super::security::is_security_fix;
use super::vocabulary::Sense;
use super::words::{after, clip};
use crate::types::Window;

/// How much of a subject is read.
const SUBJECT_BYTES: usize = 300;
/// Git's advice for the length of a subject. A shorter first line was not wrapped.
const WRAPPED_BYTES: usize = 50;
/// How many of the newest commits show a repository's present habits, and how few are too few to.
const CONVENTION_COMMITS: usize = 200;
const LEAST_FOR_HABIT: usize = 10;
/// Where fewer commits than one in this many are labelled as fixes, the labels name subsystems.
const COMMITS_PER_LABELLED_FIX: usize = 20;
/// The points at which hints add up to a fix.
const ENOUGH: i32 = 6;
/// The points at which they do so beyond doubt, though nothing names a fix or a defect outright.
const CONVINCING: i32 = 10;

/// What a message says that its commit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// A fix by its label, a trailer or a ticket.
    DeclaredFix,
    /// A fix by its words.
    Fix,
    /// A fix of nothing in particular, such as "small fixes".
    VagueFix,
    /// New behaviour.
    Feature,
    /// Anything else that is plainly no bug fix.
    Upkeep,
    /// It does not say.
    Unclear,
}

/// A claim, and the grounds for it.
#[derive(Clone, Debug)]
pub struct MessageVerdict {
    /// What the message says.
    pub claim: Claim,
    /// Why, for the user.
    pub reason: Cow<'static, str>,
    /// Whether it is a fix by hints too faint to show a reviewer.
    pub is_tentative: bool,
    /// Whether it is a security fix.
    pub is_security: bool,
    /// Whether the title is enough for the claim.
    pub is_by_title: bool,
}

impl MessageVerdict {
    fn new(claim: Claim, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { claim, reason: reason.into(), is_tentative: false, is_security: false, is_by_title: true }
    }

    fn by_title(self, is_by_title: bool) -> Self {
        Self { is_by_title, ..self }
    }

    fn tentative(self) -> Self {
        Self { reason: format!("perhaps: {}", self.reason).into(), is_tentative: true, ..self }
    }

    fn quoting(claim: Claim, before: &str, word: &str) -> Self {
        Self::new(claim, [before, " \"", word, "\""].concat())
    }

    /// Whether the message claims any kind of fix.
    pub fn is_fix(&self) -> bool {
        matches!(self.claim, Claim::DeclaredFix | Claim::Fix | Claim::VagueFix)
    }
}

/// The habits of a repository that change what a message means.
#[derive(Clone, Copy, Debug, Default)]
pub struct Convention {
    /// Most commits carry a type, fixes among them, so an unlabelled commit needs stronger hints.
    has_types: bool,
    /// Most commits start with a ticket, so naming one is no hint.
    mostly_has_tickets: bool,
}

impl Convention {
    /// How many there are.
    pub const COUNT: usize = 4;

    /// Its number, below [`Self::COUNT`].
    pub fn index(self) -> usize {
        let Self { has_types, mostly_has_tickets } = self;
        2 * usize::from(has_types) + usize::from(mostly_has_tickets)
    }

    /// Recognises it from the newest commits.
    pub fn of(window: &Window) -> Self {
        let (mut all, mut typed, mut fixes, mut tickets) = (0, 0, 0, 0);
        for commit in window.commits.iter().filter(|commit| !commit.is_merge()).take(CONVENTION_COMMITS) {
            let subject = &glossed(clip(commit.subject(), SUBJECT_BYTES));
            let Labelled { kind, has_key, .. } = Labelled::parse(subject);
            all += 1;
            typed += usize::from(kind != LabelKind::Silent);
            fixes += usize::from(kind == LabelKind::Fix);
            tickets += usize::from(has_key);
        }
        let is_most = |count: usize| 2 * count > all;
        Self {
            has_types: is_most(typed) && COMMITS_PER_LABELLED_FIX * fixes > all,
            mostly_has_tickets: all >= LEAST_FOR_HABIT && is_most(tickets),
        }
    }

    /// Reads a message of any form.
    pub fn read(self, message: &str, description: &Description<'_>) -> MessageVerdict {
        if is_release_title(description.title) {
            return MessageVerdict::new(Claim::Upkeep, "a release");
        }
        let plain = self.read_plain(message, description.merge);
        if !is_security_fix(description) {
            return plain;
        }
        let is_by_title =
            (plain.is_fix() && plain.is_by_title) || is_security_fix(&Description { body: "", ..*description });
        MessageVerdict { is_security: true, is_by_title, ..MessageVerdict::new(Claim::DeclaredFix, "a security fix") }
    }

    fn read_plain(self, message: &str, merge: Option<Merge<'_>>) -> MessageVerdict {
        let Some(merge) = merge else {
            return self.read_description(first_of_squashed(message).unwrap_or(message));
        };
        if merge.joins_lines_of_development() {
            return MessageVerdict::new(Claim::Upkeep, "merges a main or release branch");
        }
        let titled = self.read_description(if merge.is_request { merge.description } else { merge.notes });
        if titled.is_fix() || titled.claim == Claim::Upkeep {
            return titled;
        }
        let name = branch_words(merge.branch);
        let mut signs = Signs::default();
        signs.read(&name);
        if signs.lead == Some(Sense::Feature) || name.starts_with("feat ") {
            MessageVerdict::new(Claim::Feature, "merges a feature branch")
        } else if titled.claim == Claim::Unclear
            && (signs.states_fix || signs.mentions_fix || signs.closes_ticket || signs.defect.is_some())
        {
            MessageVerdict::new(Claim::Fix, "the branch is named as a fix").by_title(false)
        } else {
            titled
        }
    }

    fn read_description(self, message: &str) -> MessageVerdict {
        let (subject, body) = split_subject(message.trim_start());
        if subject.starts_with("Reapply \"") {
            return MessageVerdict::new(Claim::Upkeep, "puts back a reverted change");
        }
        if ["fixup!", "squash!", "amend!"].iter().any(|mark| subject.starts_with(mark)) {
            return MessageVerdict::new(Claim::Upkeep, "a touch-up of another commit");
        }

        if subject.starts_with("Squashed '") {
            return MessageVerdict::new(Claim::Upkeep, "imports a subtree");
        }

        let title = glossed(without_request_number(subject));
        let Labelled { kind, label, has_key, is_filed_as_bug, text } = Labelled::parse(&title);
        let mut signs = Signs::default();
        signs.read(text);
        let is_outranked = match Firmness::of(label) {
            Firmness::Ambiguous => signs.states_fix,
            Firmness::Firm => signs.states_fix && signs.defect.is_some(),
            Firmness::Final => false,
        };
        match kind {
            _ if is_outranked => {}
            LabelKind::Feature => return MessageVerdict::quoting(Claim::Feature, "labelled", label),
            LabelKind::Upkeep => return MessageVerdict::quoting(Claim::Upkeep, "labelled", label),
            LabelKind::TypeOrSubsystem if self.has_types => {
                return MessageVerdict::quoting(Claim::Upkeep, "labelled", label);
            }
            _ => {}
        }
        if let Some(reverted) =
            reverted_text(subject).or_else(|| reverted_text(text).filter(|_| kind != LabelKind::Fix))
        {
            return self.read_revert(reverted, body);
        }
        let says_fix = signs.states_fix || signs.mentions_fix;
        let is_from_review = signs.has_review && signs.harms == 0;
        if is_from_review && signs.specifics <= 2 {
            return MessageVerdict::new(Claim::Upkeep, "a touch-up after review");
        }
        if let Some(word) = signs.upkeep {
            // An author's own label is overruled only by a subject that says little else.
            let is_all = signs.is_about_upkeep
                && (kind != LabelKind::Fix || signs.has_chore || signs.specifics + signs.upkeep_specifics <= 1);
            let fixes_more = (says_fix && signs.specifics + signs.troubles + signs.wrongs > 0)
                || (signs.closes_ticket && !signs.has_chore);
            if is_all && !fixes_more && signs.harms == 0 {
                return MessageVerdict::quoting(Claim::Upkeep, "upkeep, not a bug fix:", word);
            }
        }
        if kind == LabelKind::Fix {
            let claim = if is_from_review { Claim::VagueFix } else { Claim::DeclaredFix };
            return MessageVerdict::quoting(claim, "labelled", label);
        }
        // A ticket may have asked for a feature. What has to be allowed was mostly refused by mistake.
        let is_wish = signs.has_feature
            && signs.troubles + signs.rights == 0
            && !["Allow ", "allow "].iter().any(|verb| text.contains(verb));
        if says_fix || (signs.closes_ticket && !is_wish) {
            let claim = match signs {
                _ if is_from_review => Claim::VagueFix,
                Signs { has_ticket: true, .. } => Claim::DeclaredFix,
                Signs { specifics: 0, .. } => Claim::VagueFix,
                _ => Claim::Fix,
            };
            return MessageVerdict::new(claim, "the subject says that it fixes something");
        }
        signs.has_ticket |= has_key;
        let describes_defect =
            signs.troubles + signs.rights + signs.guards + u32::from(signs.has_condition) > 1 || signs.troubles > 0;
        if is_filed_as_bug
            && describes_defect
            && !matches!(signs.lead, Some(Sense::Feature | Sense::Tidy | Sense::Drop))
        {
            return MessageVerdict::new(Claim::Fix, "the subject names a bug, and what went wrong");
        }
        self.weigh_hints(&signs, body, subject.ends_with(')'))
    }

    /// Taking a change back mends whatever it broke, unless it was a fix, upkeep or itself a revert.
    fn read_revert(self, reverted: &str, body: &str) -> MessageVerdict {
        let why = read_body(body, false);
        if why.harms + why.wrongs > 0 && why.upkeep.is_none() {
            return MessageVerdict::new(Claim::Fix, "reverts a change that caused a defect").by_title(false);
        }
        let is_plain = !self.has_types && reverted_text(reverted).is_none();
        match is_plain.then(|| self.read_description(reverted).claim) {
            Some(Claim::Feature | Claim::Unclear) => {
                MessageVerdict::new(Claim::VagueFix, "takes back a change of behaviour").tentative().by_title(false)
            }
            _ => MessageVerdict::new(Claim::Upkeep, "a revert that mends nothing"),
        }
    }

    /// Judges a message whose subject does not say "fix".
    fn weigh_hints(self, subject: &Signs<'_>, body: &str, may_be_squashed: bool) -> MessageVerdict {
        let is_by_title = subject.defect.is_some() || subject.troubles > 0 && subject.lead != Some(Sense::Feature);
        let trailer = fixes_trailer(body);
        if trailer == Some(Fixed::Commit) {
            return MessageVerdict::new(Claim::DeclaredFix, "a \"Fixes:\" trailer names the faulty commit")
                .by_title(is_by_title);
        }
        let is_feature = subject.lead == Some(Sense::Feature) || (subject.closes_ticket && subject.has_feature);
        let mut body = read_body(body, may_be_squashed);
        body.closes_ticket |= trailer == Some(Fixed::Issue);
        let has_ticket = subject.has_ticket || (body.has_ticket && !body.closes_ticket);
        let body_defects = body.harms + body.wrongs;
        let hints = [
            (subject.harms + subject.wrongs + subject.rights > 0, 6),
            (subject.troubles > 0, 3),
            (subject.troubles > 1, 1),
            // A subject such as "Missing lock" is the title of a bug report.
            (subject.lead == Some(Sense::Trouble), 3),
            (subject.guards > 0, 3),
            (subject.has_condition, 2),
            (subject.has_condition && subject.guards > 0, 1),
            (has_ticket && !self.mostly_has_tickets, 2),
            (body.states_fix || body.closes_ticket || body.mentions_fix, 4),
            (body.states_fix || body.closes_ticket, 2),
            (body_defects > 0, 5),
            (body_defects > 1, 1),
            (body.troubles > 0, 3),
            (body.has_feature, -1),
            (body.rights > 0, 1),
            (body.causes > 0, 3),
            (is_feature, -3),
            (matches!(subject.lead, Some(Sense::Tidy | Sense::Aside)) || subject.upkeep.is_some(), -3),
            (subject.lead == Some(Sense::Drop), -1),
            (self.has_types, -3),
        ];
        let total: i32 = hints.iter().map(|&(applies, points)| i32::from(applies) * points).sum();
        if total < ENOUGH {
            return match is_feature {
                true => MessageVerdict::new(Claim::Feature, "adds something new"),
                false => MessageVerdict::new(Claim::Unclear, "nothing says that it fixes a bug"),
            };
        }
        let reading = match (subject.defect, body.defect) {
            (Some(word), _) => MessageVerdict::quoting(Claim::Fix, "the subject speaks of a defect:", word),
            _ if body.closes_ticket => MessageVerdict::new(Claim::DeclaredFix, "the body says that it fixes an issue"),
            _ if body.states_fix => MessageVerdict::new(Claim::Fix, "the body says that it fixes something"),
            (_, Some(word)) => MessageVerdict::quoting(Claim::Fix, "the body speaks of a defect:", word),
            _ => MessageVerdict::new(Claim::Fix, "describes a failure and its remedy"),
        };
        let reading = reading.by_title(is_by_title);
        let says_otherwise = is_feature || subject.lead == Some(Sense::Tidy);
        let is_faint = total < CONVINCING && subject.defect.is_none() && !body.closes_ticket && !body.states_fix;
        if says_otherwise || is_faint { reading.tentative() } else { reading }
    }
}

/// What a subject says that it takes back.
pub fn reverted_text(subject: &str) -> Option<&str> {
    let verbs = ["reverted", "reverting", "reverts", "revert", "back out", "backed out", "backout", "roll back"];
    let rest = verbs.iter().find_map(|verb| after(subject, verb))?;
    (!rest.starts_with(char::is_alphanumeric)).then(|| rest.trim_start_matches([':', ' ', '"']))
}

/// A branch's name as words: `fixLogin12` and `fix/login-12` give the same.
fn branch_words(name: &str) -> String {
    let mut words = String::with_capacity(2 * name.len());
    for letter in clip(name, SUBJECT_BYTES).chars() {
        if (letter.is_uppercase() || letter.is_ascii_digit()) && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    words
}

/// Parts a message after its subject, which some projects wrap over several lines.
fn split_subject(message: &str) -> (&str, &str) {
    let mut end = 0;
    for line in clip(message, SUBJECT_BYTES).split_inclusive('\n') {
        let so_far = message[..end].trim_end();
        let is_wrapped = so_far.len() > WRAPPED_BYTES
            && !so_far.ends_with('.')
            && line.trim_start().starts_with(char::is_alphabetic);
        if end > 0 && !is_wrapped && !so_far.ends_with(':') {
            break;
        }
        end += line.len();
    }
    (message[..end].trim_end(), &message[end..])
}

/// The oldest message in the list that `git merge --squash` writes. The later ones touch it up.
fn first_of_squashed(message: &str) -> Option<&str> {
    let list = message.strip_prefix("Squashed commit of the following:")?;
    Some(list.rsplit_once("\nDate:")?.1.split_once('\n')?.1)
}
