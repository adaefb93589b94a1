//! `search_api`: one line for each hit.

use super::guide;
use super::page::{Draft, Link, Paging, ROOM, Subject};
use crate::api::lookup;
use crate::api::uses::{self, Budget, Use};
use crate::call::More;
use crate::model::index::DocumentKind;
use crate::model::{Archive, Direction, FieldNameId, NamedSchemaId, Operation, OperationId, Role, SectionId};
use crate::prose::{Refusal, clip, push_inline, push_remark};
use crate::search::Search;
use crate::search::hits::{self, Filter, Listing};
use crate::search::{Hit, Query, rank};
use crate::store::RowId;

pub(crate) fn search(
    archive: &Archive,
    search: &Search<'_>,
    call_for: &dyn Fn(Link) -> More,
) -> Result<Draft, Refusal> {
    let filter = Filter::new(archive, search)?;
    let Listing { query, hits, mut goes_on } = hits::list(archive, search, &filter);
    let (kind, wanted) = (search.kind(), search.wanted());
    let mut text = String::with_capacity(2048);
    let mut closing = String::new();
    let rows = hits.iter().map(|hit| hit.document as usize);
    match kind {
        DocumentKind::Operation => {
            for row in rows {
                push_operation_line(archive, &mut text, OperationId::new(row));
            }
        }
        DocumentKind::Schema => {
            for row in rows {
                push_schema_line(archive, &mut text, NamedSchemaId::new(row));
            }
        }
        DocumentKind::Guide => {
            for row in rows {
                guide::push_section_line(archive, &mut text, SectionId::new(row), call_for);
            }
        }
        DocumentKind::Field => {
            let is_exact = !hits::named_outright(archive, kind, search.query).is_empty();
            let fields = rows.map(FieldNameId::new);
            let (listed, each) = if is_exact { (1, wanted.saturating_add(1)) } else { (usize::MAX, 3) };
            let budget = if is_exact { Budget::unlimited() } else { Budget::default() };
            for id in fields.clone().take(listed) {
                push_field_lines(archive, &mut text, id, &filter, each, &budget);
                if budget.is_spent() {
                    if text.lines().count() < wanted {
                        return too_many_fields(&text, search);
                    }
                    goes_on = true;
                    break;
                }
            }
            let similar: Vec<_> = fields.skip(listed).take(8).map(|id| archive.row(id).name).collect();
            if !similar.is_empty() {
                goes_on = false;
                closing.push('\n');
                push_inline(&mut closing, &clip(&format!("Similar fields: {}", similar.join(", ")), 400));
            }
        }
    }
    if search.kind.is_none() && search.page == 1 && filter.is_open() && !search.query.is_empty() {
        closing = other_kinds(archive, &query, search.query, call_for);
    }
    if matches!(kind, DocumentKind::Schema | DocumentKind::Guide) && !filter.is_open() {
        closing.push_str("\n(`method` and `tag` do not apply to this `kind`.)");
    }
    if text.is_empty() {
        return Ok(nothing_found(archive, search, &filter, &closing));
    }
    Ok(Draft { paging: Paging::ByLines { lines: search.limit(), goes_on, closing }, ..text.into() })
}

/// Ends a search whose fields would take too long to trace, with what it has of the page that was asked for.
fn too_many_fields(lines: &str, search: &Search<'_>) -> Result<Draft, Refusal> {
    const ADVICE: &str = "Too many fields match to trace them all. Search for one by its exact name, or add words.";
    let page: Vec<&str> = lines.lines().skip(search.skipped()).collect();
    if page.is_empty() {
        return Err(Refusal::new(ADVICE));
    }
    Ok(Draft { paging: Paging::None, ..format!("{}\n({ADVICE})", clip(&page.join("\n"), ROOM)).into() })
}

pub(super) fn push_operation_line(archive: &Archive, out: &mut String, id: OperationId) {
    let operation = archive.row(id);
    out.push_str(&lookup::route_of(archive, &operation));
    let start = out.len();
    push_remark(out, archive.text(operation.summary.or(operation.description)), 110);
    if operation.deprecated {
        out.push_str(" (deprecated)");
    }
    push_id(archive, out, &operation);
    out.push_str(if out.len() == start { " — no summary\n" } else { "\n" });
}

/// Writes the id, unless the line's start is all the id that there is.
fn push_id(archive: &Archive, out: &mut String, operation: &Operation<'_>) {
    if operation.id_is_unique || operation.made_id.is_some() {
        out.push_str(" [");
        push_inline(out, &lookup::id_of(archive, operation));
        out.push(']');
    }
}

pub(super) fn push_use_line(archive: &Archive, out: &mut String, found: &Use) {
    let operation = archive.row(found.operation);
    let verb = match (found.direction, operation.role) {
        (Direction::Request, Role::Call) => "accepts",
        (Direction::Request, _) => "sends",
        _ => "returns",
    };
    out.extend([&lookup::route_of(archive, &operation), " — ", verb, " "]);
    push_inline(out, &clip(&found.path, 400));
    push_id(archive, out, &operation);
    out.push('\n');
}

fn push_schema_line(archive: &Archive, out: &mut String, id: NamedSchemaId) {
    let named = archive.row(id);
    out.push_str("schema ");
    push_inline(out, archive.key(named.name));
    push_remark(out, archive.text(archive.get(named.schema).description), 110);
    out.push('\n');
}

/// Writes up to `most` places where operations accept or return a field.
fn push_field_lines(
    archive: &Archive,
    out: &mut String,
    id: FieldNameId,
    filter: &Filter<'_>,
    most: usize,
    budget: &Budget,
) {
    let field = archive.row(id);
    let start = out.len();
    for found in uses::of_field(archive, &field, &|id| filter.admits(id), budget).take(most) {
        push_use_line(archive, out, &found);
    }
    if out.len() == start && filter.is_open() && !budget.is_spent() {
        for name in field.structures.iter().filter_map(|&(id, _)| archive.row(id).name).take(most) {
            push_inline(out, &format!("schema {} — has {}, but no operation uses it", archive.key(name), field.name));
            out.push('\n');
        }
    }
}

/// The best schema, field and guide section, each if the query is all but its name.
fn other_kinds(archive: &Archive, query: &Query<'_>, text: &str, call_for: &dyn Fn(Link) -> More) -> String {
    let strong = |kind, is_strong: fn(&Hit) -> bool| {
        let ranked = || {
            query
                .is_known_to(kind)
                .then(|| rank(archive, query, kind, 0, &|_| true))?
                .first()
                .copied()
                .filter(is_strong)
        };
        hits::named_outright(archive, kind, text)
            .first()
            .copied()
            .or_else(|| Some(ranked()?.document))
            .map(|row| row as usize)
    };
    let is_named = |hit: &Hit| hit.coverage == 1.0 && hit.title_coverage > 0.95;
    // A query with a verb asks for something to do, so the name of a schema or field is no answer to it.
    let by_name = |kind| {
        if query.has_verb() {
            hits::named_outright(archive, kind, text).first().map(|&row| row as usize)
        } else {
            strong(kind, is_named)
        }
    };
    let mut lines = String::from("\n");
    if let Some(row) = by_name(DocumentKind::Schema) {
        push_schema_line(archive, &mut lines, NamedSchemaId::new(row));
    }
    if let Some(row) = by_name(DocumentKind::Field) {
        let name = archive.row(FieldNameId::new(row)).name;
        push_inline(&mut lines, &format!("field {name} — to see where, search with kind \"field\""));
        lines.push('\n');
    }
    if let Some(row) = strong(DocumentKind::Guide, |hit| hit.coverage == 1.0 && hit.score > 0.7) {
        guide::push_section_line(archive, &mut lines, SectionId::new(row), call_for);
    }
    lines.pop();
    if lines.len() > 1200 { String::new() } else { lines }
}

fn nothing_found(archive: &Archive, search: &Search<'_>, filter: &Filter<'_>, other_kinds: &str) -> Draft {
    let unfiltered = if filter.is_open() { 0 } else { hits::count_unfiltered(archive, search) };
    let mut links = Vec::new();
    let text = if unfiltered > 0 {
        format!("Nothing matches with that `method` or `tag`; {unfiltered} match without.")
    } else if archive.root().search.headings[search.kind() as usize].rows() == 0 {
        "This API has nothing of that `kind`.".to_owned()
    } else if !other_kinds.is_empty() && filter.is_open() {
        format!("No operation matches, but this does:{other_kinds}")
    } else {
        links.push(Subject::Groups.whole());
        "Nothing matches. Try other words for the thing itself, another `kind` (operation, schema, field, guide), or browse by tag.".to_owned()
    };
    Draft { text, links, paging: Paging::None, note: "" }
}
