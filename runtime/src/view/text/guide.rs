//! `get_guide`: a Markdown page, the API's introduction or a tag's description, whole or one section of it.

use super::page::{Draft, Link, Subject};
use crate::call::More;
use crate::model::{Archive, Origin, Section, SectionId};
use crate::prose::words::fold;
use crate::prose::{Refusal, push_block, push_inline, push_remark};

/// A page of the guides or of the spec's own prose, or the section of it that `part` or a `#` names.
pub(crate) fn guide(archive: &Archive, origin: Origin, name: &str, part: Option<&str>) -> Result<Draft, Refusal> {
    let all = archive.ids::<SectionId>().map(|id| archive.row(id));
    let sections: Vec<Section<'_>> = all.filter(|section| section.origin == origin).collect();
    let (name, anchor) = match name.rsplit_once('#') {
        Some((page, anchor)) if !sections.iter().any(|section| section.page == name) => (page, Some(anchor)),
        _ => (name, None),
    };
    let bare = name.trim().trim_end_matches(".md");
    let start = position(&sections, bare, |section| section.page);
    let start = start.ok_or_else(|| {
        Refusal::unknown(
            if origin == Origin::Guide { "guide" } else { "described tag" },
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
    Ok(text.into())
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
pub(super) fn push_section_line(archive: &Archive, out: &mut String, id: SectionId, call_for: &dyn Fn(Link) -> More) {
    let section = archive.row(id);
    out.push_str("guide ");
    push_inline(out, &section.heading);
    let body =
        if section.level == 0 { section.text } else { section.text.split_once('\n').map_or("", |(_, body)| body) };
    push_remark(out, body, 140);
    let anchor = (section.level > 0).then_some(section.anchor);
    let link = match (section.origin, anchor) {
        (Origin::Guide, part) => Link { subject: Subject::Guide(section.page.to_owned()), part },
        (Origin::Spec, Some(anchor)) => Subject::Overview.part(&format!("{}#{anchor}", section.page)),
        (Origin::Spec, None) => Subject::Overview.part(section.page),
    };
    out.extend([" [", call_for(link).as_str(), "]\n"]);
}
