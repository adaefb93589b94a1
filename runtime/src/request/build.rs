//! Makes up a request for an operation: its credentials, its required parameters and a body.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::sample::{Carrier, sample};
use super::style::{joined, pairs, plain};
use super::{Header, Piece, Request, body};
use crate::api::PathTemplate;
use crate::api::route::default_url;
use crate::model::{Archive, Details, Facet, Location, Mechanism, Operation, Parameter, Server, Style, http_scheme};
use crate::prose::printable;

pub(crate) const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// What may also stand bare in a query.
const IN_QUERY: &AsciiSet =
    &UNRESERVED.remove(b',').remove(b':').remove(b'/').remove(b'@').remove(b'$').remove(b'[').remove(b']');
/// What cannot stand bare anywhere in a URL.
const IN_URL: &AsciiSet = &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

struct Builder<'a> {
    archive: &'a Archive,
    request: Request,
    path: String,
    /// What has been sent, since a spec may describe one credential as two schemes, or as a parameter too.
    sent: Vec<(Location, String)>,
}

pub(crate) fn sample_request(archive: &Archive, operation: &Operation<'_>, details: &Details) -> Request {
    let key = archive.key(operation.path);
    let path = utf8_percent_encode(key.split('#').next().unwrap_or(key), IN_URL).to_string();
    let request =
        Request { method: operation.method.to_owned(), url: base_url(archive, details), ..Request::default() };
    let mut builder = Builder { archive, request, path, sent: Vec::new() };
    for pair in PathTemplate::new(key).query.split('&') {
        builder.claim(Location::Query, pair.split('=').next().unwrap_or(pair));
    }
    let content = details.body.map(|id| archive.get(id).content).unwrap_or_default();
    if !content.is_empty() {
        builder.claim(Location::Header, "Content-Type");
    }
    builder.credentials(details);
    for parameter in details.parameters.iter().map(|&id| archive.get(id)) {
        if parameter.required && builder.claim(parameter.location, parameter.name) {
            builder.parameter(&parameter);
        }
    }
    if let Some((content_type, body)) = body::sample_body(archive, operation, &content) {
        if let Some(content_type) = content_type {
            builder.send(Location::Header, "Content-Type", Piece::Text(content_type.to_owned()));
        }
        builder.request.body = body;
    }
    builder.request.url.push(Piece::Text(builder.path));
    builder.request
}

/// The first server, with its variables at their defaults. The caller supplies what the spec leaves open.
fn base_url(archive: &Archive, details: &Details) -> Vec<Piece> {
    let servers = archive.get(details.servers);
    let is_secure_twin = |server: &&Server| {
        archive
            .text(server.url)
            .strip_prefix("https")
            .is_some_and(|rest| archive.text(servers[0].url).strip_prefix("http") == Some(rest))
    };
    let server = servers.iter().find(is_secure_twin).or(servers.first());
    let url = server.map(|server| default_url(archive, server)).unwrap_or_default();
    let url = utf8_percent_encode(url.trim_end_matches('/'), IN_URL).to_string();
    let is_host = url.starts_with(|c: char| c.is_ascii_alphanumeric())
        && url.split('/').next().is_some_and(|first| first.contains(['.', ':']));
    match url.strip_prefix("//") {
        Some(rest) => vec![Piece::Text(format!("https://{rest}"))],
        None if is_host => vec![Piece::Text(url)],
        None if url.is_empty() || url.starts_with(['/', '{']) => vec![Piece::Variable("BASE_URL"), Piece::Text(url)],
        None => vec![Piece::Variable("BASE_URL"), Piece::Text(format!("/{}", url.trim_start_matches("./")))],
    }
}

impl Builder<'_> {
    /// Notes that a name is sent, and says whether it was not already.
    fn claim(&mut self, location: Location, name: &str) -> bool {
        let key = (location, if location == Location::Header { name.to_ascii_lowercase() } else { name.to_owned() });
        let is_new = !self.sent.contains(&key);
        self.sent.push(key);
        is_new
    }

    /// Sends a name and a value in a header, a cookie or the query.
    fn send(&mut self, location: Location, name: &str, value: Piece) {
        // A line break would start another header.
        let spelled = |text: &str| match location {
            Location::Query => utf8_percent_encode(text, IN_QUERY).to_string(),
            _ => printable(text).into_owned(),
        };
        let value = if let Piece::Text(text) = value { Piece::Text(spelled(&text)) } else { value };
        match location {
            Location::Query => self.request.query.push((spelled(name), value)),
            Location::Cookie => self.request.headers.push(Header::Cookie(spelled(name), value)),
            _ => self.request.headers.push(Header::Field(spelled(name), vec![value])),
        }
    }

    fn credentials(&mut self, details: &Details) {
        let archive = self.archive;
        let security = archive.get(details.security).unwrap_or_default();
        let requirement = security.iter().find(|requirement| !requirement.is_empty());
        let mut keys = ["API_KEY", "API_KEY_2", "API_KEY_3"].into_iter().cycle();
        for credential in requirement.into_iter().flatten() {
            let word = match archive.get(credential.scheme).mechanism {
                Mechanism::ApiKey { location, name } => {
                    if self.claim(location, archive.text(name)) {
                        self.send(location, archive.text(name), Piece::Variable(keys.next().unwrap_or_default()));
                    }
                    continue;
                }
                Mechanism::Http { scheme, .. } => http_scheme(archive.text(scheme)),
                Mechanism::OAuth | Mechanism::OpenId { .. } => "Bearer",
                Mechanism::MutualTls => {
                    self.request.headers.push(Header::ClientCertificate);
                    continue;
                }
                Mechanism::Undefined => continue,
            };
            if !self.claim(Location::Header, "Authorization") {
                continue;
            }
            self.request.headers.push(match word {
                "Basic" | "Digest" => Header::Login { is_digest: word == "Digest" },
                _ => {
                    let value = vec![Piece::Text(format!("{} ", printable(word))), Piece::Variable("TOKEN")];
                    Header::Field("Authorization".into(), value)
                }
            });
        }
    }

    fn parameter(&mut self, parameter: &Parameter<'_>) {
        let archive = self.archive;
        let value = sample(archive, &parameter.examples, parameter.schema, Carrier::Text).opened();
        let schema = parameter.schema.map(|id| archive.get(id)).unwrap_or_default();
        let is_fixed = schema.values.len() == 1 || schema.facet(Facet::Default).is_some();
        let is_made_up = !is_fixed
            && parameter.examples.is_empty()
            && schema.values.is_empty()
            && schema.facet(Facet::Example).is_none();
        let is_named = |name: &str| parameter.name.eq_ignore_ascii_case(name);
        match parameter.location {
            Location::Path => {
                let placeholder = format!("{{{}}}", parameter.name);
                // An example id would pass for a real one, so only a value that is always right goes in.
                let text = match parameter.serialization.map(|how| how.style) {
                    Some(Style::Label) => format!(".{placeholder}"),
                    Some(Style::Matrix) => format!(";{}={placeholder}", parameter.name),
                    None if is_fixed => utf8_percent_encode(&joined(value, None), UNRESERVED).to_string(),
                    _ => return,
                };
                if !text.is_empty() {
                    self.path = self.path.replace(&placeholder, &text);
                }
            }
            // A server acts on these, so a made-up value would fail the call.
            Location::Header if is_made_up && (is_named("Accept") || is_named("Content-Type")) => {}
            Location::Header if is_made_up && is_named("Authorization") => {
                self.send(Location::Header, parameter.name, Piece::Variable("AUTHORIZATION"));
            }
            location if parameter.media_type.is_some() && location != Location::QueryString => {
                self.send(location, parameter.name, Piece::Text(plain(value)));
            }
            Location::Query | Location::QueryString => {
                for (name, value) in pairs(parameter.name, value, parameter.serialization) {
                    self.send(Location::Query, &name, Piece::Text(value));
                }
            }
            Location::Header | Location::Cookie => {
                self.send(parameter.location, parameter.name, Piece::Text(joined(value, parameter.serialization)))
            }
            Location::Unknown => {}
        }
    }
}
