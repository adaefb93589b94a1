//! What the server says of itself. Every client pays for these bytes in every conversation.

use rmcp::model::{JsonObject, ResourceTemplate, Tool, ToolAnnotations};
use serde_json::json;

use crate::bundle::Bundle;
use crate::call::{Argument, Shape};
use crate::model::{Archive, Info};
use crate::prose::{clip, printable};
use crate::tools::TOOLS;
use crate::view::resource::{OutputFormat, TEMPLATES, Template};

pub(crate) const RELOAD: &str = "reload_document";

/// Clients cut instructions at 2,048 characters, so no title or version may fill them.
const LONGEST_NAME: usize = 200;

fn title(info: &Info<'_>) -> String {
    let title = printable(info.title).split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() { "OpenAPI".to_owned() } else { title.chars().take(LONGEST_NAME).collect() }
}

pub(super) fn version(bundle: &Bundle) -> String {
    let version = printable(&bundle.identity.version);
    if version.is_empty() { "0".to_owned() } else { clip(&version, LONGEST_NAME).into_owned() }
}

pub(super) fn server_name(info: &Info<'_>) -> String {
    title(info) + " docs"
}

pub(super) fn instructions(bundle: &Bundle) -> String {
    format!(
        "Offline docs for {}. Find an operation with search_api, then read it with get_api: that is enough to write the call. \
         In answers, `name?` is optional, and `…` marks what `part` or get_schema gives whole. `More:` lines are calls that work as printed. \
         The raw spec is in the resource templates, from openapi://paths on.",
        clip(&printable(&bundle.edition()), 2 * LONGEST_NAME)
    )
}

pub(super) fn tools(bundle: &Bundle, can_reload: bool) -> Vec<Tool> {
    let mut tools = Vec::new();
    for tool in TOOLS.iter().filter(|tool| (tool.is_listed)(bundle)) {
        let only_reads = ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
        let listed = Tool::new(tool.name, tool.about.description, input_schema((tool.arguments)()));
        tools.push(listed.with_title(tool.about.title).with_annotations(only_reads));
    }
    if can_reload {
        let annotations = ToolAnnotations::new().read_only(false).destructive(false).idempotent(true);
        let reload = Tool::new(RELOAD, "Read the spec again after it changed.", input_schema(Vec::new()));
        tools.push(reload.with_title("Reload").with_annotations(annotations));
    }
    tools
}

/// Flat, and with a plain `type` on each property, since model APIs mangle anything cleverer.
fn input_schema(arguments: Vec<Argument>) -> JsonObject {
    let (mut properties, mut required) = (JsonObject::new(), Vec::new());
    for Argument { name, shape, is_required, .. } in arguments {
        if is_required {
            required.push(name.clone());
        }
        let schema = match shape {
            Shape::Text => json!({ "type": "string" }),
            Shape::Object => json!({ "type": "object" }),
            Shape::Number { most: Some(most) } => json!({ "type": "integer", "minimum": 1, "maximum": most }),
            Shape::Number { most: None } => json!({ "type": "integer" }),
            Shape::OneOf(names) => json!({ "type": "string", "enum": names }),
        };
        properties.insert(name, schema);
    }
    let mut schema =
        JsonObject::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    schema
}

pub(super) fn templates(archive: &Archive, format: OutputFormat) -> Vec<ResourceTemplate> {
    let listed = |template: &Template| {
        let mut listed = ResourceTemplate::new(template.uri, template.name)
            .with_title(template.title)
            .with_description(template.description(archive));
        listed.mime_type = template.media_type(format).map(str::to_owned);
        listed
    };
    TEMPLATES.iter().map(listed).collect()
}
