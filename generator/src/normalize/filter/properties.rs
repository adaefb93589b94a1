//! Decides which properties are dropped: the internal ones that a public call can do without.

use foldhash::HashSet;

use super::INTERNAL;
use super::graph::Graph;
use crate::diagnostic::Position;
use crate::grammar::{Kind, Place};
use crate::tree::Node;

pub(super) const SCHEMA: Place = Place::One(Kind::Schema);
pub(super) const COMBINERS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

/// Moves the marks on members of `allOf`, `oneOf` and `anyOf` to the things that they are about.
pub(super) fn settle_marks(root: &mut Node) {
    Place::ROOT.walk_mut(root, &mut |schema, place| {
        if place != SCHEMA {
            return;
        }
        // In 3.0 the way to say something of a reference is in a second member beside it.
        let only_annotates = |member: &Node| {
            member.flag(INTERNAL) && !["$ref", "properties"].iter().chain(&COMBINERS).any(|key| member.has(key))
        };
        let is_all_marked = |key: &&str| {
            !schema.items_of(key).is_empty()
                && schema.items_of(key).iter().all(|member| member.flag(INTERNAL))
                && !schema.has("properties")
        };
        if schema.items_of("allOf").iter().any(only_annotates) || COMBINERS.iter().any(is_all_marked) {
            schema.set(INTERNAL, true.into());
        }
        for (key, list) in schema.entries_mut().iter_mut().filter(|(key, _)| COMBINERS.contains(&key.as_str())) {
            for member in list.items_mut().iter_mut().filter(|member| member.flag(INTERNAL) && member.has("properties"))
            {
                member
                    .ensure("properties")
                    .entries_mut()
                    .iter_mut()
                    .for_each(|(_, property)| property.set(INTERNAL, true.into()));
                if key == "allOf" {
                    member.retain(|key, _| matches!(key, "type" | "properties" | "required"));
                }
            }
        }
    });
}

pub(super) struct Properties<'n> {
    pub graph: Graph<'n>,
    needed: HashSet<Position>,
    /// The names that some dropped property has, and no other property.
    pub only_private: HashSet<&'n str>,
    pub drops_any: bool,
}

impl<'n> Properties<'n> {
    pub fn new(root: &'n Node) -> Self {
        let graph = Graph::new(root);
        let needed = needed(root, &graph);
        let mut properties = Self { graph, needed, only_private: HashSet::default(), drops_any: false };
        let (mut private, mut public) = (HashSet::default(), HashSet::default());
        Place::ROOT.walk(root, &mut |node, place| {
            for (name, property) in if place == SCHEMA { node.entries_of("properties") } else { &[] } {
                if properties.drops(property) { &mut private } else { &mut public }.insert(name.as_str());
            }
            true
        });
        (properties.drops_any, properties.only_private) = (!private.is_empty(), &private - &public);
        properties
    }

    pub fn is_needed(&self, property: &Node) -> bool {
        self.needed.contains(&property.at)
    }

    pub fn drops(&self, property: &Node) -> bool {
        property.flag(INTERNAL) && !self.is_needed(property)
    }

    /// The names of the dropped properties of `forms`.
    pub fn dropped_from<'m>(&self, forms: &[&'m Node]) -> Vec<&'m str> {
        let all = forms.iter().flat_map(|form| form.entries_of("properties"));
        all.filter(|(_, property)| self.drops(property)).map(|(name, _)| name.as_str()).collect()
    }
}

/// The internal properties that a request requires.
fn needed<'n>(root: &'n Node, graph: &Graph<'n>) -> HashSet<Position> {
    let mut requests = Vec::new();
    Place::One(Kind::Paths).walk(root.get("paths").unwrap_or(root), &mut |node, place| match place {
        Place::One(Kind::RequestBody | Kind::Parameter) => {
            requests.push((node, place));
            false
        }
        _ => !matches!(place, Place::One(Kind::Responses) | Place::Many(Kind::Callback)),
    });
    // A property that is kept may hold more that must be, so look again until nothing is added.
    let mut known = HashSet::<Position>::default();
    loop {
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
                let is_sent = is_sent(node, place);
                if is_sent && place == SCHEMA {
                    let members = graph.closure([node], &["allOf"]);
                    let required: HashSet<&str> =
                        members.iter().flat_map(|member| member.items_of("required")).filter_map(Node::text).collect();
                    let is_needed = |name: &str, property: &Node| {
                        property.flag(INTERNAL)
                            && !property.flag("readOnly")
                            && (required.contains(name) || property.flag("required"))
                    };
                    let all = members.iter().flat_map(|member| member.entries_of("properties"));
                    needed.extend(
                        all.filter(|(name, property)| is_needed(name, property)).map(|(_, property)| property.at),
                    );
                }
                is_sent
            });
        }
        if needed.len() == known.len() {
            return needed;
        }
        known = needed;
    }
}
