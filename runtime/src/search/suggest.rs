//! Finds the one thing that a caller names, or else refuses with the real names that are nearest.

use super::{Query, rank};
use crate::api::lookup::{self, Slashes};
use crate::api::route;
use crate::model::index::DocumentKind;
use crate::model::{Archive, GroupId, Listed, NamedSchemaId, Operation, OperationId, Role};
use crate::prose::{Refusal, SUGGESTIONS, clip, echo, likeness_to, nearest};

pub(crate) struct Found {
    pub id: OperationId,
    /// Whether a concrete URL was matched to a template.
    pub by_url: bool,
}

/// The operation that the first of `names` to mean one stands for.
pub(crate) fn operation(archive: &Archive, names: &[&str], method: Option<&str>) -> Result<Found, Refusal> {
    const LONGEST_METHOD: usize = 40;
    let mut refusal = None;
    for name in names {
        let found = lookup::candidates(archive, name, method, Slashes::WhereStated);
        let fitting: Vec<_> = found.ids.iter().copied().filter(|&id| found.has_method(archive, id)).collect();
        let problem = match (&fitting[..], found.method) {
            (&[id], _) => return Ok(Found { id, by_url: found.by_url }),
            _ if found.ids.is_empty() => continue,
            ([], Some(method)) => {
                let method = clip(method, LONGEST_METHOD).to_uppercase();
                format!("{} has no {method} operation. It has: {}", echo(name), listed(archive, &found.ids))
            }
            _ => format!(
                "{} fits several operations. Give one of these as `id`: {}",
                echo(name),
                listed(archive, &fitting)
            ),
        };
        refusal.get_or_insert(Refusal::new(problem));
    }
    Err(refusal.unwrap_or_else(|| unknown_operation(archive, names.first().unwrap_or(&""))))
}

fn listed(archive: &Archive, ids: &[OperationId]) -> String {
    // Together these keep the list within a page.
    const MOST: usize = 12;
    const LONGEST: usize = 400;
    let mut names = Vec::new();
    for operation in ids.iter().take(MOST).map(|&id| archive.row(id)) {
        let name = operation.made_id.clone().unwrap_or_else(|| lookup::route_of(archive, &operation));
        names.push(clip(&name, LONGEST).into_owned());
    }
    names.join(", ")
}

fn unknown_operation<'a>(archive: &'a Archive, name: &str) -> Refusal {
    let path = lookup::split_route(name).1;
    let is_path = path.starts_with('/') || path.contains("://");
    let names_of = |operation: Operation<'a>| {
        let id = if is_path { None } else { operation.operation_id.map(|id| archive.text(id)) };
        id.into_iter().chain((operation.role == Role::Call || !is_path).then(|| archive.key(operation.path)))
    };
    let sought = if is_path { path } else { name };
    let mut near = nearest_rows::<OperationId, _>(archive, DocumentKind::Operation, sought, names_of);
    if path.contains('/')
        && let Some(&loose) = route::loose_fits(archive, path, None).first()
    {
        let template = archive.key(archive.row(loose).path);
        if !near.contains(&template) {
            near.insert(near.len().min(1), template);
        }
    }
    let with_methods = |name: &str| {
        let methods: Vec<_> =
            route::operations_at(archive, name).into_iter().map(|id| archive.row(id).method).collect();
        if methods.is_empty() { name.to_owned() } else { format!("{} {name}", methods.join("|")) }
    };
    let problem = format!("No operation matches {}; search_api finds one by words.", echo(name));
    Refusal::suggesting(&problem, &near.into_iter().map(with_methods).collect::<Vec<_>>())
}

pub(crate) fn schema(archive: &Archive, name: &str) -> Result<NamedSchemaId, Refusal> {
    lookup::schema(archive, name).map_err(|bare| {
        let near =
            nearest_rows::<NamedSchemaId, _>(archive, DocumentKind::Schema, &bare, |named| [archive.key(named.name)]);
        Refusal::unknown("schema", &bare, near)
    })
}

pub(crate) fn tagged(archive: &Archive, tag: &str) -> Result<Vec<OperationId>, Refusal> {
    let names = archive.ids::<GroupId>().map(|id| archive.row(id).name);
    lookup::tagged(archive, tag).ok_or_else(|| Refusal::unknown("tag", tag, names))
}

/// The names most like a wrong one, of those that `names_of` gives for each row.
///
/// Where the rows are many, search narrows them down, unless it misses a word and finds nothing close.
fn nearest_rows<'a, I: Listed, Names: IntoIterator<Item = &'a str>>(
    archive: &'a Archive,
    kind: DocumentKind,
    name: &str,
    names_of: impl Fn(I::Record<'a>) -> Names,
) -> Vec<&'a str> {
    /// Comparing this many names costs about as much as a search.
    const MOST_COMPARED: usize = 300;
    /// A name this like the wrong one is a typo of it.
    const CLOSE: f32 = 0.7;
    let among = |ids: Vec<I>| nearest(name, ids.into_iter().flat_map(|id| names_of(archive.row(id))), SUGGESTIONS);
    if archive.ids::<I>().len() > MOST_COMPARED {
        let query = Query::parse(archive, name);
        let mut hits = rank(archive, &query, kind, MOST_COMPARED, &|_| true);
        hits.sort_unstable_by_key(|hit| hit.document);
        let near = among(hits.iter().map(|hit| I::new(hit.document as usize)).collect());
        if near.first().is_some_and(|best| query.is_known_to(kind) || likeness_to(name)(best) > CLOSE) {
            return near;
        }
    }
    among(archive.ids().collect())
}
