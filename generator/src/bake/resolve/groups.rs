//! Arranges the tags as an outline, by OpenAPI 3.2's `parent` or by `x-tagGroups`.

use indexmap::IndexMap;
use specbake_runtime::model::{Group, Operation, OperationId, Role, UNTAGGED};
use specbake_runtime::store::{RecordWriter, RowId};

use super::{Packed, text_id};

#[derive(Default)]
struct Tag<'s> {
    group: Option<Group<'s>>,
    has_parent: bool,
    children: Vec<usize>,
}

/// A heading of `x-tagGroups` may share its name with a tag, so it has a key of its own.
type Tags<'s> = IndexMap<(&'s str, bool), Tag<'s>, foldhash::fast::RandomState>;

fn place<'s>(tags: &mut Tags<'s>, name: &'s str, is_heading: bool) -> usize {
    let entry = tags.entry((name, is_heading));
    let place = entry.index();
    entry.or_insert_with(|| Tag {
        group: Some(Group { name, title: None, description: None, level: 0, operations: Vec::new() }),
        ..Tag::default()
    });
    place
}

fn nest(tags: &mut Tags<'_>, parent: usize, child: usize) {
    if !std::mem::replace(&mut tags[child].has_parent, true) {
        tags[parent].children.push(child);
    }
}

pub(super) fn groups<'s>(packed: &'s Packed, operations: &[Operation<'s>], records: &RecordWriter) -> Vec<Group<'s>> {
    let document = packed.source.value(packed.document);
    let mut tags = Tags::default();
    let named = |key| document.items_of(key).filter_map(|tag| Some((tag.text_of("name")?, tag)));
    for (name, _) in named("x-tagGroups") {
        _ = place(&mut tags, name, true);
    }
    for (name, tag) in named("tags") {
        let own = place(&mut tags, name, false);
        if let Some(group) = &mut tags[own].group {
            (group.title, group.description) =
                (text_id(tag, "summary").or_else(|| text_id(tag, "x-displayName")), text_id(tag, "description"));
        }
    }
    let by_parent = named("tags").filter_map(|(name, tag)| Some(((tag.text_of("parent")?, false), name)));
    let by_heading = named("x-tagGroups")
        .flat_map(|(name, heading)| heading.items_of("tags").filter_map(move |tag| Some(((name, true), tag.text()?))));
    for ((parent, is_heading), child) in by_parent.chain(by_heading) {
        let (parent, child) = (place(&mut tags, parent, is_heading), place(&mut tags, child, false));
        nest(&mut tags, parent, child);
    }
    let mut untagged = Vec::new();
    for (row, operation) in operations.iter().enumerate() {
        let names = records.get(operation.details).tags;
        if names.is_empty() && !matches!(operation.role, Role::Callback { .. }) {
            untagged.push(row);
        }
        for name in names {
            list(&mut tags, packed.source.text(name), row);
        }
    }
    for row in untagged {
        list(&mut tags, UNTAGGED, row);
    }

    // Tags in a cycle of parents have no root, so they come last, from wherever the cycle is entered.
    let mut starts: Vec<usize> = (0..tags.len()).collect();
    starts.sort_by_key(|&place| tags[place].has_parent);
    let mut open: Vec<(usize, u8)> = starts.into_iter().rev().map(|place| (place, 0)).collect();
    let mut outline = Vec::new();
    while let Some((place, level)) = open.pop() {
        let Some(group) = tags[place].group.take() else { continue };
        open.extend(tags[place].children.iter().rev().map(|&child| (child, (level + 1).min(32))));
        if !group.operations.is_empty() || group.description.is_some() || !tags[place].children.is_empty() {
            outline.push(Group { level, ..group });
        }
    }
    outline
}

fn list<'s>(tags: &mut Tags<'s>, name: &'s str, row: usize) {
    let place = place(tags, name, false);
    if let Some(group) =
        tags[place].group.as_mut().filter(|group| group.operations.last() != Some(&OperationId::new(row)))
    {
        group.operations.push(OperationId::new(row));
    }
}
