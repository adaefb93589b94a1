//! Picks the media type that a body is sent as, reads the body so, and validates it.

use serde_json::{Map, Value as Json};

use super::parameters::Style;
use super::schema::{Reading, Validator};
use super::sent::{Body, Pairs, Sent};
use super::{Level, form};
use crate::api::MediaKind;
use crate::api::inherit::Lineage;
use crate::model::{Location, Types};
use crate::store::Value;

const PLACE: &str = "body";

/// What an operation says of its body.
pub(super) struct Expected<'a> {
    is_required: bool,
    /// Each media type, and its object.
    content: Vec<(&'a str, Value<'a>)>,
}

impl<'a> Expected<'a> {
    pub fn of(lineage: Lineage<'a>) -> Self {
        let follow = |value| lineage.document.follow(value).ok();
        let body = lineage.operation.get("requestBody").and_then(follow);
        let content = body.into_iter().flat_map(|body| body.entries_of("content"));
        Self {
            is_required: body.is_some_and(|body| body.flag("required")),
            content: content.filter_map(|(name, media)| Some((name, follow(media)?))).collect(),
        }
    }

    pub fn schemas(&self) -> impl Iterator<Item = Value<'a>> {
        self.content.iter().filter_map(|(_, media)| media.get("schema"))
    }

    /// With `has_type_parameter`, the spec allows more media types than it lists for the body.
    pub fn check(&self, validator: &mut Validator<'a>, sent: &Sent, has_type_parameter: bool) {
        let body = sent.body.as_ref().filter(|body| !matches!(body, Body::Text(text) if text.trim().is_empty()));
        let Some(body) = body else { return self.check_absent(validator, sent) };
        if self.content.is_empty() {
            let is_empty = match body {
                Body::Text(text) => text.trim() == "{}",
                Body::Json(value) => value.as_object().is_some_and(Map::is_empty),
                _ => false,
            };
            if !is_empty {
                validator.findings.add(
                    Level::Warning,
                    PLACE,
                    "this operation takes none; its parameters go in the URL",
                );
            }
            return;
        }
        let stated = sent.header("Content-Type");
        let (media_type, media) = stated.and_then(|stated| self.matching(stated)).unwrap_or_else(|| {
            let likeliest = self.likeliest(body);
            if stated.is_some() && !has_type_parameter {
                validator.findings.add(Level::Error, "header.Content-Type", format!("must be {}", likeliest.0));
            }
            likeliest
        });
        let Some(schema) = media.get("schema") else { return };
        let kind = MediaKind::of(if media_type.contains('*') { stated.unwrap_or(media_type) } else { media_type });
        let is_form = matches!(kind, MediaKind::Form | MediaKind::Multipart);
        let unchecked = |validator: &mut Validator<'a>, why| {
            validator.findings.add(Level::Note, PLACE, format!("not checked: {why}"))
        };
        match body {
            Body::Unseen => unchecked(validator, "a file or a variable holds it"),
            Body::Parts(parts) => check_fields(validator, parts.clone(), media, schema),
            Body::Json(value) => {
                validator.validate(schema, value.clone(), PLACE, if is_form { Reading::Text } else { Reading::Json })
            }
            Body::Text(text) if is_form => match (serde_json::from_str(text), form::parts(text)) {
                (Ok(fields @ Json::Object(_)), _) => {
                    if stated.is_some_and(|stated| self.matching(stated).is_some()) {
                        validator.findings.add(
                            Level::Error,
                            PLACE,
                            format!("is JSON; send its fields as {media_type}"),
                        );
                    }
                    validator.validate(schema, fields, PLACE, Reading::Text);
                }
                (_, parts) => check_fields(validator, parts.unwrap_or_else(|| form::decode(text)), media, schema),
            },
            Body::Text(text) if kind == MediaKind::Json || (kind == MediaKind::Any && looks_like_json(text)) => {
                match serde_json::from_str(text) {
                    Ok(value) => validator.validate(schema, value, PLACE, Reading::Json),
                    Err(error) if is_at_variable(text, &error) => unchecked(validator, "a variable stands in it"),
                    Err(error) if error.to_string().starts_with("recursion") => {
                        unchecked(validator, "it nests too deeply")
                    }
                    Err(error) => validator.findings.add(Level::Error, PLACE, format!("is not JSON: {error}")),
                }
            }
            Body::Text(_) => unchecked(validator, "only JSON and forms are"),
        }
    }

    fn check_absent(&self, validator: &mut Validator<'a>, sent: &Sent) {
        // Some specs give every read a body.
        let is_read = ["GET", "HEAD"].iter().any(|read| read.eq_ignore_ascii_case(&sent.method));
        let Some(&(media_type, media)) = self.content.first().filter(|_| self.is_required && !is_read) else { return };
        let errors = validator.findings.count(Level::Error) + validator.missing_count();
        if let Some(schema) = media.get("schema").filter(|&schema| validator.types(schema).contains(Types::OBJECT)) {
            validator.validate(schema, Json::Object(Map::new()), PLACE, Reading::Json);
        }
        // A form with no fields is no bytes at all.
        let is_explained = validator.findings.count(Level::Error) + validator.missing_count() > errors;
        if !is_explained && !matches!(MediaKind::of(media_type), MediaKind::Form | MediaKind::Multipart) {
            validator.findings.add(Level::Error, PLACE, format!("required, as {media_type}"));
        }
    }

    /// The entry for a `Content-Type`: the exact one, or else the one without parameters, or else a range.
    fn matching(&self, stated: &str) -> Option<(&'a str, Value<'a>)> {
        let essence = MediaKind::essence(stated).to_ascii_lowercase();
        let rank = |name: &str| {
            let own = MediaKind::essence(name).to_ascii_lowercase();
            let in_range =
                own.split_once('*').is_some_and(|(start, end)| essence.starts_with(start) && essence.ends_with(end));
            [name.eq_ignore_ascii_case(stated), own == essence, in_range, own == "*/*"].iter().position(|&fits| fits)
        };
        self.content.iter().filter_map(|entry| Some((rank(entry.0)?, *entry))).min_by_key(|fit| fit.0).map(|fit| fit.1)
    }

    fn likeliest(&self, body: &Body) -> (&'a str, Value<'a>) {
        let kind = match body {
            Body::Parts(_) => MediaKind::Multipart,
            Body::Text(text) if !looks_like_json(text) => MediaKind::Form,
            _ => MediaKind::Json,
        };
        let plain = self.matching("application/json").filter(|_| kind == MediaKind::Json);
        plain
            .or_else(|| self.content.iter().copied().find(|(name, _)| MediaKind::of(name) == kind))
            .unwrap_or(self.content[0])
    }
}

fn looks_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn is_at_variable(text: &str, error: &serde_json::Error) -> bool {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    line.as_bytes().get(error.column().saturating_sub(1)) == Some(&b'$')
}

fn check_fields<'a>(validator: &mut Validator<'a>, pairs: Pairs, media: Value<'a>, schema: Value<'a>) {
    let names = validator.field_names(schema);
    let mut fields = form::tree(pairs, |name| names.contains(&name));
    for (name, encoding) in media.entries_of("encoding") {
        let Some(own) = validator.field(schema, name) else { continue };
        let types = validator.types(own);
        if let Some(Json::String(text)) = fields.get(name) {
            let value = Style::of(encoding, Location::Query).read(name, text, types);
            fields.insert(name.to_owned(), value);
        } else if !fields.contains_key(name)
            && types.contains(Types::OBJECT)
            && Style::of(encoding, Location::Query).is_spread()
        {
            let inner = validator.field_names(own);
            let spread: Map<String, Json>;
            (spread, fields) =
                fields.into_iter().partition(|(key, _)| inner.contains(&&**key) && !names.contains(&&**key));
            fields.extend((!spread.is_empty()).then(|| (name.to_owned(), spread.into())));
        }
    }
    validator.validate(schema, Json::Object(fields), PLACE, Reading::Text);
}
