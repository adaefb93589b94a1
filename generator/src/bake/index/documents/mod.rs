//! Decides which words stand for an operation, a schema, a field or a section, and how much each weighs.

mod contents;
mod effects;

use std::rc::Rc;

use foldhash::HashMap;
use specbake_runtime::model::index::{Class, Effects, TermId};
use specbake_runtime::model::{Direction, NamedSchema, Operation, ParameterId, PayloadId, Role, Section};
use specbake_runtime::prose::markup::without_markup;
use specbake_runtime::prose::words;
use specbake_runtime::store::{Source, ValueId};

use super::vocabulary::{Vocabulary, Word};
use crate::bake::resolve::{Api, is_substantial};

/// How much a word of one field weighs, and the length in words past which it weighs less.
#[derive(Clone, Copy)]
struct Field(f32, f32);

const TITLE: Field = Field(2.4, 5.0);
const PATH: Field = Field(2.0, 4.0);
const ID: Field = Field(1.8, 4.0);
const TAGS: Field = Field(0.6, 2.0);
const OPENING: Field = Field(1.0, 12.0);
const OPENING_AS_TITLE: Field = Field(1.05, 5.0);
const PROSE: Field = Field(0.3, 40.0);
/// These count once however often they occur.
const ACTION: f32 = 0.6;
const TYPE_NAME: f32 = 0.5;
const INPUT: f32 = 0.35;
const OUTPUT: f32 = 0.12;
const REMARK: f32 = 0.07;

const USUAL_TITLE: usize = 10;
const LONGEST_TITLE: usize = 16;
const LONGEST_PATH: usize = 10;

/// What names a document.
#[derive(Default)]
pub(super) struct Names {
    pub title: Vec<Named>,
    /// The words of the path's fixed segments.
    pub path: Vec<Named>,
    pub effects: Effects,
}

/// A word of a title or a path.
#[derive(Clone, Copy)]
pub(super) struct Named {
    pub word: Word,
    /// 0 for the first phrase of a title and the last segment of a path, which name what is acted on.
    pub phrase: u8,
}

/// Terms, each once, with their weights.
type Bag = Rc<[(TermId, f32)]>;

pub(super) struct Reader<'r, 's> {
    source: &'s Source,
    api: &'r Api<'s>,
    pub vocabulary: Vocabulary,
    description_uses: HashMap<ValueId, usize>,
    tag_descriptions: HashMap<&'s str, Bag>,
    texts: HashMap<ValueId, Rc<[Word]>>,
    parameters: HashMap<ParameterId, Bag>,
    payloads: HashMap<(PayloadId, Direction), Bag>,
    /// The weight that each term of the current operation's inputs and outputs has had.
    details: HashMap<TermId, f32>,
}

impl<'r, 's> Reader<'r, 's> {
    pub fn new(source: &'s Source, api: &'r Api<'s>, vocabulary: Vocabulary) -> Self {
        let (texts, parameters, payloads, details) = Default::default();
        let mut description_uses = HashMap::default();
        for id in api.operations.iter().filter_map(|operation| operation.description) {
            *description_uses.entry(id).or_default() += 1;
        }
        let mut reader = Self {
            source,
            api,
            vocabulary,
            description_uses,
            tag_descriptions: HashMap::default(),
            texts,
            parameters,
            payloads,
            details,
        };
        for group in &api.groups {
            let mut terms = Vec::new();
            reader.remark(&mut terms, group.description);
            reader.tag_descriptions.insert(group.name, bag(terms));
        }
        reader
    }

    /// The words of a text that say something.
    fn words(&mut self, text: &str) -> Vec<Word> {
        let mut words = self.vocabulary.words(text);
        let mut is_after_joint = false;
        words.retain_mut(|word| {
            let class = self.vocabulary[word.term].class;
            word.opens_phrase = is_after_joint;
            is_after_joint = class == Class::Joint || (is_after_joint && class == Class::Filler);
            !class.is_filler()
        });
        words
    }

    /// The same for a short text that many operations share.
    fn shared_words(&mut self, id: ValueId) -> Rc<[Word]> {
        if let Some(words) = self.texts.get(&id) {
            return words.clone();
        }
        let words: Rc<[Word]> = self.words(self.source.text(id)).into();
        self.texts.insert(id, words.clone());
        words
    }

    fn weigh(&mut self, words: &[Word], Field(weight, usual): Field) {
        let length = words.iter().filter(|word| !word.is_joined).count() as f32;
        for word in words {
            self.vocabulary.weigh(word.term, weight / (0.5 + 0.5 * length / usual));
        }
    }

    /// Weighs a description, and returns the words of its first sentence.
    fn prose(&mut self, text: &str, opening: Field) -> Vec<Word> {
        const LONGEST: usize = 3000;
        let text = without_markup(&text[..text.floor_char_boundary(LONGEST)]);
        let text = text.trim_start();
        let end = [". ", ".\n", "\n\n", "。"].into_iter().filter_map(|end| text.find(end)).min().unwrap_or(text.len());
        let (first, rest) = (self.words(&text[..end]), self.words(&text[end..]));
        self.weigh(&first, opening);
        self.weigh(&rest, PROSE);
        first
    }

    pub fn operation(&mut self, operation: &Operation<'_>) -> Names {
        let (source, details) = (self.source, self.api.records.get(operation.details));
        let id = self.words(source.text(operation.operation_id));
        let summary = self.words(source.text(operation.summary));
        let description = operation.description.filter(|&description| Some(description) != operation.summary);
        // With no summary, the description's first sentence does its job, unless it is a framework's stock phrase.
        let is_boilerplate = description.is_some_and(|id| self.description_uses[&id] > 2 && source.text(id).len() < 60)
            && !id.is_empty();
        let is_title = summary.is_empty() && !is_boilerplate;
        let mut opening = self.prose(source.text(description), if is_title { OPENING_AS_TITLE } else { OPENING });
        if is_boilerplate {
            opening.clear();
        }
        self.weigh(&summary, TITLE);
        self.weigh(&id, if summary.is_empty() && opening.is_empty() { TITLE } else { ID });
        for &tag in &details.tags {
            let words = self.shared_words(tag);
            self.weigh(&words, TAGS);
            let about = self.tag_descriptions.get(source.text(tag)).cloned().unwrap_or_default();
            for &(term, weight) in about.iter() {
                self.vocabulary.weigh(term, weight);
            }
        }
        let path = self.path(source.key(operation.path), &[&summary[..], &opening, &id].concat());
        if operation.role != Role::Call {
            let words = self.words("webhook event");
            self.weigh(&words, TAGS);
        }
        self.inputs_and_outputs(&details, operation.role);

        let effects = self.effects(operation, &details, [&summary, &opening, &id]);
        // A paragraph is no title, whatever field it is in.
        let names = [summary, opening, id];
        let is_title = |words: &&Vec<Word>| {
            !words.is_empty() && (words.len() <= USUAL_TITLE || !self.vocabulary[words[0].term].text.is_ascii())
        };
        let mut title = names
            .iter()
            .find(is_title)
            .or_else(|| names.iter().find(|words| !words.is_empty()))
            .cloned()
            .unwrap_or_default();
        title.retain(|word| !word.is_joined && !is_lone_character(&self.vocabulary[word.term].text));
        Names { title: self.title(&title), path, effects }
    }

    fn title(&self, words: &[Word]) -> Vec<Named> {
        // In "Get details of a pet", no phrase ends before `pet`, since nothing is named yet.
        let (mut phrase, mut has_noun) = (0, false);
        let named = |&word: &Word| {
            phrase += u8::from(word.opens_phrase && std::mem::take(&mut has_noun));
            has_noun |= self.vocabulary[word.term].class == Class::Content && self.vocabulary.as_verb(word).is_none();
            Named { word, phrase }
        };
        // Without spaces, a pair of characters beside a word that the lists know is half of that word.
        let is_listed = |at: usize| words.get(at).is_some_and(|word| self.vocabulary[word.term].is_listed_pair());
        let is_whole = |at: usize| {
            let is_unspaced = self.vocabulary[words[at].term].text.starts_with(words::is_unspaced);
            !is_unspaced || is_listed(at) || !(is_listed(at.wrapping_sub(1)) || is_listed(at + 1))
        };
        (0..words.len()).filter(|&at| is_whole(at)).map(|at| &words[at]).map(named).take(LONGEST_TITLE).collect()
    }

    /// `nearby` are the operation's other words, which show where one such as `invoiceitems` divides.
    fn path(&mut self, path: &str, nearby: &[Word]) -> Vec<Named> {
        let (mut fixed, mut variables) = (Vec::new(), Vec::new());
        let mut following = 0u8;
        let path = [".json", ".xml", ".{format}"].iter().find_map(|format| path.strip_suffix(format)).unwrap_or(path);
        for segment in path.rsplit('/') {
            let before = fixed.len();
            for (at, piece) in segment.rsplit(['{', '}']).enumerate().filter(|(_, piece)| !piece.is_empty()) {
                let words = self.vocabulary.words_split_by(piece, nearby).into_iter().rev();
                if at % 2 == 0 { fixed.extend(words.map(|word| (word, following))) } else { variables.extend(words) }
            }
            following = following.saturating_add(u8::from(fixed.len() > before));
        }
        fixed.reverse();
        let length = fixed.iter().filter(|(word, _)| !word.is_joined).count() as f32;
        for &(word, following) in &fixed {
            // The end of a path says what it is about; its start only says where that lives.
            let nearness = if following == 0 { 1.0 } else { 0.4 };
            self.vocabulary.weigh(word.term, PATH.0 * nearness / (0.5 + 0.5 * length / PATH.1));
        }
        for word in &variables {
            self.vocabulary.weigh(word.term, INPUT);
        }
        fixed.retain(|(word, _)| !word.is_joined && !self.vocabulary[word.term].class.is_filler());
        fixed[fixed.len().saturating_sub(LONGEST_PATH)..].iter().map(|&(word, phrase)| Named { word, phrase }).collect()
    }

    /// Weighs a name, and returns it as a title.
    pub fn name(&mut self, name: &str) -> Names {
        let mut title = self.vocabulary.words(name);
        self.weigh(&title, TITLE);
        title.retain(|word| !word.is_joined);
        Names { title: self.title(&title), ..Names::default() }
    }

    pub fn schema(&mut self, named: &NamedSchema) -> Names {
        let description = self.source.text(self.api.records.get(named.schema).description);
        self.prose(&description[..description.floor_char_boundary(400)], OPENING);
        self.name(self.source.key(named.name))
    }

    pub fn section(&mut self, section: &Section<'_>) -> Names {
        if !is_substantial(section) {
            return Names::default();
        }
        let (page, text) = (self.words(section.page), self.words(&without_markup(section.text)));
        self.weigh(&page, TAGS);
        self.weigh(&text, Field(0.6, 150.0));
        self.name(&section.heading)
    }
}

/// Such a word is already part of the pairs beside it.
fn is_lone_character(word: &str) -> bool {
    word.starts_with(words::is_unspaced) && word.chars().nth(1).is_none()
}

fn bag(mut terms: Vec<(TermId, f32)>) -> Bag {
    terms.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    terms.dedup_by_key(|(term, _)| *term);
    terms.into()
}
