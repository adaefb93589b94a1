//! The tools, one to a file. To add one, write its `Call` and its `Tool`, and list it in `TOOLS`.

mod check_request;
mod get_api;
mod get_guide;
mod get_overview;
mod get_schema;
mod links;
mod list_groups;
mod search_api;

use clap::ValueEnum;

use crate::bundle::Bundle;
use crate::call::{Argument, Call};
pub use crate::call::{Given, LONGEST_ARGUMENT};
use crate::prose::{Refusal, clip, nearest, printable, printable_lines};
use crate::tree::{Entries, Tree};

pub(crate) const TOOLS: &[Definition] = &[
    Definition::of::<search_api::SearchApi>(),
    Definition::of::<get_api::GetApi>(),
    Definition::of::<get_schema::GetSchema>(),
    Definition::of::<check_request::CheckRequest>(),
    Definition::of::<list_groups::ListGroups>(),
    Definition::of::<get_overview::GetOverview>(),
    Definition::of::<get_guide::GetGuide>(),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ToolFormat {
    /// Compact text for agents
    #[default]
    Text,
    /// The JSON shapes of openapi-docs-mcp
    Json,
}

/// What clients and shells are told of a tool.
pub(crate) struct About {
    pub title: &'static str,
    /// Every client pays for these bytes in every conversation.
    pub description: &'static str,
    /// Its name in a shell, and its line of `--help`.
    pub command: &'static str,
    pub help: &'static str,
    /// What `--help` calls the first argument, if a shell takes that as bare words.
    pub words: Option<&'static str>,
}

trait Tool: Call {
    const ABOUT: About;

    /// Whether this server has a use for it.
    fn is_listed(_: &Bundle) -> bool {
        true
    }

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal>;

    /// Whether an answer is one for which a shell's command exits with 1.
    fn says_no(_: &str) -> bool {
        false
    }

    /// The answer in [`ToolFormat::Json`], where openapi-docs-mcp has a shape for it.
    fn json<'b>(&self, _: &'b Bundle) -> Option<Result<Entries<'b>, Refusal>> {
        None
    }

    /// What a refusal in JSON holds beside its `error`.
    fn json_hints(_: &Bundle) -> Entries<'_> {
        Vec::new()
    }
}

/// A tool with its type erased.
pub(crate) struct Definition {
    pub name: &'static str,
    pub about: About,
    pub arguments: fn() -> Vec<Argument>,
    pub is_listed: fn(&Bundle) -> bool,
    run: fn(&Bundle, Given, ToolFormat) -> Answer,
}

impl Definition {
    const fn of<T: Tool>() -> Self {
        Self { name: T::TOOL, about: T::ABOUT, arguments: T::arguments, is_listed: T::is_listed, run: run::<T> }
    }

    pub fn call(&self, bundle: &Bundle, arguments: Given, format: ToolFormat) -> Answer {
        (self.run)(bundle, arguments, format)
    }
}

/// What a tool gives back.
#[derive(Debug)]
pub struct Answer {
    pub text: String,
    /// The same as a tree, in [`ToolFormat::Json`].
    pub structured: Option<serde_json::Value>,
    pub is_error: bool,
    /// The call worked, and its answer is no.
    pub says_no: bool,
}

impl From<Result<String, Refusal>> for Answer {
    fn from(result: Result<String, Refusal>) -> Self {
        Self {
            is_error: result.is_err(),
            text: result.unwrap_or_else(Refusal::into_text),
            structured: None,
            says_no: false,
        }
    }
}

/// Nothing, if no tool has this name.
pub fn call(bundle: &Bundle, tool: &str, arguments: Given, format: ToolFormat) -> Option<Answer> {
    let definition = TOOLS.iter().find(|definition| definition.name == tool)?;
    Some(definition.call(bundle, arguments, format))
}

fn run<T: Tool>(bundle: &Bundle, mut given: Given, format: ToolFormat) -> Answer {
    let mut says_no = false;
    let answer = T::read(&mut given).and_then(|call| {
        // Prose keeps its lines, so it has not been through `printable` as names have.
        let mut text = || call.text(bundle).map(printable_lines).inspect(|text| says_no = T::says_no(text));
        match format {
            ToolFormat::Text => text().map(Shaped::Text),
            ToolFormat::Json => {
                call.json(bundle).unwrap_or_else(|| Ok(vec![("text", Tree::text(text()?))])).map(Shaped::Json)
            }
        }
    });
    let note = note_on_ignored::<T>(&given);
    let note_in_json = note.clone().map(|note| ("note", Tree::text(note)));
    match answer {
        Ok(Shaped::Text(text)) => Answer { says_no, ..Ok(with_note(text, note)).into() },
        Ok(Shaped::Json(mut entries)) => {
            entries.extend(note_in_json);
            let tree = Tree::Map(entries);
            Answer { text: tree.clone().pretty(), structured: Some(tree.into_serde()), is_error: false, says_no }
        }
        Err(refusal) => {
            let text = with_note(refusal.into_text(), note);
            let json =
                || Tree::Map([vec![("error", Tree::text(text.clone()))], T::json_hints(bundle)].concat()).into_serde();
            Answer { structured: (format == ToolFormat::Json).then(json), text, is_error: true, says_no }
        }
    }
}

enum Shaped<'b> {
    Text(String),
    Json(Entries<'b>),
}

/// Names the arguments that the tool does not have. The answer is given all the same, since some clients add their own.
fn note_on_ignored<T: Tool>(unread: &Given) -> Option<String> {
    /// Together these keep the note within the room that each page leaves for it.
    const MOST_NAMED: usize = 2;
    const LONGEST_NAME: usize = 24;
    if unread.is_empty() {
        return None;
    }
    let arguments = T::arguments();
    let mut names = Vec::new();
    for name in unread.keys().take(MOST_NAMED) {
        let name = clip(name, LONGEST_NAME);
        let near = nearest(&name, arguments.iter().map(|argument| argument.name.as_str()), 1).concat();
        names.push(format!("`{}` (nearest: `{near}`)", printable(&name)));
    }
    let others = if unread.len() > MOST_NAMED { ", …" } else { "" };
    Some(format!("Ignored: {}{others}", names.join(", ")))
}

/// Puts a note at the end of an answer, but before its `More:` lines.
fn with_note(mut text: String, note: Option<String>) -> String {
    if let Some(note) = note {
        text.insert_str(text.find("\nMore: ").unwrap_or(text.len()), &format!("\n{note}"));
    }
    text
}
