//! Finds the one thing that a caller names, in any of the forms that callers use, or says what is near.

use std::borrow::Cow;

use super::nearest::nearest_rows;
use super::{Refusal, prose, route};
use crate::archive::{Archive, RowId, equal_run, unpack};
use crate::model::{Group, GroupId, NamedSchemaId, Operation, OperationId, Role};
use crate::pointer;
use crate::search::Kind;
use crate::search::words::fold;
use crate::tools::ApiArguments;

/// The id that `get_api` takes for an operation.
pub(super) fn id_of<'a>(archive: &'a Archive, operation: &Operation<'a>) -> Cow<'a, str> {
    match (operation.operation_id, &operation.made_id) {
        (Some(id), _) if operation.id_is_unique => archive.text(id).into(),
        (_, Some(made)) => made.clone().into(),
        _ => route_of(archive, operation).into(),
    }
}

/// `METHOD /path`, or what stands for it in a webhook or callback.
pub(super) fn route_of(archive: &Archive, operation: &Operation<'_>) -> String {
    let mut route = String::with_capacity(96);
    push_route(archive, &mut route, operation);
    route
}

pub(super) fn push_route(archive: &Archive, out: &mut String, operation: &Operation<'_>) {
    let kind = match operation.role {
        Role::Call => operation.method,
        Role::Webhook => "WEBHOOK",
        Role::Callback { .. } => "CALLBACK",
    };
    [kind, " ", archive.key(operation.path)].iter().for_each(|part| prose::push_inline(out, part));
}

pub(super) struct Found {
    pub id: OperationId,
    /// Whether a concrete URL was matched to a template.
    pub by_url: bool,
}

pub(super) fn operation(archive: &Archive, arguments: &ApiArguments) -> Result<Found, Refusal> {
    let method = arguments.method.as_deref().map(str::trim);
    let names = [&arguments.id, &arguments.path].into_iter().flatten().map(|name| name.trim());
    let Some(first) = names.clone().next() else {
        return Err(Refusal("Give `id`, or `path` and `method`. search_api finds them.".into()));
    };
    let mut refusal = None;
    for name in names {
        let (ids, by_url, method) = candidates(archive, name, method, false);
        let fitting: Vec<_> = ids
            .iter()
            .copied()
            .filter(|&id| method.is_none_or(|method| archive.row(id).method.eq_ignore_ascii_case(method)))
            .collect();
        let list = |ids: &[OperationId]| {
            let routes: Vec<_> = ids.iter().take(12).map(|&id| id_or_route(archive, id)).collect();
            routes.join(", ")
        };
        let name = prose::clip(name, 200);
        let problem = match (&fitting[..], method) {
            (&[id], _) => return Ok(Found { id, by_url }),
            _ if ids.is_empty() => continue,
            ([], Some(method)) => {
                format!("`{name}` has no {} operation. It has: {}", prose::clip(method, 40).to_uppercase(), list(&ids))
            }
            _ => format!("`{name}` fits several operations. Give one of these as `id`: {}", list(&fitting)),
        };
        refusal.get_or_insert(Refusal(super::printable(&problem).into_owned()));
    }
    Err(refusal.unwrap_or_else(|| unknown_operation(archive, first)))
}

fn id_or_route(archive: &Archive, id: OperationId) -> String {
    let operation = archive.row(id);
    let name = operation.made_id.clone().unwrap_or_else(|| route_of(archive, &operation));
    prose::clip(&name, 400).into_owned()
}

/// The operations that `name` may stand for, whether it was a concrete URL, and the method that must then fit.
///
/// With `is_hopeful`, any variable of a path may hold slashes. That is a guess, so only a search for a whole URL makes it.
fn candidates<'n>(
    archive: &Archive,
    name: &'n str,
    method: Option<&'n str>,
    is_hopeful: bool,
) -> (Vec<OperationId>, bool, Option<&'n str>) {
    let (own_method, path) = split_route(name);
    let at_path = route::operations_at(archive, path);
    if !at_path.is_empty() {
        return (at_path, false, own_method.or(method));
    }
    let named = named(archive, name);
    if !named.is_empty() {
        // An id that names one operation needs no method, so a stray one does no harm.
        let method = method.filter(|_| named.len() > 1);
        return (named, false, method);
    }
    let method = own_method.or(method);
    let unslashed = route::operations_at(archive, &format!("/{path}"));
    if unslashed.is_empty() && path.contains('/') {
        let mut fits = route::best_fits(archive, path, method);
        if fits.is_empty() {
            fits = route::loose_fits(archive, path, method);
            fits.retain(|&id| is_hopeful || route::takes_slashes(archive, id));
        }
        (fits, true, method)
    } else {
        (unslashed, false, method)
    }
}

fn split_route(name: &str) -> (Option<&str>, &str) {
    match name.split_once(' ') {
        Some((method, path)) if method.bytes().all(|b| b.is_ascii_alphabetic() || b == b'-') => {
            (Some(method), path.trim_start())
        }
        _ => (None, name),
    }
}

/// The operations with this `operationId`, made-up id or webhook name.
fn named(archive: &Archive, name: &str) -> Vec<OperationId> {
    let Some(first) = archive.root().operations_by_id.candidate::<OperationId>(archive, name) else {
        return Vec::new();
    };
    let has_id = |operation: &Operation<'_>| operation.operation_id.is_some_and(|id| archive.text(id) == name);
    let has_name = |operation: &Operation<'_>| {
        has_id(operation) || (operation.role != Role::Call && archive.key(operation.path) == name)
    };
    let operation = archive.row(first);
    if operation.made_id.as_deref() == Some(name) || (operation.id_is_unique && has_id(&operation)) {
        vec![first]
    } else if has_name(&operation) {
        archive.ids().filter(|&id| has_name(&archive.row(id))).collect()
    } else {
        Vec::new()
    }
}

/// The operations that a search query names outright.
pub(super) fn named_by_query(archive: &Archive, query: &str) -> Vec<OperationId> {
    let is_words = query.contains(' ') && !split_route(query).1.starts_with('/') && !query.contains("://");
    if is_words {
        let ids = named(archive, query);
        let is_id = |&id: &OperationId| id_of(archive, &archive.row(id)) == query;
        return if ids.iter().any(is_id) { ids } else { Vec::new() };
    }
    let (mut ids, _, method) = candidates(archive, query, None, query.contains("://"));
    // The path's other methods follow the one that was asked for.
    ids.sort_by_key(|&id| method.is_some_and(|method| !archive.row(id).method.eq_ignore_ascii_case(method)));
    if ids.is_empty() && !query.contains(' ') {
        let folded = fold(query);
        let id = archive.root().operations_by_folded_id.candidate::<OperationId>(archive, &folded);
        ids.extend(id.filter(|&id| !folded.is_empty() && fold(archive.text(archive.row(id).operation_id)) == folded));
    }
    ids
}

fn unknown_operation<'a>(archive: &'a Archive, name: &str) -> Refusal {
    let path = split_route(name).1;
    let is_path = path.starts_with('/') || path.contains("://");
    let names_of = |operation: Operation<'a>| {
        let id = operation.operation_id.filter(|_| !is_path).map(|id| archive.text(id));
        id.into_iter().chain((operation.role == Role::Call || !is_path).then(|| archive.key(operation.path)))
    };
    let mut near =
        nearest_rows::<OperationId, _>(archive, Kind::Operation, if is_path { path } else { name }, names_of);
    let loose = path.contains('/').then(|| route::loose_fits(archive, path, None).first().copied()).flatten();
    if let Some(template) = loose.map(|id| archive.key(archive.row(id).path)).filter(|path| !near.contains(path)) {
        near.insert(near.len().min(1), template);
    }
    let with_methods = |name: &str| {
        let methods: Vec<_> =
            route::operations_at(archive, name).into_iter().map(|id| archive.row(id).method).collect();
        if methods.is_empty() { name.to_owned() } else { format!("{} {name}", methods.join("|")) }
    };
    let problem = format!("No operation matches `{}`; search_api finds one by words.", prose::clip(name, 200));
    Refusal::suggesting(&problem, &near.into_iter().map(with_methods).collect::<Vec<_>>())
}

pub(super) fn schema(archive: &Archive, name: &str) -> Result<NamedSchemaId, Refusal> {
    const PREFIXES: [&str; 3] = ["#/components/schemas/", "#/definitions/", "openapi://components/schemas/"];
    let name_of = |id: NamedSchemaId| archive.key(archive.row(id).name);
    let exact = |name: &str| archive.root().schemas_by_name.candidate(archive, name).filter(|&id| name_of(id) == name);
    let bare = PREFIXES.iter().find_map(|prefix| name.trim().strip_prefix(prefix)).unwrap_or(name.trim());
    let decoded = pointer::percent_decode(bare);
    let spellings =
        [name, bare, &pointer::unescape(bare), &decoded, &pointer::unescape(&decoded), bare.trim_end_matches("[]")];
    spellings.into_iter().find_map(exact).ok_or_else(|| {
        let near = nearest_rows::<NamedSchemaId, _>(archive, Kind::Schema, &decoded, |named| [archive.key(named.name)]);
        Refusal::unknown("schema", &decoded, near)
    })
}

/// The operations under a tag and under the tags nested in it, in the spec's order.
pub(super) fn tagged(archive: &Archive, tag: &str) -> Result<Vec<OperationId>, Refusal> {
    let group = |row: usize| archive.row(GroupId::new(row));
    let rows = 0..archive.root().groups.rows() as usize;
    let exact = equal_run(archive.cells(archive.root().groups_by_name), |row| group(row).name.cmp(tag));
    let mut named: Vec<usize> = unpack(exact.as_flattened()).map(|row| row as usize).collect();
    if named.is_empty() {
        let folded = fold(tag);
        let is_like = |name: &str| !folded.is_empty() && fold(name) == folded;
        named.extend(rows.clone().filter(|&row| is_like(group(row).name) || is_like(archive.text(group(row).title))));
    }
    if named.is_empty() {
        return Err(Refusal::unknown("tag", tag, rows.map(|row| group(row).name)));
    }
    let mut operations = Vec::new();
    for row in named {
        let Group { level, operations: own, .. } = group(row);
        let nested = (row + 1..rows.end).map(group).take_while(|child| child.level > level);
        operations.extend(own.into_iter().chain(nested.flat_map(|child| child.operations)));
    }
    operations.sort_unstable();
    operations.dedup();
    Ok(operations)
}
