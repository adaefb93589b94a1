//! A typed call of a tool. Its one definition gives the tool's JSON schema, its parsing, its shell flags and the `More:`
//! lines that lead to it.
//!
//! Reading is forgiving of form: models send `"5"` for 5, and `""` or `null` for nothing.

use std::fmt::Write;

use clap::ValueEnum;
use serde_json::Value as Json;

use crate::prose::Refusal;
use crate::tree::push_quoted;

/// The longest text argument, in bytes.
pub const LONGEST_ARGUMENT: usize = 4096;

/// The longest body, URL or command to check, in bytes. A larger body is a file, which no schema describes.
const LONGEST_DOCUMENT: usize = 1 << 20;

/// The arguments that a caller sent. Reading takes out those that the tool has.
pub type Given = serde_json::Map<String, Json>;

/// One row of a tool's table of arguments.
pub(crate) struct Argument {
    pub name: String,
    /// For `--help`. A client sees the tool's description alone.
    pub help: &'static str,
    pub shape: Shape,
    pub is_required: bool,
}

pub(crate) enum Shape {
    Text,
    Object,
    /// A whole number from 1 on.
    Number {
        most: Option<u32>,
    },
    OneOf(Vec<String>),
}

pub(crate) trait Call: Sized {
    const TOOL: &'static str;

    fn arguments() -> Vec<Argument>;
    fn read(given: &mut Given) -> Result<Self, Refusal>;
    fn line(&self) -> More;
}

/// Defines a struct and its [`Call`]. Each field is an argument, under its name in camelCase, and its comment is its help.
macro_rules! call {
    ($tool:literal => $name:ident { $($(#[doc = $help:literal])+ $field:ident: $type:ty,)* }) => {
        #[derive(Clone, Default)]
        pub(super) struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
        }

        impl $crate::call::Call for $name {
            const TOOL: &'static str = $tool;

            fn arguments() -> Vec<$crate::call::Argument> {
                vec![$($crate::call::Argument {
                    name: $crate::call::camel_case(stringify!($field)).into_owned(),
                    help: concat!($($help),+).trim_ascii(),
                    shape: <$type as $crate::call::Field>::shape(),
                    is_required: <$type as $crate::call::Field>::IS_REQUIRED,
                }),*]
            }

            fn read(given: &mut $crate::call::Given) -> Result<Self, $crate::prose::Refusal> {
                Ok(Self { $($field: $crate::call::take(given, stringify!($field))?,)* })
            }

            fn line(&self) -> $crate::call::More {
                $crate::call::More::new($tool)$(.with(&$crate::call::camel_case(stringify!($field)), &self.$field))*
            }
        }
    };
}

pub(crate) use call;

pub(crate) fn camel_case(field: &str) -> std::borrow::Cow<'_, str> {
    match field.split_once('_') {
        Some((first, rest)) => [first, &rest[..1].to_ascii_uppercase(), &camel_case(&rest[1..])].concat().into(),
        None => field.into(),
    }
}

pub(crate) fn take<F: Field>(given: &mut Given, field: &str) -> Result<F, Refusal> {
    let name = camel_case(field);
    let value = given.shift_remove(&*name).unwrap_or_default();
    F::read(value).map_err(|problem| Refusal::new(format!("`{name}` {problem}")))
}

/// The type of an argument.
pub(crate) trait Field: Sized {
    const IS_REQUIRED: bool = false;

    fn shape() -> Shape;
    /// An error goes on from the argument's name.
    fn read(value: Json) -> Result<Self, String>;
    /// Writes it as JSON, or writes nothing if it was not given.
    fn write(&self, out: &mut String);
}

impl Field for Option<String> {
    fn shape() -> Shape {
        Shape::Text
    }

    fn read(value: Json) -> Result<Self, String> {
        match value {
            Json::Null => Ok(None),
            Json::String(text) if text.len() > LONGEST_ARGUMENT => {
                Err(format!("is over the limit of {LONGEST_ARGUMENT} bytes. Send a few words."))
            }
            Json::String(text) if text.trim().is_empty() => Ok(None),
            Json::String(text) => Ok(Some(text)),
            Json::Array(_) | Json::Object(_) => Err("takes one value, not a list or an object.".into()),
            scalar => Ok(Some(scalar.to_string())),
        }
    }

    fn write(&self, out: &mut String) {
        if let Some(text) = self {
            push_quoted(out, text);
        }
    }
}

impl Field for String {
    const IS_REQUIRED: bool = true;

    fn shape() -> Shape {
        Shape::Text
    }

    fn read(value: Json) -> Result<Self, String> {
        <Option<String>>::read(value)?.ok_or_else(|| "is required.".into())
    }

    fn write(&self, out: &mut String) {
        push_quoted(out, self);
    }
}

/// A text that may be long, or any JSON in its place.
#[derive(Clone, Default)]
pub(crate) struct Document(pub Json);

impl Field for Document {
    fn shape() -> Shape {
        Shape::Text
    }

    fn read(value: Json) -> Result<Self, String> {
        match value.as_str() {
            Some(text) if text.len() > LONGEST_DOCUMENT => {
                Err(format!("is over the limit of {LONGEST_DOCUMENT} bytes. Shorten its long values."))
            }
            Some("") => Ok(Self(Json::Null)),
            _ => Ok(Self(value)),
        }
    }

    fn write(&self, out: &mut String) {
        if !self.0.is_null() {
            _ = write!(out, "{}", self.0);
        }
    }
}

/// Names and values: an object, that object as text, or lines of `Name: value`.
#[derive(Clone, Default)]
pub(crate) struct Headers(pub Vec<(String, String)>);

impl Field for Headers {
    fn shape() -> Shape {
        Shape::Object
    }

    fn read(value: Json) -> Result<Self, String> {
        const MOST: usize = 1000;
        let spelled = |value: Json| if let Json::String(text) = value { text } else { value.to_string() };
        let line = |line: &str| line.split_once(':').map(|(name, value)| (name.trim().into(), value.trim().into()));
        let headers: Option<Vec<_>> = match Document::read(value)?.0 {
            Json::Null => Some(Vec::new()),
            Json::Object(fields) => Some(fields.into_iter().map(|(name, value)| (name, spelled(value))).collect()),
            Json::String(text) => match serde_json::from_str(&text) {
                Ok(object @ Json::Object(_)) => return Self::read(object),
                _ => text.trim().lines().map(line).collect(),
            },
            _ => None,
        };
        let headers = headers.filter(|headers| headers.len() <= MOST);
        headers.map(Self).ok_or_else(|| format!("takes an object of up to {MOST} names and their values."))
    }

    fn write(&self, out: &mut String) {
        Document(if self.0.is_empty() { Json::Null } else { self.0.iter().cloned().collect() }).write(out);
    }
}

/// A whole number from 1 to `MOST`, or none.
#[derive(Clone, Copy, Default)]
pub(crate) struct UpTo<const MOST: u32>(pub Option<u32>);

/// No answer has this many pages, so clients are spared the bound.
const LAST_PAGE: u32 = 100_000;
pub(crate) type Page = UpTo<LAST_PAGE>;

impl Page {
    pub fn number(self) -> usize {
        self.0.unwrap_or(1) as usize
    }
}

impl<const MOST: u32> Field for UpTo<MOST> {
    fn shape() -> Shape {
        Shape::Number { most: (MOST < LAST_PAGE).then_some(MOST) }
    }

    fn read(value: Json) -> Result<Self, String> {
        let Some(text) = <Option<String>>::read(value)? else { return Ok(Self(None)) };
        match text.trim().parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && (1.0..=f64::from(MOST)).contains(&number) => {
                Ok(Self(Some(number as u32)))
            }
            _ => Err(format!("takes a whole number from 1 to {MOST}.")),
        }
    }

    fn write(&self, out: &mut String) {
        if let Some(number) = self.0 {
            _ = write!(out, "{number}");
        }
    }
}

/// One of a few words, or none. It may come in any case, and in the plural.
#[derive(Clone, Copy)]
pub(crate) struct OneOf<T>(pub Option<T>);

impl<T> Default for OneOf<T> {
    fn default() -> Self {
        Self(None)
    }
}

fn name_of(choice: &impl ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

impl<T: ValueEnum> Field for OneOf<T> {
    fn shape() -> Shape {
        Shape::OneOf(T::value_variants().iter().map(name_of).collect())
    }

    fn read(value: Json) -> Result<Self, String> {
        let Some(text) = <Option<String>>::read(value)? else { return Ok(Self(None)) };
        T::from_str(text.trim().trim_end_matches(['s', 'S']), true).map(|choice| Self(Some(choice))).map_err(|_| {
            let mut names: Vec<String> = T::value_variants().iter().map(name_of).collect();
            let last = names.pop().unwrap_or_default();
            format!("takes {} or {last}.", names.join(", "))
        })
    }

    fn write(&self, out: &mut String) {
        self.0.as_ref().map(name_of).write(out);
    }
}

/// A call as an answer prints it, which works exactly so: the tool's name, and its arguments as JSON.
#[derive(Clone, PartialEq)]
pub(crate) struct More(String);

impl More {
    pub fn new(tool: &str) -> Self {
        Self([tool, " {}"].concat())
    }

    pub fn with(mut self, name: &str, value: &impl Field) -> Self {
        self.0.pop();
        let start = self.0.len();
        let comma = if self.0.ends_with('{') { "" } else { "," };
        self.0.extend([comma, "\"", name, "\":"]);
        let after_name = self.0.len();
        value.write(&mut self.0);
        if self.0.len() == after_name {
            self.0.truncate(start);
        }
        self.0.push('}');
        self
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
