//! Writes a request as a curl command. Spec text enters it only through [`push_word`], as one quoted word.

use percent_encoding::{AsciiSet, utf8_percent_encode};

use crate::request::sample::FILE;
use crate::request::shell::push_word;
use crate::request::style::UNRESERVED;
use crate::request::{Body, Content, Header, Part, Piece, Request};

/// What a form's field name must not hold bare. curl encodes only the value.
const IN_NAME: &AsciiSet = &UNRESERVED.remove(b'[').remove(b']');

pub(super) fn push_curl(out: &mut String, request: &Request) {
    out.push_str("curl");
    match request.method.as_str() {
        "GET" if request.body.is_none() => {}
        "HEAD" if request.body.is_none() => out.push_str(" -I"),
        method if method.bytes().all(|b| b.is_ascii_uppercase()) => out.extend([" -X ", method]),
        method => push_text(out, "-X", method.to_owned()),
    }
    push_url(out, request);
    for header in &request.headers {
        push_header(out, header);
    }
    if let Some(body) = &request.body {
        push_body(out, body);
    }
    out.push('\n');
}

fn push_option(out: &mut String, flag: &str, word: &[Piece]) {
    out.extend([" ", flag, " "]);
    push_word(out, word);
}

fn push_text(out: &mut String, flag: &str, text: String) {
    push_option(out, flag, &[Piece::Text(text)]);
}

fn push_url(out: &mut String, request: &Request) {
    let has = |pieces: &[Piece], marks: &[char]| {
        pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if text.contains(marks)))
    };
    let mut url = request.url.clone();
    for pair in &request.query {
        url.push(Piece::Text(if has(&url, &['?']) { "&" } else { "?" }.into()));
        url.extend_from_slice(pair);
    }
    // Otherwise curl reads brackets and braces as lists of URLs.
    out.push_str(if has(&url, &['[', '{']) { " -g " } else { " " });
    push_word(out, &url);
}

fn push_header(out: &mut String, header: &Header) {
    match header {
        Header::Field(name, value) => {
            // With a colon and nothing after it, curl would send no header.
            let mark = if *value == [Piece::Text(String::new())] { ";" } else { ": " };
            // A leading `@` would make curl read a file.
            let name = Piece::Text(format!("{}{mark}", name.trim_start_matches('@')));
            push_option(out, "-H", &[&[name], &value[..]].concat());
        }
        Header::Cookie(name, value) => {
            push_option(out, "-b", &[&[Piece::Text(format!("{name}="))], &value[..]].concat())
        }
        Header::Login { is_digest } => {
            let login = [Piece::variable("API_USER"), Piece::Text(":".into()), Piece::variable("API_PASSWORD")];
            push_option(out, if *is_digest { "--digest -u" } else { "-u" }, &login);
        }
        Header::ClientCertificate => push_option(out, "--cert", &[Piece::variable("CLIENT_CERT")]),
    }
}

fn push_body(out: &mut String, body: &Body) {
    match body {
        Body::Json(Content::Text(json)) => push_text(out, "--json", json.clone()),
        Body::Json(Content::File) => push_text(out, "--json", FILE.to_owned()),
        Body::Raw { content: Content::Text(json), is_json: true } if !json.starts_with('@') => {
            push_text(out, "--data-binary", json.clone())
        }
        Body::Raw { content: Content::Text(text), .. } => push_text(out, "--data-raw", text.clone()),
        Body::Raw { content: Content::File, .. } => out.extend([" --data-binary ", FILE]),
        Body::Form(pairs) => {
            for pair in pairs {
                let name = utf8_percent_encode(&pair.name, IN_NAME);
                match &pair.items[..] {
                    [value] if value == FILE => push_text(out, "--data-urlencode", format!("{name}{FILE}")),
                    [value] => push_text(out, "--data-urlencode", format!("{name}={value}")),
                    // curl would encode the separators too.
                    _ => push_text(out, "-d", format!("{name}={}", pair.encoded(UNRESERVED))),
                }
            }
        }
        Body::Multipart(parts) => {
            for part in parts {
                push_part(out, part);
            }
        }
    }
}

fn push_part(out: &mut String, part: &Part) {
    let name = part.name.replace('=', "%3D");
    match (&part.content, &part.content_type) {
        (Content::File, Some(content_type)) => push_text(out, "-F", format!("{name}={FILE};type={content_type}")),
        (Content::File, None) => push_text(out, "-F", format!("{name}={FILE}")),
        (Content::Text(text), None) => push_text(out, "--form-string", format!("{name}={text}")),
        (Content::Text(text), Some(content_type)) => {
            // In quotes, curl reads no `@`, `<` or `;` as its own.
            let quoted = text.replace('\\', r"\\").replace('"', "\\\"");
            push_text(out, "-F", format!("{name}=\"{quoted}\";type={content_type}"));
        }
    }
}
