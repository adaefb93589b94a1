//! Reads a curl command into the request that it would send.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::sent::{Body, Pairs, Sent, is_placeholder};
use super::{Findings, Level, words};
use crate::request::sample::FILE;

/// The short options that say something of the request, each with its long name.
const SHORT: [(char, &str); 12] = [
    ('X', "request"),
    ('H', "header"),
    ('d', "data"),
    ('F', "form"),
    ('u', "user"),
    ('b', "cookie"),
    ('T', "upload-file"),
    ('A', "user-agent"),
    ('e', "referer"),
    ('r', "range"),
    ('G', "get"),
    ('I', "head"),
];
/// The options that take a value and do not change what the spec sees.
const OTHER_SHORT: &str = "cCDEKmoPQtUwxyYz";
const OTHER_LONG: &str = "aws-sigv4 cacert capath cert cert-type config connect-timeout connect-to continue-at cookie-jar \
    dump-header interface key key-type limit-rate max-filesize max-redirs max-time netrc-file noproxy output output-dir \
    pass proto proxy proxy-header proxy-user resolve retry retry-delay retry-max-time stderr time-cond trace trace-ascii \
    unix-socket variable write-out";

#[derive(Default)]
struct Command {
    sent: Sent,
    data: Vec<String>,
    query: Vec<String>,
    parts: Pairs,
    /// The method and the `Content-Type` that its options imply.
    method: Option<&'static str>,
    content_type: Option<&'static str>,
    has_file: bool,
    data_in_query: bool,
}

pub(super) fn parse(line: &str, findings: &mut Findings) -> Result<Sent, String> {
    let is_curl = |word: &String| matches!(word.rsplit('/').next(), Some("curl" | "curl.exe"));
    // A prompt or a variable's setting may come first.
    let mut words = words::split(line)?.into_iter().skip_while(|word| !is_curl(word));
    words.next().ok_or("there is no `curl` in it; give one command, or `method` and `url`")?;
    let mut command = Command::default();
    while let Some(word) = words.next() {
        let mut value_after = |option: &str| words.next().ok_or_else(|| format!("{option} needs a value"));
        if let Some(name) = word.strip_prefix("--") {
            if !command.set_flag(name) && takes_value(name) {
                command.set(name, value_after(&word)?, findings);
            } else if let Some((name, _)) = name.split_once('=').filter(|(name, _)| takes_value(name)) {
                command.set(name, word["--=".len() + name.len()..].to_owned(), findings);
            }
        } else if let Some(letters) = word.strip_prefix('-') {
            for (at, letter) in letters.char_indices() {
                let name = SHORT.iter().find(|(short, _)| *short == letter).map_or("", |(_, name)| name);
                if !command.set_flag(name) && (!name.is_empty() || OTHER_SHORT.contains(letter)) {
                    let joined = &letters[at + letter.len_utf8()..];
                    let value = if joined.is_empty() { value_after(&format!("-{letter}"))? } else { joined.to_owned() };
                    command.set(name, value, findings);
                    break;
                }
            }
        } else {
            command.set("url", word, findings);
        }
    }
    command.finish()
}

fn takes_value(name: &str) -> bool {
    name.starts_with("data") && !name.contains('=')
        || ["json", "form-string", "url", "url-query", "oauth2-bearer"].contains(&name)
        || SHORT.iter().any(|(_, long)| *long == name)
        || OTHER_LONG.split(' ').any(|other| other == name)
}

/// What `--data-urlencode` makes of `name=value`, `=value`, `value` or `name@file`.
fn encoded(text: &str) -> String {
    match text.split_once('=') {
        Some(("", value)) => utf8_percent_encode(value, NON_ALPHANUMERIC).to_string(),
        Some((name, value)) => format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC)),
        None => text.split_once('@').map_or_else(|| text.to_owned(), |(name, _)| format!("{name}={FILE}")),
    }
}

/// The content of a part, from what follows its name in `-F`.
fn part_content(text: &str) -> String {
    if text.starts_with(['@', '<']) {
        return FILE.to_owned();
    }
    let content = text.rsplit_once(";type=").map_or(text, |(content, _)| content);
    match content.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.split(r"\\").map(|piece| piece.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\"),
        None => content.to_owned(),
    }
}

impl Command {
    /// Whether `name` is an option with no value that matters here.
    fn set_flag(&mut self, name: &str) -> bool {
        match name {
            "get" => self.data_in_query = true,
            "head" => self.method = Some("HEAD"),
            _ => return false,
        }
        true
    }

    fn add_header(&mut self, name: &str, value: &str) {
        self.sent.headers.push((name.trim().to_owned(), value.trim().to_owned()));
    }

    fn set(&mut self, option: &str, value: String, findings: &mut Findings) {
        match option {
            "request" => self.sent.method = value,
            "url" if self.sent.url.is_empty() => self.sent.url = value,
            "url" => {
                findings.add(Level::Warning, "curl", "a stray word would be taken for a second URL; check the quotes");
                if !self.sent.url.contains("://") {
                    self.sent.url = value;
                }
            }
            "url-query" => self.query.push(encoded(&value)),
            "header" => match value.split_once(':').or_else(|| Some((value.strip_suffix(';')?, ""))) {
                Some((name, value)) => self.add_header(name, value),
                None if value.starts_with(['@', '$']) => findings.add(Level::Note, "header", "one is not checked"),
                None => findings.add(Level::Warning, "curl", "a header has no colon, so it is not sent"),
            },
            "user" | "aws-sigv4" => self.add_header("Authorization", "Basic"),
            "oauth2-bearer" => self.add_header("Authorization", "Bearer"),
            "cookie" | "user-agent" | "referer" | "range" => self.add_header(option, &value),
            "upload-file" => (self.method, self.has_file) = (Some("PUT"), true),
            "form" | "form-string" => {
                let (name, content) = value.split_once('=').unwrap_or((&value, ""));
                let content = if option == "form" { part_content(content) } else { content.to_owned() };
                self.parts.push((name.replace("%3D", "="), content));
                self.content_type = Some("multipart/form-data");
            }
            "data-urlencode" => self.data.push(encoded(&value)),
            "json" | "data" | "data-ascii" | "data-binary" | "data-raw" => {
                self.has_file |= (option != "data-raw" && value.starts_with('@')) || is_placeholder(&value);
                self.content_type = self.content_type.or((option == "json").then_some("application/json"));
                self.data.push(value);
            }
            _ => {}
        }
    }

    fn finish(mut self) -> Result<Sent, String> {
        if self.sent.url.is_empty() {
            return Err("it has no URL".into());
        }
        if !self.parts.is_empty() && !self.data.is_empty() {
            return Err("-F and -d cannot be mixed; use one of them".into());
        }
        if self.data_in_query {
            self.query.append(&mut self.data);
        }
        if !self.query.is_empty() {
            let separator = if self.sent.url.contains('?') { "&" } else { "?" };
            self.sent.url.extend([separator, &self.query.join("&")]);
        }
        let form = (!self.data.is_empty()).then_some("application/x-www-form-urlencoded");
        if let Some(implied) = self.content_type.or(form)
            && self.sent.header("Content-Type").is_none()
        {
            self.add_header("Content-Type", implied);
        }
        self.sent.body = if self.has_file {
            Some(Body::Unseen)
        } else if !self.parts.is_empty() {
            Some(Body::Parts(self.parts))
        } else {
            (!self.data.is_empty()).then(|| Body::Text(self.data.join("&")))
        };
        if self.sent.method.is_empty() {
            self.sent.method = self.method.unwrap_or(if self.sent.body.is_some() { "POST" } else { "GET" }).to_owned();
        }
        Ok(self.sent)
    }
}
