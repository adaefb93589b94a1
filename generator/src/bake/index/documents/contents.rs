//! The words of an operation's parameters, body and response.

use specbake_runtime::model::index::TermId;
use specbake_runtime::model::{
    ChoiceKind, Details, Direction, Location, ParameterId, PayloadId, Role, Schema, SchemaId, Types,
};
use specbake_runtime::store::{RowId, ValueId};

use super::{ACTION, Bag, INPUT, OUTPUT, REMARK, Reader, TYPE_NAME, bag, without_markup};

/// The words of further and deeper fields would drown those that name the operation.
const MOST_FIELDS: usize = 48;
const DEEPEST: u8 = 4;
const MOST_VALUES: usize = 24;
/// An object with so few fields only wraps what matters.
const ENVELOPE_FIELDS: usize = 4;
/// About two sentences.
const REMARK_BYTES: usize = 240;

impl Reader<'_, '_> {
    pub(super) fn inputs_and_outputs(&mut self, details: &Details, role: Role) {
        let [request, response] = role.directions();
        let mut bags: Vec<Bag> = details.parameters.iter().map(|&id| self.parameter(id)).collect();
        bags.extend(details.body.map(|body| self.payload(body, request)));
        bags.extend(self.success(details).map(|success| self.payload(success, response)));
        self.details.clear();
        for &(term, weight) in bags.iter().flat_map(|bag| bag.iter()) {
            let known = self.details.entry(term).or_default();
            if weight > *known {
                self.vocabulary.weigh(term, weight - std::mem::replace(known, weight));
            }
        }
    }

    fn parameter(&mut self, id: ParameterId) -> Bag {
        if let Some(bag) = self.parameters.get(&id) {
            return bag.clone();
        }
        let api = self.api;
        let parameter = api.records.get(id);
        let mut terms = Vec::new();
        if parameter.location != Location::Path {
            self.add(&mut terms, parameter.name, INPUT);
            self.remark(&mut terms, parameter.description);
        }
        if let Some(schema) = parameter.schema {
            self.values(&mut terms, &api.records.get(schema), if parameter.required { ACTION } else { OUTPUT });
        }
        self.parameters.entry(id).or_insert(bag(terms)).clone()
    }

    fn payload(&mut self, id: PayloadId, direction: Direction) -> Bag {
        if let Some(bag) = self.payloads.get(&(id, direction)) {
            return bag.clone();
        }
        let mut terms = Vec::new();
        if let Some(schema) = self.api.records.get(id).content.first().and_then(|media| media.schema) {
            self.contents(&mut terms, schema, direction, 0, &mut { 2 * MOST_FIELDS });
        }
        self.payloads.entry((id, direction)).or_insert(bag(terms)).clone()
    }

    /// The names in a schema. In a request, an enum value, a variant's tag or a flag may name the very action that is sought.
    fn contents(
        &mut self,
        terms: &mut Vec<(TermId, f32)>,
        schema: SchemaId,
        direction: Direction,
        depth: u8,
        fuel: &mut usize,
    ) {
        let (api, is_request) = (self.api, direction == Direction::Request);
        if depth >= DEEPEST || *fuel == 0 {
            return;
        }
        let Some(id) = api.records.get(schema).structure else { return };
        *fuel -= 1;
        let structure = &api.structures[id.index()];
        if let Some(name) = structure.name {
            self.add(terms, self.source.key(name), TYPE_NAME / f32::from(1 + depth));
        }
        let fields = structure.fields.map(|fields| api.records.get(fields)).unwrap_or_default();
        let is_envelope = fields.len() <= ENVELOPE_FIELDS;
        for field in fields.iter().take(MOST_FIELDS.min(*fuel)) {
            let own = field.schema.map(|id| api.records.get(id)).unwrap_or_default();
            if own.direction.meet(direction).is_none() {
                continue;
            }
            *fuel = fuel.saturating_sub(1);
            let weight = match (is_request, own.types) {
                (true, Types::BOOLEAN) => ACTION,
                (true, _) => INPUT,
                (false, _) => OUTPUT,
            };
            self.add(terms, self.source.key(field.name), weight);
            self.values(terms, &own, if is_request { ACTION } else { OUTPUT });
            self.remark(terms, own.description);
            if is_envelope && let Some(inner) = field.schema {
                self.contents(terms, inner, direction, depth + 1, fuel);
            }
        }
        let choices = structure.choices.iter().filter(|choice| choice.kind != ChoiceKind::Subtypes);
        for variant in choices.flat_map(|choice| api.records.get(choice.variants)).take(MOST_FIELDS) {
            if is_request {
                for tag in &variant.tags {
                    self.add(terms, tag, 2.0 * ACTION);
                }
            }
            self.contents(terms, variant.schema, direction, depth + 1, fuel);
        }
        if let Some(items) = structure.items {
            self.contents(terms, items, direction, depth + 1, fuel);
        }
    }

    /// The start of what the spec says of a field or a tag, which may be the only place that has the user's word for it.
    pub(super) fn remark(&mut self, terms: &mut Vec<(TermId, f32)>, description: Option<ValueId>) {
        // In a huge API these would double the index, and add more noise than they find.
        const MOST_OPERATIONS: usize = 5000;
        if self.api.operations.len() > MOST_OPERATIONS {
            return;
        }
        let text = self.source.text(description);
        self.add(terms, &without_markup(&text[..text.floor_char_boundary(REMARK_BYTES)]), REMARK);
    }

    fn values(&mut self, terms: &mut Vec<(TermId, f32)>, schema: &Schema, weight: f32) {
        // A long enum is a list of codes, not of things to do.
        if schema.values.len() > MOST_VALUES {
            return;
        }
        for &value in &schema.values {
            terms.extend(self.shared_words(value).iter().map(|word| (word.term, weight)));
        }
    }

    fn add(&mut self, terms: &mut Vec<(TermId, f32)>, text: &str, weight: f32) {
        terms.extend(self.words(text).iter().map(|word| (word.term, weight)));
    }
}
