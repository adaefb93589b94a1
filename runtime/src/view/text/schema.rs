//! `get_schema`: one schema in both directions, its relatives, and the operations that use it.

use super::blocks::Block;
use super::entry::Entry;
use super::layout;
use super::page::{Draft, Link, Subject};
use super::search::push_use_line;
use super::{examples, part};
use crate::api::uses::{Budget, Uses};
use crate::model::Direction::{self, Both};
use crate::model::{Archive, NamedSchema, NamedSchemaId};
use crate::prose::{Refusal, printable, push_block, push_inline, push_remark};
use crate::view::Extent;

/// The `part` that all of a schema's fields lie under.
const FIELDS: &str = "fields";
/// What the whole answer shows of each; its `part` has the rest.
const DESCRIPTION_BYTES: usize = 600;
const MOST_RELATIVES: usize = 30;
const MOST_USES: usize = 6;
const PARTS: [&str; 3] = ["description", "operations", "examples"];

pub(crate) fn schema(archive: &Archive, id: NamedSchemaId, extent: &Extent<'_>) -> Result<Draft, Refusal> {
    let named = archive.row(id);
    let subject = Subject::Schema(archive.key(named.name).to_owned());
    let mut text = String::with_capacity(4096);
    let links = match extent.part {
        Some(part) => push_part(archive, &mut text, &named, part, extent, &subject)?,
        None => push_whole(archive, &mut text, &named, extent, &subject),
    };
    Ok(Draft { text, links, ..Draft::default() })
}

fn block<'a>(archive: &'a Archive, named: &NamedSchema) -> Block<'a> {
    let heading = Entry::new(archive, FIELDS, Some(named.schema)).titled("Schema".to_owned());
    Block::new(Entry { description: None, ..heading }, Both)
}

fn push_whole(
    archive: &Archive,
    out: &mut String,
    named: &NamedSchema,
    extent: &Extent<'_>,
    subject: &Subject,
) -> Vec<Link> {
    let mut line = printable(archive.key(named.name)).into_owned();
    let description = archive.text(archive.get(named.schema).description);
    let is_description_cut = push_remark(&mut line, description, DESCRIPTION_BYTES);
    push_block(out, &line, 0);
    let mut closing = String::new();
    let are_uses_cut = push_relations(archive, &mut closing, named, MOST_RELATIVES, MOST_USES);

    let (outline, heading) = layout::of_schema(archive, &block(archive, named), out.len() + closing.len(), extent);
    outline.write(out, heading);
    out.push_str(&closing);

    let parts =
        [(outline.is_shortened(heading), FIELDS), (is_description_cut, "description"), (are_uses_cut, "operations")];
    let mut links = outline.ways_in(Both, subject, 2);
    links.extend(parts.into_iter().filter(|(is_cut, _)| *is_cut).map(|(_, part)| subject.part(part)));
    links
}

fn push_part(
    archive: &Archive,
    out: &mut String,
    named: &NamedSchema,
    part: &str,
    extent: &Extent<'_>,
    subject: &Subject,
) -> Result<Vec<Link>, Refusal> {
    push_block(out, &printable(archive.key(named.name)), 0);
    let start = out.len();
    match part {
        "description" => push_block(out, archive.text(archive.get(named.schema).description), 0),
        "operations" => _ = push_relations(archive, out, named, usize::MAX, usize::MAX),
        "examples" => examples::push_all(archive, out, "Example", &examples::of_schema(archive, named.schema)),
        _ => {}
    }
    // A field may share its name with one of the parts above, so both are shown.
    let select = |path: &str| part::select(archive, &[block(archive, named)], path, &PARTS);
    let in_fields = || select(&format!("{FIELDS}.{part}"));
    let chosen = if part.starts_with(FIELDS) { select(part).or_else(|_| in_fields()) } else { in_fields() };
    match chosen {
        Ok(blocks) => Ok(part::write(archive, out, &blocks, extent, subject)),
        Err(refusal) if !PARTS.contains(&part) => Err(refusal),
        Err(_) => {
            if out.len() == start {
                part::push_absence(out, part);
            }
            Ok(Vec::new())
        }
    }
}

/// Writes parents, children and up to `most_uses` operations in each direction. Says whether there may be more.
fn push_relations(
    archive: &Archive,
    out: &mut String,
    named: &NamedSchema,
    most_names: usize,
    most_uses: usize,
) -> bool {
    let mut push_names = |title: &str, ids: &[NamedSchemaId]| {
        let names: Vec<_> = ids.iter().take(most_names).map(|&id| archive.key(archive.row(id).name)).collect();
        if !names.is_empty() {
            push_inline(
                out,
                &format!("{title}: {}{}", names.join(", "), if ids.len() > most_names { ", …" } else { "" }),
            );
            out.push('\n');
        }
    };
    push_names("Extends", &named.parents);
    push_names("Extended by", &named.children);

    let starts: Vec<_> = archive.get(named.schema).structure.map(|id| (id, Both)).into_iter().collect();
    // Look further than is shown, so that a run of uses in one direction does not hide the other.
    let uses: Vec<_> =
        Uses::new(archive, &starts, None, &|_| true, &Budget::unlimited()).take(most_uses.saturating_mul(8)).collect();
    out.push_str(if uses.is_empty() { "No operation uses it directly.\n" } else { "Used by\n" });
    let mut is_cut = named.children.len().max(named.parents.len()) > most_names;
    for direction in [Direction::Request, Direction::Response] {
        let mut one_way = uses.iter().filter(|found| found.direction == direction);
        for found in one_way.by_ref().take(most_uses) {
            push_use_line(archive, out, found);
        }
        is_cut |= one_way.next().is_some();
    }
    is_cut
}
