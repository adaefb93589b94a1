//! What refers to what in a document, and what a schema takes in.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use specbake_runtime::store::LONGEST_CHAIN;

use crate::bake::grammar::{Kind, Place, component_pointer, is_extension};
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::Position;

pub(super) struct Graph<'n> {
    root: &'n Node,
    /// By pointer.
    pub components: HashMap<EcoString, (&'n Node, Place)>,
    positions: HashSet<Position>,
}

impl<'n> Graph<'n> {
    pub fn new(root: &'n Node) -> Self {
        let mut components = HashMap::default();
        for (collection, all) in root.entries_of("components").iter().filter(|(key, _)| !is_extension(key)) {
            let place = Place::One(Kind::Components).child(collection).child("");
            components
                .extend(all.entries().iter().map(|(name, node)| (component_pointer(collection, name), (node, place))));
        }
        Self { root, positions: components.values().map(|(node, _)| node.at).collect(), components }
    }

    pub fn is_component(&self, node: &Node) -> bool {
        self.positions.contains(&node.at)
    }

    fn target(&self, node: &Node) -> Option<&'n Node> {
        Some(self.components.get(node.reference()?.0)?.0)
    }

    /// `node`, and each component along the chain of references that starts at it.
    pub fn chain<'m>(&self, node: &'m Node) -> impl Iterator<Item = &'m Node>
    where
        'n: 'm,
    {
        std::iter::successors(Some(node), |node| self.target(node)).take(LONGEST_CHAIN)
    }

    /// `schemas` and all that they take in, through `$ref` and the lists at `keys`, each once.
    pub fn closure<'m>(&self, schemas: impl IntoIterator<Item = &'m Node>, keys: &[&str]) -> Vec<&'m Node>
    where
        'n: 'm,
    {
        let (mut open, mut all, mut seen) = (Vec::from_iter(schemas), Vec::new(), HashSet::default());
        while let Some(schema) = open.pop() {
            if seen.insert(std::ptr::from_ref(schema)) {
                open.extend(self.target(schema));
                open.extend(keys.iter().flat_map(|key| schema.items_of(key)));
                all.push(schema);
            }
        }
        all
    }

    /// All that lies outside `components`.
    pub fn outside(&self) -> Vec<(&'n Node, Place)> {
        self.root
            .entries()
            .iter()
            .filter(|(key, _)| key != "components")
            .map(|(key, node)| (node, Place::ROOT.child(key)))
            .collect()
    }

    /// The components that `node` names itself, passing only through the nodes that `enters` accepts.
    pub fn named_by(node: &Node, place: Place, enters: &impl Fn(&Node, Place) -> bool) -> Vec<EcoString> {
        let mut named = Vec::new();
        place.walk(node, &mut |node, place| {
            if !enters(node, place) {
                return false;
            }
            if let Datum::Ref(pointer) = &node.value {
                named.push(pointer.clone());
            }
            if place == Place::One(Kind::Requirement) {
                named.extend(node.entries().iter().map(|(name, _)| component_pointer("securitySchemes", name)));
            }
            true
        });
        named
    }

    /// The components that `open` leads to.
    pub fn reach(&self, mut open: Vec<(&'n Node, Place)>, enters: impl Fn(&Node, Place) -> bool) -> HashSet<EcoString> {
        let mut reached = HashSet::default();
        while let Some((node, place)) = open.pop() {
            for pointer in Self::named_by(node, place, &enters) {
                if let Some(&component) = self.components.get(&pointer)
                    && reached.insert(pointer)
                {
                    open.push(component);
                }
            }
        }
        reached
    }
}
