//! Mends the slips that have only one possible meaning, and drops what is too broken to read.

use ecow::EcoString;
use foldhash::HashMap;

use crate::bake::grammar::{Version, is_extension, is_method};
use crate::bake::tree::{Datum, Member, Node};
use crate::diagnostic::{Diagnostic, Report, quoted};

fn lacks_slash(path: &str) -> bool {
    !path.starts_with('/') && !is_extension(path) && path != "$ref"
}

fn is_miscased(key: &str) -> bool {
    is_method(key) && key.bytes().any(|b| b.is_ascii_uppercase())
}

/// Whether a repair will change a key that a pointer may pass through.
pub(super) fn renames(root: &Node) -> bool {
    let is_renamed =
        |(path, item): &Member| lacks_slash(path) || item.entries().iter().any(|(key, _)| is_miscased(key));
    root.has("x-webhooks") || root.entries_of("paths").iter().any(is_renamed)
}

/// Azure keeps the paths that differ only in their query under `x-ms-paths`.
pub(super) fn merge_extra_paths(root: &mut Node) {
    if let Some(extra) = root.remove("x-ms-paths") {
        let all: Vec<Member> = root.entries_of("paths").iter().chain(extra.entries()).cloned().collect();
        root.set("paths", merged(all, &mut |_, _| {}));
    }
}

pub(super) fn document(root: &mut Node, version: Version, report: &mut Report) {
    if let Some(hooks) = root.remove("x-webhooks") {
        let all = root.entries_of("webhooks").iter().chain(hooks.entries()).cloned().collect();
        root.set("webhooks", merged(all, &mut |_, _| {}));
    }
    info(root, report);
    for collection in ["paths", "webhooks"] {
        match root.get(collection) {
            Some(items) if !items.is_object() => {
                let problem = format!("`{collection}` is {}, not an object", items.kind_name());
                let is_empty = matches!(items.value, Datum::Null) || (items.is_array() && items.items().is_empty());
                let diagnostic = if is_empty {
                    Diagnostic::warning("path_skipped", problem)
                } else {
                    Diagnostic::error("invalid", problem)
                };
                report.push(diagnostic.at(items.at).help("write each path as a key, with its operations under it"));
                root.set(collection, Node::empty_object());
            }
            Some(items) => {
                if let Some(mended) = path_items(items, collection == "paths", version, report) {
                    root.set(collection, mended);
                }
            }
            None => {}
        }
    }
}

fn info(root: &mut Node, report: &mut Report) {
    if root.get("info").and_then(|info| info.text_of("title")).is_none() {
        let at = root.get("info").map_or(root.at, |info| info.at);
        report.push(
            Diagnostic::warning("title_missing", "the spec has no `info.title`")
                .at(at)
                .help("add one; it names the server"),
        );
    }
    let info = root.ensure("info");
    for key in ["title", "version"] {
        let text = Node::from(info.text_of(key).unwrap_or_default());
        info.set(key, text);
    }
    let swagger = root.remove("swagger");
    if let Some(version) = swagger
        && !root.has("openapi")
    {
        root.set("openapi", version);
    }
    if let Some(version) = root.get_mut("openapi") {
        let text = version.text().unwrap_or_default().trim().trim_start_matches('v');
        *version = Node::from(&*[text, &".0".repeat(2usize.saturating_sub(text.matches('.').count()))].concat());
    }
}

fn path_items(items: &Node, are_paths: bool, version: Version, report: &mut Report) -> Option<Node> {
    let is_unusable = |(key, item): &Member| !(item.is_object() || (are_paths && is_extension(key)));
    let mut mended = items
        .with_changes(|key, item| if are_paths && is_extension(key) { None } else { path_item(item, version, report) });
    if items.entries().iter().any(|entry| is_unusable(entry) || (are_paths && lacks_slash(&entry.0))) {
        let mut entries = Vec::new();
        for entry in mended.as_ref().unwrap_or(items).entries() {
            let (mut path, item) = entry.clone();
            if is_unusable(entry) {
                // A `$ref` that could not be followed has been reported already.
                if path != "$ref" {
                    let problem =
                        format!("{} is {}, not a path item, and is left out", quoted(&path), item.kind_name());
                    report.push(
                        Diagnostic::warning("path_skipped", problem)
                            .at(item.at)
                            .help("put its operations under it, or remove it"),
                    );
                }
                continue;
            }
            if are_paths && lacks_slash(&path) {
                report.push(
                    Diagnostic::warning("path_repaired", format!("the path {} lacks its leading slash", quoted(&path)))
                        .at(item.at)
                        .help("start it with `/`"),
                );
                path = ["/", &path].concat().into();
            }
            entries.push((path, item));
        }
        mended = Some(merged(entries, &mut |key, node| report.push(repeats(key, node))).placed(items.at));
    }
    mended
}

fn repeats(key: &str, node: &Node) -> Diagnostic {
    Diagnostic::warning(
        "duplicate_key",
        format!("{} is given twice, in two spellings; the last one is used", quoted(key)),
    )
    .at(node.at)
    .help("keep one of them")
}

/// An object of `entries`, in which those with the same key have pooled their members.
fn merged(entries: Vec<Member>, on_clash: &mut dyn FnMut(&str, &Node)) -> Node {
    let mut places = HashMap::<EcoString, usize>::default();
    let mut unique: Vec<Member> = Vec::new();
    for (key, node) in entries {
        let place = *places.entry(key.clone()).or_insert(unique.len());
        let Some((_, known)) = unique.get_mut(place) else {
            unique.push((key, node));
            continue;
        };
        for (key, member) in node.entries() {
            if known.has(key) {
                on_clash(key, member);
            }
            known.set(key, member.clone());
        }
    }
    Node::object(unique)
}

fn path_item(item: &Node, version: Version, report: &mut Report) -> Option<Node> {
    let needs_responses =
        |operation: &Node| version < Version::V31 && !operation.has("responses") && !operation.has("$ref");
    let is_faulty = |(key, operation): &Member| {
        is_method(key) && (is_miscased(key) || !operation.is_object() || needs_responses(operation))
    };
    if !item.entries().iter().any(is_faulty) {
        return None;
    }
    let mut mended = Node::empty_object().placed(item.at);
    for (key, member) in item.entries() {
        let (mut key, mut member) = (key.clone(), member.clone());
        if is_method(&key) {
            let warn = |code, message: String, help: &str| Diagnostic::warning(code, message).at(member.at).help(help);
            if !member.is_object() {
                report.push(warn(
                    "operation_skipped",
                    format!("`{key}` is {}, not an operation, and is left out", member.kind_name()),
                    "describe it, or remove it",
                ));
                continue;
            }
            if is_miscased(&key) {
                report.push(warn(
                    "method_repaired",
                    format!("the method `{key}` is not in lower case"),
                    "write it in lower case",
                ));
                key = key.to_ascii_lowercase();
            }
            if mended.has(&key) {
                report.push(repeats(&key, &member));
            }
            if needs_responses(&member) {
                report.push(warn("responses_added", "this operation has no `responses`".into(), "say what it returns"));
                member.ensure("responses");
            }
        }
        mended.set(&key, member);
    }
    Some(mended)
}
