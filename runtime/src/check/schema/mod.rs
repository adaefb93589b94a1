//! Validates JSON against a schema of the normalized source, in the dialect of OpenAPI 3.0 or of JSON Schema 2020-12.
//!
//! One walk serves twice. A quiet one only counts faults, to try a variant or a condition; a loud one reports them. Each
//! referenced schema meets each value at most once in either way, so time is linear in the value.

mod array;
mod object;
mod outline;
mod scalar;
mod union;

use std::rc::Rc;

use foldhash::HashMap;
use regex_lite::Regex;
use serde_json::Value as Json;

pub(super) use self::object::Visit;
use super::sent::is_placeholder;
use super::{Findings, Level};
use crate::model::Types;
use crate::request::sample::FILE;
use crate::store::{Content, Value, ValueId};

/// Schemas within schemas, which bounds the stack.
const DEEPEST: u32 = 300;
/// A step is one schema on one value. The largest body takes a fraction of these on any real schema.
const MOST_STEPS: usize = 2_000_000;

/// How a value arrived.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Json,
    /// In a URL, a header or a form, where a text stands for whatever type the schema wants.
    Text,
}

/// How a value fits a schema.
#[derive(Clone, Default)]
struct Fit {
    faults: u32,
    /// It is of another type altogether, or its tag names another variant.
    is_foreign: bool,
    /// A field has the one value that this schema allows it.
    has_tag: bool,
    /// Something was let pass unchecked, so that it fits proves nothing.
    is_unsure: bool,
    /// For each field or item, whether a schema has covered it.
    covered: Vec<bool>,
}

impl Fit {
    fn is_valid(&self) -> bool {
        self.faults == 0
    }

    /// Takes in how the same value fits another schema.
    fn merge(&mut self, other: &Self) {
        self.add_child(other);
        self.is_foreign |= other.is_foreign;
        self.has_tag |= other.has_tag;
        for (at, _) in other.covered.iter().enumerate().filter(|(_, is_covered)| **is_covered) {
            self.cover(at);
        }
    }

    fn add_child(&mut self, child: &Self) {
        self.faults = self.faults.saturating_add(child.faults);
        self.is_unsure |= child.is_unsure;
    }

    fn cover(&mut self, at: usize) {
        self.covered.resize(self.covered.len().max(at + 1), false);
        self.covered[at] = true;
    }

    fn covers(&self, at: usize) -> bool {
        self.covered.get(at) == Some(&true)
    }
}

pub(super) struct Validator<'a> {
    pub findings: Findings,
    /// The objects that a loud walk has met.
    pub visits: Vec<Visit<'a>>,
    document: Value<'a>,
    /// In OpenAPI 3.0, what stands beside a `$ref` does not count.
    ignores_siblings: bool,
    reading: Reading,
    is_loud: bool,
    place: String,
    /// The outermost schema of the value at hand.
    holder: Value<'a>,
    depth: u32,
    steps: usize,
    /// Values are known by their address, so each is kept for as long as these maps are.
    kept: Vec<Rc<Json>>,
    fits: HashMap<(ValueId, *const Json, bool), Fit>,
    visit_of: HashMap<*const Json, usize>,
    outlines: HashMap<ValueId, Rc<[Value<'a>]>>,
    patterns: HashMap<&'a str, Option<Regex>>,
}

impl<'a> Validator<'a> {
    pub fn new(document: Value<'a>, findings: Findings) -> Self {
        Self {
            findings,
            visits: Vec::new(),
            document,
            ignores_siblings: document.text_of("openapi").is_none_or(|version| version.starts_with("3.0")),
            reading: Reading::Json,
            is_loud: true,
            place: String::new(),
            holder: document,
            depth: 0,
            steps: 0,
            kept: Vec::new(),
            fits: HashMap::default(),
            visit_of: HashMap::default(),
            outlines: HashMap::default(),
            patterns: HashMap::default(),
        }
    }

    /// Reports each fault but those of names, which are left in `visits`.
    pub fn validate(&mut self, schema: Value<'a>, value: Json, place: &str, reading: Reading) {
        (self.reading, self.holder) = (reading, schema);
        place.clone_into(&mut self.place);
        let value = self.keep(value);
        self.apply(schema, &value);
        if self.steps > MOST_STEPS {
            self.findings.add(Level::Note, place, "not checked to its end: it is too large for this schema");
        }
    }

    fn keep(&mut self, value: Json) -> Rc<Json> {
        let value = Rc::new(value);
        self.kept.push(Rc::clone(&value));
        value
    }

    fn say(&mut self, level: Level, advice: impl FnOnce(&mut Self) -> String) {
        if self.is_loud {
            let advice = if self.findings.is_full(level) { String::new() } else { advice(self) };
            self.findings.add(level, &self.place, advice);
        }
    }

    fn fault(&mut self, fit: &mut Fit, advice: impl FnOnce(&mut Self) -> String) {
        fit.faults = fit.faults.saturating_add(1);
        self.say(Level::Error, advice);
    }

    fn unchecked(&mut self, why: &str) -> Fit {
        self.say(Level::Note, |_| format!("not checked: {why}"));
        Fit { is_unsure: true, ..Fit::default() }
    }

    /// How `value` would fit, with nothing reported.
    fn try_quietly(&mut self, schema: Value<'a>, value: &Json) -> Fit {
        let was_loud = std::mem::replace(&mut self.is_loud, false);
        let fit = self.apply(schema, value);
        self.is_loud = was_loud;
        fit
    }

    /// Applies `schema` to a field or an item, which `step` names.
    fn descend(&mut self, schema: Value<'a>, value: &Json, step: impl FnOnce() -> String) -> Fit {
        let (length, holder) = (self.place.len(), std::mem::replace(&mut self.holder, schema));
        if self.is_loud {
            self.place.push_str(&step());
        }
        let fit = self.apply(schema, value);
        self.place.truncate(length);
        self.holder = holder;
        fit
    }

    fn apply(&mut self, schema: Value<'a>, value: &Json) -> Fit {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Fit { is_unsure: true, ..Fit::default() };
        }
        if self.depth >= DEEPEST {
            return self.unchecked("it nests too deeply");
        }
        self.depth += 1;
        let fit = self.apply_keywords(schema, value);
        self.depth -= 1;
        fit
    }

    /// The same, where many ways may lead to `schema`, or it may lead to itself.
    fn apply_once(&mut self, schema: Value<'a>, value: &Json) -> Fit {
        let key = (schema.id(), std::ptr::from_ref(value), self.is_loud);
        if let Some(fit) = self.fits.get(&key) {
            return fit.clone();
        }
        self.fits.insert(key, Fit::default());
        let fit = self.apply(schema, value);
        self.fits.insert(key, fit.clone());
        fit
    }

    fn apply_keywords(&mut self, schema: Value<'a>, value: &Json) -> Fit {
        let mut fit = Fit::default();
        if schema.content() == Content::Bool(false) {
            self.fault(&mut fit, |_| "not allowed here; leave it out".into());
            return fit;
        }
        if value.is_null() && schema.flag("nullable") {
            return fit;
        }
        match value.as_str() {
            Some(FILE) if self.reading == Reading::Text => return Fit { is_unsure: true, ..fit },
            Some(text) if is_placeholder(text) => return self.unchecked("a placeholder"),
            _ => {}
        }
        if schema.get("$dynamicRef").is_some() {
            let members = value.as_object().map(|fields| fields.len()).or(value.as_array().map(Vec::len));
            return Fit { covered: vec![true; members.unwrap_or(0)], ..self.unchecked("a `$dynamicRef`") };
        }
        if let Some(reference) = schema.reference() {
            fit = match self.document.target(reference) {
                Some(target) => self.apply_once(target, value),
                None => self.unchecked("the spec's reference is broken"),
            };
            if self.ignores_siblings {
                return fit;
            }
        }
        let types = outline::own_types(schema);
        if let Some(read) = self.read_as(types, value) {
            let read = self.keep(read);
            return self.apply(schema, &read);
        }
        if !self.has_type(types, value) {
            fit.is_foreign = true;
            self.fault(&mut fit, |this| format!("must be {}, not {}", this.label(schema), scalar::kind_of(value)));
            return fit;
        }
        self.check_values(schema, value, &mut fit);
        match value {
            Json::Object(fields) => self.check_object(schema, value, fields, &mut fit),
            Json::Array(items) => self.check_array(schema, items, &mut fit),
            _ => self.check_scalar(schema, types, value, &mut fit),
        }
        self.check_combined(schema, value, &mut fit);
        match value {
            Json::Object(fields) => self.check_uncovered_fields(schema, value, fields, &mut fit),
            Json::Array(items) => self.check_uncovered_items(schema, items, &mut fit),
            _ => {}
        }
        fit
    }

    /// The list or the object that a value of a form stands for, where the schema wants one.
    fn read_as(&self, types: Types, value: &Json) -> Option<Json> {
        if self.reading == Reading::Json || self.has_type(types, value) {
            return None;
        }
        let parsed = value.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok());
        if let Some(parsed) = parsed.filter(|json| (json.is_object() || json.is_array()) && self.has_type(types, json))
        {
            return Some(parsed);
        }
        match value {
            _ if !types.contains(Types::ARRAY) => None,
            Json::Object(items) if items.keys().all(|key| key.parse::<u32>().is_ok()) => {
                Some(items.values().cloned().collect())
            }
            one => Some(Json::Array(vec![one.clone()])),
        }
    }
}
