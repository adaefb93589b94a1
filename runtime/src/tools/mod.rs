//! The tools, one to a file. To add one, write its [`Call`] and its [`Tool`], and list it in [`TOOLS`].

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
use crate::prose::{Refusal, printable_lines};
use crate::tree::{Entries, Tree};

pub(crate) const TOOLS: &[Definition] = &[
    Definition::of::<search_api::SearchApi>(),
    Definition::of::<get_api::GetApi>(),
    Definition::of::<get_schema::GetSchema>(),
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
}

impl From<Result<String, Refusal>> for Answer {
    fn from(result: Result<String, Refusal>) -> Self {
        Self { is_error: result.is_err(), text: result.unwrap_or_else(Refusal::into_text), structured: None }
    }
}

/// Nothing, if no tool has this name.
pub fn call(bundle: &Bundle, tool: &str, arguments: Given, format: ToolFormat) -> Option<Answer> {
    let definition = TOOLS.iter().find(|definition| definition.name == tool)?;
    Some(definition.call(bundle, arguments, format))
}

fn run<T: Tool>(bundle: &Bundle, mut given: Given, format: ToolFormat) -> Answer {
    let call = match T::read(&mut given) {
        Ok(call) => call,
        Err(refusal) => return Err(refusal).into(),
    };
    // Prose keeps its lines, so it has not been through `printable` as names have.
    let text = || call.text(bundle).map(printable_lines);
    if format == ToolFormat::Text {
        return text().into();
    }
    match call.json(bundle).unwrap_or_else(|| Ok(vec![("text", Tree::text(text()?))])) {
        Ok(entries) => {
            let tree = Tree::Map(entries);
            Answer { text: tree.clone().pretty(), structured: Some(tree.into_serde()), is_error: false }
        }
        Err(refusal) => {
            let text = refusal.into_text();
            let entries = [vec![("error", Tree::text(text.clone()))], T::json_hints(bundle)].concat();
            Answer { text, structured: Some(Tree::Map(entries).into_serde()), is_error: true }
        }
    }
}
