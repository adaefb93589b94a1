//! Applies an OpenAPI Overlay, 1.0 or 1.1, to all the documents of a spec.

mod edit;
mod view;

use serde_json_path::JsonPath;

use self::edit::Editor;
use self::view::{Step, View};
use super::read::Reader;
use super::{Documents, discover};
use crate::bake::grammar::Place;
use crate::bake::limits;
use crate::bake::selection::Selection;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Report, Severity, Stopped, quoted};

/// The JSONPath parser backtracks, so its time doubles with each level of brackets.
const DEEPEST_BRACKETS: usize = 8;

fn invalid(node: &Node, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error("overlay", message).at(node.at).help(help)
}

/// Returns what the overlay removed, each with its place.
pub(super) fn apply(
    overlay: &Node,
    documents: &mut Documents,
    selection: &Selection,
    reader: &mut Reader<'_>,
    report: &mut Report,
) -> Result<Vec<(Node, Place)>, Stopped> {
    let version = overlay.text_of("overlay").unwrap_or_default();
    if !(version.starts_with("1.0") || version.starts_with("1.1"))
        || !overlay.get("actions").is_some_and(Node::is_array)
    {
        let help = "it needs `overlay: 1.1.0` and a list of `actions`";
        return Err(report.stop(invalid(overlay, "this is not an OpenAPI Overlay 1.0 or 1.1", help)));
    }
    let most_nodes = limits::expanded_nodes(documents.roots().map(|root| measure(root).0).sum());
    let mut room = most_nodes;
    let mut removed = Vec::new();
    let mut current = None;
    for action in overlay.items_of("actions") {
        let view = match &mut current {
            Some(view) => view,
            None => current.insert(View::new(documents, 2 * most_nodes).map_err(|problem| report.stop(problem))?),
        };
        let targets = select(action, "target", view).map_err(|problem| report.stop(problem))?;
        if targets.is_empty() {
            report.push(unmatched(action, selection));
        }
        let mut editor = Editor { documents, view, is_view_stale: false };
        if action.flag("remove") {
            if targets.iter().any(Vec::is_empty) {
                let problem =
                    invalid(action, "an action cannot remove the whole document", "give it a narrower target");
                return Err(report.stop(problem));
            }
            removed.extend(editor.remove(&targets, report));
        } else {
            let update = update_of(action, &targets, &mut editor, &mut room).map_err(|problem| report.stop(problem))?;
            editor.update(&targets, &update);
            let leads_away =
                |_: &str, node: &Node| matches!(&node.value, Datum::Ref(text) if !text.starts_with("#/components/"));
            editor.is_view_stale |= update.has_member(&leads_away);
        }
        if editor.is_view_stale {
            current = None;
            documents.identify_again();
            discover::referenced(documents, reader, report)?;
        }
    }
    documents.identify_again();
    Ok(removed)
}

/// A removal that misses would publish the very thing that it was meant to keep out.
fn unmatched(action: &Node, selection: &Selection) -> Diagnostic {
    let severity = if action.flag("remove") && selection.is_published() { Severity::Error } else { Severity::Warning };
    let message = format!("the target {} matches nothing", quoted(action.text_of("target").unwrap_or_default()));
    Diagnostic::new(severity, "overlay_unmatched", message)
        .at(action.at)
        .help("correct or remove the action; a component is reached under `$.components`, not where it is used")
}

/// What an action merges into its targets. `room` is how many nodes may still be added.
fn update_of(
    action: &Node,
    targets: &[Vec<Step>],
    editor: &mut Editor<'_>,
    room: &mut usize,
) -> Result<Node, Diagnostic> {
    let update = match action.get("update") {
        Some(update) => update.clone(),
        None if action.has("copy") => match &select(action, "copy", editor.view)?[..] {
            [path] => editor.view.locate(editor.documents, path).map(|found| found.target.node).unwrap_or_default(),
            paths => {
                let message = format!("`copy` matches {} nodes", paths.len());
                return Err(invalid(action, message, "make it match exactly one"));
            }
        },
        None => return Err(invalid(action, "this action does nothing", "give it `update`, `copy` or `remove: true`")),
    };
    let (size, height) = measure(&update);
    for path in targets {
        if size > *room || path.len() + height > limits::NESTING {
            return Err(
                Diagnostic::limit("this action grows the spec past the limit on nodes or nesting").at(action.at)
            );
        }
        *room -= size;
        if !update.is_object() && editor.view.at(path).is_some_and(|target| target.is_object()) {
            let help = "make `update` an object of the members to set";
            return Err(invalid(action, "the target is an object, but the update is not", help));
        }
    }
    Ok(update)
}

fn select(action: &Node, key: &str, view: &View) -> Result<Vec<Vec<Step>>, Diagnostic> {
    const HELP: &str =
        "write an RFC 9535 JSONPath such as $.paths['/pets'].get; a name with a hyphen needs the brackets";
    let Some((query, text)) = action.get(key).and_then(|query| Some((query, query.text()?))) else {
        return Err(invalid(action, format!("this action has no `{key}`"), HELP));
    };
    if bracket_depth(text) > DEEPEST_BRACKETS {
        let message = format!("this JSONPath nests brackets past the limit of {DEEPEST_BRACKETS}");
        return Err(Diagnostic::limit(message).at(query.at).help("split the action in two"));
    }
    match JsonPath::parse(text) {
        Ok(path) => Ok(view.select(&path)),
        Err(error) => Err(invalid(query, format!("this is not a valid JSONPath: {error}"), HELP)),
    }
}

/// How deep the brackets of a JSONPath nest, outside its strings.
fn bracket_depth(query: &str) -> usize {
    let (mut depth, mut deepest, mut quote) = (0usize, 0, None);
    let mut bytes = query.bytes();
    while let Some(byte) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(open), _) if byte == open => quote = None,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'[' | b'(') => depth += 1,
            (None, b']' | b')') => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// How many nodes and levels a tree has.
fn measure(node: &Node) -> (usize, usize) {
    node.children().map(measure).fold((1, 0), |(size, height), child| (size + child.0, height.max(child.1 + 1)))
}
