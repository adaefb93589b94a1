//! The resource templates, and completion of their arguments.

use std::borrow::Cow;

use super::{OutputFormat, PLAIN, path_item, uri};
use crate::model::{Archive, METHODS};
use crate::store::Value;
use crate::store::pointer::percent_decode;

const MOST_COMPLETIONS: usize = 100;

pub(crate) struct Template {
    pub name: &'static str,
    pub uri: &'static str,
    pub title: &'static str,
    description: &'static str,
}

pub(crate) const TEMPLATES: [Template; 5] = [
    Template {
        name: "openapi-field",
        uri: "openapi://{field}",
        title: "Top-level field",
        description: "One top-level field; paths and components give lists. Fields:",
    },
    Template {
        name: "openapi-path-methods",
        uri: "openapi://paths/{path}",
        title: "Methods of a path",
        description: "The methods of one percent-encoded path, such as pets%2F%7Bid%7D.",
    },
    Template {
        name: "openapi-operation-detail",
        uri: "openapi://paths/{path}/{method*}",
        title: "Operation",
        description: "Operations as the spec has them. Join several methods with commas.",
    },
    Template {
        name: "openapi-component-list",
        uri: "openapi://components/{type}",
        title: "Components of a type",
        description: "The names of one type of component. Types:",
    },
    Template {
        name: "openapi-component-detail",
        uri: "openapi://components/{type}/{name*}",
        title: "Component",
        description: "Components as the spec has them. Join several names with commas.",
    },
];

impl Template {
    pub fn description(&self, archive: &Archive) -> String {
        let listed = match self.name {
            "openapi-field" => Some(archive.document()),
            "openapi-component-list" => archive.document().get("components"),
            _ => return self.description.to_owned(),
        };
        format!(
            "{} {}",
            self.description,
            crate::prose::printable(&keys(listed).take(40).collect::<Vec<_>>().join(", "))
        )
    }

    pub fn media_type(&self, format: OutputFormat) -> Option<&'static str> {
        match self.name {
            "openapi-field" => None,
            _ if self.uri.ends_with("*}") => Some(format.media_type()),
            _ => Some(PLAIN),
        }
    }
}

fn keys(map: Option<Value<'_>>) -> impl Iterator<Item = &str> {
    map.into_iter().flat_map(Value::entries).map(|(key, _)| key)
}

/// The first values of `argument` that start with `typed`, and how many there are in all.
/// `chosen` gives the arguments that are already filled in.
pub(crate) fn complete<'a, 'c: 'a>(
    archive: &'a Archive,
    template: &Template,
    argument: &str,
    typed: &str,
    chosen: impl Fn(&str) -> Option<&'c str>,
) -> (Vec<String>, usize) {
    let document = archive.document();
    let takes_many = template.uri.contains(&format!("{{{argument}*}}"));
    let last_comma = if takes_many { typed.rfind(',') } else { None };
    let (earlier, typed) = typed.split_at(last_comma.map_or(0, |comma| comma + 1));
    // An escape that is still being typed, as in `pets%2`, cannot narrow anything yet.
    let whole = typed.rfind('%').filter(|at| typed.len() - at < 3).map_or(typed, |at| &typed[..at]);
    let prefix = percent_decode(whole);
    let keys_of = |map: Option<Value<'a>>, prefix: &str| {
        map.map(|map| map.keys_starting_with(prefix, MOST_COMPLETIONS)).unwrap_or_default()
    };
    let mut encode: fn(&str) -> Cow<'_, str> = uri::encode_name;
    let (values, total) = match argument {
        _ if !takes_many && !template.uri.contains(&format!("{{{argument}}}")) => Default::default(),
        "field" => keys_of(Some(document), &prefix),
        "type" => keys_of(document.get("components"), &prefix),
        "path" => {
            encode = |path| uri::encode_path(path).into();
            keys_of(document.get("paths"), &["/", prefix.strip_prefix('/').unwrap_or(&prefix)].concat())
        }
        "method" => {
            let item = chosen("path").and_then(|path| path_item(archive, "paths", &percent_decode(path)).ok());
            let mut methods = item.map_or(METHODS.to_vec(), |(.., all)| all.iter().map(|one| one.method).collect());
            methods.retain(|method| method.to_ascii_lowercase().starts_with(&prefix.to_ascii_lowercase()));
            let total = methods.len();
            (methods, total)
        }
        _ => {
            let components = document.get("components");
            let only = || if keys(components).count() == 1 { keys(components).next() } else { None };
            keys_of(chosen("type").map_or_else(only, Some).and_then(|kind| components?.get(kind)), &prefix)
        }
    };
    (values.iter().take(MOST_COMPLETIONS).map(|value| [earlier, &encode(value)].concat()).collect(), total)
}
