//! Finds the path template that a concrete URL was made from.

use crate::archive::{Archive, RowId};
use crate::model::{OperationId, Role, digest};
use crate::pointer::percent_decode;

/// The operations of exactly this path.
pub(super) fn operations_at(archive: &Archive, path: &str) -> Vec<OperationId> {
    let Some(first) = archive.root().operations_by_path.candidate::<OperationId>(archive, path) else {
        return Vec::new();
    };
    let is_at_path = |&id: &OperationId| {
        let operation = archive.row(id);
        operation.role == Role::Call && archive.key(operation.path) == path
    };
    (first.index()..archive.root().operations.rows() as usize).map(OperationId::new).take_while(is_at_path).collect()
}

/// Every path of the API.
pub(super) fn paths(archive: &Archive) -> impl Iterator<Item = &str> {
    archive.document().entries_of("paths").map(|(path, _)| path).filter(|path| path.starts_with('/'))
}

/// The operations whose templates fit `url` best, among those with `method` if any of them has it.
pub(super) fn best_fits(archive: &Archive, url: &str, method: Option<&str>) -> Vec<OperationId> {
    let (origin, path, query) = split_url(url);
    let path = percent_decode(path);
    let given = segments(&path);
    let lacking = !digest::of_path(&path);
    let mut fits = Vec::new();
    for (row, &needed) in archive.cells(archive.root().path_digests).iter().enumerate() {
        if u32::from_le_bytes(needed) & lacking != 0 {
            continue;
        }
        let id = OperationId::new(row);
        let operation = archive.row(id);
        let template = archive.key(operation.path);
        if operation.role == Role::Call
            && let Some((base, fixed)) = fit(template, &given, query)
            && let Some(base_fit) = base_fit(archive, id, origin, &given[..base])
        {
            let has_method = method.is_none_or(|method| operation.method.eq_ignore_ascii_case(method));
            fits.push(((base_fit, fixed, template.ends_with('/') == path.ends_with('/')), has_method, id));
        }
    }
    if fits.iter().any(|&(_, has_method, _)| has_method) {
        fits.retain(|&(_, has_method, _)| has_method);
    }
    let best = fits.iter().map(|&(score, ..)| score).max();
    fits.into_iter().filter(|&(score, ..)| Some(score) == best).map(|(.., id)| id).collect()
}

/// The longest template that `url` would fit if its last variable could hold slashes, as that of a file's path does.
pub(super) fn open_ended_fit<'a>(archive: &'a Archive, url: &str) -> Option<&'a str> {
    const MOST_SLASHES: usize = 12;
    let (origin, path, _) = split_url(url);
    path.rmatch_indices('/').take(MOST_SLASHES).find_map(|(at, _)| {
        let fits = best_fits(archive, &url[..origin.len() + at], None);
        fits.into_iter().map(|id| archive.key(archive.row(id).path)).find(|template| template.ends_with('}'))
    })
}

/// The scheme and host, the path, and the query.
fn split_url(url: &str) -> (&str, &str, &str) {
    let url = url.split('#').next().unwrap_or(url);
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let first = url.split('/').next().unwrap_or(url);
    let host = url.find("://").map(|at| at + 3).or_else(|| (first.contains(['.', '{']) && first != url).then_some(0));
    let path = host.map_or(0, |host| url[host..].find('/').map_or(url.len(), |at| host + at));
    (&url[..path], &url[path..], query)
}

fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// If `template` matches the end of `given`: how many segments lie before it, and how much of it is fixed text.
fn fit(template: &str, given: &[&str], query: &str) -> Option<(usize, usize)> {
    let template = template.split('#').next().unwrap_or(template);
    let (template, wanted_query) = template.split_once('?').unwrap_or((template, ""));
    let (mut base, mut fixed) = (given.len(), 0);
    for segment in template.rsplit('/').filter(|segment| !segment.is_empty()) {
        base = base.checked_sub(1)?;
        fixed += fixed_length(segment, given[base])?;
    }
    let has_query = wanted_query.split('&').all(|pair| query.contains(pair));
    has_query.then_some((base, fixed + wanted_query.len()))
}

/// How many bytes of `text` the fixed parts of one template segment account for, if it matches.
fn fixed_length(template: &str, text: &str) -> Option<usize> {
    let Some((prefix, mut template)) = template.split_once('{') else {
        return (template == text).then_some(text.len() + 1);
    };
    let (mut rest, mut fixed) = (text.strip_prefix(prefix)?, prefix.len());
    loop {
        let after = template.split_once('}')?.1;
        // A variable takes at least one character.
        rest = &rest[rest.chars().next()?.len_utf8()..];
        let Some((between, next)) = after.split_once('{') else {
            return rest.ends_with(after).then_some(fixed + after.len());
        };
        (rest, fixed, template) = (rest.split_once(between)?.1, fixed + between.len(), next);
    }
}

/// How surely `base` is the path of one of the operation's servers.
fn base_fit(archive: &Archive, id: OperationId, origin: &str, base: &[&str]) -> Option<u8> {
    let servers = archive.get(archive.get(archive.row(id).details).servers);
    let urls = || servers.iter().map(|server| archive.text(server.url));
    let is_base = |url| {
        let own = segments(split_url(url).1);
        own.len() == base.len() && own.iter().zip(base).all(|(own, given)| fixed_length(own, given).is_some())
    };
    let is_open = servers.is_empty() || urls().any(|url| url.starts_with('{'));
    if urls().any(is_base) {
        Some(2)
    } else if base.is_empty() {
        Some(1)
    } else {
        (is_open && !origin.is_empty()).then_some(0)
    }
}
