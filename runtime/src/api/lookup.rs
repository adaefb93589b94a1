//! Finds what a caller names exactly, in any of the forms that callers use. `search::suggest` takes over where that fails.

use std::borrow::Cow;

use super::route;
use crate::model::{Archive, FieldNameId, Group, GroupId, NamedSchemaId, Operation, OperationId, Role};
use crate::prose;
use crate::prose::words::fold;
use crate::store::{RowId, equal_run, pointer, unpack};

/// The id that names an operation in a call.
pub(crate) fn id_of<'a>(archive: &'a Archive, operation: &Operation<'a>) -> Cow<'a, str> {
    match (operation.operation_id, &operation.made_id) {
        (Some(id), _) if operation.id_is_unique => archive.text(id).into(),
        (_, Some(made)) => made.clone().into(),
        _ => route_of(archive, operation).into(),
    }
}

/// `METHOD /path`, or what stands for it in a webhook or callback.
pub(crate) fn route_of(archive: &Archive, operation: &Operation<'_>) -> String {
    let kind = match operation.role {
        Role::Call => operation.method,
        Role::Webhook => "WEBHOOK",
        Role::Callback { .. } => "CALLBACK",
    };
    [&*prose::printable(kind), " ", &prose::printable(archive.key(operation.path))].concat()
}

/// The operations that a name may stand for.
pub(crate) struct Candidates<'n> {
    pub ids: Vec<OperationId>,
    /// Whether the name was a concrete URL that fits their template.
    pub by_url: bool,
    /// The method that the one which is meant must have.
    pub method: Option<&'n str>,
}

impl Candidates<'_> {
    pub fn has_method(&self, archive: &Archive, id: OperationId) -> bool {
        self.method.is_none_or(|method| archive.row(id).method.eq_ignore_ascii_case(method))
    }
}

/// Which variables of a path may hold slashes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Slashes {
    WhereStated,
    /// A guess, which only a search for a whole URL makes.
    Anywhere,
}

pub(crate) fn candidates<'n>(
    archive: &Archive,
    name: &'n str,
    method: Option<&'n str>,
    slashes: Slashes,
) -> Candidates<'n> {
    let (own_method, path) = split_route(name);
    let exact = |ids| Candidates { ids, by_url: false, method: own_method.or(method) };
    let at_path = route::operations_at(archive, path);
    if !at_path.is_empty() {
        return exact(at_path);
    }
    let ids = named(archive, name);
    if !ids.is_empty() {
        // An id that names one operation needs no method, so a stray one does no harm.
        return Candidates { method: if ids.len() > 1 { method } else { None }, ids, by_url: false };
    }
    let unslashed = route::operations_at(archive, &format!("/{path}"));
    if !unslashed.is_empty() || !path.contains('/') {
        return exact(unslashed);
    }
    let method = own_method.or(method);
    let mut ids = route::best_fits(archive, path, method);
    if ids.is_empty() {
        ids = route::loose_fits(archive, path, method);
        ids.retain(|&id| slashes == Slashes::Anywhere || route::takes_slashes(archive, id));
    }
    Candidates { ids, by_url: true, method }
}

/// The method and the rest of `METHOD /path`.
pub(crate) fn split_route(name: &str) -> (Option<&str>, &str) {
    match name.split_once(' ') {
        Some((method, path)) if method.bytes().all(|b| b.is_ascii_alphabetic() || b == b'-') => {
            (Some(method), path.trim_start())
        }
        _ => (None, name),
    }
}

/// The operations with this `operationId`, made-up id or webhook name.
fn named(archive: &Archive, name: &str) -> Vec<OperationId> {
    let has_id = |operation: &Operation<'_>| operation.operation_id.is_some_and(|id| archive.text(id) == name);
    let has_name = |operation: &Operation<'_>| {
        has_id(operation) || (operation.role != Role::Call && archive.key(operation.path) == name)
    };
    let is_only_one = |operation: &Operation<'_>| {
        operation.made_id.as_deref() == Some(name) || (operation.id_is_unique && has_id(operation))
    };
    let table = archive.root().operations_by_id;
    match archive.find::<OperationId>(table, name, |operation| is_only_one(operation) || has_name(operation)) {
        Some((id, operation)) if is_only_one(&operation) => vec![id],
        Some(_) => archive.ids().filter(|&id| has_name(&archive.row(id))).collect(),
        None => Vec::new(),
    }
}

/// The operations that a search query names outright.
pub(crate) fn named_by_query(archive: &Archive, query: &str) -> Vec<OperationId> {
    let is_url = query.contains("://");
    if query.contains(' ') && !split_route(query).1.starts_with('/') && !is_url {
        let ids = named(archive, query);
        let is_id = |&id: &OperationId| id_of(archive, &archive.row(id)) == query;
        return if ids.iter().any(is_id) { ids } else { Vec::new() };
    }
    let found = candidates(archive, query, None, if is_url { Slashes::Anywhere } else { Slashes::WhereStated });
    if found.ids.is_empty() && !query.contains(' ') {
        let folded = fold(query);
        let has_id =
            |operation: &Operation<'_>| !folded.is_empty() && fold(archive.text(operation.operation_id)) == folded;
        let found = archive.find::<OperationId>(archive.root().operations_by_folded_id, &folded, has_id);
        return found.map(|(id, _)| id).into_iter().collect();
    }
    // The path's other methods follow the one that was asked for.
    let mut ids = found.ids.clone();
    ids.sort_by_key(|&id| !found.has_method(archive, id));
    ids
}

pub(crate) fn schema_named(archive: &Archive, name: &str) -> Option<NamedSchemaId> {
    let found =
        archive.find::<NamedSchemaId>(archive.root().schemas_by_name, name, |named| archive.key(named.name) == name);
    found.map(|(id, _)| id)
}

pub(crate) fn field_named(archive: &Archive, name: &str) -> Option<FieldNameId> {
    archive.find::<FieldNameId>(archive.root().fields_by_name, name, |field| field.name == name).map(|(id, _)| id)
}

/// The schema that a name, a `$ref` or a URI stands for. Otherwise, the bare name that was looked for.
pub(crate) fn schema(archive: &Archive, name: &str) -> Result<NamedSchemaId, String> {
    const PREFIXES: [&str; 3] = ["#/components/schemas/", "#/definitions/", "openapi://components/schemas/"];
    let bare = PREFIXES.iter().find_map(|prefix| name.trim().strip_prefix(prefix)).unwrap_or(name.trim());
    let decoded = pointer::percent_decode(bare);
    let spellings =
        [name, bare, &pointer::unescape(bare), &decoded, &pointer::unescape(&decoded), bare.trim_end_matches("[]")];
    spellings.into_iter().find_map(|name| schema_named(archive, name)).ok_or_else(|| decoded.to_string())
}

/// The operations under a tag and under the tags nested in it, in the spec's order.
pub(crate) fn tagged(archive: &Archive, tag: &str) -> Option<Vec<OperationId>> {
    let group = |row: usize| archive.row(GroupId::new(row));
    let rows = archive.ids::<GroupId>().len();
    let exact = equal_run(archive.cells(archive.root().groups_by_name), |row| group(row).name.cmp(tag));
    let mut named: Vec<usize> = unpack(exact.as_flattened()).map(|row| row as usize).collect();
    if named.is_empty() {
        let folded = fold(tag);
        let is_like = |name: &str| !folded.is_empty() && fold(name) == folded;
        named.extend((0..rows).filter(|&row| is_like(group(row).name) || is_like(archive.text(group(row).title))));
    }
    if named.is_empty() {
        return None;
    }
    let mut operations = Vec::new();
    for row in named {
        let Group { level, operations: own, .. } = group(row);
        let nested = (row + 1..rows).map(group).take_while(|child| child.level > level);
        operations.extend(own.into_iter().chain(nested.flat_map(|child| child.operations)));
    }
    operations.sort_unstable();
    operations.dedup();
    Some(operations)
}
