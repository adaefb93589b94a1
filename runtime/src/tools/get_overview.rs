use super::links::page_of;
use super::{About, Tool};
use crate::bundle::Bundle;
use crate::call::{Page, call};
use crate::model::Origin;
use crate::prose::Refusal;
use crate::view::text;

call! {
    "get_overview" => GetOverview {
        /// A tag's description, or one section as a guide search names it
        part: Option<String>,
        /// Which page of a long answer
        page: Page,
    }
}

impl Tool for GetOverview {
    const ABOUT: About = About {
        title: "Overview",
        description: "Servers, authentication, introduction and guides. part: a tag, for its description.",
        command: "overview",
        help: "Show the servers, authentication and introduction",
        words: None,
    };

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        let draft = match &self.part {
            Some(part) => text::guide(bundle.archive(), Origin::Spec, part, None)?,
            None => text::overview(bundle),
        };
        page_of(draft, self.page, |page| Self { page, ..self.clone() })
    }
}
