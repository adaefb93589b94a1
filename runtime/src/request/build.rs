//! Makes up a request for an operation: its credentials, its required parameters and a body.

use percent_encoding::{AsciiSet, utf8_percent_encode};

use super::example::schema_of;
use super::sample::{Carrier, sample};
use super::style::{Pair, UNRESERVED, pairs, plain};
use super::{Body, Header, Piece, Request, body, credentials};
use crate::api::route::default_url;
use crate::api::{MediaKind, PathTemplate};
use crate::model::{Archive, Details, Facet, Location, Mechanism, Operation, Parameter, Server, Style, http_scheme};
use crate::prose::printable;
use crate::tree::Tree;

/// What may also stand bare in a query.
const IN_QUERY: &AsciiSet =
    &UNRESERVED.remove(b',').remove(b':').remove(b'/').remove(b'@').remove(b'$').remove(b'[').remove(b']');
/// What cannot stand bare anywhere in a URL.
const IN_URL: &AsciiSet = &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');
/// What `allowReserved` still leaves to encode.
const IF_RESERVED: &AsciiSet = &IN_URL.add(b'#').add(b'&').add(b'+').add(b'{').add(b'}');
/// What would end a cookie's value.
const IN_COOKIE: &AsciiSet = &IN_URL.add(b';').add(b',').add(b'\\');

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
    builder.credentials(details);
    for parameter in details.parameters.iter().map(|&id| archive.get(id)) {
        // One media type is all that such a parameter adds to those of the body.
        let is_of_body = !content.is_empty() && parameter.name.eq_ignore_ascii_case("Content-Type");
        let is_due = !is_of_body || parameter.schema.is_some_and(|id| archive.get(id).values.len() == 1);
        if parameter.required && is_due && builder.claim(parameter.location, parameter.name) {
            builder.parameter(&parameter);
        }
    }
    if let Some((content_type, body)) = body::sample_body(archive, operation, &content) {
        if let Some(content_type) = content_type {
            builder.header_unless_sent("Content-Type", &content_type);
        }
        builder.request.body = body;
    }
    match builder.request.body {
        Some(Body::Json(_)) => builder.accept(details),
        // Some servers answer 411 without it, and curl adds none.
        None if ["POST", "PUT", "PATCH"].contains(&operation.method) => {
            builder.header_unless_sent("Content-Length", "0")
        }
        _ => {}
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
        None if url.starts_with('{')
            && !url.contains("://")
            && url.split('/').next().is_some_and(|first| first.ends_with('}')) =>
        {
            vec![Piece::variable("BASE_URL"), Piece::Text(url[url.find('/').unwrap_or(url.len())..].to_owned())]
        }
        None if url.starts_with('{') => vec![Piece::Text(url)],
        None if url.is_empty() || url.starts_with('/') => vec![Piece::variable("BASE_URL"), Piece::Text(url)],
        None => vec![Piece::variable("BASE_URL"), Piece::Text(format!("/{}", url.trim_start_matches("./")))],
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

    /// Sends a name and a value in a header, a cookie or the query. The value is spelled for that place already.
    fn send(&mut self, location: Location, name: &str, value: Vec<Piece>) {
        // A line break would start another header.
        let printed = printable(name).into_owned();
        match location {
            Location::Query => {
                let name = Piece::Text(format!("{}=", utf8_percent_encode(name, IN_QUERY)));
                self.request.query.push([vec![name], value].concat());
            }
            Location::Cookie => self.request.headers.push(Header::Cookie(printed, value)),
            _ => self.request.headers.push(Header::Field(printed, value)),
        }
    }

    fn send_pair(&mut self, location: Location, pair: &Pair, allows_reserved: bool) {
        let text = match location {
            Location::Query => pair.encoded(if allows_reserved { IF_RESERVED } else { IN_QUERY }),
            Location::Cookie => pair.encoded(IN_COOKIE),
            _ => printable(&pair.value()).into_owned(),
        };
        self.send(location, &pair.name, vec![Piece::Text(text)]);
    }

    /// Sends text that is no name and value, or has them in it already.
    fn send_in_query(&mut self, text: &str, encoded: &'static AsciiSet) {
        self.request.query.push(vec![Piece::Text(utf8_percent_encode(text, encoded).to_string())]);
    }

    fn header_unless_sent(&mut self, name: &str, value: &str) {
        let is_sent = |header: &Header| matches!(header, Header::Field(own, _) if own.eq_ignore_ascii_case(name));
        if !self.request.headers.iter().any(is_sent) {
            self.send_pair(Location::Header, &Pair::one(name, value.to_owned()), false);
        }
    }

    /// curl's `--json` asks for JSON, which is wrong where success is something else.
    fn accept(&mut self, details: &Details) {
        let archive = self.archive;
        let successes = details.responses.iter().filter(|(status, _)| archive.key(*status).starts_with('2'));
        let produced: Vec<&str> =
            successes.flat_map(|&(_, id)| archive.get(id).content).map(|media| archive.key(media.media_type)).collect();
        let takes_json =
            |own: &&str| own.contains('*') || MediaKind::essence(own).eq_ignore_ascii_case("application/json");
        if let Some(first) = produced.first().filter(|_| !produced.iter().any(takes_json)) {
            self.header_unless_sent("Accept", first);
        }
    }

    fn credentials(&mut self, details: &Details) {
        let archive = self.archive;
        let security = archive.get(details.security).unwrap_or_default();
        let schemes: Vec<_> =
            credentials::preferred(archive, &security).iter().map(|one| archive.get(one.scheme)).collect();
        let keys = schemes.iter().filter(|scheme| matches!(scheme.mechanism, Mechanism::ApiKey { .. })).count();
        for scheme in &schemes {
            let word = match scheme.mechanism {
                Mechanism::ApiKey { location, name } => {
                    if self.claim(location, archive.text(name)) {
                        let value =
                            credentials::key_value(archive.text(name), archive.text(scheme.description), keys == 1);
                        self.send(location, archive.text(name), value);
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
                    let value = vec![Piece::Text(format!("{} ", printable(word))), Piece::variable("TOKEN")];
                    Header::Field("Authorization".into(), value)
                }
            });
        }
    }

    fn parameter(&mut self, parameter: &Parameter<'_>) {
        let archive = self.archive;
        let media_kind = parameter.media_type.map(|id| MediaKind::of(archive.key(id)));
        let carrier = match parameter.serialization.map(|how| how.style) {
            _ if media_kind == Some(MediaKind::Json) => Carrier::Json,
            Some(Style::DeepObject) => Carrier::DeepForm,
            _ => Carrier::Text,
        };
        let value = sample(archive, &parameter.examples, parameter.schema, carrier).opened();
        let schema = schema_of(archive, parameter.schema);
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
                    Some(Style::Matrix)
                        if parameter.serialization.is_some_and(|how| how.explode)
                            && !matches!(value, Tree::Text(_) | Tree::Literal(_)) =>
                    {
                        let spell = |pair: &Pair| {
                            format!(";{}={}", utf8_percent_encode(&pair.name, UNRESERVED), pair.encoded(UNRESERVED))
                        };
                        pairs(parameter.name, value, None).iter().map(spell).collect()
                    }
                    Some(Style::Matrix) => format!(";{}={placeholder}", parameter.name),
                    None if is_fixed => Pair::new("", value, None).encoded(if parameter.allows_reserved {
                        IF_RESERVED
                    } else {
                        UNRESERVED
                    }),
                    _ => return,
                };
                if !text.is_empty() {
                    self.path = self.path.replace(&placeholder, &text);
                }
            }
            // A server acts on these, so a made-up value would fail the call.
            Location::Header if is_made_up && (is_named("Accept") || is_named("Content-Type")) => {}
            Location::Header if is_made_up && is_named("Authorization") => {
                self.send(Location::Header, parameter.name, vec![Piece::variable("AUTHORIZATION")]);
            }
            Location::QueryString => match value {
                Tree::Map(fields) if media_kind != Some(MediaKind::Json) => {
                    for pair in fields.into_iter().flat_map(|(name, value)| pairs(name, value, None)) {
                        self.send_pair(Location::Query, &pair, false);
                    }
                }
                whole => self.send_in_query(&plain(whole), UNRESERVED),
            },
            Location::Unknown => {}
            location if media_kind.is_some() => {
                self.send_pair(location, &Pair::one(parameter.name, plain(value)), false)
            }
            // An example may show the query as it is sent.
            Location::Query if matches!(&value, Tree::Text(text) if text.starts_with(&format!("{}=", parameter.name))) =>
            {
                self.send_in_query(&plain(value), IN_URL);
            }
            Location::Header => {
                self.send_pair(Location::Header, &Pair::new(parameter.name, value, parameter.serialization), false);
            }
            location => {
                for pair in pairs(parameter.name, value, parameter.serialization) {
                    self.send_pair(location, &pair, parameter.allows_reserved);
                }
            }
        }
    }
}
