use super::links::page_of;
use super::{About, Tool};
use crate::bundle::Bundle;
use crate::call::{Page, call};
use crate::prose::Refusal;
use crate::tree::Entries;
use crate::view::{json, text};

call! {
    "list_groups" => ListGroups {
        /// Which page of a long answer
        page: Page,
    }
}

impl Tool for ListGroups {
    const ABOUT: About = About {
        title: "Tags",
        description: "List tags with operation counts.",
        command: "groups",
        help: "List the tags",
        words: None,
    };

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        page_of(text::groups(bundle.archive(), self.page.number()), self.page, |page| Self { page })
    }

    fn json<'b>(&self, bundle: &'b Bundle) -> Option<Result<Entries<'b>, Refusal>> {
        Some(Ok(json::groups(bundle.archive())))
    }
}
