//! Finds the operation that a request is for, or else the one that it was meant for.

use super::sent::{Body, Pairs, Sent, is_placeholder};
use super::{Findings, Level, form};
use crate::api::lookup::route_of;
use crate::api::route::{
    Url, best_fits, default_url, loose_fits, operations_at, paths, ranked_fits, segments, takes_slashes,
};
use crate::api::{Fit, PathTemplate};
use crate::model::{Archive, Location, OperationId};
use crate::prose::likeness_to;
use crate::store::pointer::percent_decode;

/// Where several operations fit a URL alike, the request is checked against this many.
const MOST_TRIED: usize = 6;
/// Segments past this many are not compared with the spec's paths.
const MOST_SEGMENTS: usize = 24;

pub(super) struct Route {
    pub id: OperationId,
    /// What the URL gives the variables of the path.
    pub variables: Pairs,
}

pub(super) fn find(archive: &Archive, sent: &Sent, findings: &mut Findings) -> Vec<Route> {
    let url = routable(&sent.url);
    let method = Some(sent.method.as_str());
    let has_method = |id: &OperationId| archive.row(*id).method.eq_ignore_ascii_case(&sent.method);
    let path = percent_decode(Url::split(&url).path);
    let given = segments(&path);
    let route = |id| Route { id, variables: variables(archive.key(archive.row(id).path), &given) };

    let fits = ranked_fits(archive, &url, method);
    if fits.iter().any(has_method) {
        let fits = picked_by_fragment(archive, sent, fits);
        check_base(archive, fits[0], &url, given.len(), findings);
        return fits.into_iter().map(route).collect();
    }
    if !fits.is_empty() {
        let routes: Vec<Route> = picked_by_fragment(archive, sent, fits).into_iter().map(route).collect();
        let methods: Vec<&str> = routes.iter().map(|route| archive.row(route.id).method).collect();
        let key = archive.key(archive.row(routes[0].id).path);
        findings.add(Level::Error, "method", format!("{key} takes {}", methods.join(" or ")));
        return routes;
    }
    // A variable may be empty at the end of a path, as that of a folder is for the root.
    let ending_empty = if path.ends_with('/') { best_fits(archive, &format!("{path}-"), method) } else { Vec::new() };
    if let Some(id) = ending_empty.into_iter().find(has_method) {
        return vec![Route { id, variables: Vec::new() }];
    }
    let near = nearest_paths(archive, &given);
    let is_typo = near.first().is_some_and(|&(distance, _)| distance < TYPO);
    for id in loose_fits(archive, &url, method).into_iter().filter(has_method) {
        let route = route(id);
        let mut spanning = route.variables.iter().filter(|(_, value)| value.contains('/'));
        if takes_slashes(archive, id) || (!is_typo && spanning.all(|(name, _)| may_span(name))) {
            if is_typo {
                findings.add(Level::Warning, "path", format!("is very like {}, which you may have meant", near[0].1));
            }
            return vec![route];
        }
    }
    let meant: Vec<OperationId> = near.iter().flat_map(|(_, key)| operations_at(archive, key)).collect();
    let meant = if meant.iter().any(has_method) { meant.into_iter().filter(has_method).collect() } else { meant };
    let names: Vec<String> = meant.iter().take(MOST_TRIED).map(|&id| route_of(archive, &archive.row(id))).collect();
    let advice = if names.is_empty() {
        "search_api finds one by words".into()
    } else {
        format!("nearest: {}", names.join(", "))
    };
    findings.add(Level::Error, "path", format!("no operation has it; {advice}"));
    let is_sure = |id: &OperationId| is_typo && archive.key(archive.row(*id).path) == near[0].1;
    meant.into_iter().take(1).filter(is_sure).map(|id| Route { id, variables: Vec::new() }).collect()
}

/// Without a variable that stands for the server, and with an encoded slash kept inside its segment.
fn routable(url: &str) -> String {
    let url = url.trim();
    let first = url.split(['/', '?']).next().unwrap_or(url);
    let url = if is_placeholder(first) { &url[first.len()..] } else { url };
    let slash = if url.is_empty() || url.starts_with('?') { "/" } else { "" };
    [slash, &url.replace("%2F", "%252F").replace("%2f", "%252F")].concat()
}

fn variables(key: &str, given: &[&str]) -> Pairs {
    // Nothing says where one variable ends and the next begins.
    if key.contains("}{") {
        return Vec::new();
    }
    let template = PathTemplate::new(key);
    let own = |fit: Fit<'_, '_>| {
        fit.captures.iter().map(|(name, text)| (name.trim_matches(['+', '*']).to_owned(), (*text).to_owned())).collect()
    };
    let loosely = |base| Fit::of(template.path.trim_matches('/'), &given[base..].join("/")).map(own);
    let fit = template.fit_end(given).map(|(_, fit)| own(fit));
    fit.or_else(|| (0..given.len().min(MOST_SEGMENTS)).find_map(loosely)).unwrap_or_default()
}

/// Whether a variable is named for something that has slashes in it.
fn may_span(name: &str) -> bool {
    const ENDINGS: [&str; 12] =
        ["path", "ref", "branch", "tag", "file", "folder", "key", "name", "parent", "resource", "scope", "uri"];
    let name = name.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| name == *ending || (name.ends_with(ending) && !matches!(*ending, "name" | "key")))
}

/// Specs tell apart the operations on one URL by a fragment such as `#X-Amz-Target=Start`, which names a header or a field.
fn picked_by_fragment(archive: &Archive, sent: &Sent, mut fits: Vec<OperationId>) -> Vec<OperationId> {
    /// Each operation is held against these fields of a form, and the one that picks it comes early.
    const MOST_FIELDS: usize = 24;
    if fits.len() > 1 {
        let mut pairs = [sent.pairs(Location::Header), sent.pairs(Location::Query)].concat();
        if let Some(Body::Text(text)) = &sent.body {
            pairs.extend(form::decode(text).into_iter().take(MOST_FIELDS));
        }
        let closeness = |id: &OperationId| {
            let (name, wanted) = PathTemplate::new(archive.key(archive.row(*id).path)).fragment.split_once('=')?;
            let (_, value) = pairs.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
            let value = &value[..value.floor_char_boundary(2 * wanted.len())];
            Some(if value == wanted { u32::MAX } else { (likeness_to(value)(wanted) * 1000.0) as u32 })
        };
        if let Some((_, best)) = fits.iter().filter_map(|id| Some((closeness(id)?, *id))).max_by_key(|fit| fit.0) {
            return vec![best];
        }
    }
    fits.truncate(MOST_TRIED);
    fits
}

/// A URL that has the server's host must have the server's path too.
fn check_base(archive: &Archive, id: OperationId, url: &str, given: usize, findings: &mut Findings) {
    let (operation, origin) = (archive.row(id), Url::split(url).origin);
    if origin.is_empty() || given > segments(PathTemplate::new(archive.key(operation.path)).path).len() {
        return;
    }
    let servers = archive.get(archive.get(operation.details).servers);
    let mut urls: Vec<String> = servers.iter().map(|server| default_url(archive, server)).collect();
    urls.retain(|own| Url::split(own).origin.eq_ignore_ascii_case(origin));
    if !urls.is_empty() && urls.iter().all(|own| !segments(Url::split(own).path).is_empty()) {
        findings.add(Level::Error, "path", format!("the URL must start with {}", urls[0]));
    }
}

/// What a missing or a surplus segment costs. Another in its place costs from a third of that to a little more.
const SEGMENT: f32 = 1.0;
/// A path this near to the one that was given is the one that was meant.
const TYPO: f32 = 0.7;

/// The few paths that the fewest changes of a segment lead to, each with that distance.
fn nearest_paths<'a>(archive: &'a Archive, given: &[&str]) -> Vec<(f32, &'a str)> {
    const MOST: usize = 3;
    /// A fixed segment that fits says more than a variable that does.
    const VARIABLE: f32 = 0.01;
    const MISSPELT: f32 = 0.3;
    const LONGEST_SEGMENT: usize = 100;
    let servers = archive.get(archive.info().servers);
    let bases: Vec<String> = servers.iter().map(|server| default_url(archive, server)).collect();
    let given = bases
        .iter()
        .filter_map(|url| given.strip_prefix(&segments(Url::split(url).path)[..]))
        .min_by_key(|rest| rest.len())
        .unwrap_or(given);
    let given = &given[..given.len().min(MOST_SEGMENTS)];
    let likenesses: Vec<_> =
        given.iter().map(|text| likeness_to(&text[..text.floor_char_boundary(LONGEST_SEGMENT)])).collect();
    let mut costs = foldhash::HashMap::<&str, Vec<f32>>::default();
    let (mut best, mut row): (Vec<(f32, &str)>, Vec<f32>) = Default::default();
    for key in paths(archive) {
        row.clear();
        row.extend((0..=given.len()).map(|count| count as f32 * SEGMENT));
        for own in PathTemplate::new(key).path.split('/').filter(|own| !own.is_empty()) {
            let cost = |at: usize| match Fit::of(own, given[at]) {
                Some(fit) => fit.captures.len() as f32 * VARIABLE,
                None => MISSPELT + (1.0 - likenesses[at](own)) * 0.9 * SEGMENT,
            };
            let costs = costs.entry(own).or_insert_with(|| (0..given.len()).map(cost).collect());
            let mut diagonal = row[0];
            row[0] += SEGMENT;
            for at in 1..row.len() {
                let least = (diagonal + costs[at - 1]).min(row[at] + SEGMENT).min(row[at - 1] + SEGMENT);
                diagonal = std::mem::replace(&mut row[at], least);
            }
        }
        let distance = row[given.len()];
        best.insert(best.partition_point(|&(closer, _)| closer <= distance), (distance, key));
        best.truncate(MOST);
    }
    let least = best.first().map_or(0.0, |&(distance, _)| distance);
    best.retain(|&(distance, _)| distance <= least + SEGMENT);
    best
}
