//! The tools and their arguments, which a client sends as JSON and a shell as flags.

use clap::{Args, Subcommand, ValueEnum, value_parser};

use crate::archive::Archive;
use crate::search::Kind;
use crate::view::{Refusal, json, text};

/// The longest text argument, in bytes.
pub const LONGEST_ARGUMENT: usize = 4096;
pub(crate) const MOST_HITS: u32 = 50;
pub(crate) const DEEPEST: u32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ToolFormat {
    /// Compact text for agents
    #[default]
    Text,
    /// The JSON shapes of openapi-docs-mcp
    Json,
}

#[derive(Debug, Subcommand)]
pub enum Call {
    /// Find operations, schemas, fields or guide sections
    #[command(alias = "search_api")]
    Search(SearchArguments),
    /// Show one operation, ready to call
    #[command(alias = "get_api")]
    Api(ApiArguments),
    /// Show one schema and the operations that use it
    #[command(alias = "get_schema")]
    Schema(SchemaArguments),
    /// List the tags
    #[command(alias = "list_groups")]
    Groups(Page),
    /// Show the servers, authentication and introduction
    #[command(alias = "get_overview")]
    Overview(OverviewArguments),
    /// Show a guide or one section of it
    #[command(alias = "get_guide")]
    Guide(GuideArguments),
}

#[derive(Debug, Default, Args)]
pub struct Page {
    /// Which page of a long answer
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub page: Option<u32>,
}

impl Page {
    pub(crate) fn number(&self) -> usize {
        self.page.unwrap_or(1) as usize
    }
}

#[derive(Debug, Default, Args)]
pub struct SearchArguments {
    #[arg(skip)]
    pub query: Option<String>,
    /// Words, an operation id, a path or a URL
    #[arg(value_name = "QUERY")]
    pub words: Vec<String>,
    /// Only this HTTP method
    #[arg(long)]
    pub method: Option<String>,
    /// Only this tag
    #[arg(long)]
    pub tag: Option<String>,
    /// What to look through [default: operation]
    #[arg(long)]
    pub kind: Option<Kind>,
    /// Hits on a page [default: 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MOST_HITS)))]
    pub limit: Option<u32>,
    #[command(flatten)]
    pub page: Page,
}

impl SearchArguments {
    pub(crate) fn query(&self) -> &str {
        self.query.as_deref().unwrap_or_default().trim()
    }

    pub(crate) fn kind(&self) -> Kind {
        self.kind.unwrap_or_default()
    }

    pub(crate) fn limit(&self) -> usize {
        self.limit.unwrap_or(10) as usize
    }

    pub(crate) fn page(&self) -> usize {
        self.page.number()
    }
}

/// How much of an operation or schema to show.
#[derive(Debug, Default, Args)]
pub struct Extent {
    /// One part, whole: description, examples, or a path of fields; for `api` also auth, parameters, body
    /// and responses; for `schema` also fields and operations
    #[arg(long)]
    pub part: Option<String>,
    /// Levels of nested objects [default: 5]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(DEEPEST)))]
    pub max_depth: Option<u32>,
    #[command(flatten)]
    pub page: Page,
}

impl Extent {
    pub(crate) fn depth(&self) -> u8 {
        self.max_depth.unwrap_or(5) as u8
    }
}

#[derive(Debug, Default, Args)]
pub struct ApiArguments {
    /// An operation id, or a method and a path or URL
    #[arg(value_name = "ID | METHOD PATH", required = true)]
    pub words: Vec<String>,
    #[arg(skip)]
    pub id: Option<String>,
    #[arg(skip)]
    pub path: Option<String>,
    #[arg(skip)]
    pub method: Option<String>,
    #[command(flatten)]
    pub extent: Extent,
}

#[derive(Debug, Default, Args)]
pub struct SchemaArguments {
    /// The schema's name; `search --kind schema` finds it
    pub name: String,
    #[command(flatten)]
    pub extent: Extent,
}

#[derive(Debug, Default, Args)]
pub struct OverviewArguments {
    /// A tag's description, or one section as a guide search names it
    #[arg(long)]
    pub part: Option<String>,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Debug, Default, Args)]
pub struct GuideArguments {
    /// The guide's name, as `overview` lists it
    pub name: String,
    /// The heading or anchor of one section
    #[arg(long)]
    pub part: Option<String>,
    #[command(flatten)]
    pub page: Page,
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
        Self { is_error: result.is_err(), text: result.unwrap_or_else(|refusal| refusal.0), structured: None }
    }
}

impl Call {
    /// Joins what a shell split, so that a query or `METHOD PATH` needs no quotes.
    pub(crate) fn gather_words(&mut self) {
        if let Self::Search(SearchArguments { words, query: joined, .. })
        | Self::Api(ApiArguments { words, id: joined, .. }) = self
        {
            *joined = Some(words.join(" ")).filter(|joined| !joined.is_empty());
        }
    }

    pub fn answer(&self, archive: &Archive, format: ToolFormat) -> Answer {
        match format {
            ToolFormat::Text => text::answer(archive, self).into(),
            ToolFormat::Json => json::answer(archive, self),
        }
    }
}
