//! Reads each parameter back from the style that it is written in, and validates it.

use serde_json::{Map, Value as Json};

use super::route::Route;
use super::schema::{Reading, Validator};
use super::sent::{Sent, is_placeholder};
use super::{Level, form, names};
use crate::api::PathTemplate;
use crate::api::inherit::Lineage;
use crate::model::{Location, Types};
use crate::store::Value;

/// OpenAPI ignores a parameter for the first three, and any client adds the others.
const UNCHECKED_HEADERS: [&str; 6] =
    ["Accept", "Content-Type", "Authorization", "Content-Length", "Host", "User-Agent"];

pub(super) struct Declared<'a> {
    pub name: &'a str,
    pub location: Location,
    source: Value<'a>,
}

pub(super) struct Context<'c> {
    pub sent: &'c Sent,
    pub route: &'c Route,
    /// The operation's key in `paths`.
    pub key: &'c str,
    pub credentials: &'c [&'c str],
    /// Each name of the operation, and its place.
    pub elsewhere: &'c [(&'c str, &'static str)],
}

pub(super) fn declared(lineage: Lineage<'_>) -> Vec<Declared<'_>> {
    let sources = lineage.parameters().into_iter().filter_map(|written| lineage.document.follow(written).ok());
    let read = |source| {
        Some(Declared {
            name: Value::text_of(source, "name")?,
            location: Location::named(source.text_of("in")),
            source,
        })
    };
    sources.filter_map(read).collect()
}

pub(super) fn place_of(location: Location) -> &'static str {
    match location {
        Location::Path => "path",
        Location::Header => "header",
        Location::Cookie => "cookie",
        Location::Query | Location::QueryString | Location::Unknown => "query",
    }
}

pub(super) fn check<'a>(validator: &mut Validator<'a>, declared: &[Declared<'a>], context: &Context<'_>) {
    for location in [Location::Path, Location::Query, Location::Header, Location::Cookie] {
        let here: Vec<&Declared<'a>> = declared.iter().filter(|parameter| parameter.location == location).collect();
        let mut pairs =
            if location == Location::Path { context.route.variables.clone() } else { context.sent.pairs(location) };
        if location == Location::Header {
            for (name, _) in &mut pairs {
                if let Some(parameter) = here.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name)) {
                    parameter.name.clone_into(name);
                }
            }
        }
        let mut given = form::tree(pairs, |name| here.iter().any(|parameter| parameter.name == name));
        let mut missing = Vec::new();
        for parameter in &here {
            match take(validator, parameter, &here, &mut given) {
                _ if is_exempt(parameter, context) => {}
                Some(value) => validate(validator, parameter, value),
                None if parameter.source.flag("required") && location != Location::Path => missing.push(*parameter),
                None => {}
            }
        }
        let key = PathTemplate::new(context.key);
        let in_key: Vec<_> =
            key.query.split('&').chain(key.fragment.split('&')).filter_map(|pair| pair.split('=').next()).collect();
        let mut unknown: Vec<&str> = given.keys().map(String::as_str).collect();
        unknown.retain(|name| {
            !in_key.contains(name) && !context.credentials.iter().any(|known| known.eq_ignore_ascii_case(name))
        });
        let place = place_of(location);
        for parameter in missing {
            let advice = names::required(validator, parameter.name, schema_of(parameter.source), &mut unknown);
            validator.findings.add(Level::Error, &format!("{place}.{}", parameter.name), advice);
        }
        if location == Location::Path || declared.iter().any(|parameter| parameter.location == Location::QueryString) {
            continue;
        }
        let known: Vec<&str> = here.iter().map(|parameter| parameter.name).collect();
        for name in unknown {
            if validator.findings.is_full(Level::Warning) {
                break;
            }
            // Clients add headers and cookies of their own, so only a slip of a known name counts.
            let advice = match location {
                Location::Query => {
                    names::misplaced(name, place, context.elsewhere).or_else(|| Some(names::unknown(name, &known)))
                }
                _ => names::same_but_for_case(name, &known).map(|right| format!("not in the spec; use `{right}`")),
            };
            if let Some(advice) = advice {
                validator.findings.add(Level::Warning, &format!("{place}.{name}"), advice);
            }
        }
    }
    if let Some(whole) = declared.iter().find(|parameter| parameter.location == Location::QueryString) {
        validator.findings.add(
            Level::Note,
            &format!("query.{}", whole.name),
            "not checked: it is the whole query string",
        );
    }
}

fn is_exempt(parameter: &Declared<'_>, context: &Context<'_>) -> bool {
    let is_named = |name: &&str| name.eq_ignore_ascii_case(parameter.name);
    context.credentials.iter().any(is_named)
        || (parameter.location == Location::Header && UNCHECKED_HEADERS.iter().any(is_named))
}

fn schema_of(parameter: Value<'_>) -> Option<Value<'_>> {
    parameter.get("schema").or_else(|| parameter.entries_of("content").next()?.1.get("schema"))
}

/// Takes what belongs to a parameter out of `given`. An exploded object's fields stand there under their own names.
fn take<'a>(
    validator: &mut Validator<'a>,
    parameter: &Declared<'a>,
    all: &[&Declared<'a>],
    given: &mut Map<String, Json>,
) -> Option<Json> {
    if let Some(value) = given.get_mut(parameter.name).map(Json::take) {
        given.shift_remove(parameter.name);
        return Some(value);
    }
    let schema = parameter.source.get("schema").filter(|_| !given.is_empty() || parameter.source.flag("required"))?;
    if !Style::of(parameter.source, parameter.location).is_spread() || !validator.types(schema).contains(Types::OBJECT)
    {
        return None;
    }
    let fields = validator.field_names(schema);
    let is_own =
        |name: &str| (fields.is_empty() || fields.contains(&name)) && all.iter().all(|other| other.name != name);
    let own: Map<String, Json>;
    (own, *given) = std::mem::take(given).into_iter().partition(|(name, _)| is_own(name));
    (!own.is_empty() || parameter.source.flag("required")).then_some(Json::Object(own))
}

fn validate<'a>(validator: &mut Validator<'a>, parameter: &Declared<'a>, value: Json) {
    let place = format!("{}.{}", place_of(parameter.location), parameter.name);
    if parameter.source.flag("deprecated") {
        validator.findings.add(Level::Warning, &place, "deprecated");
    }
    let Some(schema) = schema_of(parameter.source) else { return };
    let value = match value {
        Json::String(text) if text.is_empty() && parameter.source.flag("allowEmptyValue") => return,
        // A template's own variable, as `get_api` prints it, says nothing that the caller does not know.
        Json::String(text) if text.contains(&format!("{{{}}}", parameter.name)) => return,
        Json::String(text) if parameter.source.get("content").is_none() => {
            Style::of(parameter.source, parameter.location).read(parameter.name, &text, validator.types(schema))
        }
        value => value,
    };
    // Swagger 2 nests lists, and an inner one has commas.
    let is_nested = schema.get("items").is_some_and(|items| validator.types(items) == Types::ARRAY);
    let split = |item: Json| item.as_str().map_or_else(|| item.clone(), |text| text.split(',').collect());
    let value = match value {
        Json::Array(items) if is_nested && parameter.source.get("content").is_none() => {
            items.into_iter().map(split).collect()
        }
        value => value,
    };
    validator.validate(schema, value, &place, Reading::Text);
}

/// How a list or an object is written as one text.
pub(super) struct Style<'a> {
    name: &'a str,
    explode: bool,
}

impl<'a> Style<'a> {
    /// That of a parameter, or of a form's encoding.
    pub fn of(holder: Value<'a>, location: Location) -> Self {
        let default = if matches!(location, Location::Path | Location::Header) { "simple" } else { "form" };
        // Swagger 2 has separators that OpenAPI 3 has no style for, or none in that place.
        let written = holder.text_of("style").or_else(|| holder.text_of("x-collectionFormat"));
        let name = written.map_or(default, |name| if name == "cookie" { "form" } else { name });
        Self { name, explode: holder.get("explode").map_or(name == "form", Value::is_true) }
    }

    /// Whether each item or field is a pair of its own.
    pub fn is_spread(&self) -> bool {
        self.name == "form" && self.explode
    }

    pub fn read(&self, name: &str, text: &str, types: Types) -> Json {
        let named = format!(";{name}=");
        let (text, separator) = match self.name {
            "label" => (text.strip_prefix('.').unwrap_or(text), if self.explode { "." } else { "," }),
            "matrix" if self.explode && types.contains(Types::OBJECT) => (text.trim_start_matches(';'), ";"),
            "matrix" => (text.strip_prefix(&named).unwrap_or(text), if self.explode { &*named } else { "," }),
            "spaceDelimited" | "ssv" => (text, " "),
            "pipeDelimited" | "pipes" => (text, "|"),
            "tsv" => (text, "\t"),
            _ => (text, ","),
        };
        let whole = || Json::from(text.replace("%2F", "/"));
        if is_placeholder(text) || types.contains(Types::STRING) || self.is_spread() {
            return whole();
        }
        let mut pieces = text.split(separator).filter(|_| !text.is_empty()).map(str::trim);
        if types.contains(Types::ARRAY) {
            pieces.collect()
        } else if !types.contains(Types::OBJECT) || text.starts_with('{') {
            whole()
        } else if self.explode {
            pieces.map(|piece| piece.split_once('=').unwrap_or((piece, ""))).collect()
        } else {
            std::iter::from_fn(|| Some((pieces.next()?, pieces.next().unwrap_or_default()))).collect()
        }
    }
}
