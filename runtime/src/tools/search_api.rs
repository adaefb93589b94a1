use super::links::{call_for, page_of};
use super::{About, Tool};
use crate::bundle::Bundle;
use crate::call::{OneOf, Page, UpTo, call};
use crate::model::index::DocumentKind;
use crate::prose::Refusal;
use crate::search::Search;
use crate::tree::Entries;
use crate::view::{json, text};

/// So many lines of hits fill a page.
const MOST_HITS: u32 = 50;

call! {
    "search_api" => SearchApi {
        /// Words, an operation id, a path or a URL
        query: Option<String>,
        /// Only this HTTP method
        method: Option<String>,
        /// Only this tag
        tag: Option<String>,
        /// What to look through [default: operation]
        kind: OneOf<DocumentKind>,
        /// Hits on a page [default: 10]
        limit: UpTo<MOST_HITS>,
        /// Which page of a long answer
        page: Page,
    }
}

impl Tool for SearchApi {
    const ABOUT: About = About {
        title: "Search",
        description: "Find operations by a few words, id, path or URL. With no query, lists what the filters match. \
            kind=field: which operations accept or return a field.",
        command: "search",
        help: "Find operations, schemas, fields or guide sections",
        words: Some("QUERY"),
    };

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        let draft = text::search(bundle.archive(), &self.search(), &call_for)?;
        page_of(draft, self.page, |page| Self { page, ..self.clone() })
    }

    fn json<'b>(&self, bundle: &'b Bundle) -> Option<Result<Entries<'b>, Refusal>> {
        let search = self.search();
        (search.kind() == DocumentKind::Operation).then(|| json::search(bundle.archive(), &search))
    }
}

impl SearchApi {
    fn search(&self) -> Search<'_> {
        Search {
            query: self.query.as_deref().unwrap_or_default().trim(),
            method: self.method.as_deref().map(str::trim),
            tag: self.tag.as_deref(),
            kind: self.kind.0,
            limit: self.limit.0.map(|limit| limit as usize),
            page: self.page.number(),
        }
    }
}
