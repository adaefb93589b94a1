//! Pairs the names that are missing with those that the spec does not have, and says where a stray one belongs.
//!
//! This runs after validation, since any of the schemas that apply to an object may be the one to know a name.

use super::Level;
use super::schema::{Validator, Visit};
use crate::prose::{clip, likeness_to};
use crate::store::Value;

/// A name this like another is a slip of it.
const CLOSE: f32 = 0.6;
/// Up to this many known names are listed, where none is close.
const MOST_LISTED: usize = 8;
const LONGEST_NAME: usize = 60;

pub(super) fn report<'a>(validator: &mut Validator<'a>, elsewhere: &[(&str, &'static str)], credentials: &[&str]) {
    let visits = std::mem::take(&mut validator.visits);
    for visit in &visits {
        let mut unknown: Vec<&str> =
            visit.names.iter().filter(|name| !name.is_known || name.is_forbidden).map(|name| &*name.text).collect();
        unknown.retain(|name| !credentials.contains(name));
        for &name in &visit.missing {
            let schema = visit.schemas.iter().find_map(|&schema| validator.field(schema, name));
            let advice = required(validator, name, schema, &mut unknown);
            validator.findings.add(Level::Error, &format!("{}.{name}", visit.place), advice);
        }
        if unknown.is_empty() {
            continue;
        }
        let known: Vec<&str> =
            visit.schemas.iter().flat_map(|schema| schema.entries_of("properties")).map(|(name, _)| name).collect();
        // Both lists are in the order of the request.
        let mut unknown = unknown.into_iter().peekable();
        for name in visit.names.iter().filter(|name| unknown.next_if_eq(&&*name.text).is_some()) {
            let level = if name.is_forbidden { Level::Error } else { Level::Warning };
            // An object with no listed fields, or that welcomes others, may hold anything.
            let is_free = known.is_empty() || (visit.is_open && same_but_for_case(&name.text, &known).is_none());
            if is_free && !name.is_forbidden {
                continue;
            }
            let advice = if validator.findings.is_full(level) {
                String::new()
            } else {
                stray(validator, &name.text, &known, visit, &visits, elsewhere)
            };
            validator.findings.add(level, &format!("{}.{}", visit.place, clip(&name.text, LONGEST_NAME)), advice);
        }
    }
}

/// The advice on a name that an object does not have.
fn stray<'a>(
    validator: &mut Validator<'a>,
    name: &str,
    known: &[&str],
    visit: &Visit<'a>,
    visits: &[Visit<'a>],
    elsewhere: &[(&str, &'static str)],
) -> String {
    if same_but_for_case(name, known).is_some() {
        return unknown(name, known);
    }
    if visit.schemas.iter().any(|&schema| validator.field(schema, name).is_some()) {
        return "belongs to another variant than the other fields do".into();
    }
    for (child, schema) in visit.schemas.iter().flat_map(|schema| schema.entries_of("properties")) {
        if let Some(right) = same_but_for_case(name, &validator.field_names(schema)) {
            return format!("wrong place; move it to {}.{child}.{right}", visit.place);
        }
    }
    let is_above =
        |other: &&Visit<'_>| visit.place.strip_prefix(&other.place).is_some_and(|rest| rest.starts_with(['.', '[']));
    for above in visits.iter().filter(is_above).rev() {
        if above.schemas.iter().any(|&schema| validator.field(schema, name).is_some()) {
            return format!("wrong place; move it to {}.{name}", above.place);
        }
    }
    let top = visit.place.split(['.', '[']).next().unwrap_or_default();
    misplaced(name, top, elsewhere).unwrap_or_else(|| unknown(name, known))
}

/// The advice on a missing name. A slip of it among `unknown` is taken out of those.
pub(super) fn required<'a>(
    validator: &mut Validator<'a>,
    name: &str,
    schema: Option<Value<'a>>,
    unknown: &mut Vec<&str>,
) -> String {
    if validator.findings.is_full(Level::Error) {
        return String::new();
    }
    if let Some(slip) = closest(name, unknown).map(str::to_owned) {
        unknown.retain(|other| *other != slip);
        return format!("required; you sent `{}`", clip(&slip, LONGEST_NAME));
    }
    let label = schema.map(|schema| validator.label(schema)).unwrap_or_default();
    if label.is_empty() { "required".into() } else { format!("required, {label}") }
}

pub(super) fn misplaced(name: &str, place: &str, elsewhere: &[(&str, &'static str)]) -> Option<String> {
    if elsewhere.iter().any(|&(own, at)| at == place && same_but_for_case(name, &[own]).is_some()) {
        return None;
    }
    let (right, at) = elsewhere.iter().find(|&&(own, at)| at != place && same_but_for_case(name, &[own]).is_some())?;
    Some(format!("wrong place; `{right}` goes in the {at}"))
}

pub(super) fn unknown(name: &str, known: &[&str]) -> String {
    match closest(name, known) {
        Some(right) => format!("not in the spec; use `{right}`"),
        None if (1..=MOST_LISTED).contains(&known.len()) => format!("not in the spec, which has {}", known.join(", ")),
        None => "not in the spec".into(),
    }
}

/// The one that differs only in case, or in the marks between words.
pub(super) fn same_but_for_case<'k>(name: &str, known: &[&'k str]) -> Option<&'k str> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
    }
    known.iter().copied().find(|other| letters(other).eq(letters(name)))
}

pub(super) fn closest<'k>(name: &str, known: &[&'k str]) -> Option<&'k str> {
    let name = clip(name, LONGEST_NAME);
    same_but_for_case(&name, known).or_else(|| {
        let likeness = likeness_to(&name);
        let scored = known.iter().map(|&other| (likeness(other), other)).filter(|&(score, _)| score >= CLOSE);
        scored.max_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, name)| name)
    })
}
