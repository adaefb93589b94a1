use super::links::page_of;
use super::{About, Tool};
use crate::api::lookup;
use crate::bundle::Bundle;
use crate::call::{Page, UpTo, call};
use crate::model::Archive;
use crate::prose::Refusal;
use crate::search::suggest::{self, Found};
use crate::tree::Entries;
use crate::view::{DEEPEST, Extent, json, text};

call! {
    "get_api" => GetApi {
        /// An operation id, or a method and a path or URL
        id: Option<String>,
        /// A path or URL, in place of an id
        path: Option<String>,
        /// The method of that path
        method: Option<String>,
        /// One part, whole: description, auth, examples, parameters, body, responses, or a path of fields
        part: Option<String>,
        /// Levels of nested objects [default: 5]
        max_depth: UpTo<DEEPEST>,
        /// Which page of a long answer
        page: Page,
    }
}

impl Tool for GetApi {
    const ABOUT: About = About {
        title: "Operation",
        description: "Read one operation, ready to call: server, auth, inputs, curl, responses. Give id, or path and method. \
            part gives one piece whole: description, parameters, body, responses, examples, or a path like body.items.price.",
        command: "api",
        help: "Show one operation, ready to call",
        words: Some("ID | METHOD PATH"),
    };

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        let archive = bundle.archive();
        let found = self.find(archive)?;
        let mut draft = text::operation(archive, found.id, &self.extent())?;
        if found.by_url {
            draft.note = "(The URL was matched to this path template.)";
        }
        let id = Some(lookup::id_of(archive, &archive.row(found.id)).into_owned());
        page_of(draft, self.page, |page| Self { id: id.clone(), path: None, method: None, page, ..self.clone() })
    }

    fn json<'b>(&self, bundle: &'b Bundle) -> Option<Result<Entries<'b>, Refusal>> {
        let archive = bundle.archive();
        self.part.is_none().then(|| Ok(json::operation(archive, self.find(archive)?.id, self.extent().depth())))
    }
}

impl GetApi {
    fn find(&self, archive: &Archive) -> Result<Found, Refusal> {
        let names: Vec<&str> = [&self.id, &self.path].into_iter().flatten().map(|name| name.trim()).collect();
        if names.is_empty() {
            return Err(Refusal::new("Give `id`, or `path` and `method`. search_api finds them."));
        }
        suggest::operation(archive, &names, self.method.as_deref().map(str::trim))
    }

    fn extent(&self) -> Extent<'_> {
        Extent { part: self.part.as_deref().map(str::trim), max_depth: self.max_depth.0 }
    }
}
