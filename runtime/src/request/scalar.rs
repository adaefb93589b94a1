//! Makes up a string, a number or an empty container within a schema's bounds.

use super::pattern;
use crate::model::{Archive, Facet, Schema, Types};
use crate::tree::Tree;

const WORD: &str = "string";
/// A longer text costs more than the bound that it meets.
const LONGEST_TEXT: f64 = 256.0;
/// Past this, a float no longer holds every whole number.
const LARGEST_NUMBER: f64 = 1e18;

pub(super) fn bound(archive: &Archive, schema: &Schema, facet: Facet) -> Option<f64> {
    archive.text(schema.facet(facet)).parse().ok()
}

pub(super) fn scalar<'a>(archive: &Archive, schema: &Schema) -> Tree<'a> {
    let is_number = schema.types.intersects(Types::INTEGER | Types::NUMBER);
    let has_form = [Facet::Pattern, Facet::MinLength].iter().any(|&facet| schema.facet(facet).is_some());
    // A number that may come as a string, as one of 64 bits often does, is still a number.
    let is_numeric = is_number && (has_form || schema.facet(Facet::Format).is_some());
    if !is_numeric && (schema.types.intersects(Types::STRING) || (schema.types == Types::ANY && has_form)) {
        Tree::text(text(archive, schema))
    } else if is_number {
        Tree::literal(number(archive, schema))
    } else if schema.types.intersects(Types::BOOLEAN) {
        Tree::literal(true)
    } else if schema.types.intersects(Types::ARRAY) {
        Tree::List(Vec::new())
    } else if schema.types == Types::NULL {
        Tree::literal("null")
    } else {
        Tree::Map(Vec::new())
    }
}

fn text(archive: &Archive, schema: &Schema) -> String {
    let least = bound(archive, schema, Facet::MinLength).unwrap_or(0.0).clamp(WORD.len() as f64, LONGEST_TEXT);
    let length = least.min(bound(archive, schema, Facet::MaxLength).unwrap_or(least)) as usize;
    let patterned = schema.facet(Facet::Pattern).and_then(|id| pattern::matching(archive.text(id), length));
    let formatted = || {
        Some(match archive.text(schema.facet(Facet::Format)) {
            "date-time" => "2030-01-01T00:00:00Z",
            "date" => "2030-01-01",
            "time" => "00:00:00Z",
            "duration" => "PT1H",
            "uuid" => "00000000-0000-4000-8000-000000000000",
            "email" => "user@example.com",
            "uri" | "url" | "iri" => "https://example.com",
            "hostname" => "example.com",
            "ipv4" => "192.0.2.1",
            "ipv6" => "2001:db8::1",
            "byte" => "c3RyaW5n",
            "int32" | "int64" | "uint32" | "uint64" | "decimal" => "1",
            _ => return None,
        })
    };
    let fits = |text: &&str| {
        let is_short = bound(archive, schema, Facet::MaxLength).is_none_or(|most| text.len() as f64 <= most);
        is_short && bound(archive, schema, Facet::MinLength).is_none_or(|least| text.len() as f64 >= least)
    };
    let plain = || formatted().filter(fits).map_or_else(|| WORD.chars().cycle().take(length).collect(), str::to_owned);
    // A pattern with no anchor at its end takes any padding.
    let padded = |mut text: String| {
        let short = bound(archive, schema, Facet::MinLength).unwrap_or(0.0).min(LONGEST_TEXT) as usize;
        text.extend(WORD.chars().cycle().take(short.saturating_sub(text.chars().count())));
        text
    };
    patterned.map_or_else(plain, padded)
}

fn number(archive: &Archive, schema: &Schema) -> f64 {
    let bound = |facet| bound(archive, schema, facet);
    let above = bound(Facet::ExclusiveMinimum).unwrap_or(f64::MIN);
    let below = bound(Facet::ExclusiveMaximum).unwrap_or(f64::MAX);
    let (least, most) = (bound(Facet::Minimum).unwrap_or(above), bound(Facet::Maximum).unwrap_or(below));
    let step = bound(Facet::MultipleOf).filter(|step| *step > 0.0).unwrap_or(1.0);
    // Three steps of 0.1 are 0.30000000000000004 until they are rounded.
    let on_step = |near: f64| format!("{:.12}", (near / step).ceil() * step).parse().unwrap_or(near);
    let tries: [f64; 6] = [
        on_step(1.0),
        on_step(least),
        on_step(least + step),
        -on_step(-most),
        -on_step(step - most),
        least.midpoint(most),
    ];
    let fits = |value: &f64| {
        (least..=most).contains(value) && *value > above && *value < below && value.abs() < LARGEST_NUMBER
    };
    // Adding zero turns -0 into 0.
    tries.into_iter().find(fits).unwrap_or(1.0) + 0.0
}
