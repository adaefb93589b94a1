//! Parameters, request bodies and responses.

use foldhash::HashMap;
use specbake_runtime::api::inherit;
use specbake_runtime::model::{
    Encoding, Example, Facet, Location, Media, Parameter, ParameterId, Payload, PayloadId, Schema, SchemaId,
    Serialization, Style, Types,
};
use specbake_runtime::store::{Value, ValueId};

use super::{Resolver, text_id};

/// What makes a parameter the same as another.
type Identity<'s> = (&'s str, Location);

#[derive(Default)]
pub(super) struct Memo<'s> {
    parameters: HashMap<ValueId, (ParameterId, Identity<'s>)>,
    payloads: HashMap<ValueId, PayloadId>,
}

impl<'s> Resolver<'s> {
    pub(super) fn parameter(&mut self, written: Value<'s>) -> (ParameterId, Identity<'s>) {
        if let Some(&known) = self.memo.parameters.get(&written.id()) {
            return known;
        }
        let identity = inherit::identity(self.document, written);
        let id = self.described(written, identity);
        self.memo.parameters.insert(written.id(), (id, identity));
        (id, identity)
    }

    /// Stands in for a placeholder of the path that no parameter describes.
    pub(super) fn undescribed(&mut self, name: &'s str) -> ParameterId {
        self.records.add(&Parameter { required: true, ..blank(name, Location::Path) })
    }

    fn described(&mut self, written: Value<'s>, (name, location): (&'s str, Location)) -> ParameterId {
        let value = match self.follow(written) {
            Ok(value) => value,
            Err(broken) => {
                let schema =
                    self.records.add(&Schema { facets: vec![(Facet::Unresolved, broken)], ..Schema::default() });
                return self.records.add(&Parameter { schema: Some(schema), ..blank(name, location) });
            }
        };
        let content = value.get("content").and_then(|content| content.keyed_entries().next());
        let media = content.and_then(|(_, media)| self.follow(media).ok());
        // Specs that were converted by hand often leave the type on the parameter, as Swagger had it.
        let schema = media.unwrap_or(value).get("schema").or_else(|| value.get("type").map(|_| value));
        let schema = schema.map(|schema| self.schemas.id(&mut self.records, &[schema.id()]));
        let default = if matches!(location, Location::Query | Location::Cookie) { Style::Form } else { Style::Simple };
        let parameter = Parameter {
            required: location == Location::Path || self.document.chain(written).any(|link| link.flag("required")),
            deprecated: value.flag("deprecated"),
            allows_reserved: ["allowReserved", "x-multi-segment", "x-ms-skip-url-encoding"]
                .iter()
                .any(|key| value.flag(key)),
            description: self.outermost(written, &["description"]),
            schema,
            serialization: self.serialization(value, schema, default),
            media_type: content.map(|(media_type, _)| media_type),
            examples: [value].into_iter().chain(media).flat_map(|holder| self.examples(holder)).collect(),
            ..blank(name, location)
        };
        self.records.add(&parameter)
    }

    /// How `holder` says to write its value, unless that is the default or makes no difference to the type.
    fn serialization(&self, holder: Value<'s>, schema: Option<SchemaId>, default: Style) -> Option<Serialization> {
        let style = match holder.text_of("style").or_else(|| holder.text_of("x-collectionFormat")) {
            Some("simple") => Style::Simple,
            Some("label") => Style::Label,
            Some("matrix") => Style::Matrix,
            Some("form" | "cookie") => Style::Form,
            Some("spaceDelimited" | "ssv") => Style::Spaces,
            Some("pipeDelimited" | "pipes") => Style::Pipes,
            Some("tsv") => Style::Tabs,
            Some("deepObject") => Style::DeepObject,
            _ => default,
        };
        let explode = holder.get("explode").map_or(style == Style::Form, Value::is_true);
        let types = schema.map_or(Types::ANY, |id| self.records.get(id).types);
        let is_scalar = types != Types::ANY && !types.intersects(Types::ARRAY) && !types.intersects(Types::OBJECT);
        let is_default = style == default
            && (explode == (style == Style::Form) || (style == Style::Simple && !types.intersects(Types::OBJECT)));
        (matches!(style, Style::Label | Style::Matrix) || !(is_scalar || is_default))
            .then_some(Serialization { style, explode })
    }

    fn examples(&mut self, holder: Value<'s>) -> Vec<Example> {
        let single = holder.get("example").map(|value| Example {
            name: None,
            summary: None,
            value: Some(value.id()),
            url: None,
        });
        let named = holder.get("examples").into_iter().flat_map(Value::keyed_entries).filter_map(|(name, written)| {
            let example = self.follow(written).ok()?;
            let value =
                ["value", "dataValue", "serializedValue"].into_iter().find_map(|key| example.get(key)).map(Value::id);
            let summary = self.outermost(written, &["summary", "description"]);
            Some(Example { name: Some(name), summary, value, url: text_id(example, "externalValue") })
        });
        single.into_iter().chain(named).collect()
    }

    pub(super) fn payload(&mut self, written: Value<'s>) -> PayloadId {
        if let Some(&id) = self.memo.payloads.get(&written.id()) {
            return id;
        }
        let payload = match self.follow(written) {
            Ok(value) => Payload {
                description: self.outermost(written, &["description", "summary"]),
                required: value.flag("required"),
                headers: value
                    .entries_of("headers")
                    .map(|(name, header)| self.described(header, (name, Location::Header)))
                    .collect(),
                content: value
                    .get("content")
                    .into_iter()
                    .flat_map(Value::keyed_entries)
                    .flat_map(|(media_type, media)| self.media(media_type, media))
                    .collect(),
                unresolved: value.get("content").and_then(Value::reference).map(Value::id),
            },
            Err(broken) => Payload { unresolved: Some(broken), ..Payload::default() },
        };
        let id = self.records.add(&payload);
        self.memo.payloads.insert(written.id(), id);
        id
    }

    /// One for the whole content and one for each item of a stream, as far as the spec has them.
    fn media(&mut self, media_type: specbake_runtime::store::KeyId, written: Value<'s>) -> Vec<Media> {
        if self.key(media_type) == "$ref" {
            return Vec::new();
        }
        // A reference that leads nowhere reads as a schema that says so.
        let (media, broken) = self.follow(written).map_or((written, Some(written)), |media| (media, None));
        let schemas = [(media.get("schema").or(broken), false), (media.get("itemSchema"), true)];
        let has_items = schemas[1].0.is_some();
        let one = |(schema, streamed): (Option<Value<'s>>, bool)| {
            let encoding = |(field, encoding): (_, Value<'s>)| {
                let property = schema.and_then(|schema| {
                    self.document.follow(schema).ok()?.get("properties")?.get(self.packed.source.key(field))
                });
                let property = property.map(|property| self.schemas.id(&mut self.records, &[property.id()]));
                // With no style at all an object goes as JSON, so here the default one has to be kept.
                let is_object = property.is_some_and(|id| self.records.get(id).types == Types::OBJECT);
                let is_styled = ["style", "explode"].iter().any(|key| encoding.get(key).is_some());
                let spread = (is_object && is_styled).then_some(Serialization { style: Style::Form, explode: true });
                let encoding = Encoding {
                    field,
                    content_type: text_id(encoding, "contentType"),
                    serialization: self.serialization(encoding, property, Style::Form).or(spread),
                };
                (encoding.content_type.is_some() || encoding.serialization.is_some()).then_some(encoding)
            };
            let encodings =
                media.get("encoding").into_iter().flat_map(Value::keyed_entries).filter_map(encoding).collect();
            let schema = schema.map(|schema| self.schemas.id(&mut self.records, &[schema.id()]));
            Media { media_type, schema, streamed, encodings, examples: self.examples(media) }
        };
        schemas
            .into_iter()
            .filter(|&(schema, streamed)| schema.is_some() || !(streamed || has_items))
            .map(one)
            .collect()
    }
}

fn blank(name: &str, location: Location) -> Parameter<'_> {
    let (description, schema, serialization, media_type, examples) = Default::default();
    Parameter {
        name,
        location,
        required: false,
        deprecated: false,
        allows_reserved: false,
        description,
        schema,
        serialization,
        media_type,
        examples,
    }
}
