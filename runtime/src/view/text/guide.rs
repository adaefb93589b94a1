//! `get_guide`: a Markdown page, the API's introduction or a tag's description, whole or one section of it.

use super::page::{More, Pages};
use crate::archive::Archive;
use crate::model::{Origin, Section, SectionId};
use crate::search::words::fold;
use crate::tools::GuideArguments;
use crate::view::Refusal;
use crate::view::prose::{push_block, push_inline, push_remark};

pub(super) fn answer(archive: &Archive, arguments: &GuideArguments) -> Result<String, Refusal> {
    let (name, part) = (arguments.name.as_str(), arguments.part.as_deref());
    Pages::new(
        read(archive, archive.info().guides > 0, name, part)?,
        More::new("get_guide").with("name", name).with("part", part),
    )
    .page(arguments.page.number())
}

/// A page of the guides or of the spec's own prose, or the section of it that `part` or a `#` names.
pub(super) fn read(archive: &Archive, is_guide: bool, name: &str, part: Option<&str>) -> Result<String, Refusal> {
    let all = archive.ids::<SectionId>().map(|id| archive.row(id));
    let sections: Vec<Section<'_>> = all.filter(|section| (section.origin == Origin::Guide) == is_guide).collect();
    let (name, anchor) = match name.rsplit_once('#') {
        Some((page, anchor)) if !sections.iter().any(|section| section.page == name) => (page, Some(anchor)),
        _ => (name, None),
    };
    let bare = name.trim().trim_end_matches(".md");
    let start = position(&sections, bare, |section| section.page);
    let start = start.ok_or_else(|| {
        Refusal::unknown(
            if is_guide { "guide" } else { "described tag" },
            name,
            sections.iter().map(|section| section.page),
        )
    })?;
    let page = within(&sections[start..]);
    let chosen = match part.or(anchor).map(|part| part.trim_start_matches(['#', ' '])) {
        Some(part) => {
            let at = position(page, part, |section| &section.anchor)
                .or_else(|| position(page, part, |section| &section.heading));
            within(
                &page[at.ok_or_else(|| {
                    Refusal::unknown("section", part, page[1..].iter().map(|section| &*section.anchor))
                })?..],
            )
        }
        None => page,
    };
    let mut text = String::new();
    push_block(&mut text, &chosen.iter().map(|section| section.text).collect::<String>(), 0);
    Ok(text)
}

/// The first section with exactly this name, or else with one that reads the same.
fn position<'s, 'a>(sections: &'s [Section<'a>], name: &str, name_of: fn(&'s Section<'a>) -> &'s str) -> Option<usize> {
    let folded = fold(name);
    let is_like = |section: &'s Section<'a>| !folded.is_empty() && fold(name_of(section)) == folded;
    sections.iter().position(|section| name_of(section) == name).or_else(|| sections.iter().position(is_like))
}

/// The first section and those nested in it.
fn within<'s, 'a>(sections: &'s [Section<'a>]) -> &'s [Section<'a>] {
    &sections[..1 + sections[1..].iter().take_while(|section| section.level > sections[0].level).count()]
}

/// Writes a search hit, with the arguments that read it.
pub(super) fn push_section_line(archive: &Archive, out: &mut String, id: SectionId) {
    let section = archive.row(id);
    out.push_str("guide ");
    push_inline(out, &section.heading);
    let body =
        if section.level == 0 { section.text } else { section.text.split_once('\n').map_or("", |(_, body)| body) };
    push_remark(out, body, 140);
    let anchor = Some(&*section.anchor).filter(|_| section.level > 0);
    let call = match section.origin {
        Origin::Guide => More::new("get_guide").with("name", section.page).with("part", anchor),
        Origin::Spec => {
            More::new("get_overview").part(&[section.page].into_iter().chain(anchor).collect::<Vec<_>>().join("#"))
        }
    };
    out.extend([" [", call.unclosed(), "}]\n"]);
}
