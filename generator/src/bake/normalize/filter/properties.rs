//! Decides which properties are dropped: the marked ones that a public call can do without.

use foldhash::HashSet;

use super::graph::Graph;
use super::marks::is_marked;
use crate::bake::grammar::{Kind, Place};
use crate::bake::tree::Node;
use crate::diagnostic::Position;

pub(super) const SCHEMA: Place = Place::One(Kind::Schema);
pub(super) const COMBINERS: [&str; 3] = ["allOf", "oneOf", "anyOf"];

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
            if place == SCHEMA {
                for (name, property) in node.entries_of("properties") {
                    let names = if properties.drops(property) { &mut private } else { &mut public };
                    names.insert(name.as_str());
                }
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
        is_marked(property) && !self.is_needed(property)
    }

    /// The names of the dropped properties of `forms`.
    pub fn dropped_from<'m>(&self, forms: &[&'m Node]) -> Vec<&'m str> {
        let all = forms.iter().flat_map(|form| form.entries_of("properties"));
        all.filter(|(_, property)| self.drops(property)).map(|(name, _)| name.as_str()).collect()
    }
}

/// The positions of the marked properties that a request requires.
fn needed<'n>(root: &'n Node, graph: &Graph<'n>) -> HashSet<Position> {
    let inputs = inputs(root);
    // A property that is kept may hold more that must be, so look again until nothing is added.
    let mut known = HashSet::<Position>::default();
    loop {
        let is_sent = |node: &Node, _| {
            let ships =
                !is_marked(node) || known.contains(&node.at) || node.flag("required") || graph.is_component(node);
            ships && !node.flag("readOnly")
        };
        let shared = graph.reach(inputs.clone(), is_sent);
        let shared = shared.iter().filter_map(|pointer| graph.components.get(pointer));
        let mut needed = known.clone();
        for &(start, place) in inputs.iter().chain(shared) {
            place.walk(start, &mut |node, place| {
                let is_sent = is_sent(node, place);
                if is_sent && place == SCHEMA {
                    needed.extend(required_and_marked(node, graph));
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

/// The parameters and bodies of the calls that a client makes.
fn inputs(root: &Node) -> Vec<(&Node, Place)> {
    let mut inputs = Vec::new();
    let Some(paths) = root.get("paths") else { return inputs };
    Place::One(Kind::Paths).walk(paths, &mut |node, place| match place {
        Place::One(Kind::RequestBody | Kind::Parameter) => {
            inputs.push((node, place));
            false
        }
        _ => !matches!(place, Place::One(Kind::Responses) | Place::Many(Kind::Callback)),
    });
    inputs
}

fn required_and_marked(schema: &Node, graph: &Graph<'_>) -> Vec<Position> {
    let members = graph.closure([schema], &["allOf"]);
    let required: HashSet<&str> =
        members.iter().flat_map(|member| member.items_of("required")).filter_map(Node::text).collect();
    let mut positions = Vec::new();
    for (name, property) in members.iter().flat_map(|member| member.entries_of("properties")) {
        let is_required = required.contains(name.as_str()) || property.flag("required");
        if is_required && is_marked(property) && !property.flag("readOnly") {
            positions.push(property.at);
        }
    }
    positions
}
