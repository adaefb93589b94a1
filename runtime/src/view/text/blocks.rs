//! Divides an operation into headed blocks: parameters by location, bodies and responses by media type.

use super::entry::Entry;
use crate::api::MediaKind;
use crate::model::{
    Archive, Details, Direction, Encoding, Location, Media, Parameter, Payload, PayloadId, Schema, Serialization,
    Style, Types,
};
use crate::store::KeyId;

/// A heading, with the members of its schema and the `listed` entries under it.
#[derive(Clone)]
pub(super) struct Block<'a> {
    pub heading: Entry<'a>,
    pub view: Direction,
    pub listed: Vec<Entry<'a>>,
    encodings: Vec<Encoding>,
}

impl<'a> Block<'a> {
    pub fn new(heading: Entry<'a>, view: Direction) -> Self {
        Self { heading, view, listed: Vec::new(), encodings: Vec::new() }
    }

    /// Notes on the fields of a form how each is sent.
    pub fn annotate(&self, archive: &Archive, fields: &mut [Entry<'_>]) {
        for encoding in &self.encodings {
            let name = archive.key(encoding.field);
            if let Some(field) = fields.iter_mut().find(|field| field.name == name) {
                let content_type = encoding.content_type.map(|id| format!("as {}", archive.text(id)));
                field.note = content_type
                    .into_iter()
                    .chain(
                        encoding.serialization.and_then(|how| serialization_note(archive, how, field.schema.as_ref())),
                    )
                    .collect::<Vec<_>>()
                    .join(", ");
            }
        }
    }
}

pub(super) fn request<'a>(archive: &'a Archive, details: &Details, view: Direction) -> Vec<Block<'a>> {
    let mut parameters: Vec<Parameter<'_>> = details.parameters.iter().map(|&id| archive.get(id)).collect();
    parameters.sort_by_key(|parameter| parameter.location);
    let mut blocks = Vec::new();
    for group in parameters.chunk_by(|a, b| a.location == b.location) {
        let title = match group[0].location {
            Location::Path => "Path",
            Location::Query => "Query",
            Location::QueryString => "Whole query string",
            Location::Header => "Header",
            Location::Cookie => "Cookie",
            Location::Unknown => "Other parameters",
        };
        let heading = Entry::new(archive, "parameters", None).titled(title.into());
        blocks.push(Block {
            listed: group.iter().map(|one| parameter(archive, one)).collect(),
            ..Block::new(heading, view)
        });
    }
    if let Some(body) = details.body {
        blocks.extend(payload(archive, archive.get(body), "body", "Body", view));
    }
    blocks
}

pub(super) fn response(archive: &Archive, (status, id): (KeyId, PayloadId), view: Direction) -> Vec<Block<'_>> {
    let status = archive.key(status);
    payload(archive, archive.get(id), &["responses.", status].concat(), &["Response ", status].concat(), view)
}

/// One block for each distinct schema among the media types. The first holds the description and headers.
fn payload<'a>(archive: &'a Archive, payload: Payload, name: &str, title: &str, view: Direction) -> Vec<Block<'a>> {
    let mut groups: Vec<(Media, Vec<&str>)> = Vec::new();
    for media in payload.content {
        let media_type = archive.key(media.media_type);
        let is_same = |(known, _): &&mut (Media, _)| {
            (known.schema, known.streamed, &known.encodings) == (media.schema, media.streamed, &media.encodings)
        };
        match groups.iter_mut().find(is_same) {
            Some((_, types)) => types.push(media_type),
            None => groups.push((media, vec![media_type])),
        }
    }
    let block = |(at, (media, types)): (usize, (Media, Vec<&str>))| {
        let required = if payload.required { ", required" } else { "" };
        let streamed = if media.streamed { ", each item" } else { "" };
        let name = if at == 0 { name.to_owned() } else { format!("{name}.{}", archive.key(media.media_type)) };
        let heading = Entry::new(archive, name, media.schema)
            .titled([title, " (", &types.join(", "), required, streamed, ")"].concat());
        let is_xml = types.iter().all(|one| MediaKind::of(one) == MediaKind::Xml);
        Block { encodings: media.encodings, ..Block::new(Entry { is_xml, ..heading }, view) }
    };
    let mut blocks: Vec<_> = groups.into_iter().enumerate().map(block).collect();
    if blocks.is_empty() {
        blocks.push(Block::new(Entry::new(archive, name.to_owned(), None).titled(title.to_owned()), view));
    }
    let first = &mut blocks[0];
    first.heading.description = payload.description.or(first.heading.description);
    if let Some(target) = payload.unresolved {
        first.heading.note = format!("unresolved $ref {}", archive.text(target));
    }
    for header in payload.headers.iter().map(|&id| archive.get(id)) {
        first.listed.push(Entry {
            is_optional: false,
            ..parameter(archive, &header).titled(["header ", header.name].concat())
        });
    }
    blocks
}

fn parameter<'a>(archive: &'a Archive, parameter: &Parameter<'a>) -> Entry<'a> {
    let mut entry = Entry::new(archive, parameter.name, parameter.schema);
    let notes = [
        parameter.media_type.map(|id| format!("as {}", archive.key(id))),
        parameter.serialization.and_then(|how| serialization_note(archive, how, entry.schema.as_ref())),
        parameter.allows_reserved.then(|| "not percent-encoded".to_owned()),
    ];
    entry.note = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
    entry.is_optional = !parameter.required;
    entry.deprecated |= parameter.deprecated;
    entry.description = parameter.description.or(entry.description);
    entry.examples.clone_from(&parameter.examples);
    entry
}

/// Nothing, where the style makes no difference to the value.
fn serialization_note(archive: &Archive, how: Serialization, schema: Option<&Schema>) -> Option<String> {
    let note = match (how.style, how.explode) {
        (Style::Form | Style::Simple, false) => "comma-separated",
        (Style::Form | Style::Spaces | Style::Pipes | Style::Tabs, true) => "repeated",
        (Style::Simple, true) => "as k=v,k=v",
        (Style::Spaces, false) => "space-separated",
        (Style::Pipes, false) => "pipe-separated",
        (Style::Tabs, false) => "tab-separated",
        (Style::Label, false) => "label style (.a,b)",
        (Style::Label, true) => "label style (.a.b)",
        (Style::Matrix, false) => "matrix style (;name=a,b)",
        (Style::Matrix, true) => "matrix style (;name=a;name=b)",
        (Style::DeepObject, _) => match schema.map_or(Types::ANY, |schema| types_with_variants(archive, schema)) {
            types if types == Types::ANY || types.intersects(Types::OBJECT) => "as name[key]=v",
            types if types.intersects(Types::ARRAY) => "as name[index]=v",
            _ => return None,
        },
    };
    Some(note.to_owned())
}

/// The types of a schema, or else those of its variants if each says.
fn types_with_variants(archive: &Archive, schema: &Schema) -> Types {
    let choices = schema.structure.filter(|_| schema.types == Types::ANY).map(|id| archive.row(id).choices);
    let variants = choices.iter().flatten().flat_map(|choice| archive.get(choice.variants));
    variants.map(|variant| archive.get(variant.schema).types).reduce(Types::either).unwrap_or(schema.types)
}
