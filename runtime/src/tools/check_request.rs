use serde_json::Value as Json;

use super::{About, Tool};
use crate::bundle::Bundle;
use crate::call::{Document, Headers, call};
use crate::check::{self, Body, Sent};
use crate::prose::Refusal;
use crate::view::text;

call! {
    "check_request" => CheckRequest {
        /// A whole curl command, in quotes
        curl: Document,
        /// The HTTP method [default: GET, or POST with a body]
        method: Option<String>,
        /// The URL or the path, with its query
        url: Document,
        /// A JSON object, or lines of `Name: value`
        headers: Headers,
        /// The body as it is sent
        body: Document,
    }
}

impl Tool for CheckRequest {
    const ABOUT: About = About {
        title: "Check a request",
        description: "Check a request against the spec and get each fix; nothing is sent. \
            Give curl, or method, url, headers and body.",
        command: "check",
        help: "Check a request against the spec, without sending it",
        words: Some("CURL"),
    };

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        let archive = bundle.archive();
        let verdict = match (&self.curl.0, &self.url.0) {
            (Json::String(command), Json::Null) => check::curl_command(archive, command),
            (Json::Null, Json::String(url)) => check::request(archive, &self.sent(url)),
            _ => return Err(Refusal::new("Give either `curl`, a command line, or `url` with its `method`.")),
        };
        Ok(text::verdict(archive, &verdict))
    }

    fn says_no(text: &str) -> bool {
        text.starts_with(text::INVALID)
    }
}

impl CheckRequest {
    fn sent(&self, url: &str) -> Sent {
        let body = match &self.body.0 {
            Json::Null => None,
            Json::String(text) => Some(Body::Text(text.clone())),
            value => Some(Body::Json(value.clone())),
        };
        let method = self.method.as_deref().unwrap_or(if body.is_some() { "POST" } else { "GET" });
        Sent { method: method.trim().to_owned(), url: url.to_owned(), headers: self.headers.0.clone(), body }
    }
}
