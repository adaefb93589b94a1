//! Tells a spec and its version from the other things that people point specbake at.

use super::parse::{self, Parsed};
use crate::bake::grammar::Version;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Report, Stopped, quoted};

fn not_a_spec(what: &str, help: &str) -> Diagnostic {
    Diagnostic::error("not_openapi", what).help(help)
}

pub(super) fn parse_root(name: String, text: String, report: &mut Report) -> Result<Parsed, Stopped> {
    let parsed = check_text(&name, &text).and_then(|()| parse::document(name, text, report));
    parsed.map_err(|problem| report.stop(problem))
}

/// A referenced document. With `needs_structure`, a schema, a path or the like belongs where it is used.
pub(super) fn parse_part(
    name: String,
    text: String,
    needs_structure: bool,
    report: &mut Report,
) -> Result<Parsed, Diagnostic> {
    if !needs_structure {
        return parse::document(name, text, report);
    }
    check_text(&name, &text)?;
    let parsed = parse::document(name.clone(), text, report)?;
    match parsed.node.value {
        Datum::Object(_) | Datum::Array(_) | Datum::Bool(_) => Ok(parsed),
        Datum::Null => Err(not_a_spec(&format!("{name} is empty but for comments"), "check the step that writes it")),
        _ => Err(not_a_spec(&format!("{name} is plain text, not a part of a spec"), "refer to a JSON or YAML file")),
    }
}

/// Refuses what is plainly neither JSON nor YAML.
fn check_text(name: &str, text: &str) -> Result<(), Diagnostic> {
    let start = text.trim_start();
    let mentions = |word| text[..text.floor_char_boundary(1 << 16)].to_ascii_lowercase().contains(word);
    let (what, help) = if start.is_empty() {
        ("is empty", "check the step that writes it")
    } else if start.starts_with("version https://git-lfs") {
        ("is a Git LFS pointer, not the file itself", "run `git lfs pull`")
    } else if start.starts_with("#%RAML") {
        ("is a RAML file", "convert it to OpenAPI first")
    } else if !start.starts_with('<') || start.starts_with("<<") {
        return Ok(());
    } else if ["swagger-ui", "swagger ui", "redoc", "scalar", "rapidoc"].into_iter().any(mentions) {
        (
            "is an HTML page that displays a spec (Swagger UI or the like)",
            "give the URL of the JSON or YAML that it loads, often /openapi.json or /v3/api-docs",
        )
    } else if ["password", "sign in", "log in", "login"].into_iter().any(mentions) {
        ("is an HTML login page", "send credentials with --header 'Authorization=Bearer …', or download the spec first")
    } else if mentions("html") {
        ("is an HTML page", "give the address of the raw JSON or YAML file")
    } else {
        ("is XML", "give an OpenAPI document in JSON or YAML")
    };
    Err(not_a_spec(&format!("{name} {what}"), help))
}

pub(super) fn version(root: &Node, strict: bool, report: &mut Report) -> Result<Version, Stopped> {
    let Some((key, node)) = ["openapi", "swagger"].into_iter().find_map(|key| Some((key, root.get(key)?))) else {
        return Err(report.stop(what_it_is(root).at(root.at)));
    };
    let text = node.text().unwrap_or_default();
    let mut numbers = text.trim().trim_start_matches('v').split(['.', '-']);
    let version = match (numbers.next(), numbers.next()) {
        (Some("2"), None | Some("0")) => Version::Swagger2,
        (Some("3"), None | Some("0")) => Version::V30,
        (Some("3"), Some("1")) => Version::V31,
        (Some("3"), Some("2")) => Version::V32,
        _ => {
            let problem = Diagnostic::error(
                "unsupported_version",
                format!("`{key}` is {}, which specbake does not read", quoted(text)),
            );
            return Err(report.stop(problem.at(node.at).help("it reads Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2")));
        }
    };
    let is_exact = if version == Version::Swagger2 {
        key == "swagger" && text == "2.0"
    } else {
        key == "openapi" && text.starts_with('3') && text.split('.').count() >= 3
    };
    if strict && !(is_exact && matches!(node.value, Datum::String(_))) {
        let right = if version == Version::Swagger2 {
            "swagger: \"2.0\"".to_owned()
        } else {
            format!("openapi: {}.0", version.number())
        };
        report.push(
            Diagnostic::error("invalid", "the version is not written as the standard has it")
                .at(node.at)
                .help(format!("write `{right}`")),
        );
    }
    Ok(version)
}

fn what_it_is(root: &Node) -> Diagnostic {
    let info = root.get("collection").unwrap_or(root).get("info");
    if info.is_some_and(|info| {
        info.has("_postman_id") || info.text_of("schema").is_some_and(|schema| schema.contains("postman"))
    }) {
        not_a_spec(
            "this is a Postman collection, not an OpenAPI spec",
            "convert it to OpenAPI first, for example with Postman's own export",
        )
    } else if root.has("asyncapi") {
        not_a_spec(
            "this is an AsyncAPI file, not an OpenAPI spec",
            "specbake documents HTTP APIs; give it an OpenAPI document",
        )
    } else if let Some(version) = root.text_of("swaggerVersion") {
        not_a_spec(
            &format!("this is Swagger {}, which came before OpenAPI", version.escape_debug()),
            "convert it to Swagger 2.0 or OpenAPI 3 first",
        )
    } else if root.has("overlay") {
        not_a_spec(
            "this is an OpenAPI Overlay, not a spec",
            "give the spec that it applies to, and this file with --overlay",
        )
    } else if root.has("discoveryVersion") {
        not_a_spec("this is a Google API Discovery document, not an OpenAPI spec", "convert it to OpenAPI first")
    } else if matches!(root.value, Datum::Null) {
        not_a_spec("this file is empty but for comments", "check the step that writes it")
    } else if root.is_object() {
        not_a_spec(
            "this document has no `openapi` or `swagger` version at its top",
            "add `openapi: 3.1.0`, or give the root file of a spec that is split over many",
        )
    } else {
        not_a_spec(
            &format!("this document is {}, not an OpenAPI spec", root.kind_name()),
            "give a JSON or YAML object with an `openapi` field",
        )
    }
}
