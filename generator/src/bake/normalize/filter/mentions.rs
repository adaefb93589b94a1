//! Removes what still names a dropped part: tags, links, mappings and extensions.

use foldhash::HashSet;
use specbake_runtime::store::pointer::{self, percent_decode};

use super::graph::Graph;
use super::marks::is_marked;
use super::operations::tags_in_use;
use crate::bake::grammar::{Kind, Place};
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Reason, Report};

pub(super) fn drop_stale(root: &mut Node, before: &Node, report: &mut Report) {
    let after = root.clone();
    drop_tags(root, before, &after, report);
    let gone = Gone {
        operation_ids: &operation_ids(before) - &operation_ids(&after),
        before: Graph::new(before),
        after: Graph::new(&after),
        document: &after,
    };
    Place::ROOT.walk_mut(root, &mut |node, place| {
        node.retain(|key, child| {
            let place = place.child(key);
            let is_stale = gone.is_named_by(child, place);
            if is_stale {
                report.leave_out(place.kind().noun(), key, child.at, Reason::Mentions);
            }
            !is_stale
        });
    });
}

/// Drops the tags and tag groups that have lost all their operations, and takes marked tags out of their groups.
fn drop_tags(root: &mut Node, before: &Node, after: &Node, report: &mut Report) {
    let mut gone = tags_in_use(before);
    gone.extend(before.items_of("tags").iter().filter(|tag| is_marked(tag)).filter_map(|tag| tag.text_of("name")));
    let gone = &gone - &tags_in_use(after);
    let is_gone = |name: Option<&str>| name.is_some_and(|name| gone.contains(name));
    for key in ["tags", "x-tagGroups"] {
        let Some(list) = root.get_mut(key) else { continue };
        list.retain(|_, tag| {
            if let Some(members) = tag.get_mut("tags") {
                members.retain(|_, member| !is_gone(member.text()));
            }
            let name = tag.text_of("name");
            if is_gone(name) {
                report.leave_out("tag", name.unwrap_or_default(), tag.at, Reason::Unused);
            }
            !is_gone(name)
        });
    }
}

struct Gone<'n> {
    operation_ids: HashSet<&'n str>,
    before: Graph<'n>,
    after: Graph<'n>,
    document: &'n Node,
}

impl Gone<'_> {
    fn is_named_by(&self, node: &Node, place: Place) -> bool {
        match (place, &node.value) {
            (Place::One(Kind::Link), _) => self.before.chain(node).any(|link| self.is_target_of(link)),
            (Place::One(Kind::Mapping), Datum::Ref(target)) => self.leads_nowhere(target),
            (Place::One(Kind::Extension), Datum::String(text)) => {
                self.operation_ids.contains(text.as_str())
                    || (self.before.components.contains_key(text) && self.leads_nowhere(text))
            }
            (Place::One(Kind::Extension), _) => node.reference().is_some_and(|(target, _)| self.leads_nowhere(target)),
            _ => false,
        }
    }

    fn is_target_of(&self, link: &Node) -> bool {
        link.text_of("operationId").is_some_and(|id| self.operation_ids.contains(id))
            || link.text_of("operationRef").is_some_and(|target| self.leads_nowhere(&percent_decode(target)))
    }

    fn leads_nowhere(&self, target: &str) -> bool {
        if pointer::component(target).is_some() {
            return !self.after.components.contains_key(target);
        }
        let mut steps = pointer::steps(target);
        let found = steps.try_fold(self.document, |node, step| {
            node.get(&step).or_else(|| node.items().get(step.parse::<usize>().ok()?))
        });
        target.starts_with('#') && found.is_none()
    }
}

fn operation_ids(root: &Node) -> HashSet<&str> {
    let mut ids = HashSet::default();
    Place::ROOT.walk(root, &mut |node, place| {
        if place == Place::One(Kind::Operation) {
            ids.extend(node.text_of("operationId"));
        }
        place != Place::One(Kind::Schema)
    });
    ids
}
