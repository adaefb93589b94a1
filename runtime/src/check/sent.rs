//! A request as a caller gave it, however wrong.

use serde_json::Value as Json;

use super::form;
use crate::api::route::Url;
use crate::model::Location;

/// Names and values, in the order in which they were written.
pub(super) type Pairs = Vec<(String, String)>;

#[derive(Default)]
pub(crate) struct Sent {
    pub method: String,
    pub url: String,
    pub headers: Pairs,
    pub body: Option<Body>,
}

pub(crate) enum Body {
    Text(String),
    /// For a form, it stands for the fields.
    Json(Json),
    Parts(Pairs),
    /// A file or a variable holds it.
    Unseen,
}

impl Sent {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// What it has in the query, the headers or the cookies.
    pub(super) fn pairs(&self, location: Location) -> Pairs {
        match location {
            Location::Query => form::decode(Url::split(&self.url).query),
            Location::Header => self.headers.clone(),
            Location::Cookie => {
                let lines = self.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("Cookie"));
                lines.flat_map(|(_, line)| line.split(';')).flat_map(|cookie| form::decode(cookie.trim())).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Whether a text stands for a value that the caller fills in later: `$ID`, `${ID}`, `$(date)`, `{id}` or `<id>`.
pub(super) fn is_placeholder(text: &str) -> bool {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '+'))
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.+*".contains(&byte))
    };
    let within = |open, close| text.strip_prefix(open).and_then(|rest: &str| rest.strip_suffix(close));
    [within("{", "}"), within("{{", "}}"), within("<", ">"), text.strip_prefix('$')].into_iter().flatten().any(is_name)
        || within("${", "}").or(within("$(", ")")).is_some()
}
