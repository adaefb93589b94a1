//! Applies an OpenAPI Overlay, 1.0 or 1.1.
//!
//! The JSONPath library queries serde_json's tree, so a mirror of ours is kept in step for it to search.

use serde_json::Value as Mirror;
use serde_json_path::{JsonPath, PathElement};

use crate::diagnostic::{Diagnostic, Report, Stopped, quoted};
use crate::limits;
use crate::tree::{Node, Value};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Key(String),
    Index(usize),
}

fn invalid(node: &Node, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error("overlay", message).at(node.at).help(help)
}

pub(super) fn apply(overlay: &Node, root: &mut Node, report: &mut Report) -> Result<(), Stopped> {
    if !overlay.text_of("overlay").is_some_and(|version| version.starts_with("1.0") || version.starts_with("1.1"))
        || !overlay.get("actions").is_some_and(Node::is_array)
    {
        return Err(report.stop(invalid(
            overlay,
            "this is not an OpenAPI Overlay 1.0 or 1.1",
            "it needs `overlay: 1.1.0` and a list of `actions`",
        )));
    }
    let mut mirror = mirror(root);
    let mut room = limits::expanded_nodes(measure(root).0);
    for action in overlay.items_of("actions") {
        if act(action, root, &mut mirror, &mut room).map_err(|problem| report.stop(problem))? == 0 {
            let warning = Diagnostic::warning(
                "overlay_unmatched",
                format!("the target {} matches nothing", quoted(action.text_of("target").unwrap_or_default())),
            );
            report.push(
                warning
                    .at(action.at)
                    .help("correct or remove the action; targets see the root document only, and do not follow `$ref`"),
            );
        }
    }
    Ok(())
}

/// Returns how many nodes the action's target matched. `room` is how many nodes may still be added.
fn act(action: &Node, root: &mut Node, mirrored: &mut Mirror, room: &mut usize) -> Result<usize, Diagnostic> {
    let targets = select(action, "target", mirrored)?;
    if action.flag("remove") {
        // From the back, so that no removal shifts an index that is still to come.
        for path in targets.iter().rev() {
            let (last, parent) = path.split_last().ok_or_else(|| {
                invalid(action, "an action cannot remove the whole document", "give it a narrower target")
            })?;
            match (descend(root, mirrored, parent), last) {
                (Some((node, Mirror::Object(map))), Step::Key(key)) => _ = (node.remove(key), map.shift_remove(key)),
                (Some((Node { value: Value::Array(items), .. }, Mirror::Array(list))), &Step::Index(at)) => {
                    _ = (items.remove(at), list.remove(at))
                }
                _ => {}
            }
        }
        return Ok(targets.len());
    }
    let update = match action.get("update") {
        Some(update) => update.clone(),
        None if action.has("copy") => match &select(action, "copy", mirrored)?[..] {
            [path] => descend(root, mirrored, path).map(|(node, _)| node.clone()).unwrap_or_default(),
            paths => {
                return Err(invalid(
                    action,
                    format!("`copy` matches {} nodes", paths.len()),
                    "make it match exactly one",
                ));
            }
        },
        None => return Err(invalid(action, "this action does nothing", "give it `update`, `copy` or `remove: true`")),
    };
    let (size, height) = measure(&update);
    for path in &targets {
        let too_large =
            || Diagnostic::limit("this action grows the spec past the limit on nodes or nesting").at(action.at);
        *room = room.checked_sub(size).filter(|_| path.len() + height <= limits::NESTING).ok_or_else(too_large)?;
        if let Some((node, mirrored)) = descend(root, mirrored, path) {
            match (&mut node.value, &mut *mirrored) {
                (Value::Array(items), Mirror::Array(list)) if !update.is_array() => {
                    _ = (items.push(update.clone()), list.push(mirror(&update)))
                }
                (Value::Object(_), _) if !update.is_object() => {
                    return Err(invalid(
                        action,
                        "the target is an object, but the update is not",
                        "make `update` an object of the members to set",
                    ));
                }
                _ => merge(node, mirrored, &update),
            }
        }
    }
    Ok(targets.len())
}

fn select(action: &Node, key: &str, mirror: &Mirror) -> Result<Vec<Vec<Step>>, Diagnostic> {
    const HELP: &str =
        "write an RFC 9535 JSONPath such as $.paths['/pets'].get; a name with a hyphen needs the brackets";
    let query = action
        .get(key)
        .filter(|node| node.text().is_some())
        .ok_or_else(|| invalid(action, format!("this action has no `{key}`"), HELP))?;
    let text = query.text().unwrap_or_default();
    // The parser backtracks, so its time doubles with each level of brackets.
    let levels = text.bytes().scan(0i32, |level, b| {
        Some(*level + i32::from(b"[(".contains(&b)) - i32::from(b"])".contains(&b))).inspect(|&now| *level = now)
    });
    if levels.max().unwrap_or(0) > 8 {
        return Err(Diagnostic::limit("this JSONPath nests brackets past the limit of 8")
            .at(query.at)
            .help("split the action in two"));
    }
    let path = JsonPath::parse(text)
        .map_err(|error| invalid(query, format!("this is not a valid JSONPath: {error}"), HELP))?;
    let step = |element: &PathElement<'_>| match *element {
        PathElement::Name(name) => Step::Key(name.to_owned()),
        PathElement::Index(index) => Step::Index(index),
    };
    let mut paths: Vec<Vec<Step>> =
        path.query_located(mirror).locations().map(|location| location.iter().map(step).collect()).collect();
    paths.sort();
    paths.dedup();
    Ok(paths)
}

fn descend<'n>(node: &'n mut Node, mirror: &'n mut Mirror, path: &[Step]) -> Option<(&'n mut Node, &'n mut Mirror)> {
    path.iter().try_fold((node, mirror), |(node, mirror), step| match step {
        Step::Key(key) => node.get_mut(key).zip(mirror.get_mut(key)),
        &Step::Index(at) => node.items_mut().get_mut(at).zip(mirror.get_mut(at)),
    })
}

/// Objects merge, arrays grow, and anything else is replaced.
fn merge(node: &mut Node, mirrored: &mut Mirror, update: &Node) {
    match (&mut node.value, &mut *mirrored, &update.value) {
        (Value::Object(_), Mirror::Object(map), Value::Object(entries)) => {
            for (key, child) in entries {
                match node.get_mut(key).zip(map.get_mut(key.as_str())) {
                    Some((known, mirrored)) => merge(known, mirrored, child),
                    None => _ = (node.push(key.clone(), child.clone()), map.insert(key.to_string(), mirror(child))),
                }
            }
        }
        (Value::Array(items), Mirror::Array(list), Value::Array(more)) => {
            items.extend(more.iter().cloned());
            list.extend(more.iter().map(mirror));
        }
        (Value::Ref(_), _, Value::String(text)) => (node.value, *mirrored) = (Value::Ref(text.clone()), mirror(update)),
        _ => (*node, *mirrored) = (update.clone(), mirror(update)),
    }
}

fn mirror(node: &Node) -> Mirror {
    match &node.value {
        Value::Null => Mirror::Null,
        Value::Bool(value) => Mirror::Bool(*value),
        Value::Number(text) => text.parse().unwrap_or_default(),
        Value::String(text) | Value::Ref(text) => text.as_str().into(),
        Value::Array(items) => items.iter().map(mirror).collect(),
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.as_str(), mirror(child))).collect(),
    }
}

/// How many nodes and levels a tree has.
fn measure(node: &Node) -> (usize, usize) {
    node.children().map(measure).fold((1, 0), |(size, height), child| (size + child.0, height.max(child.1 + 1)))
}
