//! Reads the names and values of a query, a form or a multipart body into a tree.

use serde_json::{Map, Value as Json};

use super::sent::Pairs;
use crate::request::sample::FILE;
use crate::store::pointer::percent_decode;

/// Brackets past this many are part of a name.
const DEEPEST: usize = 32;

pub(super) fn decode(text: &str) -> Pairs {
    let plain = |text: &str| percent_decode(&text.replace('+', " ")).into_owned();
    let pairs = text.split('&').filter(|pair| !pair.is_empty()).map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    pairs.map(|(name, value)| (plain(name), plain(value))).collect()
}

/// The parts of a multipart body as it goes on the wire, if it starts with a boundary.
pub(super) fn parts(text: &str) -> Option<Pairs> {
    let boundary = text.trim_start().lines().next().filter(|line| line.starts_with("--"))?;
    let mut parts = Vec::new();
    for part in text.replace("\r\n", "\n").split(boundary) {
        let Some((head, content)) = part.split_once("\n\n") else { continue };
        let name = head.split([';', '\n']).find_map(|field| field.trim().strip_prefix("name="))?;
        let content = if head.contains("filename=") { FILE } else { content.strip_suffix('\n').unwrap_or(content) };
        parts.push((name.trim_matches('"').to_owned(), content.to_owned()));
    }
    Some(parts)
}

/// `a[b]=1` nests, unless the spec has that very name. A name that repeats, or ends in `[]`, makes a list.
pub(super) fn tree(pairs: Pairs, is_declared: impl Fn(&str) -> bool) -> Map<String, Json> {
    let mut root = Json::Object(Map::new());
    for (name, value) in pairs {
        let mut steps = vec![name.as_str()];
        if !is_declared(&name)
            && let Some((first, rest)) = name.strip_suffix(']').and_then(|name| name.split_once('['))
        {
            steps = [first].into_iter().chain(rest.splitn(DEEPEST, "][")).collect();
        }
        insert(&mut root, &steps, value.into());
    }
    if let Json::Object(fields) = root { fields } else { Map::new() }
}

fn insert(place: &mut Json, steps: &[&str], value: Json) {
    match (steps, &mut *place) {
        ([], Json::Null) => *place = value,
        ([] | [""], Json::Array(items)) => items.push(value),
        (["", ..], Json::Null) => {
            *place = Json::Array(Vec::new());
            insert(place, steps, value);
        }
        // `a[][b]` goes on with the last item until a name repeats.
        (["", rest @ ..], Json::Array(items)) => match items.last_mut() {
            Some(last) if last.is_object() && (rest.len() > 1 || last.get(rest[0]).is_none()) => {
                insert(last, rest, value)
            }
            _ => {
                let mut item = Json::Null;
                insert(&mut item, rest, value);
                items.push(item);
            }
        },
        ([_, ..], Json::Null) => {
            *place = Json::Object(Map::new());
            insert(place, steps, value);
        }
        ([step, rest @ ..], Json::Object(fields)) => insert(fields.entry(*step).or_insert(Json::Null), rest, value),
        (_, Json::Array(items)) => items.push(value),
        _ => *place = Json::Array(vec![place.take(), value]),
    }
}
