//! An HTTP request as a value, and how to make up one that an operation accepts. A curl command is one rendering of it.

mod body;
mod build;
mod credentials;
pub(crate) mod example;
pub(crate) mod pattern;
pub(crate) mod sample;
mod scalar;
pub(crate) mod shell;
pub(crate) mod style;

pub(crate) use self::build::sample_request;

/// Spec text, or the name of a shell variable that the caller sets.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    Variable(String),
}

impl Piece {
    pub fn variable(name: &str) -> Self {
        Self::Variable(name.to_owned())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Request {
    pub method: String,
    /// Up to its query, and percent-encoded.
    pub url: Vec<Piece>,
    /// What stands between one `&` and the next, percent-encoded.
    pub query: Vec<Vec<Piece>>,
    pub headers: Vec<Header>,
    pub body: Option<Body>,
}

#[derive(Debug)]
pub(crate) enum Header {
    Field(String, Vec<Piece>),
    Cookie(String, Vec<Piece>),
    /// A user's name and password.
    Login {
        is_digest: bool,
    },
    /// No header, but a credential all the same.
    ClientCertificate,
}

#[derive(Debug)]
pub(crate) enum Body {
    /// As `application/json`.
    Json(Content),
    Form(Vec<style::Pair>),
    Multipart(Vec<Part>),
    /// As its `Content-Type` header says.
    Raw {
        content: Content,
        is_json: bool,
    },
}

#[derive(Debug)]
pub(crate) enum Content {
    Text(String),
    /// The bytes of a file of the caller's.
    File,
}

#[derive(Debug)]
pub(crate) struct Part {
    pub name: String,
    pub content: Content,
    pub content_type: Option<String>,
}
