//! Types, listed values, and the bounds and forms of numbers and strings.

use regex_lite::RegexBuilder;
use serde_json::Value as Json;

use super::outline::spelled;
use super::{Fit, MOST_STEPS, Reading, Validator};
use crate::check::{Level, names};
use crate::model::Types;
use crate::request::pattern::without_slashes;
use crate::store::{Content, Value};

/// In bytes, compiled. It bounds the time that a pattern takes for each character.
const LARGEST_PATTERN: usize = 1 << 17;
/// Matching this many characters against one of a pattern takes about as long as a step.
const MATCHES_IN_STEP: usize = 16;

pub(super) fn kind_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "a boolean",
        Json::Number(_) => "a number",
        Json::String(_) => "a string",
        Json::Array(_) => "an array",
        Json::Object(_) => "an object",
    }
}

pub(super) fn number_at(schema: Value<'_>, keyword: &str) -> Option<f64> {
    schema.text_of(keyword)?.parse().ok()
}

/// Whether `text` has the look of `model`, in which 9 is a digit and f is a hexadecimal one.
fn looks_like(text: &str, model: &str) -> bool {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'f' => byte.is_ascii_hexdigit(),
        _ => byte.eq_ignore_ascii_case(&wanted),
    };
    text.len() == model.len() && text.bytes().zip(model.bytes()).all(fits)
}

/// How a format is written, if `text` is plainly not written so.
fn breaks_format(format: &str, text: &str) -> Option<&'static str> {
    let (fits, form) = match format {
        "date" => (looks_like(text, "9999-99-99"), "a date, as in 2030-01-31"),
        "date-time" => {
            let fits = text.get(..19).is_some_and(|start| looks_like(start, "9999-99-99T99:99:99"));
            (fits, "a date-time, as in 2030-01-31T12:00:00Z")
        }
        "uuid" => (looks_like(text, "ffffffff-ffff-ffff-ffff-ffffffffffff"), "a UUID"),
        "email" => (text.contains('@'), "an email address"),
        _ => return None,
    };
    (!fits).then_some(form)
}

impl<'a> Validator<'a> {
    fn number(&self, value: &Json) -> Option<f64> {
        let written = || value.as_str().filter(|_| self.reading == Reading::Text)?.parse().ok();
        value.as_f64().or_else(written).filter(|number| number.is_finite())
    }

    pub(super) fn has_type(&self, types: Types, value: &Json) -> bool {
        let own = match value {
            Json::Null => Types::NULL,
            Json::Object(_) => Types::OBJECT,
            Json::Array(_) => Types::ARRAY,
            Json::Bool(_) => Types::BOOLEAN,
            Json::Number(_) => Types::ANY,
            Json::String(text) if self.reading == Reading::Text => match &**text {
                "true" | "false" => Types::STRING | Types::BOOLEAN,
                "" | "null" => Types::STRING | Types::NULL,
                _ => Types::STRING,
            },
            Json::String(_) => Types::STRING,
        };
        let as_number = match self.number(value) {
            Some(number) if number.fract() == 0.0 => Types::NUMBER | Types::INTEGER,
            Some(_) => Types::NUMBER,
            None => Types::ANY,
        };
        let is_text = self.reading == Reading::Text && (value.is_number() || value.is_boolean());
        types == Types::ANY || types.intersects(own | as_number) || (is_text && types.contains(Types::STRING))
    }

    fn equals(&self, listed: Value<'a>, value: &Json) -> bool {
        match (listed.content(), value) {
            (Content::Number(text), _) if self.number(value).is_some() => text.parse().ok() == self.number(value),
            (Content::String(text) | Content::Reference(text), Json::String(own)) => text == own,
            (Content::Null, Json::Null) => true,
            (Content::Bool(listed), Json::Bool(own)) => listed == *own,
            (Content::Array, Json::Array(items)) => {
                listed.items().len() == items.len() && listed.items().zip(items).all(|(one, own)| self.equals(one, own))
            }
            (Content::Object, Json::Object(fields)) => {
                let has = |(name, one)| fields.get(name).is_some_and(|own| self.equals(one, own));
                listed.entries().len() == fields.len() && listed.entries().all(has)
            }
            (_, Json::String(own)) if self.reading == Reading::Text => listed.text() == Some(own),
            (_, Json::Number(_) | Json::Bool(_)) if self.reading == Reading::Text => {
                listed.text() == Some(&value.to_string())
            }
            _ => false,
        }
    }

    pub(super) fn check_values(&mut self, schema: Value<'a>, value: &Json, fit: &mut Fit) {
        let listed =
            schema.get("enum").filter(|list| list.content() == Content::Array).map(|list| list.items().collect());
        for values in listed.into_iter().chain(schema.get("const").map(|only| vec![only])) {
            self.steps += values.len() / MATCHES_IN_STEP;
            // YAML makes a number or a boolean of a string that its author did not quote.
            let is_text = schema.text_of("type") == Some("string");
            let fits = |&one: &Value<'a>| {
                self.equals(one, value) || (is_text && one.text().is_some() && one.text() == value.as_str())
            };
            if values.iter().any(fits) {
                continue;
            }
            fit.is_foreign |= values.len() == 1;
            self.fault(fit, |_| {
                let texts: Vec<&str> = values.iter().filter_map(|one| one.text()).collect();
                let all = spelled(values.iter().copied());
                match value.as_str().and_then(|text| names::closest(text, &texts)) {
                    Some(right) if values.len() > 1 => format!("use `{right}`; it must be {all}"),
                    _ => format!("must be {all}"),
                }
            });
        }
    }

    pub(super) fn check_scalar(&mut self, schema: Value<'a>, types: Types, value: &Json, fit: &mut Fit) {
        if let Some(number) = self.number(value).filter(|_| types != Types::STRING) {
            self.check_number(schema, number, fit);
        }
        let Some(text) = value.as_str().filter(|_| types == Types::ANY || types.contains(Types::STRING)) else {
            return;
        };
        self.check_size(schema, ["minLength", "maxLength"], "characters", || text.chars().count(), fit);
        if let Some(pattern) = schema.text_of("pattern") {
            match self.matches(pattern, text) {
                Some(true) => {}
                Some(false) => self.fault(fit, |_| format!("must match {pattern}")),
                None => fit.add_child(&self.unchecked(&format!("the pattern {pattern}"))),
            }
        }
        // A format only describes, so a server may take more.
        if let Some(form) = schema.text_of("format").and_then(|format| breaks_format(format, text)) {
            self.say(Level::Warning, |_| format!("should be {form}"));
        }
    }

    fn check_number(&mut self, schema: Value<'a>, number: f64, fit: &mut Fit) {
        // OpenAPI 3.0 makes a bound exclusive with a flag, and 3.1 has a bound of its own for that.
        for (bound, exclusive, sign, side) in
            [("minimum", "exclusiveMinimum", 1.0, "under"), ("maximum", "exclusiveMaximum", -1.0, "over")]
        {
            let closed = number_at(schema, bound);
            if let Some(limit) = closed.filter(|limit| sign * number < sign * limit) {
                self.fault(fit, |_| format!("{number} is {side} the {bound}, {limit}"));
            } else if let Some(limit) = number_at(schema, exclusive).or(closed.filter(|_| schema.flag(exclusive)))
                && sign * number <= sign * limit
            {
                self.fault(fit, |_| format!("{number} is at or {side} the exclusive {bound}, {limit}"));
            }
        }
        /// Decimal fractions are not exact in binary.
        const SLACK: f64 = 1e-14;
        if let Some(step) = number_at(schema, "multipleOf").filter(|step| *step > 0.0) {
            let times = number / step;
            if !times.is_finite() || (times - times.round()).abs() > SLACK * times.abs() {
                self.fault(fit, |_| format!("{number} is not a multiple of {step}"));
            }
        }
    }

    pub(super) fn check_size(
        &mut self,
        schema: Value<'a>,
        [least, most]: [&str; 2],
        unit: &str,
        size: impl Fn() -> usize,
        fit: &mut Fit,
    ) {
        if let Some(least) = number_at(schema, least).filter(|&least| (size() as f64) < least) {
            self.fault(fit, |_| format!("has {} {unit}, and needs at least {least}", size()));
        }
        if let Some(most) = number_at(schema, most).filter(|&most| size() as f64 > most) {
            self.fault(fit, |_| format!("has {} {unit}, and may have at most {most}", size()));
        }
    }

    /// Nothing, if the pattern needs what an engine of linear time lacks, such as a look-ahead.
    pub(super) fn matches(&mut self, pattern: &'a str, text: &str) -> Option<bool> {
        self.steps += pattern.len() * text.len() / MATCHES_IN_STEP;
        // regex-lite's `\s` is ASCII alone, where ECMAScript's is not.
        let differs = !text.is_ascii() && (pattern.contains(r"\s") || pattern.contains(r"\S"));
        if self.steps > MOST_STEPS || differs {
            return None;
        }
        let regex = self
            .patterns
            .entry(pattern)
            .or_insert_with(|| RegexBuilder::new(without_slashes(pattern)).size_limit(LARGEST_PATTERN).build().ok());
        Some(regex.as_ref()?.is_match(text))
    }
}
