//! Drops whole operations: internal ones, and those outside the chosen tags and paths.

use foldhash::{HashMap, HashSet};
use specbake_runtime::model::UNTAGGED;
use specbake_runtime::view::nearest;

use super::{Dropped, Selection};
use crate::diagnostic::{Diagnostic, quoted};
use crate::grammar::{Kind, Place, is_extension, is_method, operations};
use crate::tree::Node;

/// The tags and groups that each tag is nested in, by OpenAPI 3.2's `parent` or by `x-tagGroups`.
type Parents<'n> = HashMap<&'n str, Vec<&'n str>>;

fn parents(root: &Node) -> Parents<'_> {
    let groups = root.items_of("x-tagGroups").iter();
    let grouped =
        groups.flat_map(|group| group.items_of("tags").iter().filter_map(|tag| tag.text().zip(group.text_of("name"))));
    let nested = root.items_of("tags").iter().filter_map(|tag| tag.text_of("name").zip(tag.text_of("parent")));
    let mut parents = Parents::default();
    grouped.chain(nested).for_each(|(tag, parent)| parents.entry(tag).or_default().push(parent));
    parents
}

/// An operation's tags and all that they are nested in.
fn lineage<'n>(operation: &'n Node, parents: &Parents<'n>) -> HashSet<&'n str> {
    let own = operation.get("tags").into_iter().flat_map(|tags| tags.items().iter().chain([tags]));
    let (mut open, mut tags) = (own.filter_map(Node::text).collect::<Vec<_>>(), HashSet::default());
    while let Some(tag) = open.pop() {
        open.extend(parents.get(tag).filter(|_| !tags.contains(tag)).into_iter().flatten());
        tags.insert(tag);
    }
    tags.extend(tags.is_empty().then_some(UNTAGGED));
    tags
}

/// Every tag that an operation is under.
pub(super) fn tags_in_use(root: &Node) -> HashSet<&str> {
    let parents = parents(root);
    let items = ["paths", "webhooks"].into_iter().flat_map(|key| root.entries_of(key));
    items.flat_map(|(_, item)| operations(item)).flat_map(|(_, operation)| lineage(operation, &parents)).collect()
}

/// Refuses a tag or glob that matches nothing. A misspelled one would ship the very thing that it was meant to keep out.
pub(super) fn check_selection(root: &Node, selection: &Selection) -> Result<(), Diagnostic> {
    let mut tags: Vec<&str> = tags_in_use(root).into_iter().collect();
    tags.sort_unstable();
    if let Some(unknown) =
        selection.only_tags.iter().chain(&selection.skip_tags).find(|tag| !tags.contains(&tag.as_str()))
    {
        let help = format!("the nearest is {}", quoted(&nearest(unknown, tags, 1).concat()));
        return Err(Diagnostic::error("filter", format!("no operation has the tag {}", quoted(unknown))).help(help));
    }
    let paths = || ["paths", "webhooks"].into_iter().flat_map(|key| root.entries_of(key)).map(|(key, _)| key.as_str());
    for globs in [&selection.only_paths, &selection.skip_paths] {
        let matched: HashSet<usize> = paths().flat_map(|path| globs.set.matches(path)).collect();
        if let Some((_, glob)) = globs.written.iter().enumerate().find(|(at, _)| !matched.contains(at)) {
            let help =
                format!("a glob matches whole paths; the nearest is {}", quoted(&nearest(glob, paths(), 1).concat()));
            return Err(Diagnostic::error("filter", format!("{} matches no path", quoted(glob))).help(help));
        }
    }
    Ok(())
}

/// Returns how many operations are left.
pub(super) fn drop_unwanted(root: &mut Node, selection: &Selection, dropped: &mut Dropped) -> usize {
    let before = root.clone();
    let parents = parents(&before);
    let definitions = before.items_of("tags").iter().chain(before.items_of("x-tagGroups"));
    let hidden_tags: HashSet<&str> =
        definitions.filter(|tag| selection.hides(tag)).filter_map(|tag| tag.text_of("name")).collect();
    let is_internal = |operation: &Node| {
        selection.hides(operation) || lineage(operation, &parents).iter().any(|tag| hidden_tags.contains(tag))
    };
    let is_selected = |path: &str, operation: &Node| {
        let tags = lineage(operation, &parents);
        let has = |chosen: &[String]| chosen.iter().any(|tag| tags.contains(tag.as_str()));
        let is_unlimited = selection.only_tags.is_empty() && selection.only_paths.set.is_empty();
        (is_unlimited || has(&selection.only_tags) || selection.only_paths.set.is_match(path))
            && !has(&selection.skip_tags)
            && !selection.skip_paths.set.is_match(path)
    };

    let mut remaining = 0;
    for collection in ["paths", "webhooks"] {
        let Some(items) = root.get_mut(collection) else { continue };
        items.retain(|path, item| {
            let is_hidden = selection.hides(item);
            let had_operations = operations(item).next().is_some();
            retain_operations(item, |operation| {
                let (is_internal, is_selected) = (is_hidden || is_internal(operation), is_selected(path, operation));
                dropped.internal += usize::from(is_internal);
                dropped.unselected += usize::from(!is_internal && !is_selected);
                !is_internal && is_selected
            });
            let left = operations(item).count();
            remaining += left;
            left > 0
                || (is_extension(path) && !had_operations)
                || !(is_hidden || had_operations || selection.is_partial())
        });
    }
    // Callbacks hold operations too.
    let is_skipped = |operation: &Node| {
        operation.has("tags")
            && selection.skip_tags.iter().any(|tag| lineage(operation, &parents).contains(tag.as_str()))
    };
    Place::ROOT.walk_mut(root, &mut |node, place| {
        if place == Place::One(Kind::Callback) {
            node.retain(|_, item| {
                let had_operations = operations(item).next().is_some();
                retain_operations(item, |operation| !is_internal(operation) && !is_skipped(operation));
                !had_operations || operations(item).next().is_some()
            });
        }
    });
    // Every use of a shared path item has been written in, and filtered there.
    root.get_mut("components").and_then(|components| components.remove("pathItems"));
    remaining
}

fn retain_operations(item: &mut Node, mut keep: impl FnMut(&Node) -> bool) {
    item.retain(|key, member| {
        if key == "additionalOperations" {
            member.retain(|_, operation| keep(operation));
        }
        !is_method(key) || keep(member)
    });
}
