//! Drops the components that only dropped parts used.
//!
//! A component stays if a public part leads to it, if it is a subtype of one that stays, or if it is an orphan: one that
//! nothing ever used, and that holds nothing which is dropped.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use super::graph::Graph;
use super::kept;
use super::marks::{self, is_marked};
use crate::bake::grammar::{Kind, Place, component_pointer, is_extension};
use crate::bake::selection::Selection;
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Reason, Report};

/// Components, by pointer.
type Pointers = HashSet<EcoString>;

struct Sweep<'n> {
    /// The document without its dropped parts.
    graph: Graph<'n>,
    marked: Pointers,
    /// What some part used before anything was dropped.
    had_users: Pointers,
}

pub(super) fn drop_unused(
    root: &mut Node,
    before: &Node,
    once_used: &[EcoString],
    selection: &Selection,
    report: &mut Report,
) {
    let after = root.clone();
    let sweep = Sweep::new(Graph::new(before), Graph::new(&after), once_used);
    let mut staying = sweep.graph.reach(sweep.graph.outside(), |node, place| sweep.is_needed(node, place));
    // Where only a part of the API is wanted, what none of it uses is not.
    if !selection.is_partial() {
        let orphans = sweep.public_orphans(&staying);
        sweep.add(&mut staying, orphans);
    }
    sweep.add_subtypes(&mut staying);

    let Some(components) = root.get_mut("components") else { return };
    components.retain(|collection, all| {
        if all.entries().is_empty() || is_extension(collection) {
            return true;
        }
        let noun = Place::One(Kind::Components).child(collection).kind().noun();
        all.retain(|name, node| {
            let stays = staying.contains(&component_pointer(collection, name));
            if !stays {
                report.leave_out(noun, name, node.at, marks::reason(node).unwrap_or(Reason::Unused));
            } else if is_marked(node) {
                report.push(kept(
                    name,
                    node,
                    "a public part uses it",
                    "mark what uses it as internal too, or remove the mark",
                ));
            }
            stays
        });
        !all.entries().is_empty()
    });
}

impl<'n> Sweep<'n> {
    fn new(before: Graph<'_>, graph: Graph<'n>, once_used: &[EcoString]) -> Self {
        let marked = before.components.iter().filter(|(_, (node, _))| is_marked(node));
        let marked: Pointers = marked.map(|(pointer, _)| pointer.clone()).collect();
        let mut users = before.outside();
        users.extend(marked.iter().chain(once_used).filter_map(|pointer| before.components.get(pointer)));
        // Shared path items are written in where they are used, and then dropped.
        users.extend(before.components.values().filter(|(_, place)| *place == Place::One(Kind::PathItem)));
        let mut had_users = before.reach(users, |_, _| true);
        had_users.extend(once_used.iter().cloned());
        Self { graph, marked, had_users }
    }

    /// Whether a reference keeps its target. A mapping or an extension can do without a marked one.
    fn is_needed(&self, node: &Node, place: Place) -> bool {
        match (&node.value, place) {
            (Datum::Ref(pointer), Place::One(Kind::Mapping | Kind::Extension)) => !self.marked.contains(pointer),
            _ => true,
        }
    }

    fn is_orphan(&self, pointer: &str) -> bool {
        !self.had_users.contains(pointer) && !self.marked.contains(pointer)
    }

    /// Adds `more` to `staying`, with all that they lead to.
    fn add(&self, staying: &mut Pointers, more: Vec<&EcoString>) {
        let starts = more.iter().map(|&pointer| self.graph.components[pointer]).collect();
        staying.extend(self.graph.reach(starts, |node, place| self.is_needed(node, place)));
        staying.extend(more.into_iter().cloned());
    }

    /// An orphan that extends or holds a dropped part, at any remove, is that part's and not the public's.
    fn public_orphans(&self, staying: &Pointers) -> Vec<&EcoString> {
        let orphans: Vec<&EcoString> = self.graph.components.keys().filter(|pointer| self.is_orphan(pointer)).collect();
        let mut holders = HashMap::<EcoString, Vec<&EcoString>>::default();
        for &orphan in &orphans {
            let (node, place) = self.graph.components[orphan];
            for held in Graph::named_by(node, place, &|node, place| self.is_needed(node, place)) {
                holders.entry(held).or_default().push(orphan);
            }
        }
        let is_dropped = |pointer: &&EcoString| !staying.contains(*pointer) && !self.is_orphan(pointer);
        let mut open: Vec<&EcoString> = holders.keys().filter(is_dropped).collect();
        let mut private = HashSet::default();
        while let Some(held) = open.pop() {
            for &holder in holders.get(held).into_iter().flatten() {
                if private.insert(holder) {
                    open.push(holder);
                }
            }
        }
        orphans.into_iter().filter(|orphan| !private.contains(orphan)).collect()
    }

    /// Nothing refers to the subtypes of a schema with a discriminator, yet any of them may be sent or returned.
    fn add_subtypes(&self, staying: &mut Pointers) {
        let has_discriminator = |schema: &Node| {
            schema.has("discriminator") || schema.items_of("allOf").iter().any(|member| member.has("discriminator"))
        };
        let components = &self.graph.components;
        let parents = components.iter().filter(|(_, (node, _))| has_discriminator(node));
        let mut family: HashSet<&EcoString> = parents.map(|(pointer, _)| pointer).collect();
        loop {
            let mut children = Vec::new();
            for (pointer, (node, _)) in components {
                let mut parents = node.items_of("allOf").iter().filter_map(Node::reference);
                if !staying.contains(pointer)
                    && self.is_orphan(pointer)
                    && parents.any(|(parent, _)| staying.contains(parent) && family.contains(parent))
                {
                    children.push(pointer);
                }
            }
            if children.is_empty() {
                return;
            }
            family.extend(&children);
            self.add(staying, children);
        }
    }
}
