//! Reads and writes `openapi://` URIs. Whatever is written here reads back as the same thing.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::prose::controls::is_control;
use crate::store::pointer::{self, percent_decode};

const SCHEME: &str = "openapi://";

/// What JavaScript's `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

#[derive(Debug, PartialEq)]
pub(super) enum Uri<'u> {
    Field(Cow<'u, str>),
    /// Under `paths` or `webhooks`. With no methods, it asks for the list of them.
    Operations {
        collection: &'u str,
        key: Cow<'u, str>,
        methods: Vec<Cow<'u, str>>,
    },
    /// With no names, it asks for the list of them.
    Components {
        kind: Cow<'u, str>,
        names: Vec<Cow<'u, str>>,
    },
}

impl<'u> Uri<'u> {
    pub fn parse(uri: &'u str) -> Option<Self> {
        let mut segments = uri.strip_prefix(SCHEME)?.split('/');
        let (first, second, third) = (segments.next()?, segments.next(), segments.next());
        let values = third
            .into_iter()
            .flat_map(|values| values.split(','))
            .filter(|value| !value.is_empty())
            .map(percent_decode)
            .collect();
        match (first, second.filter(|second| !second.is_empty())) {
            _ if first.is_empty() || segments.next().is_some() => None,
            (_, None) => third.is_none().then(|| Self::Field(percent_decode(first))),
            ("paths" | "webhooks", Some(key)) => {
                Some(Self::Operations { collection: first, key: percent_decode(key), methods: values })
            }
            ("components", Some(kind)) => Some(Self::Components { kind: percent_decode(kind), names: values }),
            _ => None,
        }
    }

    pub fn values(&self) -> usize {
        match self {
            Self::Field(_) => 1,
            Self::Operations { methods: values, .. } | Self::Components { names: values, .. } => values.len(),
        }
    }
}

/// A path as `{path}` takes it: without its leading slash, unless that is all of it or doubled.
pub(super) fn encode_path(path: &str) -> percent_encoding::PercentEncode<'_> {
    utf8_percent_encode(
        path.strip_prefix('/').filter(|rest| !rest.is_empty() && !rest.starts_with('/')).unwrap_or(path),
        COMPONENT,
    )
}

/// Escapes only what would end the name, so that names in any script stay readable.
pub(super) fn encode_name(name: &str) -> Cow<'_, str> {
    let is_special = |c: char| is_control(c) || matches!(c, '/' | ',' | '%' | '#' | '?' | ' ');
    if !name.contains(is_special) {
        return name.into();
    }
    name.chars()
        .map(|c| {
            if is_special(c) {
                utf8_percent_encode(c.encode_utf8(&mut [0; 4]), NON_ALPHANUMERIC).to_string()
            } else {
                c.to_string()
            }
        })
        .collect::<String>()
        .into()
}

pub(super) fn field(name: &str) -> String {
    [SCHEME, &encode_name(name)].concat()
}

pub(super) fn path(collection: &str, key: &str) -> String {
    let key = if collection == "paths" { encode_path(key) } else { utf8_percent_encode(key, COMPONENT) };
    format!("{SCHEME}{collection}/{key}")
}

pub(super) fn operation(collection: &str, key: &str, method: &str) -> String {
    format!("{}/{}", path(collection, key), encode_name(&method.to_lowercase()))
}

pub(super) fn component_type(kind: &str) -> String {
    [SCHEME, "components/", &encode_name(kind)].concat()
}

pub(super) fn component(kind: &str, name: &str) -> String {
    [SCHEME, "components/", &encode_name(kind), "/", &encode_name(name)].concat()
}

/// Turns a reference to a component into its URI, and leaves any other as it is.
pub(super) fn relink(target: &str) -> Cow<'_, str> {
    pointer::component(target)
        .filter(|(_, name)| !name.is_empty())
        .map_or(target.into(), |(kind, name)| component(kind, &name).into())
}
