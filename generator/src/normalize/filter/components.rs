//! Drops the components that only dropped parts used.

use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use super::graph::Graph;
use super::{Dropped, Selection};
use crate::diagnostic::{Diagnostic, Report, quoted};
use crate::grammar::{Kind, Place, component_pointer, is_extension};
use crate::tree::{Node, Value};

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
    let mut holders = HashMap::<EcoString, Vec<&EcoString>>::default();
    for &orphan in &pending {
        let (node, place) = after.components[orphan];
        Graph::named_by(node, place, &needs).into_iter().for_each(|held| holders.entry(held).or_default().push(orphan));
    }
    let mut tainted: Vec<&EcoString> = holders
        .keys()
        .filter(|held| !public.contains(*held) && (had_users.contains(*held) || is_hidden(held)))
        .collect();
    let mut private = HashSet::default();
    while let Some(held) = tainted.pop() {
        tainted.extend(holders.get(held).into_iter().flatten().filter(|&&holder| private.insert(holder)));
    }
    pending.retain(|orphan| !private.contains(orphan));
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
            let is_kept = kept.contains(&component_pointer(collection, name));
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
