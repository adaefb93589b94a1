//! Reads a tool's arguments, forgiving of their form: models send `"5"` for 5 and `""` for nothing.

use clap::ValueEnum;
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::search::Kind;
use crate::tools::{
    ApiArguments, Call, DEEPEST, Extent, GuideArguments, LONGEST_ARGUMENT, MOST_HITS, OverviewArguments, Page,
    SchemaArguments, SearchArguments,
};
use crate::view::Refusal;

/// Nothing, if no tool has this name.
pub(crate) fn parse(tool: &str, arguments: JsonObject) -> Option<Result<Call, Refusal>> {
    let read: fn(&mut Arguments) -> Result<Call, Refusal> = match tool {
        "search_api" => |given| {
            let (query, method, tag) = (given.text("query")?, given.text("method")?, given.text("tag")?);
            Ok(Call::Search(SearchArguments {
                words: Vec::new(),
                query,
                method,
                tag,
                kind: given.kind()?,
                limit: given.number("limit", MOST_HITS)?,
                page: given.page()?,
            }))
        },
        "get_api" => |given| {
            Ok(Call::Api(ApiArguments {
                words: Vec::new(),
                id: given.text("id")?,
                path: given.text("path")?,
                method: given.text("method")?,
                extent: given.extent()?,
            }))
        },
        "get_schema" => |given| Ok(Call::Schema(SchemaArguments { name: given.name()?, extent: given.extent()? })),
        "list_groups" => |given| Ok(Call::Groups(given.page()?)),
        "get_overview" => {
            |given| Ok(Call::Overview(OverviewArguments { part: given.text("part")?, page: given.page()? }))
        }
        "get_guide" => |given| {
            Ok(Call::Guide(GuideArguments { name: given.name()?, part: given.text("part")?, page: given.page()? }))
        },
        _ => return None,
    };
    Some(read(&mut Arguments(arguments)))
}

struct Arguments(JsonObject);

impl Arguments {
    fn text(&mut self, name: &str) -> Result<Option<String>, Refusal> {
        match self.0.get_mut(name).map(Value::take).unwrap_or_default() {
            Value::Null => Ok(None),
            Value::String(text) if text.len() > LONGEST_ARGUMENT => {
                Err(Refusal(format!("`{name}` is over the limit of {LONGEST_ARGUMENT} bytes. Send a few words.")))
            }
            Value::String(text) => Ok(Some(text).filter(|text| !text.trim().is_empty())),
            Value::Array(_) | Value::Object(_) => {
                Err(Refusal(format!("`{name}` takes one value, not a list or an object.")))
            }
            scalar => Ok(Some(scalar.to_string())),
        }
    }

    fn name(&mut self) -> Result<String, Refusal> {
        self.text("name")?.ok_or_else(|| Refusal("`name` is required.".into()))
    }

    fn number(&mut self, name: &str, most: u32) -> Result<Option<u32>, Refusal> {
        let Some(text) = self.text(name)? else { return Ok(None) };
        match text.trim().parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && (1.0..=f64::from(most)).contains(&number) => Ok(Some(number as u32)),
            _ => Err(Refusal(format!("`{name}` takes a whole number from 1 to {most}."))),
        }
    }

    fn kind(&mut self) -> Result<Option<Kind>, Refusal> {
        let read = |text: String| Kind::from_str(text.trim().trim_end_matches(['s', 'S']), true);
        self.text("kind")?
            .map(read)
            .transpose()
            .map_err(|_| Refusal("`kind` takes operation, schema, field or guide.".into()))
    }

    fn page(&mut self) -> Result<Page, Refusal> {
        Ok(Page { page: self.number("page", 100_000)? })
    }

    fn extent(&mut self) -> Result<Extent, Refusal> {
        Ok(Extent { part: self.text("part")?, max_depth: self.number("maxDepth", DEEPEST)?, page: self.page()? })
    }
}
