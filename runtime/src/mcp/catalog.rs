//! What the server says of itself. Every client pays for these bytes in every conversation.

use rmcp::model::{JsonObject, ResourceTemplate, Tool, ToolAnnotations};
use serde_json::{Value, json};

use crate::archive::Archive;
use crate::model::Info;
use crate::tools::{DEEPEST, MOST_HITS};
use crate::view::printable;
use crate::view::resource::OutputFormat;
use crate::view::resource::{TEMPLATES, Template};

pub(crate) const RELOAD: &str = "reload_document";

fn title(info: &Info<'_>) -> String {
    let title = printable(info.title).split_whitespace().collect::<Vec<_>>().join(" ");
    if title.is_empty() { "OpenAPI".to_owned() } else { title.chars().take(200).collect() }
}

pub(super) fn version(info: &Info<'_>) -> String {
    printable(info.version).chars().take(100).collect()
}

pub(super) fn server_name(info: &Info<'_>) -> String {
    title(info) + " docs"
}

pub(super) fn instructions(info: &Info<'_>) -> String {
    format!(
        "Offline docs for {} {}. Find an operation with search_api, then read it with get_api: that is enough to write the call. \
         In answers, `name?` is optional, and `…` marks what `part` or get_schema gives whole. `More:` lines are calls that work as printed. \
         The raw spec is in the resource templates, from openapi://paths on.",
        title(info),
        version(info)
    )
}

pub(super) fn tools(has_guides: bool, can_reload: bool) -> Vec<Tool> {
    let text = || json!({ "type": "string" });
    let up_to = |most: u32| json!({ "type": "integer", "minimum": 1, "maximum": most });
    let page = || ("page", json!({ "type": "integer" }));
    let kind = json!({ "type": "string", "enum": ["operation", "schema", "field", "guide"] });
    let mut tools = vec![
        tool(
            [
                "search_api",
                "Search",
                "Find operations by a few words, id, path or URL. With no query, lists what the filters match. kind=field: which operations accept or return a field.",
            ],
            [
                ("query", text()),
                ("method", text()),
                ("tag", text()),
                ("limit", up_to(MOST_HITS)),
                ("kind", kind),
                page(),
            ],
        ),
        tool(
            [
                "get_api",
                "Operation",
                "Read one operation, ready to call: server, auth, inputs, curl, responses. Give id, or path and method. part gives one piece whole: description, parameters, body, responses, examples, or a path like body.items.price.",
            ],
            [
                ("id", text()),
                ("path", text()),
                ("method", text()),
                ("maxDepth", up_to(DEEPEST)),
                ("part", text()),
                page(),
            ],
        ),
        tool(
            [
                "get_schema",
                "Schema",
                "Read a named schema and the operations that use it. part: a field path, fields, description, operations or examples.",
            ],
            [("name", text()), ("maxDepth", up_to(DEEPEST)), ("part", text()), page()],
        ),
        tool(["list_groups", "Tags", "List tags with operation counts."], [page()]),
        tool(
            [
                "get_overview",
                "Overview",
                "Servers, authentication, introduction and guides. part: a tag, for its description.",
            ],
            [("part", text()), page()],
        ),
    ];
    if has_guides {
        tools.push(tool(
            ["get_guide", "Guide", "Read a guide, or the section named by part."],
            [("name", text()), ("part", text()), page()],
        ));
    }
    if can_reload {
        let annotations = ToolAnnotations::new().read_only(false).destructive(false).idempotent(true);
        tools.push(tool([RELOAD, "Reload", "Read the spec again after it changed."], []).with_annotations(annotations));
    }
    tools
}

/// A tool that only reads. One that takes a `name` requires it.
fn tool<const N: usize>([name, title, description]: [&'static str; 3], arguments: [(&str, Value); N]) -> Tool {
    let properties: JsonObject = arguments.into_iter().map(|(name, schema)| (name.to_owned(), schema)).collect();
    let required = properties.contains_key("name").then(|| ("required".to_owned(), json!(["name"])));
    let schema: JsonObject = [("type".to_owned(), "object".into()), ("properties".to_owned(), properties.into())]
        .into_iter()
        .chain(required)
        .collect();
    Tool::new(name, description, schema)
        .with_title(title)
        .with_annotations(ToolAnnotations::new().read_only(true).idempotent(true).open_world(false))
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
