use super::links::page_of;
use super::{About, Tool};
use crate::bundle::Bundle;
use crate::call::{Page, call};
use crate::model::Origin;
use crate::prose::Refusal;
use crate::view::text;

call! {
    "get_guide" => GetGuide {
        /// The guide's name, as `overview` lists it
        name: String,
        /// The heading or anchor of one section
        part: Option<String>,
        /// Which page of a long answer
        page: Page,
    }
}

impl Tool for GetGuide {
    const ABOUT: About = About {
        title: "Guide",
        description: "Read a guide, or the section named by part.",
        command: "guide",
        help: "Show a guide or one section of it",
        words: Some("NAME"),
    };

    fn is_listed(bundle: &Bundle) -> bool {
        bundle.archive().info().guides > 0
    }

    fn text(&self, bundle: &Bundle) -> Result<String, Refusal> {
        let origin = if Self::is_listed(bundle) { Origin::Guide } else { Origin::Spec };
        let draft = text::guide(bundle.archive(), origin, &self.name, self.part.as_deref())?;
        page_of(draft, self.page, |page| Self { page, ..self.clone() })
    }
}
