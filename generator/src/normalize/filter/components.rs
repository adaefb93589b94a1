//! Drops the components that only dropped parts used.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};
use specbake_runtime::pointer;

use super::{Dropped, Selection};
use crate::diagnostic::{Diagnostic, Position, Report, quoted};
use crate::grammar::{Kind, Place, is_extension};
use crate::tree::{Node, Value};

/// The components of a document, by pointer.
pub(super) struct Graph<'n> {
    root: &'n Node,
    pub components: HashMap<EcoString, (&'n Node, Place)>,
    positions: HashSet<Position>,
}

fn pointer_to(collection: &str, name: &str) -> EcoString {
    ["#/components/", collection, "/", &pointer::escape(name)].concat().into()
}

impl<'n> Graph<'n> {
    pub fn new(root: &'n Node) -> Self {
        let mut components = HashMap::default();
        for (collection, all) in root.entries_of("components").iter().filter(|(key, _)| !is_extension(key)) {
            let place = Place::One(Kind::Components).child(collection).child("");
            components.extend(all.entries().iter().map(|(name, node)| (pointer_to(collection, name), (node, place))));
        }
        Self { root, positions: components.values().map(|(node, _)| node.at).collect(), components }
    }

    pub fn is_component(&self, node: &Node) -> bool {
        self.positions.contains(&node.at)
    }

    /// The component that `node` refers to.
    pub fn target(&self, node: &Node) -> Option<&'n Node> {
        Some(self.components.get(node.reference()?.0)?.0)
    }

    /// `node`, and each component along the chain of references that starts at it.
    pub fn chain<'m>(&self, node: &'m Node) -> impl Iterator<Item = &'m Node>
    where
        'n: 'm,
    {
        std::iter::successors(Some(node), |node| self.target(node)).take(64)
    }

    /// All that lies outside `components`.
    fn outside(&self) -> Vec<(&'n Node, Place)> {
        self.root
            .entries()
            .iter()
            .filter(|(key, _)| key != "components")
            .map(|(key, node)| (node, Place::ROOT.child(key)))
            .collect()
    }

    /// The components that `open` leads to, passing only through the nodes that `enters` accepts.
    pub fn reach(&self, mut open: Vec<(&'n Node, Place)>, enters: impl Fn(&Node, Place) -> bool) -> HashSet<EcoString> {
        let mut reached = HashSet::default();
        while let Some((node, place)) = open.pop() {
            let mut visit = |pointer: &EcoString| {
                open.extend(self.components.get(pointer).filter(|_| reached.insert(pointer.clone())));
            };
            place.walk(node, &mut |node, place| {
                if !enters(node, place) {
                    return false;
                }
                if let Value::Ref(pointer) = &node.value {
                    visit(pointer);
                }
                let requirements = if place == Place::One(Kind::Operation) { node.items_of("security") } else { &[] };
                requirements
                    .iter()
                    .flat_map(Node::entries)
                    .for_each(|(name, _)| visit(&pointer_to("securitySchemes", name)));
                true
            });
        }
        let global = self.root.items_of("security").iter().flat_map(Node::entries);
        reached.extend(global.map(|(name, _)| pointer_to("securitySchemes", name)));
        reached
    }
}

pub(super) fn drop_unused(
    root: &mut Node,
    before: &Graph<'_>,
    selection: &Selection,
    dropped: &mut Dropped,
    report: &mut Report,
) {
    let snapshot = root.clone();
    let after = Graph::new(&snapshot);
    let is_hidden = |pointer: &str| before.components.get(pointer).is_some_and(|(node, _)| selection.hides(node));
    // A mapping or an extension that names an internal schema can do without it.
    let needs = |node: &Node, place| !matches!(&node.value, Value::Ref(pointer) if is_hidden(pointer) && matches!(place, Place::One(Kind::Mapping | Kind::Extension)));

    // What nothing ever used is public on its own account, unless only a part of the API is wanted.
    let hidden = before.components.values().filter(|(node, _)| selection.hides(node)).copied();
    let had_users = before.reach(before.outside().into_iter().chain(hidden).collect(), |_, _| true);
    let mut kept: HashSet<EcoString> = HashSet::default();
    let mut pending: Vec<&EcoString> = after
        .components
        .keys()
        .filter(|pointer| !selection.is_partial() && !had_users.contains(*pointer) && !is_hidden(pointer))
        .collect();
    let parents = |node: &'_ Node| {
        node.items_of("allOf").iter().filter_map(|member| Some(member.reference()?.0.clone())).collect::<Vec<_>>()
    };
    let mut family: HashSet<EcoString> = after
        .components
        .iter()
        .filter(|(_, (node, _))| {
            [*node].into_iter().chain(node.items_of("allOf")).any(|part| part.has("discriminator"))
        })
        .map(|(pointer, _)| pointer.clone())
        .collect();
    // An orphan that extends or holds a dropped part is that part's, not the public's.
    let public = after.reach(after.outside(), needs);
    pending.retain(|pointer| {
        parents(after.components[*pointer].0)
            .iter()
            .all(|parent| public.contains(parent) || !(had_users.contains(parent) || is_hidden(parent)))
    });
    loop {
        kept.extend(pending.iter().map(|&pointer| pointer.clone()));
        let starts =
            after.outside().into_iter().chain(kept.iter().filter_map(|pointer| after.components.get(pointer).copied()));
        kept.extend(after.reach(starts.collect(), needs));
        // Nothing refers to the subtypes of a schema with a discriminator, yet any of them may be sent or returned.
        let is_subtype = |(pointer, (node, _)): &(&EcoString, &(&Node, Place))| {
            !kept.contains(*pointer)
                && !is_hidden(pointer)
                && !had_users.contains(*pointer)
                && parents(node).iter().any(|parent| kept.contains(parent) && family.contains(parent))
        };
        pending = after.components.iter().filter(is_subtype).map(|(pointer, _)| pointer).collect();
        if pending.is_empty() {
            break;
        }
        family.extend(pending.iter().map(|&pointer| pointer.clone()));
    }

    let Some(components) = root.get_mut("components") else { return };
    components.retain(|collection, all| {
        let was_empty = all.entries().is_empty() || is_extension(collection);
        if was_empty {
            return true;
        }
        all.retain(|name, node| {
            let is_kept = kept.contains(&pointer_to(collection, name));
            match (is_kept, selection.hides(node)) {
                (true, true) => {
                    let warning = Diagnostic::warning(
                        "internal_kept",
                        format!("{} is internal, but a public part uses it, so it ships", quoted(name)),
                    );
                    report.push(warning.at(node.at).help("mark what uses it as internal too, or remove the mark"));
                }
                (false, true) => dropped.internal += 1,
                (false, false) => dropped.unused += 1,
                (true, false) => {}
            }
            is_kept
        });
        !all.entries().is_empty()
    });
}
