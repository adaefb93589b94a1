//! Finds a query's verb and its object, and weighs the words by their part in it.

use super::{Query, Reading, VAGUE, Word};
use crate::model::Archive;
use crate::model::index::{Cues, DocumentKind, Effects, TermId};

/// The share of its score that an operation keeps. With no verb in the query, a read is likeliest.
const UNASKED_WRITE: f32 = 0.95;
const UNASKED_DELETE: f32 = 0.8;
/// With a verb that asks for something else, the nearer to that the more.
const CHANGES_OWNER: f32 = 0.9;
const WRITE_FOR_ACTION: f32 = 0.79;
const OTHER_READ: f32 = 0.77;
const OTHER_WRITE: f32 = 0.68;
const OPPOSITE: f32 = 0.5;
const DEPRECATED: f32 = 0.8;
/// The weight of a verb such as `get`, which fits many operations.
const PLAIN_VERB: f32 = 0.65;
/// How much of its own higher IDF such a verb keeps over its commonest synonym.
const OWN_VERB_LEAD: f32 = 0.4;
/// How much less each later phrase weighs.
const PHRASE_DECAY: f32 = 0.08;
/// No stronger posting comes from a title, a path or a field's name.
const IN_PASSING: u8 = 20;

impl Query<'_> {
    pub(super) fn read_as_sentence(&mut self) {
        self.drop_stock_verb();
        self.share_out_synonyms();
        self.find_verb();
        self.find_object();
        if self.has(Cues::QUESTION) && !self.has_verb() {
            self.effects = Effects::READS;
        }
    }

    /// How well what an operation does fits what the verb asks for.
    pub(in crate::search) fn fit(&self, does: Effects) -> f32 {
        let asked = self.effects;
        let same_side = |side| asked.intersects(side) && does.intersects(side);
        let fit = if asked.is_empty() {
            if does.intersects(Effects::READS) {
                1.0
            } else if does.intersects(Effects::DELETE) {
                UNASKED_DELETE
            } else {
                UNASKED_WRITE
            }
        } else if asked.intersects(does) {
            1.0
        } else if self.has_owner && does.intersects(Effects::UPDATE | Effects::ACT) && !does.intersects(Effects::DELETE)
        {
            CHANGES_OWNER
        } else if same_side(Effects::READS) {
            OTHER_READ
        } else if same_side(Effects::WRITES) && !(asked | does).intersects(Effects::DELETE) {
            if asked.intersects(Effects::ACT) { WRITE_FOR_ACTION } else { OTHER_WRITE }
        } else {
            OPPOSITE
        };
        if does.intersects(Effects::DEPRECATED) { fit * DEPRECATED } else { fit }
    }

    /// In "get a list of pets", the verb that matters is `list`.
    fn drop_stock_verb(&mut self) {
        if let [first, second, _, ..] = &self.words[..]
            && (first.effects, second.effects) == (Effects::READS, Effects::LIST)
        {
            self.words.remove(0);
        }
    }

    /// Keeps one term from counting for two words, as `user` would for both of `account member`.
    fn share_out_synonyms(&mut self) {
        let mut taken: Vec<TermId> = self.words.iter().filter_map(|word| Some(word.readings.first()?.term)).collect();
        for word in &mut self.words {
            let own = word.readings.first().map(|own| own.term);
            word.readings
                .retain(|reading| Some(reading.term) == own || reading.is_shared || !taken.contains(&reading.term));
            taken.extend(word.readings.iter().map(|reading| reading.term));
        }
    }

    /// The verb is the first word that can be one, among those that open or close the query.
    fn find_verb(&mut self) {
        let (is_question, opens_with_verb) = (self.has(Cues::QUESTION), self.has(Cues::ARTICLE));
        let last = self.words.len().saturating_sub(1);
        let can_be_verb = |&(at, word): &(usize, &Word)| {
            // At the end, a word such as `link` or `schedule` is more likely a noun.
            let is_plain =
                word.effects.intersects(Effects::READS | Effects::DELETE) || !word.effects.intersects(Effects::ACT);
            let closes = at == last && word.phrase == 0 && !opens_with_verb && is_plain;
            let is_placed = word.is_unspaced || at == 0 || (!word.form.has_s() && (at == 1 || closes));
            is_placed
                && word.effects.intersects(if is_question { Effects::READS } else { Effects::READS | Effects::WRITES })
        };
        let Some((at, _)) = self.words.iter().enumerate().find(can_be_verb) else {
            // There are few ways to say "read" or "delete", so a verb that is in no list asks for another change.
            let archive = self.archive;
            let is_foreign = |word: &Word| word.readings.iter().all(|reading| is_in_passing(archive, reading));
            if let [first, second, ..] = &mut self.words[..]
                && !(first.is_unspaced || first.form.has_s() || is_question)
                && (opens_with_verb || (is_foreign(first) && !is_foreign(second) && second.phrase == 0))
            {
                (self.effects, first.is_verb, first.is_telling) =
                    (Effects::CREATE | Effects::UPDATE | Effects::ACT, true, true);
            }
            return;
        };
        let verb = &mut self.words[at];
        (self.effects, verb.is_verb) = (verb.effects, true);
        // `fetch` tells no more than `get` does, however seldom the spec says it.
        let commonest = verb.readings.iter().map(|reading| reading.idf[0]).filter(|&idf| idf > 0).min().unwrap_or(0);
        let is_plain = !verb.effects.intersects(Effects::ACT);
        verb.is_telling = !is_plain;
        if !is_plain {
            return;
        }
        verb.weight = PLAIN_VERB;
        for (position, reading) in verb.readings.iter_mut().enumerate() {
            let idf = &mut reading.idf[DocumentKind::Operation as usize];
            let lead = if position == 0 { f32::from(idf.saturating_sub(commonest)) * OWN_VERB_LEAD } else { 0.0 };
            *idf = (*idf).min(commonest + lead as u8);
        }
    }

    /// The first phrase names what is acted on. Later ones say whose it is, or give details.
    fn find_object(&mut self) {
        // Away from the verb's place, `new` and `list` are only manners of speaking.
        for word in self
            .words
            .iter_mut()
            .filter(|word| !word.is_verb && [Effects::CREATE, Effects::LIST].contains(&word.effects))
        {
            (word.is_vague, word.weight) = (true, VAGUE);
        }
        let is_noun = |word: &Word| {
            !word.is_verb && !word.is_vague && !word.is_unspaced && word.best_worth(DocumentKind::Operation) > 0.0
        };
        let named = || self.words.iter().filter(|word| !word.is_verb && !word.is_vague && !word.is_unspaced);
        let Some(first) = named().next().map(|word| word.phrase) else {
            self.has_owner = false;
            return;
        };
        // "Add a speaker to a webinar" changes a webinar that exists, and makes none.
        self.has_owner &= self.effects == Effects::CREATE && named().any(|word| word.phrase > first && is_noun(word));
        for word in &mut self.words {
            word.is_object = word.phrase == first && is_noun(word);
            word.weight /= 1.0 + PHRASE_DECAY * f32::from(word.phrase.saturating_sub(first));
        }
        let is_plural = self.head().is_some_and(|head| self.words[head].form.has_s());
        let search = self.term("search").map(|(id, _)| id);
        let is_plural = is_plural
            || self
                .words
                .iter()
                .any(|word| word.is_verb && word.readings.iter().any(|reading| Some(reading.term) == search));
        if self.effects == Effects::READS {
            self.effects = if is_plural { Effects::LIST } else { Effects::READ };
            // "Get books" says what "list books" does.
            let list = self.term("list").map(|(id, _)| self.reading(id, 1.0));
            if is_plural && let Some((verb, list)) = self.words.iter_mut().find(|word| word.is_verb).zip(list) {
                verb.readings.push(list);
            }
        }
    }
}

/// Whether operations have a term at most deep in their prose.
fn is_in_passing(archive: &Archive, reading: &Reading) -> bool {
    let mut strongest = 0;
    let note = |_, strength: u8| strongest = strength.max(strongest);
    archive.root().search.visit_postings(archive, DocumentKind::Operation, reading.term, note);
    strongest < IN_PASSING
}
