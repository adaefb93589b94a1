//! The keywords of objects.

use serde_json::{Map, Value as Json};

use super::{Fit, Validator};
use crate::check::Level;
use crate::prose::clip;
use crate::store::{Content, Value};

const LONGEST_STEP: usize = 60;

/// What all the schemas that apply to one object say of its names.
pub(in crate::check) struct Visit<'a> {
    pub place: String,
    pub schemas: Vec<Value<'a>>,
    pub names: Vec<Name>,
    pub missing: Vec<&'a str>,
    /// A schema says outright that it takes other names too.
    pub is_open: bool,
}

pub(in crate::check) struct Name {
    pub text: String,
    pub is_known: bool,
    pub is_forbidden: bool,
}

impl<'a> Validator<'a> {
    /// How many required fields are missing so far.
    pub fn missing_count(&self) -> usize {
        self.visits.iter().map(|visit| visit.missing.len()).sum()
    }

    /// Notes something of an object, on a loud walk.
    fn record(&mut self, object: &Json, note: impl FnOnce(&mut Visit<'a>)) {
        if !self.is_loud {
            return;
        }
        let at = *self.visit_of.entry(std::ptr::from_ref(object)).or_insert(self.visits.len());
        if at == self.visits.len() {
            let keys = object.as_object().into_iter().flat_map(Map::keys);
            let names = keys.map(|text| Name { text: text.clone(), is_known: false, is_forbidden: false }).collect();
            self.visits.push(Visit {
                place: self.place.clone(),
                schemas: Vec::new(),
                names,
                missing: Vec::new(),
                is_open: false,
            });
        }
        note(&mut self.visits[at]);
    }

    pub(super) fn check_object(&mut self, schema: Value<'a>, object: &Json, fields: &Map<String, Json>, fit: &mut Fit) {
        self.record(object, |visit| visit.schemas.push(schema));
        self.check_size(schema, ["minProperties", "maxProperties"], "fields", || fields.len(), fit);
        self.require(schema, schema.items_of("required"), object, fit);
        let (properties, others) = (schema.get("properties"), schema.get("additionalProperties"));
        let patterns: Vec<_> = schema.entries_of("patternProperties").collect();
        let required: Vec<_> = schema.items_of("required").filter_map(Value::text).collect();
        self.steps += fields.len();
        for (at, (name, value)) in fields.iter().enumerate() {
            let mut is_listed = false;
            if let Some(own) = properties.and_then(|properties| properties.get(name)) {
                is_listed = true;
                let is_valid = self.check_field(own, name, value, fit);
                // Only a variant that is being tried has a use for these.
                if !self.is_loud && is_tag(self.document, own) {
                    fit.has_tag |= is_valid;
                    fit.is_foreign |= !is_valid;
                }
                self.warn_of_flags(own, name);
            }
            for &(pattern, own) in &patterns {
                let matches = self.matches(pattern, name);
                is_listed |= matches != Some(false);
                match matches {
                    Some(true) => _ = self.check_field(own, name, value, fit),
                    Some(false) => {}
                    None => fit.add_child(&self.unchecked(&format!("the pattern {pattern}"))),
                }
            }
            if is_listed {
                fit.cover(at);
            } else if let Some(others) = others {
                self.check_other(others, object, (at, name, value), fit);
            }
            if is_listed || required.contains(&&**name) {
                self.record(object, |visit| visit.names[at].is_known = true);
            }
        }
        if let Some(wanted) = schema.get("propertyNames") {
            for name in fields.keys() {
                let text = self.keep(name.clone().into());
                fit.add_child(&self.descend(wanted, &text, || format!(".{} (its name)", clip(name, LONGEST_STEP))));
            }
        }
        for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
            for (_, then) in schema.entries_of(keyword).filter(|(name, _)| fields.contains_key(*name)) {
                if then.content() == Content::Array {
                    self.require(schema, then.items(), object, fit);
                } else {
                    fit.merge(&self.apply(then, object));
                }
            }
        }
    }

    fn require(&mut self, schema: Value<'a>, names: impl Iterator<Item = Value<'a>>, object: &Json, fit: &mut Fit) {
        for name in names.filter_map(Value::text).filter(|name| object.get(name).is_none()) {
            if self.is_read_only(schema, name) {
                fit.is_unsure = true;
                continue;
            }
            fit.faults = fit.faults.saturating_add(1);
            self.record(object, |visit| visit.missing.extend((!visit.missing.contains(&name)).then_some(name)));
        }
    }

    /// Returns whether the value is valid.
    fn check_field(&mut self, schema: Value<'a>, name: &str, value: &Json, fit: &mut Fit) -> bool {
        let own = self.descend(schema, value, || format!(".{}", clip(name, LONGEST_STEP)));
        fit.add_child(&own);
        own.is_valid()
    }

    fn warn_of_flags(&mut self, schema: Value<'a>, name: &str) {
        for (flag, advice) in [("readOnly", "read-only; leave it out"), ("deprecated", "deprecated")] {
            if self.is_loud && self.is_flagged(schema, flag) {
                self.findings.add(Level::Warning, &format!("{}.{name}", self.place), advice);
            }
        }
    }

    /// A field that no schema lists.
    fn check_other(
        &mut self,
        schema: Value<'a>,
        object: &Json,
        (at, name, value): (usize, &str, &Json),
        fit: &mut Fit,
    ) {
        if schema.content() == Content::Bool(false) {
            fit.faults = fit.faults.saturating_add(1);
            self.record(object, |visit| visit.names[at].is_forbidden = true);
        } else {
            self.check_field(schema, name, value, fit);
            self.record(object, |visit| visit.is_open = true);
            fit.cover(at);
        }
    }

    pub(super) fn check_uncovered_fields(
        &mut self,
        schema: Value<'a>,
        object: &Json,
        fields: &Map<String, Json>,
        fit: &mut Fit,
    ) {
        let Some(rest) = schema.get("unevaluatedProperties") else { return };
        for (at, (name, value)) in fields.iter().enumerate() {
            if !fit.covers(at) {
                self.check_other(rest, object, (at, name, value), fit);
            }
        }
    }
}

/// Whether a field has one value only, and so tells its variant from the others.
fn is_tag<'a>(document: Value<'a>, schema: Value<'a>) -> bool {
    document.chain(schema).any(|part| part.get("const").is_some() || part.items_of("enum").count() == 1)
}
