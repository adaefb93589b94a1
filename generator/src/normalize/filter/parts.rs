//! Drops the internal parts of public things: properties, parameters, responses, examples and the like.

use foldhash::{HashMap, HashSet};

use super::components::Graph;
use super::{Dropped, INTERNAL, examples};
use crate::diagnostic::{Diagnostic, Position, Report, quoted};
use crate::grammar::{Kind, Place};
use crate::tree::Node;

const SCHEMA: Place = Place::One(Kind::Schema);

/// Decides which internal properties a public call cannot do without.
pub(super) struct Properties<'n> {
    pub graph: Graph<'n>,
    needed: HashSet<Position>,
}

impl<'n> Properties<'n> {
    fn new(root: &'n Node) -> Self {
        let graph = Graph::new(root);
        let mut requests = Vec::new();
        Place::One(Kind::Paths).walk(root.get("paths").unwrap_or(root), &mut |node, place| match place {
            Place::One(Kind::RequestBody | Kind::Parameter) => {
                requests.push((node, place));
                false
            }
            _ => !matches!(place, Place::One(Kind::Responses) | Place::Many(Kind::Callback)),
        });
        // A property that is kept may hold more that must be, so look again until nothing is added.
        let mut properties = Self { graph, needed: HashSet::default() };
        loop {
            let (graph, known) = (&properties.graph, &properties.needed);
            let is_sent = |node: &Node, _| {
                !node.flag("readOnly")
                    && (!node.flag(INTERNAL)
                        || known.contains(&node.at)
                        || node.flag("required")
                        || graph.is_component(node))
            };
            let shared = graph
                .reach(requests.clone(), is_sent)
                .into_iter()
                .filter_map(|pointer| graph.components.get(&pointer).copied());
            let mut needed = known.clone();
            for (start, place) in requests.iter().copied().chain(shared) {
                place.walk(start, &mut |node, place| {
                    if place == SCHEMA {
                        let members = properties.members(node);
                        let required: HashSet<&str> = members
                            .iter()
                            .flat_map(|member| member.items_of("required"))
                            .filter_map(Node::text)
                            .collect();
                        let all = members.iter().flat_map(|member| member.entries_of("properties"));
                        let is_needed = |name: &str, property: &Node| {
                            property.flag(INTERNAL)
                                && !property.flag("readOnly")
                                && (required.contains(name) || property.flag("required"))
                        };
                        needed.extend(
                            all.filter(|(name, property)| is_needed(name, property)).map(|(_, property)| property.at),
                        );
                    }
                    is_sent(node, place)
                });
            }
            if needed.len() == properties.needed.len() {
                return properties;
            }
            properties.needed = needed;
        }
    }

    /// A schema and all that it takes in through `$ref` and `allOf`.
    pub fn members<'m>(&self, schema: &'m Node) -> Vec<&'m Node>
    where
        'n: 'm,
    {
        let mut members = vec![schema];
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            for part in self.graph.target(member).into_iter().chain(member.items_of("allOf")) {
                if !members.iter().any(|known| std::ptr::eq(*known, part)) {
                    members.push(part);
                }
            }
            next += 1;
        }
        members
    }

    pub fn drops(&self, property: &Node) -> bool {
        property.flag(INTERNAL) && !self.needed.contains(&property.at)
    }
}

pub(super) fn drop_internal(root: &mut Node, dropped: &mut Dropped, report: &mut Report) {
    let snapshot = root.clone();
    let properties = Properties::new(&snapshot);
    examples::scrub(root, &properties);

    let mut warn = |node: &Node, name: &str| {
        let warning = Diagnostic::warning(
            "internal_kept",
            format!("{} is internal, but a public call requires it, so it ships", quoted(name)),
        );
        report.push(warning.at(node.at).help("make it optional, or remove the mark"));
    };
    // The names that an `allOf` member loses, by the member's position, for the `required` of its siblings.
    let mut lost: HashMap<Position, Vec<String>> = HashMap::default();
    let mut visit = |node: &mut Node, place: Place| {
        if place == SCHEMA && node.is_object() {
            let all = properties.members(node).into_iter().flat_map(|member| member.entries_of("properties"));
            let mut names: Vec<String> =
                all.filter(|(_, property)| properties.drops(property)).map(|(name, _)| name.to_string()).collect();
            names.extend(lost.remove(&node.at).unwrap_or_default());
            if !names.is_empty() {
                lost.extend(
                    ["allOf", "oneOf", "anyOf"]
                        .into_iter()
                        .flat_map(|key| node.items_of(key))
                        .map(|member| (member.at, names.clone())),
                );
                node.get_mut("required")
                    .into_iter()
                    .for_each(|list| list.retain(|_, name| !names.iter().any(|lost| name.text() == Some(lost))));
                if node.get("required").is_some_and(|list| list.is_array() && list.items().is_empty()) {
                    node.remove("required");
                }
            }
            return;
        }
        let before = node.children().count();
        node.retain(|key, child| {
            let is_marked = match place.child(key) {
                Place::One(Kind::Schema) => place == Place::Many(Kind::Schema) && child.flag(INTERNAL),
                Place::DATA | Place::Many(_) => false,
                _ => properties.graph.chain(child).any(|link| link.flag(INTERNAL)),
            };
            if !is_marked {
                return true;
            }
            let is_input = matches!(place.child(key), Place::One(Kind::Parameter | Kind::RequestBody));
            let is_needed = properties.needed.contains(&child.at)
                || (is_input && properties.graph.chain(child).any(|link| link.flag("required")));
            if is_needed {
                warn(child, properties.graph.chain(child).find_map(|link| link.text_of("name")).unwrap_or(key));
            }
            is_needed
        });
        dropped.internal += before - node.children().count();
    };
    // Components themselves stay or go by what uses them, so only their insides are visited.
    root.retain(|key, node| key == "info" || key == "components" || !node.flag(INTERNAL));
    for (key, node) in root.entries_mut() {
        let place = Place::ROOT.child(key);
        if place == Place::One(Kind::Components) {
            for (collection, all) in node.entries_mut() {
                all.entries_mut()
                    .iter_mut()
                    .for_each(|(name, one)| place.child(collection).child(name).walk_mut(one, &mut visit));
            }
        } else {
            place.walk_mut(node, &mut visit);
        }
    }
}
