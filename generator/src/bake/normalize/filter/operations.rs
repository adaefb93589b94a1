//! Drops whole operations: marked ones, and those outside the chosen tags and paths.

use foldhash::{HashMap, HashSet};
use specbake_runtime::model::UNTAGGED;
use specbake_runtime::prose::nearest;

use super::marks::{self, is_marked};
use crate::bake::grammar::{Kind, Place, is_extension, is_method, operations};
use crate::bake::selection::Selection;
use crate::bake::tree::Node;
use crate::diagnostic::{Diagnostic, Reason, Report, Stopped, quoted};

/// The tags and groups that each tag is nested in, by OpenAPI 3.2's `parent` or by `x-tagGroups`.
type Parents<'n> = HashMap<&'n str, Vec<&'n str>>;

fn parents(root: &Node) -> Parents<'_> {
    let groups = root.items_of("x-tagGroups").iter();
    let grouped =
        groups.flat_map(|group| group.items_of("tags").iter().filter_map(|tag| tag.text().zip(group.text_of("name"))));
    let nested = root.items_of("tags").iter().filter_map(|tag| tag.text_of("name").zip(tag.text_of("parent")));
    let mut parents = Parents::default();
    for (tag, parent) in grouped.chain(nested) {
        parents.entry(tag).or_default().push(parent);
    }
    parents
}

/// An operation's tags and all that they are nested in.
fn lineage<'n>(operation: &'n Node, parents: &Parents<'n>) -> HashSet<&'n str> {
    let own = operation.get("tags").into_iter().flat_map(|tags| tags.items().iter().chain([tags]));
    let (mut open, mut tags) = (own.filter_map(Node::text).collect::<Vec<_>>(), HashSet::default());
    while let Some(tag) = open.pop() {
        if tags.insert(tag) {
            open.extend(parents.get(tag).into_iter().flatten());
        }
    }
    if tags.is_empty() {
        tags.insert(UNTAGGED);
    }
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
        if let Some(glob) = globs.first_unmatched(paths()) {
            let help =
                format!("a glob matches whole paths; the nearest is {}", quoted(&nearest(glob, paths(), 1).concat()));
            return Err(Diagnostic::error("filter", format!("{} matches no path", quoted(glob))).help(help));
        }
    }
    Ok(())
}

pub(super) fn drop_unwanted(root: &mut Node, selection: &Selection, report: &mut Report) -> Result<(), Stopped> {
    let before = root.clone();
    let judge = Judge::new(&before, selection);
    for collection in ["paths", "webhooks"] {
        let Some(items) = root.get_mut(collection) else { continue };
        items.retain(|path, item| {
            let had_operations = has_operations(item);
            let of_item = marks::reason(item);
            drop_operations(item, path, report, |operation| {
                let unselected = || (!judge.is_selected(path, operation)).then_some(Reason::Unselected);
                of_item.clone().or_else(|| judge.mark_of(operation)).or_else(unselected)
            });
            // One that never had an operation is left for `parts`, unless only a part of the API is wanted.
            if had_operations { has_operations(item) } else { is_extension(path) || !selection.is_partial() }
        });
    }
    Place::ROOT.walk_mut(root, &mut |callback, place| {
        if place == Place::One(Kind::Callback) {
            callback.retain(|url, item| {
                let had_operations = has_operations(item);
                drop_operations(item, url, report, |operation| {
                    let is_skipped = operation.has("tags") && judge.has_tag(operation, &selection.skip_tags);
                    judge.mark_of(operation).or(is_skipped.then_some(Reason::Unselected))
                });
                !had_operations || has_operations(item)
            });
        }
    });
    // Every use of a shared path item has been written in, and filtered there.
    if let Some(components) = root.get_mut("components") {
        components.remove("pathItems");
    }
    let mut items = ["paths", "webhooks"].into_iter().flat_map(|key| root.entries_of(key));
    if selection.is_partial() && !items.any(|(_, item)| has_operations(item)) {
        let problem = Diagnostic::error("filter", "the filters leave no operation");
        return Err(report.stop(problem.help("widen them; in a path glob `*` also matches `/`")));
    }
    Ok(())
}

struct Judge<'n> {
    selection: &'n Selection,
    parents: Parents<'n>,
    /// The definition of each marked tag and tag group, in the spec's order.
    marked_tags: Vec<(&'n str, &'n Node)>,
}

impl<'n> Judge<'n> {
    fn new(root: &'n Node, selection: &'n Selection) -> Self {
        let definitions = root.items_of("tags").iter().chain(root.items_of("x-tagGroups"));
        let marked_tags = definitions.filter(|tag| is_marked(tag)).filter_map(|tag| Some((tag.text_of("name")?, tag)));
        Self { selection, parents: parents(root), marked_tags: marked_tags.collect() }
    }

    /// The operation's own mark, or that of a tag which it is under.
    fn mark_of(&self, operation: &Node) -> Option<Reason> {
        let tags = lineage(operation, &self.parents);
        let marked_tags = self.marked_tags.iter().filter(|(name, _)| tags.contains(name)).map(|&(_, tag)| tag);
        [operation].into_iter().chain(marked_tags).find_map(marks::reason)
    }

    fn has_tag(&self, operation: &Node, chosen: &[String]) -> bool {
        let tags = lineage(operation, &self.parents);
        chosen.iter().any(|tag| tags.contains(tag.as_str()))
    }

    fn is_selected(&self, path: &str, operation: &Node) -> bool {
        let Selection { only_tags, skip_tags, only_paths, skip_paths, .. } = self.selection;
        let is_unlimited = only_tags.is_empty() && only_paths.is_empty();
        let is_chosen = is_unlimited || self.has_tag(operation, only_tags) || only_paths.is_match(path);
        is_chosen && !self.has_tag(operation, skip_tags) && !skip_paths.is_match(path)
    }
}

fn has_operations(item: &Node) -> bool {
    operations(item).next().is_some()
}

/// Drops each operation of a path item that `reason_to_drop` gives a reason for.
fn drop_operations(item: &mut Node, path: &str, report: &mut Report, reason_to_drop: impl Fn(&Node) -> Option<Reason>) {
    let mut stays = |method: &str, operation: &mut Node| {
        let Some(reason) = reason_to_drop(operation) else { return true };
        report.leave_out("operation", format!("{} {path}", method.to_uppercase()), operation.at, reason);
        false
    };
    item.retain(|key, member| !is_method(key) || stays(key, member));
    if let Some(others) = item.get_mut("additionalOperations") {
        others.retain(stays);
    }
}
