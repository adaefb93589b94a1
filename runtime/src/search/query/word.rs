//! One word of a query, and what a match on it is worth.

use crate::model::index::{DocumentKind, Effects, Form, IDF_UNIT, TermId};

/// A term that can stand for a word.
#[derive(Clone, Copy)]
pub(in crate::search) struct Reading {
    pub term: TermId,
    /// 1 for the word itself, less for a synonym or a guess.
    pub likeness: f32,
    /// Whether it stands for a compound, of which this word is one half.
    pub(super) is_shared: bool,
    pub idf: [u8; 4],
}

#[derive(Clone, Default)]
pub(in crate::search) struct Word {
    pub readings: Vec<Reading>,
    pub form: Form,
    pub weight: f32,
    pub effects: Effects,
    pub is_verb: bool,
    /// Whether it is part of what the verb acts on.
    pub is_object: bool,
    /// Whether a later phrase says it again, as in "team members of the team".
    pub is_repeated: bool,
    /// Whether it is a verb such as `restart`, which names an operation as well as any noun.
    pub(super) is_telling: bool,
    pub is_unspaced: bool,
    pub(super) is_vague: bool,
    /// How many joints come before it.
    pub(super) phrase: u8,
}

impl Word {
    /// What a match through `reading` is worth. A rare synonym is worth no more than the word itself.
    pub fn worth(&self, reading: &Reading, kind: DocumentKind) -> f32 {
        let own = self.readings.first().map(|own| own.idf[kind as usize]).filter(|&own| own > 0);
        let idf = reading.idf[kind as usize].min(if reading.is_shared { u8::MAX } else { own.unwrap_or(u8::MAX) });
        self.weight * reading.likeness * f32::from(idf) * IDF_UNIT
    }

    /// Whether a document that matches only this word is on the query's subject.
    pub fn is_subject(&self) -> bool {
        !self.is_vague && (!self.is_verb || self.is_telling)
    }

    pub fn best_worth(&self, kind: DocumentKind) -> f32 {
        self.readings.iter().map(|reading| self.worth(reading, kind)).fold(0.0, f32::max)
    }
}
