//! JSON that mixes values of the source with our own, and its spellings.
//!
//! serde_json's own tree would round numbers past 64 bits and respell the rest.

use std::borrow::Cow;
use std::fmt::Write;

use crate::prose::controls::{is_control, may_start_control};
use crate::store::{Content, Value};

pub(crate) type Entries<'a> = Vec<(&'a str, Tree<'a>)>;

#[derive(Clone)]
pub(crate) enum Tree<'a> {
    Source(Value<'a>),
    /// A number, `true`, `false` or `null`.
    Literal(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Vec<Tree<'a>>),
    Map(Entries<'a>),
}

/// Respells the target of a `$ref`.
pub(crate) type Relink = for<'t> fn(&'t str) -> Cow<'t, str>;

fn as_written(target: &str) -> Cow<'_, str> {
    target.into()
}

impl<'a> Tree<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn literal(value: impl ToString) -> Self {
        Self::Literal(value.to_string().into())
    }

    /// Reads one level of a source value.
    pub fn open(self, relink: Relink) -> Self {
        let Self::Source(value) = self else { return self };
        let entry = |(key, child): (&'a str, Value<'a>)| match (key == "$ref").then(|| child.content()) {
            Some(Content::Reference(target)) => (key, Self::Text(relink(target))),
            _ => (key, Self::Source(child)),
        };
        match value.content() {
            Content::Null => Self::Literal("null".into()),
            Content::Bool(value) => Self::Literal(if value { "true" } else { "false" }.into()),
            Content::Number(text) => Self::Literal(text.into()),
            Content::String(text) | Content::Reference(text) => Self::Text(text.into()),
            Content::Array => Self::List(value.items().map(Self::Source).collect()),
            Content::Object => Self::Map(value.entries().map(entry).collect()),
        }
    }

    /// Reads one level, with references as the spec has them.
    pub fn opened(self) -> Self {
        self.open(as_written)
    }

    /// One line of JSON, or nothing if that would pass `limit` bytes.
    pub fn compact(self, limit: usize) -> Option<String> {
        let mut writer = Writer { out: String::new(), relink: as_written, limit };
        writer.json(self, None);
        (writer.out.len() <= limit).then_some(writer.out)
    }

    /// Whether its indented JSON stays within `limit` bytes.
    pub fn fits(self, limit: usize) -> bool {
        let mut writer = Writer { out: String::new(), relink: as_written, limit };
        writer.json(self, Some(0));
        writer.out.len() <= limit
    }

    pub fn pretty(self) -> String {
        self.json(as_written, true)
    }

    pub fn json(self, relink: Relink, pretty: bool) -> String {
        let mut writer = Writer::new(relink);
        writer.json(self, pretty.then_some(0));
        writer.out
    }

    pub fn yaml(self, relink: Relink) -> String {
        let mut writer = Writer::new(relink);
        writer.yaml(self.open(relink), 0);
        writer.out
    }

    /// For `structuredContent`, which has to be serde_json's tree.
    pub fn into_serde(self) -> serde_json::Value {
        match self {
            Self::Source(_) => self.opened().into_serde(),
            Self::Literal(text) => text.parse().unwrap_or_else(|_| text.into_owned().into()),
            Self::Text(text) => text.into_owned().into(),
            Self::List(items) => items.into_iter().map(Self::into_serde).collect(),
            Self::Map(entries) => entries.into_iter().map(|(key, value)| (key, value.into_serde())).collect(),
        }
    }
}

/// Replaces the member in its place, or adds it at the end.
pub(crate) fn set<'a>(entries: &mut Entries<'a>, name: &'a str, value: Tree<'a>) {
    match entries.iter_mut().find(|(known, _)| *known == name) {
        Some(entry) => entry.1 = value,
        None => entries.push((name, value)),
    }
}

/// Appends `text` as a JSON string, which is also a YAML one.
pub(crate) fn push_quoted(out: &mut String, text: &str) {
    out.push('"');
    let mut written = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte != b'"' && byte != b'\\' && !may_start_control(byte) {
            continue;
        }
        let Some(c) = text[at..].chars().next().filter(|&c| c.is_ascii() || is_control(c)) else { continue };
        out.push_str(&text[written..at]);
        match c {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '"' | '\\' => out.extend(['\\', c]),
            control => _ = write!(out, "\\u{:04x}", u32::from(control)),
        }
        written = at + c.len_utf8();
    }
    out.push_str(&text[written..]);
    out.push('"');
}

struct Writer {
    out: String,
    relink: Relink,
    /// Writing stops soon after this many bytes.
    limit: usize,
}

impl Writer {
    fn new(relink: Relink) -> Self {
        Self { out: String::with_capacity(4096), relink, limit: usize::MAX }
    }

    /// With no `level`, writes no white space.
    fn json(&mut self, tree: Tree<'_>, level: Option<usize>) {
        match tree {
            Tree::Source(_) => self.json(tree.open(self.relink), level),
            Tree::Literal(text) => self.out.push_str(&text),
            Tree::Text(text) => push_quoted(&mut self.out, &text),
            Tree::List(items) => self.json_members(['[', ']'], items.into_iter().map(|item| (None, item)), level),
            Tree::Map(entries) => {
                self.json_members(['{', '}'], entries.into_iter().map(|(key, value)| (Some(key), value)), level)
            }
        }
    }

    fn json_members<'a>(
        &mut self,
        [open, close]: [char; 2],
        members: impl Iterator<Item = (Option<&'a str>, Tree<'a>)>,
        level: Option<usize>,
    ) {
        let inner = level.map(|level| level + 1);
        let mut is_empty = true;
        self.out.push(open);
        for (key, value) in members {
            if self.out.len() > self.limit {
                return;
            }
            if !std::mem::take(&mut is_empty) {
                self.out.push(',');
            }
            self.new_line(inner);
            if let Some(key) = key {
                push_quoted(&mut self.out, key);
                self.out.push_str(if level.is_some() { ": " } else { ":" });
            }
            self.json(value, inner);
        }
        self.new_line(if is_empty { None } else { level });
        self.out.push(close);
    }

    fn new_line(&mut self, level: Option<usize>) {
        if let Some(level) = level {
            self.out.push('\n');
            self.indent(level);
        }
    }

    fn indent(&mut self, level: usize) {
        for _ in 0..level {
            self.out.push_str("  ");
        }
    }

    /// Writes an opened tree and a newline. The first line is already indented.
    fn yaml(&mut self, tree: Tree<'_>, level: usize) {
        match tree {
            Tree::List(items) if !items.is_empty() => {
                for (position, item) in items.into_iter().enumerate() {
                    self.indent(if position == 0 { 0 } else { level });
                    self.out.push_str("- ");
                    self.yaml(item.open(self.relink), level + 1);
                }
            }
            Tree::Map(entries) if !entries.is_empty() => {
                for (position, (key, value)) in entries.into_iter().enumerate() {
                    self.indent(if position == 0 { 0 } else { level });
                    self.yaml_line(key);
                    self.out.push(':');
                    let value = value.open(self.relink);
                    match &value {
                        Tree::List(items) if !items.is_empty() => self.new_line(Some(level + 1)),
                        Tree::Map(entries) if !entries.is_empty() => self.new_line(Some(level + 1)),
                        _ => self.out.push(' '),
                    }
                    self.yaml(value, level + 1);
                }
            }
            Tree::Text(text) if level > 0 && fits_block(&text) => {
                self.out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
                for line in text.lines() {
                    self.indent(if line.is_empty() { 0 } else { level });
                    self.out.extend([line, "\n"]);
                }
            }
            Tree::Text(text) => {
                self.yaml_line(&text);
                self.out.push('\n');
            }
            scalar => {
                self.json(scalar, None);
                self.out.push('\n');
            }
        }
    }

    /// Writes a string bare where every YAML version reads it back as that string.
    fn yaml_line(&mut self, text: &str) {
        const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
        let is_bare = text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '$' | '_'))
            && !text.ends_with([' ', ':'])
            && !text.contains(": ")
            && !text.contains(" #")
            && !text.contains(is_unprintable)
            && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword));
        if is_bare {
            return self.out.push_str(text);
        }
        let mut quoted = String::new();
        push_quoted(&mut quoted, text);
        for c in quoted.chars() {
            if is_unprintable(c) { _ = write!(self.out, "\\u{:04x}", u32::from(c)) } else { self.out.push(c) }
        }
    }
}

fn is_unprintable(c: char) -> bool {
    is_control(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether a literal block scalar with no further indicators gives `text` back.
fn fits_block(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !body.ends_with(char::is_whitespace)
        && !text.contains(|c| c != '\n' && is_unprintable(c))
}
