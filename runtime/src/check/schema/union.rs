//! The keywords that combine schemas. Of a union, only the variant that was meant is explained.

use std::cmp::Reverse;

use serde_json::Value as Json;

use super::outline::spelled;
use super::scalar::kind_of;
use super::{Fit, Validator};
use crate::check::{Level, names};
use crate::store::Value;

impl<'a> Validator<'a> {
    pub(super) fn check_combined(&mut self, schema: Value<'a>, value: &Json, fit: &mut Fit) {
        for part in schema.items_of("allOf") {
            fit.merge(&self.apply(part, value));
        }
        let is_settled = self.check_discriminated(schema, value, fit);
        for keyword in ["oneOf", "anyOf"] {
            let variants: Vec<_> = schema.items_of(keyword).collect();
            if !variants.is_empty() && !is_settled {
                self.check_variants(schema, &variants, keyword == "oneOf", value, fit);
            }
        }
        if let Some(banned) = schema.get("not") {
            let own = self.try_quietly(banned, value);
            fit.is_unsure |= own.is_unsure;
            if own.is_valid() && !own.is_unsure {
                let listed = spelled(["required", "enum"].into_iter().flat_map(|keyword| banned.items_of(keyword)));
                self.fault(fit, |_| format!("is what the spec rules out with `not` {listed}").trim_end().to_owned());
            }
        }
        if let Some(condition) = schema.get("if") {
            let own = self.try_quietly(condition, value);
            if own.is_valid() {
                fit.merge(&own);
            }
            match schema.get(if own.is_valid() { "then" } else { "else" }) {
                Some(_) if own.is_valid() && own.is_unsure => fit.add_child(&self.unchecked("a condition")),
                Some(branch) => fit.merge(&self.apply(branch, value)),
                None => {}
            }
        }
    }

    /// Applies the variant or the subtype that a discriminator names, and says whether that settles the union.
    fn check_discriminated(&mut self, schema: Value<'a>, value: &Json, fit: &mut Fit) -> bool {
        let Some(discriminator) = schema.get("discriminator") else { return false };
        let Some(field) = discriminator.text_of("propertyName") else { return false };
        let Some(tag) = value.get(field).and_then(Json::as_str) else { return false };
        let document = self.document;
        let named = |name: &str| document.get("components")?.get("schemas")?.get(name);
        let mapped = discriminator.get("mapping").and_then(|mapping| mapping.get(tag));
        let target =
            mapped.map_or_else(|| named(tag), |mapped| document.target(mapped).or_else(|| named(mapped.text()?)));
        let variants: Vec<_> = schema.items_of("oneOf").chain(schema.items_of("anyOf")).collect();
        let leads_to = |start: Value<'a>, end: Value<'a>| document.chain(start).any(|part| part.id() == end.id());
        let is_member = |target: &Value<'a>| {
            mapped.is_some()
                || variants.iter().any(|&variant| leads_to(variant, *target))
                || target.items_of("allOf").any(|base| leads_to(base, schema))
        };
        if let Some(target) = target.filter(is_member) {
            let own = self.apply_once(target, value);
            fit.merge(&own);
            return true;
        }
        let tags: Vec<&str> = discriminator.entries_of("mapping").map(|(tag, _)| tag).collect();
        if self.is_loud
            && !tags.is_empty()
            && variants
                .iter()
                .all(|&variant| !self.try_quietly(variant, value).is_valid() || self.lists_any_tag(variant, field))
        {
            let right = names::closest(tag, &tags).map(|right| format!("use `{right}`; ")).unwrap_or_default();
            let place = format!("{}.{field}", self.place);
            self.findings.add(Level::Warning, &place, format!("{right}the spec's variants are {}", tags.join("|")));
        }
        false
    }

    /// Whether a variant leaves its tag open, so that only the mapping says what the tag may be.
    fn lists_any_tag(&mut self, variant: Value<'a>, field: &str) -> bool {
        let is_listed = |part: Value<'a>| part.get("enum").or(part.get("const")).is_some();
        self.field(variant, field).is_none_or(|tag| !self.document.chain(tag).any(is_listed))
    }

    fn check_variants(
        &mut self,
        schema: Value<'a>,
        variants: &[Value<'a>],
        is_exclusive: bool,
        value: &Json,
        fit: &mut Fit,
    ) {
        let tried: Vec<(Value<'a>, Fit)> =
            variants.iter().map(|&variant| (variant, self.try_quietly(variant, value))).collect();
        let valid: Vec<_> = tried.iter().filter(|(_, own)| own.is_valid()).collect();
        // Variants often overlap where their authors did not mean them to, and servers take such a value.
        if is_exclusive && valid.len() > 1 {
            fit.is_unsure = true;
            if valid.iter().filter(|(_, own)| !own.is_unsure).count() > 1 {
                self.say(Level::Note, |_| "fits several variants of a `oneOf`, which is let pass".into());
            }
        }
        let covered = |own: &Fit| own.covered.iter().filter(|&&is_covered| is_covered).count();
        let likeliest =
            tried.iter().min_by_key(|(_, own)| (own.is_foreign, !own.has_tag, Reverse(covered(own)), own.faults));
        let chosen = if valid.is_empty() { likeliest.into_iter().collect() } else { valid };
        if let [(_, own)] = chosen[..]
            && !own.is_valid()
            && let Some(advice) = self.advice_on_all(schema, &tried, value)
        {
            fit.is_foreign |= own.is_foreign;
            return self.fault(fit, |_| advice);
        }
        for (variant, own) in chosen {
            fit.merge(own);
            if self.is_loud {
                self.apply(*variant, value);
            }
        }
    }

    /// What to say where no one variant was plainly meant.
    fn advice_on_all(&mut self, schema: Value<'a>, tried: &[(Value<'a>, Fit)], value: &Json) -> Option<String> {
        if !self.is_loud || tried.len() < 2 {
            return None;
        }
        if tried
            .iter()
            .all(|(variant, own)| !own.is_foreign && variant.get("required").is_some() && !own.covered.contains(&true))
        {
            let sets = tried.iter().map(|(variant, _)| {
                variant.items_of("required").filter_map(Value::text).collect::<Vec<_>>().join(" and ")
            });
            return Some(format!("needs {}", sets.collect::<Vec<_>>().join(", or ")));
        }
        if tried.iter().any(|(_, own)| !own.is_foreign && own.has_tag) {
            return None;
        }
        let Some(fields) = value.as_object() else {
            if tried.iter().any(|(_, own)| !own.is_foreign) {
                return None;
            }
            return Some(format!("must be {}; this is {} that is none of them", self.label(schema), kind_of(value)));
        };
        for (name, sent) in fields {
            let schemas: Vec<_> = tried.iter().filter_map(|&(variant, _)| self.field(variant, name)).collect();
            let count = schemas.len();
            if count < 2 {
                continue;
            }
            let ends = schemas.into_iter().filter_map(|own| self.document.follow(own).ok());
            let tags: Vec<_> =
                ends.flat_map(|own| own.items_of("enum").chain(own.get("const"))).filter_map(Value::text).collect();
            if let Some(sent) = sent.as_str().filter(|sent| tags.len() >= count && !tags.contains(sent)) {
                let right = names::closest(sent, &tags).map(|right| format!("use `{right}`; ")).unwrap_or_default();
                return Some(format!("{right}`{name}` must be {}", tags.join("|")));
            }
        }
        None
    }
}
