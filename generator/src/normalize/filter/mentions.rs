//! Removes what still names a dropped part: tags, links, mappings and extensions.

use foldhash::HashSet;
use specbake_runtime::pointer::{self, percent_decode};

use super::Selection;
use super::graph::Graph;
use super::operations::tags_in_use;
use crate::grammar::{Kind, Place};
use crate::tree::{Node, Value};

pub(super) fn drop_stale(root: &mut Node, before: &Node, selection: &Selection) {
    let after = root.clone();
    let (tags_before, tags_after) = (tags_in_use(before), tags_in_use(&after));
    let hidden: HashSet<&str> = before
        .items_of("tags")
        .iter()
        .filter(|tag| selection.hides(tag))
        .filter_map(|tag| tag.text_of("name"))
        .collect();
    let is_gone = |name: Option<&str>| {
        name.is_some_and(|name| !tags_after.contains(name) && (tags_before.contains(name) || hidden.contains(name)))
    };
    for key in ["tags", "x-tagGroups"] {
        root.get_mut(key).into_iter().for_each(|list| {
            list.retain(|_, tag| {
                tag.get_mut("tags").into_iter().for_each(|members| members.retain(|_, member| !is_gone(member.text())));
                !is_gone(tag.text_of("name"))
            });
        });
    }

    let (graph, ids_before, ids_after) = (Graph::new(&after), operation_ids(before), operation_ids(&after));
    let leads_nowhere = |target: &str| match target.strip_prefix('#') {
        Some(_) if pointer::component(target).is_some() => !graph.components.contains_key(target),
        Some(_) => pointer::steps(target)
            .try_fold(&after, |node, step| node.get(&step).or_else(|| node.items().get(step.parse::<usize>().ok()?)))
            .is_none(),
        None => false,
    };
    let names_dropped = |text: &str| ids_before.contains(text) && !ids_after.contains(text);
    let is_stale_link = |link: &Node| {
        graph.chain(link).any(|link| {
            link.text_of("operationId").is_some_and(names_dropped)
                || link.text_of("operationRef").is_some_and(|target| leads_nowhere(&percent_decode(target)))
        })
    };
    let old_graph = Graph::new(before);
    Place::ROOT.walk_mut(root, &mut |node, place| {
        node.retain(|key, child| match (place.child(key), &child.value) {
            (Place::One(Kind::Link), _) => !is_stale_link(child),
            (Place::One(Kind::Mapping), Value::Ref(target)) => !leads_nowhere(target),
            (Place::One(Kind::Extension), Value::String(text)) => {
                !(names_dropped(text) || (old_graph.components.contains_key(text) && leads_nowhere(text)))
            }
            (Place::One(Kind::Extension), _) => !child.reference().is_some_and(|(target, _)| leads_nowhere(target)),
            _ => true,
        });
    });
}

fn operation_ids(root: &Node) -> HashSet<&str> {
    let mut ids = HashSet::default();
    Place::ROOT.walk(root, &mut |node, place| {
        ids.extend(node.text_of("operationId").filter(|_| place == Place::One(Kind::Operation)));
        place != Place::One(Kind::Schema)
    });
    ids
}
