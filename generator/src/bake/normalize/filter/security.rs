//! Drops the ways to authenticate that are marked, and the scopes that only dropped operations used.

use foldhash::HashSet;

use super::graph::Graph;
use super::marks::is_marked;
use crate::bake::grammar::{Kind, Place, component_pointer, operations};
use crate::bake::tree::Node;
use crate::diagnostic::{Reason, Report};

/// Drops each requirement that names a marked scheme, where its list has another. A scheme that has no alternative
/// stays in use, so `components` keeps it, with a warning.
pub(super) fn drop_marked_ways(root: &mut Node, before: &Node, report: &mut Report) {
    if is_inherited(before)
        && !is_inherited(root)
        && let Some(default) = root.remove("security")
    {
        report.leave_out("default", "security", default.at, Reason::Unused);
    }
    let graph = Graph::new(before);
    let is_hidden = |requirement: &Node| {
        let schemes = requirement.entries().iter().map(|(name, _)| component_pointer("securitySchemes", name));
        let mut definitions = schemes.filter_map(|pointer| graph.components.get(&pointer));
        definitions.any(|(scheme, _)| graph.chain(scheme).any(is_marked))
    };
    let needs_default = is_inherited(root);
    Place::ROOT.walk_mut(root, &mut |holder, place| {
        let is_needed = place != Place::ROOT || needs_default;
        let has_list = matches!(place, Place::ROOT | Place::One(Kind::Operation));
        if !has_list || !holder.items_of("security").iter().any(is_hidden) {
            return;
        }
        if !holder.items_of("security").iter().all(is_hidden) {
            holder.ensure("security").retain(|_, requirement| !is_hidden(requirement));
        } else if !is_needed {
            holder.remove("security");
        }
    });
}

/// Whether any operation goes by the root's `security`.
fn is_inherited(root: &Node) -> bool {
    let mut all = root.entries_of("paths").iter().flat_map(|(_, item)| operations(item));
    all.any(|(_, operation)| !operation.has("security"))
}

pub(super) fn drop_unused_scopes(root: &mut Node, before: &Node, report: &mut Report) {
    let after = root.clone();
    let (used_before, used_after) = (scopes_in_use(before), scopes_in_use(&after));
    // Two schemes may offer one scope, and only one of them be asked for it.
    let names_after: HashSet<&str> = used_after.iter().map(|&(_, scope)| scope).collect();
    let names_gone: HashSet<&str> =
        used_before.iter().map(|&(_, scope)| scope).filter(|scope| !names_after.contains(scope)).collect();
    let Some(schemes) = root.get_mut("components").and_then(|all| all.get_mut("securitySchemes")) else { return };
    for (scheme, definition) in schemes.entries_mut() {
        let flows = definition.get_mut("flows").map(Node::entries_mut).unwrap_or_default();
        for scopes in flows.iter_mut().filter_map(|(_, flow)| flow.get_mut("scopes")) {
            scopes.retain(|scope, about| {
                let pair = (scheme.as_str(), scope);
                let is_gone =
                    names_gone.contains(scope) || (used_before.contains(&pair) && !used_after.contains(&pair));
                if is_gone {
                    report.leave_out("scope", scope, about.at, Reason::Unused);
                }
                !is_gone
            });
        }
    }
}

/// Each scheme and scope that some requirement names.
fn scopes_in_use(root: &Node) -> HashSet<(&str, &str)> {
    let mut used = HashSet::default();
    Place::ROOT.walk(root, &mut |node, place| {
        if place == Place::One(Kind::Requirement) {
            for (scheme, scopes) in node.entries() {
                used.extend(scopes.items().iter().filter_map(Node::text).map(|scope| (scheme.as_str(), scope)));
            }
        }
        place != Place::One(Kind::Schema)
    });
    used
}
