//! What kind of thing stands at each place in a spec, for every version at once.
//!
//! It decides where a `$ref` is a reference and where it is data, and what a reference must lead to.

use ecow::EcoString;
use specbake_runtime::model::METHODS;
use specbake_runtime::store::pointer;

use super::tree::Node;

pub fn is_method(key: &str) -> bool {
    METHODS.iter().any(|method| method.eq_ignore_ascii_case(key))
}

pub fn is_extension(key: &str) -> bool {
    matches!(key.as_bytes(), [b'x' | b'X', b'-', ..])
}

pub fn component_pointer(collection: &str, name: &str) -> EcoString {
    ["#/components/", collection, "/", &pointer::escape(name)].concat().into()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Root,
    Components,
    Paths,
    PathItem,
    Operation,
    Parameter,
    Header,
    RequestBody,
    Responses,
    Response,
    MediaType,
    Encoding,
    Example,
    Link,
    Callback,
    SecurityScheme,
    /// One item of `security`, whose keys are the names of schemes.
    Requirement,
    Schema,
    Discriminator,
    /// A value of a discriminator's `mapping`: a schema's name, or a reference with no `$ref` around it.
    Mapping,
    /// Descriptions, tags, servers and the like. The standard allows no reference here, but specs have them.
    Plain,
    /// An extension that we do not know.
    Extension,
    /// An example, a default or an enum: the API's data, in which nothing is a reference.
    Data,
}

/// Each kind that has a map under `components`: that map's key, and the key that Swagger 2.0 has at the root.
pub const COMPONENTS: [(Kind, &str, Option<&str>); 11] = [
    (Kind::Schema, "schemas", Some("definitions")),
    (Kind::Parameter, "parameters", Some("parameters")),
    (Kind::Response, "responses", Some("responses")),
    (Kind::SecurityScheme, "securitySchemes", Some("securityDefinitions")),
    (Kind::RequestBody, "requestBodies", None),
    (Kind::Header, "headers", None),
    (Kind::Example, "examples", None),
    (Kind::Link, "links", None),
    (Kind::Callback, "callbacks", None),
    (Kind::PathItem, "pathItems", None),
    (Kind::MediaType, "mediaTypes", None),
];

impl Kind {
    /// What a message calls a part of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::PathItem => "path item",
            Self::Operation => "operation",
            Self::Parameter => "parameter",
            Self::Header => "header",
            Self::RequestBody => "request body",
            Self::Response => "response",
            Self::MediaType => "media type",
            Self::Example => "example",
            Self::Link => "link",
            Self::Callback => "callback",
            Self::SecurityScheme => "security scheme",
            Self::Schema => "schema",
            _ => "part",
        }
    }

    /// The key of its map under `components`, and at the root of a Swagger document.
    pub fn collection(self) -> Option<(&'static str, Option<&'static str>)> {
        COMPONENTS.iter().find(|(kind, ..)| *kind == self).map(|&(_, key, swagger)| (key, swagger))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    One(Kind),
    /// A list, or a map whose keys are the author's own names.
    Many(Kind),
}

impl Place {
    pub const ROOT: Self = Self::One(Kind::Root);
    pub const DATA: Self = Self::One(Kind::Data);

    pub fn kind(self) -> Kind {
        let (Self::One(kind) | Self::Many(kind)) = self;
        kind
    }

    /// Whether an object here has keywords and extensions for keys, and not an author's names or data.
    pub fn has_keywords(self) -> bool {
        matches!(self, Self::One(kind) if !matches!(kind, Kind::Data | Kind::Requirement))
    }

    /// The place of the member at `key`, or of an item if `key` is empty.
    pub fn child(self, key: &str) -> Self {
        use Kind::*;
        use Place::{Many, One};
        let kind = match self {
            Many(kind) => return One(kind),
            One(Data | Mapping) => return Self::DATA,
            One(kind) => kind,
        };
        match (kind, key) {
            // `items` may be a list of schemas.
            (_, "") => self,
            (Root, "paths" | "x-ms-paths") => One(Paths),
            (Root, "webhooks" | "x-webhooks") => Many(PathItem),
            (Root, "components") => One(Components),
            (Operation, "x-codeSamples" | "x-code-samples") | (Root, "x-tagGroups") => One(Plain),
            (Schema | Extension | Plain | Parameter | MediaType | Header | Response, "x-example" | "x-examples") => {
                Self::DATA
            }
            (Extension, "example" | "default" | "enum" | "const") => Self::DATA,
            (Extension, _) => self,
            (Requirement, _) => One(Plain),
            (Schema, "x-oneOf" | "x-anyOf") => Many(Schema),
            (Schema, "x-discriminator") => One(Discriminator),
            _ if is_extension(key) => One(Extension),
            (Root | Operation, "security") => Many(Requirement),
            (Root, _) => COMPONENTS
                .iter()
                .find(|(.., swagger)| *swagger == Some(key))
                .map_or(One(Plain), |&(kind, ..)| Many(kind)),
            (Components, _) => {
                COMPONENTS.iter().find(|(_, known, _)| *known == key).map_or(One(Extension), |&(kind, ..)| Many(kind))
            }
            (Paths | Callback, _) => One(PathItem),
            (Responses, _) => One(Response),
            (PathItem | Operation, "parameters") => Many(Parameter),
            (PathItem, "additionalOperations") => Many(Operation),
            (PathItem, _) if is_method(key) => One(Operation),
            (Operation, "requestBody") => One(RequestBody),
            (Operation, "responses") => One(Responses),
            (Operation, "callbacks") => Many(Callback),
            (Parameter | Header | RequestBody | Response, "content") => Many(MediaType),
            (Parameter | Header | MediaType | Response, "schema")
            | (MediaType, "itemSchema")
            | (Parameter | Header, "items") => One(Schema),
            (Parameter | Header | MediaType, "examples") => Many(Example),
            (Parameter | Header | MediaType | Schema, "example" | "examples" | "default" | "enum" | "const")
            | (Response, "examples") => Self::DATA,
            (Example, "value" | "dataValue") | (Link, "parameters" | "requestBody") => Self::DATA,
            (Response | Encoding, "headers") => Many(Header),
            (Response, "links") => Many(Link),
            (MediaType | Encoding, "encoding" | "prefixEncoding") => Many(Encoding),
            (MediaType | Encoding, "itemEncoding") => One(Encoding),
            (
                Schema,
                "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions" | "allOf" | "anyOf"
                | "oneOf" | "prefixItems",
            ) => Many(Schema),
            (
                Schema,
                "items" | "additionalProperties" | "additionalItems" | "unevaluatedProperties" | "unevaluatedItems",
            ) => One(Schema),
            (Schema, "not" | "if" | "then" | "else" | "contains" | "propertyNames" | "contentSchema") => One(Schema),
            (Schema, "discriminator") => One(Discriminator),
            (Discriminator, "mapping") => Many(Mapping),
            (Discriminator, "defaultMapping") => One(Mapping),
            (_, "scopes" | "variables" | "properties" | "dependencies" | "dependentRequired") => Many(Plain),
            _ => One(Plain),
        }
    }

    /// Calls `visit` on `node` and, where that returns true, on everything in it but data.
    pub fn walk<'n>(self, node: &'n Node, visit: &mut impl FnMut(&'n Node, Self) -> bool) {
        if self != Self::DATA && visit(node, self) {
            for (key, child) in node.entries() {
                self.child(key).walk(child, visit);
            }
            for child in node.items() {
                self.child("").walk(child, visit);
            }
        }
    }

    /// Calls `visit` on `node` and then on every container in it but data.
    pub fn walk_mut(self, node: &mut Node, visit: &mut impl FnMut(&mut Node, Self)) {
        if self != Self::DATA && (node.is_object() || node.is_array()) {
            visit(node, self);
            for (key, child) in node.entries_mut().iter_mut() {
                self.child(key).walk_mut(child, visit);
            }
            for child in node.items_mut().iter_mut() {
                self.child("").walk_mut(child, visit);
            }
        }
    }
}

/// The operations of a path item, each with its method as written.
pub fn operations(item: &Node) -> impl Iterator<Item = (&str, &Node)> {
    let standard = item.entries().iter().filter(|(key, _)| is_method(key));
    standard.chain(item.entries_of("additionalOperations")).map(|(method, operation)| (method.as_str(), operation))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Swagger2,
    V30,
    V31,
    V32,
}

impl Version {
    pub fn number(self) -> &'static str {
        ["2.0", "3.0", "3.1", "3.2"][self as usize]
    }
}
