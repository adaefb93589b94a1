//! Splits guides, and the long descriptions of the API and its tags, at their Markdown headings.

use foldhash::HashMap;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use specbake_runtime::model::{Origin, Section};

use super::Packed;
use crate::bake::load::Guide;

/// A description this short is all in its line of `list_groups`, and explains nothing worth a search hit.
const SHORT_DESCRIPTION: usize = 100;

pub(super) fn sections<'s>(packed: &'s Packed, guides: &'s [Guide]) -> Vec<Section<'s>> {
    let document = packed.source.value(packed.document);
    let introduction =
        document.get("info").and_then(|info| info.text_of("description")).map(|text| ("introduction", text));
    let tags = document.items_of("tags").filter_map(|tag| tag.text_of("name").zip(tag.text_of("description")));
    let mut sections = Vec::new();
    for guide in guides {
        let first = sections.len();
        split(Origin::Guide, &guide.name, &guide.text, &mut sections);
        let opens_with_heading = sections[first].text.trim().is_empty();
        match (&guide.title, sections.get(first + 1)) {
            (Some(title), _) => sections[first].heading = title.clone(),
            (None, Some(next)) if opens_with_heading => sections[first].heading = next.heading.clone(),
            (None, _) => {}
        }
    }
    for (name, text) in introduction.into_iter().chain(tags) {
        split(Origin::Spec, name, text, &mut sections);
    }
    sections
}

/// Whether a section says enough to be offered by a search.
pub fn is_substantial(section: &Section<'_>) -> bool {
    let body =
        if section.level == 0 { section.text } else { section.text.split_once('\n').map_or("", |(_, body)| body) };
    body.trim().len() > if section.origin == Origin::Spec && section.level == 0 { SHORT_DESCRIPTION } else { 0 }
}

fn split<'s>(origin: Origin, page: &'s str, text: &'s str, sections: &mut Vec<Section<'s>>) {
    let first = sections.len();
    sections.push(Section { origin, page, heading: page.to_owned(), anchor: String::new(), level: 0, text });
    let (mut start, mut depth) = (0, 0usize);
    let mut in_heading = false;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let last = sections.len() - 1;
        match &event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                sections[last].text = &text[start..range.start];
                (start, in_heading) = (range.start, true);
                sections.push(Section {
                    origin,
                    page,
                    heading: String::new(),
                    anchor: String::new(),
                    level: *level as u8,
                    text,
                });
            }
            Event::End(TagEnd::Heading(_)) => in_heading = false,
            Event::Text(words) | Event::Code(words) if in_heading => sections[last].heading.push_str(words),
            _ => {}
        }
        depth = depth + usize::from(matches!(event, Event::Start(_))) - usize::from(matches!(event, Event::End(_)));
    }
    if let Some(last) = sections.last_mut() {
        last.text = &text[start..];
    }
    let mut uses = HashMap::<String, usize>::default();
    for section in &mut sections[first + 1..] {
        let words: Vec<_> =
            section.heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(12).collect();
        let anchor = if words.is_empty() { "section".to_owned() } else { words.join("-").to_lowercase() };
        let count = uses.entry(anchor.clone()).or_default();
        section.anchor = if *count == 0 { anchor } else { format!("{anchor}_{count}") };
        *count += 1;
    }
}
