//! Notes where a spec is well formed but disagrees with itself. Answers cope with each of these.

use foldhash::{HashMap, HashSet};
use specbake_runtime::api::PathTemplate;
use specbake_runtime::model::Location;
use specbake_runtime::store::pointer;

use crate::bake::grammar::{Kind, Place, is_extension, operations};
use crate::bake::tree::Node;
use crate::diagnostic::{Diagnostic, Report, Severity, quoted};

fn check_locations(root: &Node, report: &mut Report) {
    Place::ROOT.walk(root, &mut |node, place| {
        if place == Place::One(Kind::Parameter) && node.is_object() && !node.has("$ref") {
            let written = node.text_of("in").unwrap_or_default();
            if Location::named(Some(written)) == Location::Unknown {
                let warning = Diagnostic::warning(
                    "unknown_location",
                    format!("this parameter's `in` is {}, so answers cannot say where it goes", quoted(written)),
                );
                report
                    .push(warning.at(node.get("in").unwrap_or(node).at).help("make it path, query, header or cookie"));
            }
        }
        !matches!(
            place,
            Place::One(
                Kind::Parameter | Kind::Schema | Kind::Responses | Kind::RequestBody | Kind::Extension | Kind::Plain
            )
        )
    });
}

pub(super) fn check(root: &Node, report: &mut Report) {
    check_locations(root, report);
    let mut note = |code, message: String, node: &Node, help: &str| {
        report.push(Diagnostic::new(Severity::Note, code, message).at(node.at).help(help))
    };
    let components = |kind| root.get("components").map_or(&[][..], |components| components.entries_of(kind));
    let shared: HashMap<&str, &Node> =
        components("parameters").iter().map(|(name, node)| (name.as_str(), node)).collect();
    let mut ids = HashSet::default();
    let mut count = 0;
    for (path, item) in
        root.entries_of("paths").iter().filter(|(path, _)| !is_extension(path)).chain(root.entries_of("webhooks"))
    {
        for (_, operation) in operations(item) {
            count += 1;
            if let Some(id) = operation.get("operationId").filter(|id| id.text().is_some_and(|id| !ids.insert(id))) {
                let message =
                    format!("the operationId {} is used more than once", quoted(id.text().unwrap_or_default()));
                note(
                    "duplicate_operation_id",
                    message,
                    id,
                    "make it unique; until then these operations go by METHOD /path",
                );
            }
            let declares = |name: &str| {
                item.items_of("parameters").iter().chain(operation.items_of("parameters")).any(|parameter| {
                    let named = parameter
                        .reference()
                        .and_then(|(target, _)| shared.get(&*pointer::component(target)?.1).copied());
                    let parameter = named.unwrap_or(parameter);
                    parameter.has("$ref")
                        || (parameter.text_of("name") == Some(name) && parameter.text_of("in") == Some("path"))
                })
            };
            let placeholders = PathTemplate::new(path).variables();
            for name in placeholders.filter(|name| path.starts_with('/') && !declares(name)) {
                note(
                    "path_parameter_missing",
                    format!("no path parameter describes {}", quoted(&format!("{{{name}}}"))),
                    operation,
                    "add one with `in: path`",
                );
            }
        }
    }
    if count == 0 {
        note(
            "no_operations",
            "the spec has no operations".into(),
            root,
            "check that this is its root file; its schemas are baked all the same",
        );
    }
}
