//! The few ways in which a Swagger schema is spelled differently.

use crate::bake::grammar::{Kind, Place};
use crate::bake::tree::Node;

pub(super) fn convert(schema: &Node) -> Node {
    converted(schema, Place::One(Kind::Schema)).unwrap_or_else(|| schema.clone())
}

/// Nothing, if no change is needed.
fn converted(node: &Node, place: Place) -> Option<Node> {
    if !matches!(place, Place::One(Kind::Schema) | Place::Many(Kind::Schema)) {
        return None;
    }
    let mut changed = node.with_changes(|key, child| {
        (child.is_object() || child.is_array()).then(|| converted(child, place.child(key))).flatten()
    });
    if place == Place::Many(Kind::Schema) {
        return changed;
    }
    for (key, value) in node.entries() {
        let respelled = match (key.as_str(), value.text()) {
            ("x-nullable", _) => vec![("nullable", node.flag(key).into())],
            ("type", Some("file")) => vec![("type", "string".into()), ("format", "binary".into())],
            ("discriminator", Some(_)) => vec![("discriminator", Node::object([("propertyName", value.clone())]))],
            // Swagger has no way to say these, so specs put OpenAPI 3's behind `x-`.
            ("x-discriminator", _) if value.is_object() => vec![("discriminator", value.clone())],
            ("x-oneOf" | "x-anyOf", _) if value.is_array() => vec![(&key[2..], value.clone())],
            ("collectionFormat", _) => vec![("x-collectionFormat", value.clone())],
            _ => continue,
        };
        let schema = changed.get_or_insert_with(|| node.clone());
        if respelled[0].0 != key {
            schema.remove(key);
        }
        for (key, value) in respelled {
            schema.set(key, value);
        }
    }
    changed
}
