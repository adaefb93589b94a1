//! Parameters, bodies, forms and responses.

use super::{mapped, schema};
use crate::bake::grammar::is_extension;
use crate::bake::tree::Node;

const URL_ENCODED: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

pub(super) fn is_payload(parameter: &Node) -> bool {
    matches!(parameter.text_of("in"), Some("body" | "formData"))
}

/// Whether Swagger writes this key on a parameter or header where OpenAPI 3 has it in the schema.
fn describes_value(key: &str) -> bool {
    const OWN: [&str; 11] = [
        "name",
        "in",
        "description",
        "required",
        "allowEmptyValue",
        "deprecated",
        "collectionFormat",
        "schema",
        "example",
        "examples",
        "$ref",
    ];
    key == "x-nullable" || (!OWN.contains(&key) && !is_extension(key))
}

/// The schema of a parameter or header, from its own keys and from `schema` if it has one.
fn value_schema(holder: &Node) -> Node {
    let mut value = holder.get("schema").cloned().unwrap_or_else(Node::empty_object);
    for (key, node) in holder.entries().iter().filter(|(key, _)| describes_value(key)) {
        value.set(key, node.clone());
    }
    schema::convert(&value)
}

/// Sets on `target` the `style` and `explode` that say what the `collectionFormat` of `holder` does.
fn set_style(target: &mut Node, holder: &Node) {
    if holder.text_of("type") != Some("array") {
        return;
    }
    let is_form = matches!(holder.text_of("in"), Some("query" | "formData"));
    let (style, explode) = match holder.text_of("collectionFormat").unwrap_or("csv") {
        "csv" => (if is_form { "form" } else { "simple" }, false),
        "multi" if is_form => ("form", true),
        "ssv" if is_form => ("spaceDelimited", false),
        "pipes" if is_form => ("pipeDelimited", false),
        // OpenAPI 3 has no word for the rest.
        other => return target.set("x-collectionFormat", other.into()),
    };
    target.set("style", style.into());
    target.set("explode", explode.into());
}

/// A parameter that is not part of the body, or a header of a response.
pub(super) fn parameter(node: &Node) -> Node {
    if node.has("$ref") || !node.is_object() {
        return node.clone();
    }
    let mut converted = node.clone();
    converted.retain(|key, _| !describes_value(key) && key != "collectionFormat");
    if let Some(example) = converted.remove("x-example") {
        converted.set("example", example);
    }
    if node.text_of("in") == Some("path") {
        converted.set("required", true.into());
    }
    set_style(&mut converted, node);
    converted.set("schema", value_schema(node));
    converted
}

fn content<'t>(media_types: impl IntoIterator<Item = &'t str>, media: &Node) -> Node {
    let mut content = Node::empty_object();
    for media_type in media_types {
        content.set(media_type, media.clone());
    }
    content
}

pub(super) fn body(parameter: &Node, consumes: &[&str]) -> Node {
    let mut converted = parameter.clone();
    converted.retain(|key, _| {
        matches!(key, "description" | "required") || (is_extension(key) && !key.starts_with("x-example"))
    });
    let mut media = Node::object([("schema", value_schema(parameter))]);
    if let Some(example) = parameter.get("x-example") {
        media.set("example", example.clone());
    }
    let mut content =
        content(if consumes.is_empty() { &["application/json"] } else { consumes }.iter().copied(), &media);
    for (media_type, example) in parameter.entries_of("x-examples") {
        if let Some(media) = content.get_mut(media_type) {
            media.set("example", example.clone());
        }
    }
    converted.set("content", content);
    converted
}

/// One body whose fields are these parameters.
pub(super) fn form(fields: &[Node], consumes: &[&str]) -> Node {
    let (mut properties, mut encodings, mut required) = (Node::empty_object(), Node::empty_object(), Vec::new());
    for (field, name) in fields.iter().filter_map(|field| Some((field, field.text_of("name")?))) {
        let mut property = value_schema(field);
        for (key, node) in field
            .entries()
            .iter()
            .filter(|(key, _)| matches!(key.as_str(), "description" | "deprecated" | "example") || is_extension(key))
        {
            property.set(if key == "x-example" { "example" } else { key }, node.clone());
        }
        property.remove("x-nullable");
        properties.set(name, property.placed(field.at));
        required.extend(field.flag("required").then(|| Node::from(name)));
        let mut encoding = Node::empty_object();
        set_style(&mut encoding, field);
        if !encoding.entries().is_empty() {
            encodings.set(name, encoding);
        }
    }
    let is_required = !required.is_empty();
    let mut schema = Node::object([("type", "object".into()), ("properties", properties)]);
    if is_required {
        schema.set("required", Node::array(required));
    }
    let mut media = Node::object([("schema", schema)]);
    if !encodings.entries().is_empty() {
        media.set("encoding", encodings);
    }
    let has_file = fields.iter().any(|field| {
        [Some(field), field.get("items")].into_iter().flatten().any(|node| node.text_of("type") == Some("file"))
    });
    let has_form_fields = fields.iter().any(|field| field.text_of("in") == Some("formData"));
    let default = match (has_file, has_form_fields) {
        (true, _) => MULTIPART,
        (false, true) => URL_ENCODED,
        (false, false) => "application/json",
    };
    let is_form = |media_type: &&str| media_type.starts_with("multipart/") || media_type.starts_with(URL_ENCODED);
    let mut media_types: Vec<&str> = if consumes.iter().any(is_form) { consumes.to_vec() } else { vec![default] };
    media_types.sort_by_key(|media_type| (!is_form(media_type), has_file && !media_type.starts_with("multipart/")));
    let mut converted = Node::object([("content", content(media_types, &media))]);
    if is_required {
        converted.set("required", true.into());
    }
    converted
}

pub(super) fn response(node: &Node, produces: &[&str]) -> Node {
    if node.has("$ref") || !node.is_object() {
        return node.clone();
    }
    let mut converted = node.clone();
    if !converted.has("description") {
        converted.set("description", "".into());
    }
    if let Some(headers) = converted.get_mut("headers") {
        *headers = mapped(headers, |_, header| parameter(header));
    }
    let media = Node::object(converted.remove("schema").map(|node| ("schema", schema::convert(&node))));
    let media_types = if produces.is_empty() { &["*/*"] } else { produces };
    let mut content =
        if node.has("schema") { content(media_types.iter().copied(), &media) } else { Node::empty_object() };
    for (media_type, example) in converted.remove("examples").unwrap_or_default().entries() {
        if !content.has(media_type) {
            content.set(media_type, media.clone());
        }
        content.ensure(media_type).set("example", example.clone());
    }
    if !content.entries().is_empty() {
        converted.set("content", content);
    }
    converted
}
