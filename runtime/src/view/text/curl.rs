//! Writes a curl command for an operation. Spec text enters it only through [`push_word`], as one quoted word.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::access::http_scheme;
use super::entry::fields;
use super::sample::{Carrier, FILE, is_file, sample};
use super::serialize::{LONGEST_BODY, essence, joined, pairs, plain};
use super::shell::{Piece, push_word};
use crate::archive::Archive;
use crate::model::{Details, Encoding, Facet, Location, Mechanism, Media, Operation, Parameter, Server, Style, Types};
use crate::view::route::{Url, default_url};
use crate::view::tree::Tree;

const UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
/// What may also stand bare in a query.
const IN_QUERY: &AsciiSet =
    &UNRESERVED.remove(b',').remove(b':').remove(b'/').remove(b'@').remove(b'$').remove(b'[').remove(b']');
/// What cannot stand bare anywhere in a URL.
const IN_URL: &AsciiSet = &percent_encoding::CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

struct Command<'a> {
    archive: &'a Archive,
    query: Vec<Piece>,
    options: String,
    /// What has been sent, since a spec may describe one credential as two schemes, or as a parameter too.
    sent: Vec<(Location, String)>,
}

pub(super) fn push_curl(archive: &Archive, out: &mut String, operation: &Operation<'_>, details: &Details) {
    let mut command = Command { archive, query: Vec::new(), options: String::new(), sent: Vec::new() };
    let template = archive.key(operation.path);
    let mut path = utf8_percent_encode(template.split('#').next().unwrap_or(template), IN_URL).to_string();
    let body = details.body.map(|id| archive.get(id).content).unwrap_or_default();
    let in_path = Url::split_path(template).query.split('&').filter_map(|pair| pair.split('=').next());
    command.sent.extend(in_path.map(|name| (Location::Query, name.to_owned())));
    command.sent.extend((!body.is_empty()).then(|| (Location::Header, "content-type".to_owned())));
    command.credentials(details);
    for parameter in details.parameters.iter().map(|&id| archive.get(id)).filter(|parameter| parameter.required) {
        if command.is_new(parameter.location, parameter.name) {
            command.parameter(&parameter, &mut path);
        }
    }
    let is_json = |media: &&Media| archive.key(media.media_type) == "application/json";
    // A JSON Patch is an array, so an object must be meant for the other media types.
    let is_sound = |media: &&Media| {
        archive.key(media.media_type) != "application/json-patch+json"
            || media.schema.is_none_or(|id| !archive.get(id).types.has(Types::OBJECT))
    };
    let media = body.iter().find(is_json).or_else(|| body.iter().find(is_sound)).or(body.first());
    // Some specs give every read an empty form as its body.
    let is_read = matches!(operation.method, "GET" | "HEAD");
    let has_body = media
        .filter(|media| !is_read || media.schema.is_some_and(|id| archive.get(id).structure.is_some()))
        .is_some_and(|media| command.body(media));

    out.push_str("curl ");
    match operation.method {
        "GET" if !has_body => {}
        "HEAD" if !has_body => out.push_str("-I "),
        method if method.bytes().all(|b| b.is_ascii_uppercase()) => out.extend(["-X ", method, " "]),
        method => {
            out.push_str("-X ");
            push_word(out, &[Piece::Text(method.to_owned())]);
            out.push(' ');
        }
    }
    if let Some(Piece::Text(first)) = command.query.first_mut().filter(|_| !path.contains('?')) {
        first.replace_range(..1, "?");
    }
    let mut url = base_url(archive, details);
    url.push(Piece::Text(path));
    url.append(&mut command.query);
    if url.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains(['[', '{']))) {
        out.push_str("-g ");
    }
    push_word(out, &url);
    out.extend([&command.options, "\n"]);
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

impl Command<'_> {
    fn option(&mut self, flag: &str, word: &[Piece]) {
        self.options.extend([" ", flag, " "]);
        push_word(&mut self.options, word);
    }

    fn is_new(&mut self, location: Location, name: &str) -> bool {
        let key = (location, if location == Location::Header { name.to_ascii_lowercase() } else { name.to_owned() });
        let is_new = !self.sent.contains(&key);
        self.sent.push(key);
        is_new
    }

    fn text_option(&mut self, flag: &str, text: String) {
        self.option(flag, &[Piece::Text(text)]);
    }

    /// Sends a name and a value in a header, a cookie or the query.
    fn send(&mut self, location: Location, name: &str, value: Piece) {
        // A line break would start another header, and a leading `@` would make curl read a file.
        let one_line = |text: &str| text.replace(char::is_control, " ");
        let value = match value {
            Piece::Text(text) if location == Location::Query => {
                Piece::Text(utf8_percent_encode(&text, IN_QUERY).to_string())
            }
            Piece::Text(text) => Piece::Text(one_line(&text)),
            variable => variable,
        };
        match location {
            Location::Query => {
                self.query.extend([Piece::Text(format!("&{}=", utf8_percent_encode(name, IN_QUERY))), value])
            }
            Location::Cookie => self.option("-b", &[Piece::Text(one_line(name) + "="), value]),
            _ => self.option("-H", &[Piece::Text(one_line(name.trim_start_matches('@')) + ": "), value]),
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
                    if self.is_new(location, archive.text(name)) {
                        self.send(location, archive.text(name), Piece::Variable(keys.next().unwrap_or_default()));
                    }
                    continue;
                }
                Mechanism::Http { scheme, .. } => http_scheme(archive.text(scheme)),
                Mechanism::OAuth | Mechanism::OpenId { .. } => "Bearer",
                Mechanism::MutualTls => {
                    self.option("--cert", &[Piece::Variable("CLIENT_CERT")]);
                    continue;
                }
                Mechanism::Undefined => continue,
            };
            if !self.is_new(Location::Header, "Authorization") {
                continue;
            }
            let login = [Piece::Variable("API_USER"), Piece::Text(":".into()), Piece::Variable("API_PASSWORD")];
            match word {
                "Basic" => self.option("-u", &login),
                "Digest" => self.option("--digest -u", &login),
                _ => self.option(
                    "-H",
                    &[
                        Piece::Text(format!("Authorization: {} ", word.replace(char::is_control, " "))),
                        Piece::Variable("TOKEN"),
                    ],
                ),
            }
        }
    }

    fn parameter(&mut self, parameter: &Parameter<'_>, path: &mut String) {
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
                    *path = path.replace(&placeholder, &text);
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

    /// Adds the body, and says whether there is one.
    fn body(&mut self, media: &Media) -> bool {
        let archive = self.archive;
        let media_type = archive.key(media.media_type);
        let essence = essence(media_type);
        let is_form = essence == "application/x-www-form-urlencoded";
        let is_json = essence.ends_with("json") || essence == "*/*";
        let is_deep = |encoding: &Encoding| encoding.serialization.is_some_and(|how| how.style == Style::DeepObject);
        let carrier = if is_json {
            Carrier::Json
        } else if is_form && media.encodings.iter().any(is_deep) {
            Carrier::DeepForm
        } else {
            Carrier::Text
        };
        let value = sample(archive, &media.examples, media.schema, carrier).opened();
        let is_whole_file = media.schema.is_some_and(|id| is_file(archive, &archive.get(id)));
        let before = self.options.len();
        match value {
            Tree::Map(entries) if is_form => {
                for (field, value) in entries {
                    let encoding = media.encodings.iter().find(|encoding| archive.key(encoding.field) == field);
                    let serialization = encoding.and_then(|encoding| encoding.serialization);
                    let value = value.opened();
                    let is_object = matches!(value, Tree::Map(_)) && serialization.is_none();
                    for (name, value) in if is_object {
                        vec![(field.to_owned(), plain(value))]
                    } else {
                        pairs(field, value, serialization)
                    } {
                        let name = utf8_percent_encode(&name, const { &UNRESERVED.remove(b'[').remove(b']') });
                        self.text_option("--data-urlencode", format!("{name}={value}"));
                    }
                }
            }
            Tree::Map(entries) if essence.starts_with("multipart/") => {
                if essence != "multipart/form-data" {
                    self.send(Location::Header, "Content-Type", Piece::Text(essence.to_owned()));
                }
                self.multipart(media, entries);
            }
            // The spec does not name the part, but only `-F` writes the boundaries.
            _ if essence == "multipart/form-data" && !media_type.contains("boundary=") => {
                self.text_option("-F", format!("{{name}}={FILE}"))
            }
            value if is_json && !is_whole_file => {
                let json = value.compact(LONGEST_BODY).unwrap_or_else(|| FILE.to_owned());
                if matches!(essence, "application/json" | "*/*") || essence.contains('*') {
                    self.text_option("--json", json);
                } else {
                    self.send(Location::Header, "Content-Type", Piece::Text(media_type.to_owned()));
                    self.text_option("--data-binary", json);
                }
            }
            value => {
                let media_type = if essence.contains('*') { "application/octet-stream" } else { media_type };
                self.send(Location::Header, "Content-Type", Piece::Text(media_type.to_owned()));
                match value {
                    Tree::Text(text)
                        if !is_whole_file && (essence.starts_with("text/") || !media.examples.is_empty()) =>
                    {
                        self.text_option("--data-raw", text.into_owned())
                    }
                    _ => self.options.extend([" --data-binary ", FILE]),
                }
            }
        }
        self.options.len() > before
    }

    fn multipart(&mut self, media: &Media, entries: Vec<(&str, Tree<'_>)>) {
        let archive = self.archive;
        let fields =
            media.schema.and_then(|id| archive.get(id).structure).map(|id| fields(archive, id)).unwrap_or_default();
        let files = fields.iter().filter(|field| field.schema.is_some_and(|id| is_file(archive, &archive.get(id))));
        let files: Vec<&str> = files.map(|field| archive.key(field.name)).collect();
        let part_name = |name: &str| name.replace('=', "%3D");
        // An upload with no file in it shows nothing, even where the spec does not require one.
        if let Some(file) = files.first().filter(|_| !entries.iter().any(|(name, _)| files.contains(name))) {
            self.text_option("-F", format!("{}={FILE}", part_name(file)));
        }
        for (name, value) in entries {
            let encoding = media.encodings.iter().find(|encoding| archive.key(encoding.field) == name);
            let serialization = encoding.and_then(|encoding| encoding.serialization);
            let values = match value.opened() {
                Tree::List(items) if serialization.is_none_or(|how| how.explode) => items,
                list @ Tree::List(_) => vec![Tree::text(joined(list, serialization))],
                one => vec![one],
            };
            let is_token = |text: &&str| {
                text.contains('/') && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"/+-.".contains(&b))
            };
            let stated = encoding.map(|encoding| archive.text(encoding.content_type)).filter(is_token);
            for value in values.into_iter().map(Tree::opened) {
                let is_object = matches!(value, Tree::Map(_));
                let content_type = stated.or(is_object.then_some("application/json"));
                // A part that is neither text nor JSON can only come from a file.
                let is_binary = is_object && stated.is_some_and(|stated| !stated.ends_with("json"));
                let value = if is_binary { FILE.to_owned() } else { plain(value) };
                if let Some(content_type) = content_type.filter(|_| value != FILE && !files.contains(&name)) {
                    // In quotes, curl reads no `@`, `<` or `;` as its own.
                    let quoted = value.replace('\\', r"\\").replace('"', "\\\"");
                    self.text_option("-F", format!("{}=\"{quoted}\";type={content_type}", part_name(name)));
                    continue;
                }
                let is_file = value == FILE || files.contains(&name);
                self.text_option(
                    if is_file { "-F" } else { "--form-string" },
                    format!("{}={}", part_name(name), if is_file { FILE } else { &value }),
                );
            }
        }
    }
}
