//! Makes up a request's body, in the form that its media type asks for.

use super::sample::{Carrier, FILE, is_file, sample};
use super::style::{LONGEST_BODY, Pair, pairs, plain};
use super::{Body, Content, Part};
use crate::api::MediaKind;
use crate::api::members::fields;
use crate::model::{Archive, Encoding, Media, Operation, SchemaId, Style, Types};
use crate::tree::{Entries, Tree};

/// The `Content-Type` to state, where the body's form does not imply it, and the body.
pub(super) fn sample_body(
    archive: &Archive,
    operation: &Operation<'_>,
    content: &[Media],
) -> Option<(Option<String>, Option<Body>)> {
    let media = choose(archive, content)?;
    // Some specs give every read an empty form as its body. With any body on a HEAD, curl waits for one in reply.
    let is_empty = media.schema.is_none_or(|id| archive.get(id).structure.is_none());
    if operation.method == "HEAD" || (operation.method == "GET" && is_empty) {
        return None;
    }
    let media_type = archive.key(media.media_type);
    let (kind, essence) = (MediaKind::of(media_type), MediaKind::essence(media_type));
    let is_deep = |encoding: &Encoding| encoding.serialization.is_some_and(|how| how.style == Style::DeepObject);
    let carrier = match kind {
        MediaKind::Json | MediaKind::JsonLines | MediaKind::Any => Carrier::Json,
        MediaKind::Form if media.encodings.iter().any(is_deep) => Carrier::DeepForm,
        MediaKind::Multipart => Carrier::Parts,
        _ => Carrier::Text,
    };
    let is_whole_file = media.schema.is_some_and(|id| is_file(archive, &archive.get(id)));
    let is_form_data = essence == "multipart/form-data";
    Some(match (kind, sample(archive, &media.examples, media.schema, carrier).opened()) {
        (MediaKind::Form, Tree::Map(entries)) => {
            let pairs = form(archive, media, entries);
            (None, (!pairs.is_empty()).then_some(Body::Form(pairs)))
        }
        (MediaKind::Multipart, Tree::Map(entries)) => {
            let parts = multipart(archive, media, entries);
            ((!is_form_data).then(|| essence.to_owned()), (!parts.is_empty()).then_some(Body::Multipart(parts)))
        }
        // The spec does not name the part, but a body needs one for its boundaries to be written.
        _ if is_form_data && !media_type.contains("boundary=") => (
            None,
            Some(Body::Multipart(vec![Part { name: "{name}".into(), content: Content::File, content_type: None }])),
        ),
        (MediaKind::JsonLines, value) if !is_whole_file => {
            let line = |value: Tree<'_>| Some(value.compact(LONGEST_BODY)? + "\n");
            let text = match value {
                Tree::Text(text) if !media.streamed => Some(text.into_owned()).filter(|_| !media.examples.is_empty()),
                Tree::List(items) if !media.streamed => items.into_iter().map(line).collect(),
                one => line(one),
            };
            (
                Some(media_type.into()),
                Some(Body::Raw { content: text.map_or(Content::File, Content::Text), is_json: true }),
            )
        }
        (MediaKind::Json | MediaKind::Any, value) if !is_whole_file => {
            let content = value.compact(LONGEST_BODY).map_or(Content::File, Content::Text);
            if media_type.eq_ignore_ascii_case("application/json") || essence.contains('*') {
                (None, Some(Body::Json(content)))
            } else {
                (Some(media_type.into()), Some(Body::Raw { content, is_json: true }))
            }
        }
        (_, value) => {
            let is_text = !is_whole_file && (essence.starts_with("text/") || !media.examples.is_empty());
            let content = match value {
                Tree::Text(text) if is_text => Content::Text(text.into_owned()),
                _ => Content::File,
            };
            let media_type = match essence {
                "*/*" | "application/*" => "application/octet-stream".to_owned(),
                _ => media_type.replace('*', "{subtype}"),
            };
            (Some(media_type), Some(Body::Raw { content, is_json: false }))
        }
    })
}

fn choose<'m>(archive: &Archive, content: &'m [Media]) -> Option<&'m Media> {
    let is_json = |media: &&Media| archive.key(media.media_type) == "application/json";
    // Only this can carry a file beside other fields.
    let is_upload = |media: &&Media| {
        MediaKind::of(archive.key(media.media_type)) == MediaKind::Multipart && !file_fields(archive, media).is_empty()
    };
    // A JSON Patch is an array, so an object must be meant for the other media types.
    let is_sound = |media: &&Media| {
        archive.key(media.media_type) != "application/json-patch+json"
            || media.schema.is_none_or(|id| !archive.get(id).types.intersects(Types::OBJECT))
    };
    let json = content.iter().find(is_json);
    let upload = || content.iter().find(is_upload);
    let sendable = json.filter(|media| content.len() == 1 || file_fields(archive, media).is_empty());
    sendable.or_else(upload).or(json).or_else(|| content.iter().find(is_sound)).or(content.first())
}

/// The fields that hold a file, or a list of files, or may be either.
fn file_fields<'a>(archive: &'a Archive, media: &Media) -> Vec<&'a str> {
    /// Enough for a union of a file and a list of files.
    const DEEPEST: u32 = 2;
    fn holds_file(archive: &Archive, id: SchemaId, depth: u32) -> bool {
        let schema = archive.get(id);
        let Some(structure) = schema.structure.filter(|_| depth < DEEPEST) else { return is_file(archive, &schema) };
        let structure = archive.row(structure);
        let variants =
            structure.choices.iter().flat_map(|choice| archive.get(choice.variants)).map(|variant| variant.schema);
        structure.items.into_iter().chain(variants).any(|inner| holds_file(archive, inner, depth + 1))
    }
    let all = media.schema.and_then(|id| archive.get(id).structure).map(|id| fields(archive, id)).unwrap_or_default();
    let files = all.iter().filter(|field| field.schema.is_some_and(|id| holds_file(archive, id, 0)));
    files.map(|field| archive.key(field.name)).collect()
}

fn encoding_of<'m>(archive: &Archive, media: &'m Media, field: &str) -> Option<&'m Encoding> {
    media.encodings.iter().find(|encoding| archive.key(encoding.field) == field)
}

fn form(archive: &Archive, media: &Media, entries: Entries<'_>) -> Vec<Pair> {
    let mut all = Vec::new();
    for (field, value) in entries {
        let serialization = encoding_of(archive, media, field).and_then(|encoding| encoding.serialization);
        match value.opened() {
            object @ Tree::Map(_) if serialization.is_none() => all.push(Pair::one(field, plain(object))),
            value => all.extend(pairs(field, value, serialization)),
        }
    }
    all
}

fn multipart(archive: &Archive, media: &Media, entries: Entries<'_>) -> Vec<Part> {
    let files = file_fields(archive, media);
    let is_token =
        |text: &&str| text.contains('/') && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"/+-.".contains(&b));
    // Of a list of types, any will do.
    let type_of = |name: &str| {
        let stated = archive.text(encoding_of(archive, media, name)?.content_type);
        stated.split(',').map(MediaKind::essence).find(is_token)
    };
    let file = |name: &str| {
        let content_type = type_of(name).filter(|stated| *stated != "application/octet-stream").map(str::to_owned);
        Part { name: name.to_owned(), content: Content::File, content_type }
    };
    let mut parts = Vec::new();
    // An upload with no file in it shows nothing, even where the spec does not require one.
    if !entries.iter().any(|(name, _)| files.contains(name)) {
        parts.extend(files.first().map(|name| file(name)));
    }
    for (name, value) in entries {
        let serialization = encoding_of(archive, media, name).and_then(|encoding| encoding.serialization);
        let values = match value.opened() {
            Tree::List(items) if serialization.is_none() || files.contains(&name) => items,
            styled @ (Tree::List(_) | Tree::Map(_)) if serialization.is_some() => {
                let part =
                    |pair: Pair| Part { content: Content::Text(pair.value()), name: pair.name, content_type: None };
                parts.extend(pairs(name, styled, serialization).into_iter().map(part));
                continue;
            }
            one => vec![one],
        };
        let stated = type_of(name);
        for value in values.into_iter().map(Tree::opened) {
            let is_object = matches!(value, Tree::Map(_));
            // A part that is neither text nor JSON can only come from a file.
            let is_binary = is_object && stated.is_some_and(|stated| !stated.ends_with("json"));
            let text = plain(value);
            if is_binary || text == FILE || files.contains(&name) {
                parts.push(file(name));
            } else {
                let content_type = stated.or(is_object.then_some("application/json")).map(str::to_owned);
                parts.push(Part { name: name.to_owned(), content: Content::Text(text), content_type });
            }
        }
    }
    parts
}
