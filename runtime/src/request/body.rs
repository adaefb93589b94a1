//! Makes up a request's body, in the form that its media type asks for.

use super::sample::{Carrier, FILE, is_file, sample};
use super::style::{LONGEST_BODY, joined, pairs, plain};
use super::{Body, Content, Part};
use crate::api::MediaKind;
use crate::api::members::fields;
use crate::model::{Archive, Encoding, Media, Operation, Style, Types};
use crate::tree::{Entries, Tree};

/// The `Content-Type` to state, where the body's form does not imply it, and the body.
pub(super) fn sample_body<'a>(
    archive: &'a Archive,
    operation: &Operation<'_>,
    content: &[Media],
) -> Option<(Option<&'a str>, Option<Body>)> {
    let media = choose(archive, content)?;
    // Some specs give every read an empty form as its body.
    let is_read = matches!(operation.method, "GET" | "HEAD");
    if is_read && media.schema.is_none_or(|id| archive.get(id).structure.is_none()) {
        return None;
    }
    let media_type = archive.key(media.media_type);
    let (kind, essence) = (MediaKind::of(media_type), MediaKind::essence(media_type));
    let is_deep = |encoding: &Encoding| encoding.serialization.is_some_and(|how| how.style == Style::DeepObject);
    let carrier = match kind {
        MediaKind::Json | MediaKind::Any => Carrier::Json,
        MediaKind::Form if media.encodings.iter().any(is_deep) => Carrier::DeepForm,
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
            ((!is_form_data).then_some(essence), (!parts.is_empty()).then_some(Body::Multipart(parts)))
        }
        // The spec does not name the part, but a body needs one for its boundaries to be written.
        _ if is_form_data && !media_type.contains("boundary=") => (
            None,
            Some(Body::Multipart(vec![Part { name: "{name}".into(), content: Content::File, content_type: None }])),
        ),
        (MediaKind::Json | MediaKind::Any, value) if !is_whole_file => {
            let content = value.compact(LONGEST_BODY).map_or(Content::File, Content::Text);
            if essence == "application/json" || essence.contains('*') {
                (None, Some(Body::Json(content)))
            } else {
                (Some(media_type), Some(Body::Raw { content, is_json: true }))
            }
        }
        (_, value) => {
            let is_text = !is_whole_file && (essence.starts_with("text/") || !media.examples.is_empty());
            let content = match value {
                Tree::Text(text) if is_text => Content::Text(text.into_owned()),
                _ => Content::File,
            };
            let media_type = if essence.contains('*') { "application/octet-stream" } else { media_type };
            (Some(media_type), Some(Body::Raw { content, is_json: false }))
        }
    })
}

fn choose<'m>(archive: &Archive, content: &'m [Media]) -> Option<&'m Media> {
    let is_json = |media: &&Media| archive.key(media.media_type) == "application/json";
    // A JSON Patch is an array, so an object must be meant for the other media types.
    let is_sound = |media: &&Media| {
        archive.key(media.media_type) != "application/json-patch+json"
            || media.schema.is_none_or(|id| !archive.get(id).types.intersects(Types::OBJECT))
    };
    content.iter().find(is_json).or_else(|| content.iter().find(is_sound)).or(content.first())
}

fn encoding_of<'m>(archive: &Archive, media: &'m Media, field: &str) -> Option<&'m Encoding> {
    media.encodings.iter().find(|encoding| archive.key(encoding.field) == field)
}

fn form(archive: &Archive, media: &Media, entries: Entries<'_>) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (field, value) in entries {
        let serialization = encoding_of(archive, media, field).and_then(|encoding| encoding.serialization);
        match value.opened() {
            object @ Tree::Map(_) if serialization.is_none() => all.push((field.to_owned(), plain(object))),
            value => all.extend(pairs(field, value, serialization)),
        }
    }
    all
}

fn multipart(archive: &Archive, media: &Media, entries: Entries<'_>) -> Vec<Part> {
    let fields =
        media.schema.and_then(|id| archive.get(id).structure).map(|id| fields(archive, id)).unwrap_or_default();
    let files = fields.iter().filter(|field| field.schema.is_some_and(|id| is_file(archive, &archive.get(id))));
    let files: Vec<&str> = files.map(|field| archive.key(field.name)).collect();
    let file = |name: &str| Part { name: name.to_owned(), content: Content::File, content_type: None };
    let mut parts = Vec::new();
    // An upload with no file in it shows nothing, even where the spec does not require one.
    if !entries.iter().any(|(name, _)| files.contains(name)) {
        parts.extend(files.first().map(|name| file(name)));
    }
    for (name, value) in entries {
        let encoding = encoding_of(archive, media, name);
        let serialization = encoding.and_then(|encoding| encoding.serialization);
        let values = match value.opened() {
            Tree::List(items) if serialization.is_none_or(|how| how.explode) => items,
            list @ Tree::List(_) => vec![Tree::text(joined(list, serialization))],
            one => vec![one],
        };
        let is_token =
            |text: &&str| text.contains('/') && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"/+-.".contains(&b));
        let stated = encoding.map(|encoding| archive.text(encoding.content_type)).filter(is_token);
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
