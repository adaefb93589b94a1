use super::links::page_of;
use super::{About, Tool};
use crate::bundle::Bundle;
use crate::call::{Page, UpTo, call};
use crate::prose::Refusal;
use crate::search::suggest;
use crate::tree::Entries;
use crate::view::{DEEPEST, Extent, json, text};

call! {
    "get_schema" => GetSchema {
        /// The schema's name; `search --kind schema` finds it
        name: String,
        /// One part, whole: description, examples, operations, fields, or a path of fields
        part: Option<String>,
        /// Levels of nested objects [default: 5]
        max_depth: UpTo<DEEPEST>,
        /// Which page of a long answer
        page: Page,
    }
}

impl Tool for GetSchema {
    const ABOUT: About = About {
        title: "Schema",
        description: "Read a named schema and the operations that use it. \
            part: a field path, fields, description, operations or examples.",
        command: "schema",
        help: "Show one schema and the operations that use it",
        words: Some("NAME"),
    };

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        let archive = bundle.archive();
        let id = suggest::schema(archive, &self.name)?;
        let name = archive.key(archive.row(id).name);
        page_of(text::schema(archive, id, &self.extent())?, self.page, |page| Self {
            name: name.into(),
            page,
            ..self.clone()
        })
    }

    fn json<'b>(&self, bundle: &'b Bundle) -> Option<Result<Entries<'b>, Refusal>> {
        let archive = bundle.archive();
        self.part
            .is_none()
            .then(|| Ok(json::schema(archive, suggest::schema(archive, &self.name)?, self.extent().depth())))
    }

    fn json_hints(bundle: &Bundle) -> Entries<'_> {
        json::available_schemas(bundle.archive())
    }
}

impl GetSchema {
    fn extent(&self) -> Extent<'_> {
        Extent { part: self.part.as_deref().map(str::trim), max_depth: self.max_depth.0 }
    }
}
