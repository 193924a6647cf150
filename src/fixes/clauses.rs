//! Gathers what a piece of free text says, clause by clause.

use super::vocabulary::Sense;
use super::words::{MessageWord, Words};

/// How many particular words make an object that is unlikely to be a link or a name in some document.
const NAMES_A_THING: u32 = 2;

/// The signs of a fix in some text. Clauses about upkeep give none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Signs<'a> {
    /// The sense of the first word that says something.
    pub lead: Option<Sense>,
    /// A clause has "fix" as its verb, and says of what.
    pub states_fix: bool,
    /// "Fix" occurs otherwise.
    pub mentions_fix: bool,
    /// A clause is just "fixes #12".
    pub closes_ticket: bool,
    /// A ticket is named.
    pub has_ticket: bool,

    /// The first word for upkeep that a clause is about.
    pub upkeep: Option<&'a str>,
    /// Whether the first clause that names anything, or one that says "fix", is about upkeep.
    pub is_about_upkeep: bool,
    /// Whether a word occurs that always means upkeep.
    pub has_chore: bool,
    /// Whether a clause says under which circumstances it applies.
    pub has_condition: bool,
    /// The first word for a defect.
    pub defect: Option<&'a str>,
    /// Whether the review is spoken of.
    pub has_review: bool,
    /// Whether a clause starts with a verb that brings something new.
    pub has_feature: bool,
    /// Words for misbehaviour.
    pub harms: u32,
    /// Words for being wrong.
    pub wrongs: u32,
    /// Weaker words for trouble.
    pub troubles: u32,
    /// Words for working as it should.
    pub rights: u32,
    /// Guarding verbs that start a clause or give its purpose.
    pub guards: u32,
    /// Words that introduce a consequence.
    pub causes: u32,
    /// Words that name anything in particular.
    pub specifics: u32,
    /// Those in clauses about upkeep.
    pub upkeep_specifics: u32,
}

#[derive(Default)]
struct Clause<'a> {
    signs: Signs<'a>,
    previous: Option<MessageWord<'a>>,
    is_past_object: bool,
    is_harm_first: bool,
    has_bug_ticket: bool,
    is_about_a_fix: bool,
}

impl<'a> Signs<'a> {
    /// Adds the signs in a text.
    pub fn read(&mut self, text: &'a str) {
        let mut clause = Clause::default();
        for word in Words::new(text) {
            if word.follows_break || word.sense == Sense::And {
                self.add(std::mem::take(&mut clause));
            }
            clause.push(word);
        }
        self.add(clause);
    }

    fn add(&mut self, mut clause: Clause<'a>) {
        clause.end_noun_phrase();
        let found = clause.signs;
        let is_first = self.specifics == 0;
        self.lead = self.lead.or(found.lead);
        self.has_review |= found.has_review;
        self.has_ticket |= found.has_ticket;

        let mends_harm = clause.is_harm_first && (found.states_fix || found.lead == Some(Sense::Guard));
        if found.upkeep.is_some() && !mends_harm {
            self.is_about_upkeep |= is_first || found.states_fix || found.mentions_fix;
            self.has_chore |= found.has_chore;
            self.upkeep_specifics += found.specifics;
            self.upkeep = self.upkeep.or(found.upkeep);
            return;
        }
        let only_closes = found.states_fix && found.has_ticket && found.specifics == 0 && !clause.has_bug_ticket;
        self.closes_ticket |= only_closes;
        self.states_fix |= found.states_fix && !only_closes;
        self.mentions_fix |= found.mentions_fix || (clause.is_about_a_fix && found.has_ticket);
        self.specifics += found.specifics;
        self.has_condition |= found.has_condition;

        self.has_feature |= found.lead == Some(Sense::Feature);
        self.defect = self.defect.or(found.defect);
        self.harms += found.harms;
        self.wrongs += found.wrongs;
        self.troubles += found.troubles;
        self.rights += found.rights;
        self.guards += found.guards + u32::from(found.lead == Some(Sense::Guard));
        self.causes += found.causes;
    }
}

impl<'a> Clause<'a> {
    fn push(&mut self, word: MessageWord<'a>) {
        let before = self.previous.map(|previous| previous.sense);
        let is_verb = self.signs.lead.is_none();
        if matches!(
            word.sense,
            Sense::Place | Sense::When | Sense::If | Sense::Fix | Sense::Trouble | Sense::Ticket | Sense::Harm
        ) {
            self.end_noun_phrase();
        }
        let signs = &mut self.signs;
        match word.sense {
            Sense::Fix if before == Some(Sense::Not) => {}
            // "Remove the workaround".
            Sense::Fix if signs.lead == Some(Sense::Drop) && before != Some(Sense::Place) => {}
            Sense::Fix if is_verb || before == Some(Sense::Place) => signs.states_fix = true,
            // "Update the fix".
            Sense::Fix if signs.lead == Some(Sense::Tidy) && signs.specifics == 1 && signs.troubles == 0 => {
                self.is_about_a_fix = true;
                signs.troubles += 1;
            }
            Sense::Fix if signs.lead == Some(Sense::Tidy) => signs.troubles += 1,
            Sense::Fix => signs.mentions_fix = true,
            Sense::Mend if is_verb => signs.states_fix = true,
            Sense::Trouble | Sense::Wrong if signs.lead == Some(Sense::Solve) && !signs.has_review => {
                signs.states_fix = true
            }
            Sense::Solve if is_verb => signs.troubles += 1,
            Sense::Mend | Sense::Rightly => signs.rights += 1,
            Sense::Harm | Sense::Bug => {
                self.is_harm_first |= word.sense == Sense::Harm && signs.upkeep.is_none() && !self.is_past_object;
                signs.harms += 1;
                signs.defect = signs.defect.or(Some(word.text));
            }
            Sense::Wrong => {
                signs.wrongs += 1;
                signs.defect = signs.defect.or(Some(word.text));
            }
            Sense::Ticket => {
                signs.has_ticket = true;
                if before == Some(Sense::Bug) {
                    self.has_bug_ticket = true;
                    signs.harms -= 1;
                }
                // "Issue 12" is a ticket and no trouble.
                signs.troubles -= u32::from(before == Some(Sense::Trouble) && signs.troubles > 0);
            }
            Sense::Trouble => {
                signs.troubles += 1;
                if before == Some(Sense::Feature) && word.text == "missing" {
                    signs.lead = Some(Sense::Guard);
                }
            }
            Sense::Cause => signs.causes += 1,
            Sense::Chore if !self.is_past_object || !signs.states_fix => {
                signs.has_chore = true;
                signs.upkeep = signs.upkeep.or(Some(word.text));
            }
            Sense::Review => signs.has_review = true,
            // The product's own "review page".
            Sense::Other if before == Some(Sense::Review) => {
                signs.has_review = false;
                signs.specifics += 2;
            }
            Sense::Guard if self.previous.is_some_and(|previous| previous.text == "to") => signs.guards += 1,
            // "Fix signature help in comments".
            Sense::Place if signs.states_fix && signs.specifics >= NAMES_A_THING => self.is_past_object = true,
            Sense::When | Sense::If => {
                self.is_past_object |= !is_verb;
                signs.has_condition |= word.sense == Sense::If;
            }
            Sense::Other | Sense::Aside | Sense::Feature | Sense::Tidy | Sense::Guard | Sense::Drop | Sense::Solve => {
                signs.specifics += 1
            }
            _ => {}
        }
        if is_verb && !matches!(word.sense, Sense::Filler | Sense::Article | Sense::And | Sense::Place | Sense::Ticket)
        {
            signs.lead = Some(word.sense);
        }
        self.previous = Some(word);
    }

    fn end_noun_phrase(&mut self) {
        if let Some(head) = self.previous.filter(|word| word.sense == Sense::Aside && !self.is_past_object) {
            self.signs.upkeep = self.signs.upkeep.or(Some(head.text));
        }
    }
}
