//! The plain-text lists that lead to the other resources.

use super::uri;
use crate::api::route;
use crate::model::{Archive, Operation};
use crate::prose::order::{locale_key, sort_by_code};
use crate::prose::{Refusal, printable};
use crate::store::Value;

pub(super) fn paths(archive: &Archive) -> String {
    let mut paths: Vec<&str> = route::paths(archive).collect();
    if paths.is_empty() {
        let webhooks = archive.document().get("webhooks").map_or("", |_| " Its webhooks are at openapi://webhooks");
        return format!("The spec has no paths.{webhooks}");
    }
    paths.sort_by_cached_key(|path| locale_key(path));
    let mut out = String::from(
        "Hint: read openapi://paths/{path} for a path's methods and openapi://paths/{path}/{method} for an operation. Percent-encode the path, without its leading slash.\n",
    );
    for path in paths {
        let mut methods: Vec<_> =
            route::operations_at(archive, path).into_iter().map(|id| archive.row(id).method).collect();
        methods.sort_unstable();
        out.extend([
            "\n",
            if methods.is_empty() { "(No methods)" } else { "" },
            &printable(&methods.join(" ")),
            " ",
            &printable(path),
        ]);
    }
    out
}

pub(super) fn methods(archive: &Archive, collection: &str, key: &str, operations: &[Operation<'_>]) -> String {
    let mut operations: Vec<_> = operations.iter().collect();
    operations.sort_by_key(|operation| operation.method);
    let Some(first) = operations.first() else { return format!("{} has no operations.", printable(key)) };
    let example = uri::operation(collection, key, first.method);
    let mut out = format!("Hint: read {}/{{method}} for an operation, as in {example}\n", uri::path(collection, key));
    for operation in operations {
        let label = archive.text(operation.summary.or(operation.operation_id));
        out.extend([
            "\n",
            &printable(operation.method),
            if label.is_empty() { "" } else { ": " },
            &printable(label.trim()),
        ]);
    }
    out
}

pub(super) fn component_types(document: Value<'_>) -> Result<String, Refusal> {
    let mut kinds: Vec<&str> = document.entries_of("components").map(|(kind, _)| kind).collect();
    sort_by_code(&mut kinds);
    let first = kinds.first().ok_or_else(|| Refusal::new("The spec has no components."))?;
    let line = |kind: &&str| {
        let explanation = match *kind {
            "schemas" => "data types",
            "responses" => "shared responses",
            "parameters" => "shared parameters",
            "examples" => "shared examples",
            "requestBodies" => "shared request bodies",
            "headers" => "shared headers",
            "securitySchemes" => "ways to authenticate",
            "links" => "links from responses to operations",
            "callbacks" => "requests that the API sends",
            "pathItems" => "shared path items",
            "mediaTypes" => "shared media types",
            _ => "an extension",
        };
        format!("- {}: {explanation}\n", printable(kind))
    };
    let lines: String = kinds.iter().map(line).collect();
    Ok(format!(
        "Component types:\n\n{lines}\nHint: read openapi://components/{{type}} for a type's names, as in {}",
        uri::component_type(first)
    ))
}

pub(super) fn component_names(kind: &str, all: Value<'_>) -> String {
    let mut names: Vec<&str> = all.entries().map(|(name, _)| name).collect();
    sort_by_code(&mut names);
    let shown = printable(kind);
    let Some(first) = names.first() else { return format!("The spec has no {shown}.") };
    let mut lines = String::new();
    for name in &names {
        lines.extend(["- ", &printable(name), "\n"]);
    }
    format!(
        "Components in {shown}:\n\n{lines}\nHint: read {}/{{name}} for one, as in {}",
        uri::component_type(kind),
        uri::component(kind, first)
    )
}
