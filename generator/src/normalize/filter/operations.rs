//! Drops whole operations: internal ones, and those outside the chosen tags and paths.

use foldhash::{HashMap, HashSet};
use specbake_runtime::model::UNTAGGED;
use specbake_runtime::view::nearest;

use super::{Dropped, Selection};
use crate::diagnostic::{Diagnostic, Report, Stopped, quoted};
use crate::grammar::{Kind, Place, is_extension, is_method, operations};
use crate::tree::Node;

/// The parent of each tag that has one, by OpenAPI 3.2's `parent` or by `x-tagGroups`.
fn parents(root: &Node) -> HashMap<&str, &str> {
    let grouped = root
        .items_of("x-tagGroups")
        .iter()
        .flat_map(|group| group.items_of("tags").iter().filter_map(|tag| tag.text().zip(group.text_of("name"))));
    grouped
        .chain(root.items_of("tags").iter().filter_map(|tag| tag.text_of("name").zip(tag.text_of("parent"))))
        .collect()
}

/// An operation's tags and all that they are nested in.
fn lineage<'n>(operation: &'n Node, parents: &HashMap<&'n str, &'n str>) -> Vec<&'n str> {
    let own = operation.items_of("tags").iter().filter_map(Node::text);
    let tags: Vec<_> =
        own.flat_map(|tag| std::iter::successors(Some(tag), |tag| parents.get(tag).copied()).take(32)).collect();
    if tags.is_empty() { vec![UNTAGGED] } else { tags }
}

/// Every tag that an operation is under.
pub(super) fn tags_in_use(root: &Node) -> HashSet<&str> {
    let parents = parents(root);
    let items = ["paths", "webhooks"].into_iter().flat_map(|key| root.entries_of(key));
    items.flat_map(|(_, item)| operations(item)).flat_map(|(_, operation)| lineage(operation, &parents)).collect()
}

/// Returns how many operations are left.
pub(super) fn drop_unwanted(
    root: &mut Node,
    selection: &Selection,
    dropped: &mut Dropped,
    report: &mut Report,
) -> Result<usize, Stopped> {
    let before = root.clone();
    let (parents, in_use) = (parents(&before), tags_in_use(&before));
    // A misspelled --skip-tag would ship the very thing that it was meant to keep out.
    if let Some(unknown) =
        selection.only_tags.iter().chain(&selection.skip_tags).find(|tag| !in_use.contains(tag.as_str()))
    {
        let mut known: Vec<&str> = in_use.iter().copied().collect();
        known.sort_unstable();
        let help = format!("the nearest is {}", quoted(&nearest(unknown, known, 1).concat()));
        return Err(report
            .stop(Diagnostic::error("filter", format!("no operation has the tag {}", quoted(unknown))).help(help)));
    }
    let keys = || ["paths", "webhooks"].into_iter().flat_map(|key| before.entries_of(key)).map(|(key, _)| key.as_str());
    for globs in [&selection.only_paths, &selection.skip_paths] {
        if keys().flat_map(|path| globs.matches(path)).collect::<HashSet<_>>().len() < globs.len() {
            let help = format!("globs match whole paths, such as {}", quoted(keys().next().unwrap_or("/pets")));
            return Err(report.stop(Diagnostic::error("filter", "a path glob matches no path").help(help)));
        }
    }
    let definitions = before.items_of("tags").iter().chain(before.items_of("x-tagGroups"));
    let hidden_tags: HashSet<&str> =
        definitions.filter(|tag| selection.hides(tag)).filter_map(|tag| tag.text_of("name")).collect();
    let is_internal = |operation: &Node| {
        selection.hides(operation) || lineage(operation, &parents).iter().any(|tag| hidden_tags.contains(tag))
    };
    let is_selected = |path: &str, operation: &Node| {
        let tags = lineage(operation, &parents);
        let has = |chosen: &[String]| chosen.iter().any(|tag| tags.contains(&tag.as_str()));
        let is_unlimited = selection.only_tags.is_empty() && selection.only_paths.is_empty();
        (is_unlimited || has(&selection.only_tags) || selection.only_paths.is_match(path))
            && !has(&selection.skip_tags)
            && !selection.skip_paths.is_match(path)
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
    Place::ROOT.walk_mut(root, &mut |node, place| {
        if place == Place::One(Kind::Callback) {
            node.retain(|_, item| {
                let had_operations = operations(item).next().is_some();
                retain_operations(item, |operation| !is_internal(operation));
                !had_operations || operations(item).next().is_some()
            });
        }
    });
    // Every use of a shared path item has been written in, and filtered there.
    root.get_mut("components").and_then(|components| components.remove("pathItems"));
    Ok(remaining)
}

fn retain_operations(item: &mut Node, mut keep: impl FnMut(&Node) -> bool) {
    item.retain(|key, member| {
        if key == "additionalOperations" {
            member.retain(|_, operation| keep(operation));
        }
        !is_method(key) || keep(member)
    });
}
