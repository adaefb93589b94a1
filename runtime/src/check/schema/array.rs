//! The keywords of arrays.

use foldhash::HashMap;
use serde_json::Value as Json;

use super::scalar::number_at;
use super::{Fit, Validator};
use crate::store::{Content, Value};

/// One spelling for all values that JSON Schema holds equal.
fn canonical(value: &Json) -> String {
    match value {
        Json::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() + 0.0).to_string(),
        Json::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Json::Object(fields) => {
            let mut fields: Vec<String> =
                fields.iter().map(|(name, value)| format!("{name:?}:{}", canonical(value))).collect();
            fields.sort_unstable();
            format!("{{{}}}", fields.join(","))
        }
        scalar => scalar.to_string(),
    }
}

impl<'a> Validator<'a> {
    pub(super) fn check_array(&mut self, schema: Value<'a>, items: &[Json], fit: &mut Fit) {
        self.check_size(schema, ["minItems", "maxItems"], "items", || items.len(), fit);
        let (mut leading, rest) = match schema.get("items") {
            Some(tuple) if tuple.content() == Content::Array => {
                (schema.items_of("items"), schema.get("additionalItems"))
            }
            each => (schema.items_of("prefixItems"), each),
        };
        for (at, item) in items.iter().enumerate() {
            let Some(own) = leading.next().or(rest) else { break };
            self.check_item(own, at, item, fit);
        }
        if schema.flag("uniqueItems") {
            let mut seen = HashMap::default();
            let repeat = items.iter().enumerate().find_map(|(at, item)| Some((seen.insert(canonical(item), at)?, at)));
            if let Some((first, again)) = repeat {
                self.fault(fit, |_| format!("items must differ, and [{again}] repeats [{first}]"));
            }
        }
        if let Some(wanted) = schema.get("contains") {
            self.check_contains(schema, wanted, items, fit);
        }
    }

    fn check_item(&mut self, schema: Value<'a>, at: usize, item: &Json, fit: &mut Fit) {
        fit.add_child(&self.descend(schema, item, || format!("[{at}]")));
        fit.cover(at);
    }

    fn check_contains(&mut self, schema: Value<'a>, wanted: Value<'a>, items: &[Json], fit: &mut Fit) {
        let (mut possible, mut sure) = (0.0, 0.0);
        for (at, item) in items.iter().enumerate() {
            let own = self.try_quietly(wanted, item);
            if own.is_valid() {
                possible += 1.0;
                sure += f64::from(!own.is_unsure);
                fit.is_unsure |= own.is_unsure;
                fit.cover(at);
            }
        }
        let least = number_at(schema, "minContains").unwrap_or(1.0);
        if possible < least {
            self.fault(fit, |this| format!("needs at least {least} of the item in `contains`: {}", this.label(wanted)));
        }
        if let Some(most) = number_at(schema, "maxContains").filter(|&most| sure > most) {
            self.fault(fit, |this| {
                format!("may have at most {most} of the item in `contains`: {}", this.label(wanted))
            });
        }
    }

    pub(super) fn check_uncovered_items(&mut self, schema: Value<'a>, items: &[Json], fit: &mut Fit) {
        let Some(rest) = schema.get("unevaluatedItems") else { return };
        for (at, item) in items.iter().enumerate() {
            if !fit.covers(at) {
                self.check_item(rest, at, item, fit);
            }
        }
    }
}
