//! The rules that tie several keys of one object together.

use specbake_runtime::model::METHODS;

use super::Validator;
use crate::bake::grammar::{Version, is_extension};
use crate::bake::tree::Node;
use crate::diagnostic::quoted;

/// Keys that cannot stand together, in each kind of object.
const EXCLUSIVE: [(&str, &str, &[&str]); 11] = [
    ("License", "identifier", &["url"]),
    ("Parameter", "example", &["examples"]),
    ("Parameter", "content", &["schema", "style", "explode", "allowReserved"]),
    ("Header", "example", &["examples"]),
    ("Header", "content", &["schema", "style", "explode"]),
    ("MediaType", "example", &["examples"]),
    ("MediaType", "encoding", &["prefixEncoding", "itemEncoding"]),
    ("Encoding", "encoding", &["prefixEncoding", "itemEncoding"]),
    ("Example", "value", &["externalValue", "dataValue", "serializedValue"]),
    ("Example", "serializedValue", &["externalValue"]),
    ("Xml", "nodeType", &["attribute", "wrapped"]),
];

fn is_token(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&b))
}

fn is_status(key: &str, allows_ranges: bool) -> bool {
    matches!(key.as_bytes(), [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9'] | b"default")
        || (allows_ranges && matches!(key.as_bytes(), [b'1'..=b'5', b'X', b'X']))
}

impl Validator<'_> {
    pub(super) fn relations(&mut self, node: &Node, kind: &str) {
        for (_, key, others) in EXCLUSIVE.iter().filter(|(own, key, _)| *own == kind && node.has(key)) {
            for other in others.iter().filter(|other| node.has(other)) {
                self.fail(node, format!("`{key}` and `{other}` cannot stand together"), "keep one of them");
            }
        }
        let version = self.version;
        match kind {
            "Root" if version >= Version::V31 => self.needs_one(node, &["paths", "components", "webhooks"]),
            "Paths" => self.keys(node, |path| path.starts_with('/'), "start a path with `/`"),
            "Responses" if node.entries().iter().all(|(key, _)| is_extension(key)) => {
                self.fail(node, "`responses` is empty".into(), "add a status code or `default`")
            }
            "Responses" => self.keys(
                node,
                |key| is_status(key, version > Version::Swagger2),
                "write a status code such as 200, a range such as 4XX, or `default`",
            ),
            "Response" | "Encoding" if version == Version::V32 => {
                if let Some(map) = node.get("headers") {
                    self.keys(map, is_token, "use a name that HTTP allows");
                }
            }
            "PathItem" | "Operation" => self.holder_of_parameters(node),
            "Parameter" => self.parameter(node),
            "Header" if version > Version::Swagger2 => self.needs_one(node, &["schema", "content"]),
            "Link" if node.has("operationRef") && node.has("operationId") => {
                self.fail(node, "a link names its operation twice".into(), "keep `operationId` or `operationRef`")
            }
            "Link" if version >= Version::V31 => self.needs_one(node, &["operationId", "operationRef"]),
            "Schema" if version != Version::V30 => self.schema_types(node),
            "SecurityScheme" => self.security_scheme(node),
            _ => {}
        }
    }

    fn needs_one(&mut self, node: &Node, keys: &[&str]) {
        if !keys.iter().any(|key| node.has(key)) {
            self.fail(node, format!("this has no `{}`", keys.join("` or `")), "add it");
        }
    }

    fn keys(&mut self, map: &Node, is_right: impl Fn(&str) -> bool, help: &str) {
        for (key, node) in map.entries().iter().filter(|(key, _)| !is_extension(key) && !is_right(key)) {
            self.fail(node, format!("{} cannot be a key here", quoted(key)), help);
        }
    }

    fn holder_of_parameters(&mut self, node: &Node) {
        let count = |location| {
            node.items_of("parameters").iter().filter(|parameter| parameter.text_of("in") == Some(location)).count()
        };
        if count("querystring") > 0 && count("querystring") + count("query") > 1 {
            self.fail(
                node,
                "a `querystring` parameter stands beside another for the query".into(),
                "describe the whole query in the one parameter",
            );
        }
        let is_other_method = |method: &str| is_token(method) && !METHODS.contains(&method);
        if let Some(map) = node.get("additionalOperations") {
            self.keys(map, is_other_method, "write a standard method as a field of the path item");
        }
    }

    fn parameter(&mut self, node: &Node) {
        let (location, name, style) =
            (node.text_of("in").unwrap_or_default(), node.text_of("name").unwrap_or_default(), node.text_of("style"));
        match (self.version, location) {
            (Version::Swagger2, "body") => self.needs_one(node, &["schema"]),
            (Version::Swagger2, _) => self.needs_one(node, &["type"]),
            (_, "querystring") => self.needs_one(node, &["content"]),
            _ => self.needs_one(node, &["schema", "content"]),
        }
        let styles: &[&str] = match location {
            "path" => &["matrix", "label", "simple"],
            "query" => &["form", "spaceDelimited", "pipeDelimited", "deepObject"],
            "cookie" => &["form", "cookie"],
            _ => &["simple"],
        };
        let may_allow_reserved = match self.version {
            Version::V31 => location == "query",
            Version::V32 => location != "header" && style != Some("cookie"),
            _ => true,
        };
        let is_new = self.version == Version::V32;
        let faults = [
            (
                location == "path" && !node.flag("required") && !(self.version >= Version::V31 && node.has("content")),
                "a path parameter is not marked as required",
                "add `required: true`",
            ),
            (
                style.is_some_and(|style| !styles.contains(&style)),
                "this `style` does not go with this `in`",
                "choose a style that the location allows",
            ),
            (node.has("allowReserved") && !may_allow_reserved, "`allowReserved` has no meaning here", "remove it"),
            (
                node.has("allowEmptyValue") && self.version >= Version::V31 && location != "query",
                "`allowEmptyValue` is for query parameters only",
                "remove it",
            ),
            (
                node.has("content") && node.entries_of("content").len() != 1,
                "a parameter's `content` must hold exactly one media type",
                "keep one",
            ),
            (
                is_new && location == "header" && !is_token(name),
                "this is not a header name that HTTP allows",
                "rename it",
            ),
            (
                is_new && location == "path" && name.contains(['{', '}']),
                "a path parameter's name holds a brace",
                "remove the braces",
            ),
        ];
        for (_, message, help) in faults.into_iter().filter(|(is_fault, ..)| *is_fault) {
            self.fail(node, message.into(), help);
        }
    }

    fn schema_types(&mut self, node: &Node) {
        let words = if self.version == Version::Swagger2 {
            "string|number|integer|boolean|array|object|null|file"
        } else {
            "string|number|integer|boolean|array|object|null"
        };
        match node.get("type") {
            Some(types) if types.is_array() => {
                for one in types.items() {
                    self.check(one, words, "type");
                }
            }
            Some(one) => self.check(one, words, "type"),
            None => {}
        }
    }

    fn security_scheme(&mut self, node: &Node) {
        let needed: &[&str] = match (node.text_of("type").unwrap_or_default(), node.text_of("flow")) {
            ("apiKey", _) => &["name", "in"],
            ("http", _) => &["scheme"],
            ("openIdConnect", _) => &["openIdConnectUrl"],
            ("oauth2", _) if self.version > Version::Swagger2 => &["flows"],
            ("oauth2", Some("implicit")) => &["authorizationUrl"],
            ("oauth2", Some("accessCode")) => &["authorizationUrl", "tokenUrl"],
            ("oauth2", _) => &["flow", "tokenUrl"],
            _ => &[],
        };
        for key in needed {
            self.needs_one(node, &[key]);
        }
    }
}
