//! Operations, with everything that they inherit already merged in.

use wincode::{SchemaRead, SchemaWrite};

use super::archive::listed_id;
use super::{Direction, SchemaId};
use crate::store::{KeyId, ValueId, record_id};

/// The methods that a path item has fields for.
pub const METHODS: [&str; 9] = ["GET", "POST", "PUT", "DELETE", "PATCH", "OPTIONS", "HEAD", "TRACE", "QUERY"];

/// Who calls whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub enum Role {
    /// The client calls the API.
    Call,
    Webhook,
    /// The API calls back to `url`, as a result of `parent` or of so many `others`.
    Callback {
        parent: OperationId,
        others: u32,
        url: KeyId,
    },
}

impl Role {
    /// Which fields its request and its response carry. What the API sends has the `readOnly` ones, whoever calls.
    pub fn directions(self) -> [Direction; 2] {
        match self {
            Self::Call => [Direction::Request, Direction::Response],
            Self::Webhook | Self::Callback { .. } => [Direction::Response, Direction::Request],
        }
    }
}

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Operation<'a> {
    pub role: Role,
    /// As it goes on the wire.
    pub method: &'a str,
    /// The path, or the name of a webhook or callback.
    pub path: KeyId,
    pub operation_id: Option<ValueId>,
    /// Whether no other operation has this `operationId`.
    pub id_is_unique: bool,
    /// A unique id for a webhook or callback, which has no path to be named by.
    pub made_id: Option<String>,
    pub summary: Option<ValueId>,
    pub description: Option<ValueId>,
    pub deprecated: bool,
    pub details: DetailsId,
    /// The operation object in the source, and its path item.
    pub source: ValueId,
    pub source_item: ValueId,
}
listed_id!(OperationId => Operation<'a>, in operations);

/// The part of an operation that a search hit does not need.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Details {
    pub tags: Vec<ValueId>,
    pub docs_url: Option<ValueId>,
    /// What the path item says, where the operation has a description of its own.
    pub path_description: Option<ValueId>,
    pub servers: ServersId,
    pub security: SecurityId,
    pub parameters: Vec<ParameterId>,
    pub body: Option<PayloadId>,
    pub responses: Vec<(KeyId, PayloadId)>,
    pub callbacks: Vec<OperationId>,
    pub samples: Vec<CodeSample>,
}
record_id!(DetailsId => Details);

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Server {
    pub url: ValueId,
    pub description: Option<ValueId>,
    pub variables: Vec<Variable>,
}
record_id!(ServersId => Vec<Server>);

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Variable {
    pub name: KeyId,
    pub default: Option<ValueId>,
    pub choices: Vec<ValueId>,
    pub description: Option<ValueId>,
}

/// One way to be let in: every credential of it. An empty one lets anybody in.
pub type Requirement = Vec<Credential>;
record_id!(SecurityId => Option<Vec<Requirement>>);

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Credential {
    pub scheme: SchemeId,
    pub scopes: Vec<ValueId>,
}

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Scheme {
    pub name: KeyId,
    pub mechanism: Mechanism,
    pub description: Option<ValueId>,
    pub flows: Vec<Flow>,
}
record_id!(SchemeId => Scheme);
record_id!(SchemesId => Vec<SchemeId>);

/// How a credential travels.
#[derive(Clone, Copy, Debug, SchemaRead, SchemaWrite)]
pub enum Mechanism {
    ApiKey {
        location: Location,
        name: ValueId,
    },
    Http {
        scheme: ValueId,
        format: Option<ValueId>,
    },
    OAuth,
    OpenId {
        url: Option<ValueId>,
    },
    MutualTls,
    /// The spec names the scheme but does not say what it is.
    Undefined,
}

/// The word that opens an `Authorization` header, which specs write in lower case and servers may not accept so.
pub(crate) fn http_scheme(written: &str) -> &str {
    ["Bearer", "Basic", "Digest"].into_iter().find(|known| known.eq_ignore_ascii_case(written)).unwrap_or(written)
}

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Flow {
    pub name: KeyId,
    pub urls: Vec<(KeyId, ValueId)>,
    pub scopes: Vec<(KeyId, ValueId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SchemaRead, SchemaWrite)]
pub enum Location {
    Path,
    Query,
    QueryString,
    Header,
    Cookie,
    /// The spec does not say, or the parameter is a broken reference.
    Unknown,
}

impl Location {
    /// The location that a parameter's `in` names.
    pub fn named(name: Option<&str>) -> Self {
        const NAMES: [(&str, Location); 5] = [
            ("path", Location::Path),
            ("query", Location::Query),
            ("querystring", Location::QueryString),
            ("header", Location::Header),
            ("cookie", Location::Cookie),
        ];
        let name = name.unwrap_or_default().trim();
        NAMES
            .into_iter()
            .find(|(known, _)| name.eq_ignore_ascii_case(known))
            .map_or(Self::Unknown, |(_, location)| location)
    }
}

/// How an array or object is written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    Spaces,
    Pipes,
    Tabs,
    DeepObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, SchemaRead, SchemaWrite)]
pub struct Serialization {
    pub style: Style,
    pub explode: bool,
}

/// A parameter, or a header of a response.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub location: Location,
    pub required: bool,
    pub deprecated: bool,
    pub allows_reserved: bool,
    pub description: Option<ValueId>,
    pub schema: Option<SchemaId>,
    /// Set only where it is not the location's default.
    pub serialization: Option<Serialization>,
    pub media_type: Option<KeyId>,
    pub examples: Vec<Example>,
}
record_id!(ParameterId => Parameter<'a>);

/// A request body or a response.
#[derive(Debug, Default, SchemaRead, SchemaWrite)]
pub struct Payload {
    pub description: Option<ValueId>,
    pub required: bool,
    pub headers: Vec<ParameterId>,
    pub content: Vec<Media>,
    /// The reference that should have led to it.
    pub unresolved: Option<ValueId>,
}
record_id!(PayloadId => Payload);

#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct Media {
    pub media_type: KeyId,
    pub schema: Option<SchemaId>,
    /// Whether `schema` describes each item of a stream.
    pub streamed: bool,
    pub encodings: Vec<Encoding>,
    pub examples: Vec<Example>,
}

/// How one field of a form is sent.
#[derive(Clone, Debug, PartialEq, SchemaRead, SchemaWrite)]
pub struct Encoding {
    pub field: KeyId,
    pub content_type: Option<ValueId>,
    pub serialization: Option<Serialization>,
}

#[derive(Clone, Copy, Debug, PartialEq, SchemaRead, SchemaWrite)]
pub struct Example {
    pub name: Option<KeyId>,
    pub summary: Option<ValueId>,
    pub value: Option<ValueId>,
    /// Where the value is kept, if not in the spec.
    pub url: Option<ValueId>,
}

/// A call written with the API's own SDK.
#[derive(Debug, SchemaRead, SchemaWrite)]
pub struct CodeSample {
    pub language: Option<ValueId>,
    pub label: Option<ValueId>,
    pub source: ValueId,
}
