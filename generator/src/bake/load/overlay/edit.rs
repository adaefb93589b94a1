//! Carries out one action: in the documents that hold what it matched, and in the view.

use std::collections::BTreeMap;

use ecow::EcoString;
use foldhash::HashSet;
use serde_json::Value as Mirror;

use super::view::{Step, View, mirror};
use crate::bake::grammar::Place;
use crate::bake::load::{Address, Documents};
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Reason, Report};

pub(super) struct Editor<'e> {
    pub documents: &'e mut Documents,
    pub view: &'e mut View,
    /// Whether the view has to be made again, since an edit shows at other paths too, or changes a reference.
    pub is_view_stale: bool,
}

enum Change {
    Set(EcoString, Node),
    Append(Vec<Node>),
    Replace(Node),
}

impl Editor<'_> {
    /// Removes what stands at `paths`, none of which is the root. Returns what went, each with its place.
    pub fn remove(&mut self, paths: &[Vec<Step>], report: &mut Report) -> Vec<(Node, Place)> {
        let mut removed = Vec::new();
        let mut in_documents = BTreeMap::<Address, HashSet<String>>::new();
        let mut in_view = BTreeMap::<&[Step], HashSet<String>>::new();
        for path in paths {
            let (Some(found), Some((last, parent))) = (self.view.locate(self.documents, path), path.split_last())
            else {
                continue;
            };
            let (node, name) = (found.target.node, last.name());
            self.is_view_stale |= found.is_repeated || name == "$ref";
            report.leave_out(
                found.place.kind().noun(),
                node.text_of("name").unwrap_or(&name),
                node.at,
                Reason::Overlay,
            );
            let holder = found.target.pointer.rsplit_once('/').map_or("", |(holder, _)| holder);
            in_documents.entry((found.target.document, holder.to_owned())).or_default().insert(name.clone());
            in_view.entry(parent).or_default().insert(name);
            removed.push((node, found.place));
        }
        // Inner containers first, so that no removal shifts an index that is still to come.
        for (address, names) in in_documents.iter().rev() {
            if let Some(holder) = self.documents.node_mut(address) {
                match &mut holder.value {
                    Datum::Array(items) => *items = without_indexes(items.iter().cloned(), names),
                    _ => holder.retain(|key, _| !names.contains(key)),
                }
            }
        }
        for (path, names) in in_view.iter().rev() {
            match self.view.at(path) {
                Some(Mirror::Object(members)) => members.retain(|key, _| !names.contains(key)),
                Some(Mirror::Array(items)) => *items = without_indexes(std::mem::take(items), names),
                _ => {}
            }
        }
        removed
    }

    /// Merges `update` into what stands at each of `paths`.
    pub fn update(&mut self, paths: &[Vec<Step>], update: &Node) {
        let mut changes = Vec::new();
        for path in paths {
            self.plan(path.clone(), update, &mut changes);
        }
        // All are located before any is made, and a place that several paths lead to changes once.
        let mut located = Vec::new();
        let mut known = HashSet::default();
        for (path, change) in &changes {
            let Some(mut found) = self.view.locate(self.documents, path) else { continue };
            while let (Change::Append(_), Some(list)) = (change, self.view.through(self.documents, &found)) {
                found = list;
            }
            self.is_view_stale |= found.is_repeated || matches!(found.target.node.value, Datum::Ref(_));
            let key = if let Change::Set(key, _) = change { key.as_str() } else { "" };
            if known.insert((found.target.address(), key)) {
                located.push((found.target.address(), change));
            }
        }
        for (address, change) in located {
            if let Some(node) = self.documents.node_mut(&address) {
                change.apply(node);
            }
        }
        for (path, change) in &changes {
            if let Some(mirrored) = self.view.at(path) {
                change.apply_to_mirror(mirrored);
            }
        }
    }

    /// Objects merge, arrays grow, and anything else is replaced. A member that is set on a reference stands beside
    /// its `$ref`, and so holds for that use alone.
    fn plan(&mut self, path: Vec<Step>, update: &Node, changes: &mut Vec<(Vec<Step>, Change)>) {
        match (self.view.at(&path), &update.value) {
            (Some(Mirror::Object(_)), Datum::Object(entries)) => {
                for (key, child) in entries {
                    let inner = [&path[..], &[Step::Key(key.to_string())]].concat();
                    match (self.view.at(&inner), &child.value) {
                        (Some(Mirror::Object(_)), Datum::Object(_)) | (Some(Mirror::Array(_)), Datum::Array(_)) => {
                            self.plan(inner, child, changes);
                        }
                        _ => changes.push((path.clone(), Change::Set(key.clone(), child.clone()))),
                    }
                }
            }
            (Some(Mirror::Array(_)), Datum::Array(items)) => changes.push((path, Change::Append(items.to_vec()))),
            (Some(Mirror::Array(_)), _) => changes.push((path, Change::Append(vec![update.clone()]))),
            _ => changes.push((path, Change::Replace(update.clone()))),
        }
    }
}

fn without_indexes<T, List: FromIterator<T>>(items: impl IntoIterator<Item = T>, indexes: &HashSet<String>) -> List {
    items.into_iter().enumerate().filter(|(at, _)| !indexes.contains(&at.to_string())).map(|(_, item)| item).collect()
}

impl Change {
    fn apply(&self, node: &mut Node) {
        match (self, &mut node.value) {
            (Self::Set(key, member), _) => node.set(key, member.clone()),
            (Self::Append(more), Datum::Array(items)) => items.extend_from_slice(more),
            (Self::Append(_), _) => {}
            (Self::Replace(Node { value: Datum::String(text), .. }), Datum::Ref(target)) => *target = text.clone(),
            (Self::Replace(new), _) => *node = new.clone(),
        }
    }

    fn apply_to_mirror(&self, mirrored: &mut Mirror) {
        match (self, mirrored) {
            (Self::Set(key, member), Mirror::Object(members)) => _ = members.insert(key.to_string(), mirror(member)),
            (Self::Append(more), Mirror::Array(items)) => items.extend(more.iter().map(mirror)),
            (Self::Replace(new), whole) => *whole = mirror(new),
            _ => {}
        }
    }
}
