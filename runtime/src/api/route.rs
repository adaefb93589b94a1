//! Finds the path template that a concrete URL was made from.

use super::template::{Fit, PathTemplate};
use crate::model::{Archive, Location, Operation, OperationId, Role, Server, digest};
use crate::store::RowId;
use crate::store::pointer::percent_decode;

/// The operations of exactly this path.
pub(crate) fn operations_at(archive: &Archive, path: &str) -> Vec<OperationId> {
    let is_at_path = |operation: &Operation<'_>| operation.role == Role::Call && archive.key(operation.path) == path;
    let Some((first, _)) = archive.find::<OperationId>(archive.root().operations_by_path, path, is_at_path) else {
        return Vec::new();
    };
    let following = (first.index() + 1..archive.ids::<OperationId>().len()).map(OperationId::new);
    [first].into_iter().chain(following.take_while(|&id| is_at_path(&archive.row(id)))).collect()
}

/// Every path of the API.
pub(crate) fn paths(archive: &Archive) -> impl Iterator<Item = &str> {
    archive.document().entries_of("paths").map(|(path, _)| path).filter(|path| path.starts_with('/'))
}

/// The operations whose templates fit `url` best, among those with `method` if any of them has it.
pub(crate) fn best_fits(archive: &Archive, url: &str, method: Option<&str>) -> Vec<OperationId> {
    all_fits(archive, url).best(archive, method)
}

/// The same, and after them those on the same path that a header or a body may pick instead.
pub(crate) fn ranked_fits(archive: &Archive, url: &str, method: Option<&str>) -> Vec<OperationId> {
    all_fits(archive, url).ranked(archive, method).into_iter().map(|(_, id)| id).collect()
}

fn all_fits(archive: &Archive, url: &str) -> Fits {
    let url = Url::split(url);
    let path = percent_decode(url.path);
    let (given, lacking) = (segments(&path), !digest::of_path(&path));
    let mut fits = Fits::default();
    for (row, &needed) in archive.cells(archive.root().path_digests).iter().enumerate() {
        if u32::from_le_bytes(needed) & lacking != 0 {
            continue;
        }
        let id = OperationId::new(row);
        if let Some((base, fit)) = PathTemplate::new(archive.key(archive.row(id).path)).fit_end(&given) {
            fits.add(archive, id, &url, &given[..base], fit.fixed_bytes);
        }
    }
    fits
}

/// The best fits, if variables could hold slashes, as that of a file's path does. No digest can narrow this search.
pub(crate) fn loose_fits(archive: &Archive, url: &str, method: Option<&str>) -> Vec<OperationId> {
    /// In segments. No server's own path is longer.
    const LONGEST_BASE: usize = 6;
    let url = Url::split(url);
    let path = percent_decode(url.path);
    let given = segments(&path);
    let rests: Vec<_> = (0..given.len().min(LONGEST_BASE + 1)).map(|base| given[base..].join("/")).collect();
    let mut fits = Fits::default();
    for key in paths(archive) {
        let template = PathTemplate::new(key).path.trim_matches('/');
        for (base, rest) in rests.iter().enumerate() {
            // With no fixed text, a template would fit anything.
            if let Some(fit) = Fit::of(template, rest)
                && fit.fixed_bytes > template.matches('/').count()
            {
                for id in operations_at(archive, key) {
                    fits.add(archive, id, &url, &given[..base], fit.fixed_bytes);
                }
            }
        }
    }
    fits.best(archive, method)
}

/// Whether the spec says that a variable of the operation's path may hold slashes.
pub(crate) fn takes_slashes(archive: &Archive, id: OperationId) -> bool {
    let operation = archive.row(id);
    let mut parameters = archive.get(operation.details).parameters.into_iter().map(|id| archive.get(id));
    ["{+", "+}", "*}"].iter().any(|mark| archive.key(operation.path).contains(mark))
        || parameters.any(|parameter| parameter.location == Location::Path && parameter.allows_reserved)
}

/// A server's URL, with its variables at their defaults.
pub(crate) fn default_url(archive: &Archive, server: &Server) -> String {
    let variables = server.variables.iter().filter(|variable| !archive.text(variable.default).is_empty());
    variables.fold(archive.text(server.url).to_owned(), |url, variable| {
        url.replace(&format!("{{{}}}", archive.key(variable.name)), archive.text(variable.default))
    })
}

pub(crate) struct Url<'u> {
    /// The scheme and host.
    pub origin: &'u str,
    pub path: &'u str,
    pub query: &'u str,
}

impl<'u> Url<'u> {
    pub fn split(url: &'u str) -> Self {
        let PathTemplate { path: url, query, .. } = PathTemplate::new(url);
        let first = url.split('/').next().unwrap_or(url);
        let host = url
            .find("://")
            .map(|at| at + "://".len())
            .or_else(|| (first.contains(['.', '{']) && first != url).then_some(0));
        let (origin, path) =
            url.split_at(host.map_or(0, |host| url[host..].find('/').map_or(url.len(), |at| host + at)));
        Self { origin, path, query }
    }

    /// Whether its query has `wanted`: a name, or a name with a value or a variable.
    fn has(&self, wanted: &str) -> bool {
        let name = wanted.split_once("={").map_or(wanted, |(name, _)| name);
        self.query.split('&').any(|pair| pair == wanted || pair.split('=').next() == Some(name))
    }
}

/// How well a URL fits an operation, by what counts most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Closeness {
    base: u8,
    fixed_bytes: usize,
    /// Of the pairs in the key's query and fragment, those that the URL has, less those that it lacks.
    pairs: i32,
    ends_alike: bool,
}

#[derive(Default)]
struct Fits(Vec<(Closeness, OperationId)>);

impl Fits {
    /// Adds an operation whose path fits the end of `url`, if the rest fits too.
    fn add(&mut self, archive: &Archive, id: OperationId, url: &Url<'_>, base: &[&str], fixed_bytes: usize) {
        let operation = archive.row(id);
        let key = PathTemplate::new(archive.key(operation.path));
        let has_query = key.query.split_terminator('&').all(|pair| pair.contains('{') || url.has(pair));
        if operation.role == Role::Call
            && has_query
            && let Some(base) = base_fit(archive, &operation, url.origin, base)
        {
            let pairs = key.query.split_terminator('&').chain(key.fragment.split_terminator('&'));
            let pairs = pairs.map(|pair| if url.has(pair) { 1 } else { -1 }).sum();
            let ends_alike = key.path.ends_with('/') == url.path.ends_with('/');
            self.0.push((Closeness { base, fixed_bytes, pairs, ends_alike }, id));
        }
    }

    fn best(self, archive: &Archive, method: Option<&str>) -> Vec<OperationId> {
        let ranked = self.ranked(archive, method);
        ranked.iter().take_while(|(closeness, _)| *closeness == ranked[0].0).map(|&(_, id)| id).collect()
    }

    /// Those whose paths fit best, the closest first.
    fn ranked(mut self, archive: &Archive, method: Option<&str>) -> Vec<(Closeness, OperationId)> {
        let has_method = |&(_, id): &(_, OperationId)| {
            method.is_none_or(|method| archive.row(id).method.eq_ignore_ascii_case(method))
        };
        if self.0.iter().any(has_method) {
            self.0.retain(has_method);
        }
        let of_path = |closeness: &Closeness| (closeness.base, closeness.fixed_bytes);
        let best = self.0.iter().map(|(closeness, _)| of_path(closeness)).max();
        self.0.retain(|(closeness, _)| Some(of_path(closeness)) == best);
        self.0.sort_by_key(|&(closeness, _)| std::cmp::Reverse(closeness));
        self.0
    }
}

pub(crate) fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

/// How surely `base` is the path of one of the operation's servers.
fn base_fit(archive: &Archive, operation: &Operation<'_>, origin: &str, base: &[&str]) -> Option<u8> {
    let servers = archive.get(archive.get(operation.details).servers);
    let is_base = |url: &str| {
        let url = if url.starts_with("//") { &["https:", url].concat() } else { url };
        let own = segments(Url::split(url).path);
        own.len() == base.len() && own.iter().zip(base).all(|(own, given)| Fit::of(own, given).is_some())
    };
    let is_open = servers.is_empty() || servers.iter().any(|server| archive.text(server.url).starts_with('{'));
    // A variable's default may hold slashes.
    if servers.iter().any(|server| is_base(archive.text(server.url)) || is_base(&default_url(archive, server))) {
        Some(2)
    } else if base.is_empty() {
        Some(1)
    } else {
        (is_open && !origin.is_empty()).then_some(0)
    }
}
