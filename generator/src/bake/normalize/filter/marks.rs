//! Turns the many markers into one mark, and puts it on the whole part that it is about.
//!
//! The other steps then ask only [`is_marked`]. A spec that is not filtered by markers gets no mark.

use super::graph::Graph;
use super::properties::{COMBINERS, SCHEMA};
use crate::bake::grammar::{Kind, Place, is_extension};
use crate::bake::load::{Documents, Target};
use crate::bake::markers::{Verdict, spelled};
use crate::bake::selection::Selection;
use crate::bake::tree::Node;
use crate::diagnostic::{Diagnostic, Reason, quoted};

/// Its value is the marker as it was written. It is an extension, so that validation and conversion let it through.
const MARK: &str = "x-specbake-mark";
/// Points at the component that a part was written in from, which so keeps its user.
pub const ORIGIN: &str = "x-specbake-origin";

pub(super) fn is_marked(node: &Node) -> bool {
    node.has(MARK)
}

pub(super) fn reason(node: &Node) -> Option<Reason> {
    Some(Reason::Marked(node.text_of(MARK)?.into()))
}

/// Gives `to` the mark of `from`, if that has one.
pub fn copy(from: &Node, to: &mut Node) {
    if let Some(mark) = from.get(MARK)
        && to.is_object()
    {
        to.set(MARK, mark.clone());
    }
}

/// A mark on the whole spec leaves nothing to publish, and is too grave to pass over.
pub fn check_root(root: &Node, selection: &Selection) -> Result<(), Diagnostic> {
    let Some((key, value)) = [root].into_iter().chain(root.get("info")).find_map(|node| selection.marker_on(node))
    else {
        return Ok(());
    };
    let message = format!("the whole spec is marked {}", quoted(&spelled(key, value)));
    let help = format!(
        "publish it and all its internal parts with --include-internal, or remove the mark, or pass --ignore-marker {key}"
    );
    Err(Diagnostic::error("internal_spec", message).at(value.at).help(help))
}

/// Whether any document may have a marker that hides. Most have none, and are spared the filter.
pub fn are_any(documents: &Documents, selection: &Selection) -> bool {
    let hides = |key: &str, value: &Node| selection.markers.in_spec(key, value) == Some(Verdict::Hidden);
    selection.obeys_markers() && documents.roots().any(|root| root.has_member(&hides))
}

/// `target`, marked if it lies in a marked part or document: what is taken out of an internal part is still internal.
pub fn inherited(documents: &Documents, selection: &Selection, mut target: Target, place: Place) -> Target {
    /// Keywords come in smaller objects. A larger one is a map of names, and scanning it for each reference is quadratic.
    const MOST_KEYWORDS: usize = 256;
    if !selection.obeys_markers() {
        return target;
    }
    let around = documents.surroundings(&target);
    let markers =
        around.iter().filter(|node| node.entries().len() <= MOST_KEYWORDS).filter_map(|node| selection.marker_on(node));
    // In another file, nothing says which objects are maps. There, `x-private: {type: boolean}` is a header or a property.
    let Some((key, value)) = markers.into_iter().find(|(_, value)| !value.is_object()) else { return target };
    let marked = Node::object([(MARK, Node::from(&*spelled(key, value)).placed(value.at))]);
    if place.has_keywords() && target.node.is_object() {
        copy(&marked, &mut target.node);
    } else {
        mark_members(&marked, &mut target.node);
    }
    target
}

fn mark_members(marked: &Node, holder: &mut Node) {
    for (_, member) in holder.entries_mut() {
        copy(marked, member);
    }
    for item in holder.items_mut() {
        copy(marked, item);
    }
}

/// Marks each object that has a marker which hides.
pub fn read(root: &mut Node, selection: &Selection) {
    if !selection.obeys_markers() {
        return;
    }
    Place::ROOT.walk_mut(root, &mut |node, place| {
        if place.has_keywords()
            && let Some((key, value)) = selection.marker_on(node)
        {
            let mark = Node::from(&*spelled(key, value)).placed(value.at);
            node.set(MARK, mark);
        }
    });
}

/// Takes out what only the filter had a use for.
pub(super) fn clear(root: &mut Node) {
    Place::ROOT.walk_mut(root, &mut |node, _| node.retain(|key, _| key != MARK && key != ORIGIN));
}

/// Moves each mark to the part that it is about.
pub(super) fn settle(root: &mut Node) {
    mark_uses_of_hidden_schemas(root);
    settle_at(root, Place::ROOT, 0);
}

/// In 3.0 nothing may stand beside a `$ref`, so producers hide a property by marking the schema that it refers to.
fn mark_uses_of_hidden_schemas(root: &mut Node) {
    let before = root.clone();
    let graph = Graph::new(&before);
    // Stoplight writes `x-internal` on a schema only to keep it out of the list of models, and shows it where it is used.
    let hides_uses = |schema: &&Node| {
        let marker = schema.text_of(MARK).and_then(|mark| mark.split(':').next());
        marker.is_some_and(|marker| !marker.eq_ignore_ascii_case("x-internal"))
    };
    let mark_use = |schema: &mut Node| {
        let wrapped = match schema.items_of("allOf") {
            [only] => only,
            _ => schema.get("items").unwrap_or(schema),
        };
        let hidden = graph.chain(wrapped).skip(1).find(hides_uses).cloned();
        if let Some(hidden) = hidden {
            copy(&hidden, schema);
        }
    };
    if !graph.components.values().any(|(component, _)| hides_uses(component)) {
        return;
    }
    Place::ROOT.walk_mut(root, &mut |holder, place| {
        for (key, member) in holder.entries_mut() {
            match (place, key.as_str()) {
                (SCHEMA, "properties") => {
                    for (_, property) in member.entries_mut().iter_mut() {
                        mark_use(property);
                    }
                }
                (SCHEMA, "oneOf" | "anyOf") => member.items_mut().iter_mut().for_each(mark_use),
                (Place::One(Kind::Parameter | Kind::Header), "schema") => mark_use(member),
                _ => {}
            }
        }
    });
}

fn settle_at(node: &mut Node, place: Place, depth: usize) {
    /// `components`, its `schemas`, and one of those.
    const DEPTH_OF_COMPONENTS: usize = 3;
    if place == Place::DATA || !(node.is_object() || node.is_array()) {
        return;
    }
    if is_marked(node) && place.has_keywords() {
        pass_down(node, place);
    }
    for (key, child) in node.entries_mut() {
        settle_at(child, place.child(key), depth + 1);
    }
    for item in node.items_mut() {
        settle_at(item, place.child(""), depth + 1);
    }
    match place {
        // A marked component ships where it is used, so its marked insides must keep their own marks.
        SCHEMA => settle_schema(node, depth != DEPTH_OF_COMPONENTS),
        Place::One(Kind::MediaType) => take_from(node, &["schema", "itemSchema"]),
        Place::One(Kind::Parameter | Kind::Header | Kind::RequestBody) => {
            take_from(node, &["schema"]);
            take_from_all(node, "content");
        }
        _ => {}
    }
}

/// A mark on a collection is about each part in it.
fn pass_down(collection: &mut Node, place: Place) {
    if !matches!(place, Place::One(Kind::Paths | Kind::Components)) {
        return;
    }
    let marked = Node::object(collection.remove(MARK).map(|mark| (MARK, mark)));
    for (key, member) in collection.entries_mut() {
        if place == Place::One(Kind::Paths) || is_extension(key) {
            copy(&marked, member);
        } else {
            mark_members(&marked, member);
        }
    }
}

/// Moves the mark of a member up to `holder`. If the holder has to ship, it then ships whole.
fn take_from(holder: &mut Node, keys: &[&str]) {
    for key in keys {
        if let Some(mark) = holder.get_mut(key).and_then(|member| member.remove(MARK)) {
            holder.set(MARK, mark);
        }
    }
}

/// The same for the members of the map at `key`, if each has a mark.
fn take_from_all(holder: &mut Node, key: &str) {
    if holder.entries_of(key).iter().all(|(_, member)| is_marked(member)) {
        let members = holder.get_mut(key).map(Node::entries_mut).unwrap_or_default();
        let marks: Vec<Node> = members.iter_mut().filter_map(|(_, member)| member.remove(MARK)).collect();
        if let Some(mark) = marks.into_iter().next() {
            holder.set(MARK, mark);
        }
    }
}

fn settle_schema(schema: &mut Node, may_move_marks: bool) {
    // A list or a map of hidden things is hidden.
    for key in ["items", "additionalProperties"] {
        let Some(mark) = schema.get(key).and_then(|held| held.get(MARK)).cloned() else { continue };
        if !schema.has("properties") {
            schema.set(MARK, mark);
            if may_move_marks {
                take_from(schema, &[key]);
            }
        }
    }
    if let Some(member) = member_that_speaks_for(schema).cloned() {
        copy(&member, schema);
    }
    for (key, members) in schema.entries_mut() {
        if !COMBINERS.contains(&key.as_str()) {
            continue;
        }
        for member in members.items_mut() {
            if is_marked(member) && member.has("properties") {
                mark_members(&member.clone(), member.ensure("properties"));
                // Its properties now stay or go one by one, as a public call needs them.
                if key == "allOf" {
                    member.retain(|key, _| matches!(key, "type" | "properties" | "required"));
                }
            }
        }
    }
}

/// The marked member of `allOf`, `oneOf` or `anyOf` whose mark is about the whole schema.
fn member_that_speaks_for(schema: &Node) -> Option<&Node> {
    // In 3.0 the way to say something of a reference is in a second member beside it.
    let only_annotates = |member: &Node| !["$ref", "properties"].iter().chain(&COMBINERS).any(|key| member.has(key));
    let annotation = schema.items_of("allOf").iter().find(|member| is_marked(member) && only_annotates(member));
    if annotation.is_some() || schema.has("properties") {
        return annotation;
    }
    // Without its marked members, it could only be null.
    COMBINERS.iter().find_map(|key| {
        let mut members = schema.items_of(key).iter().filter(|member| member.text_of("type") != Some("null"));
        let first = members.next()?;
        (is_marked(first) && members.all(is_marked)).then_some(first)
    })
}
