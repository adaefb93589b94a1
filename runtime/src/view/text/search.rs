//! `search_api`: one line for each hit.

use clap::ValueEnum;

use super::guide;
use super::page::{More, Pages, ROOM};
use crate::archive::{Archive, RowId};
use crate::model::{Direction, FieldNameId, NamedSchemaId, Operation, OperationId, Role, SectionId};
use crate::search::{Hit, Kind, Query, rank};
use crate::tools::SearchArguments;
use crate::view::hits::{self, Filter, Listing};
use crate::view::prose::{clip, push_inline, push_remark};
use crate::view::uses::{self, Budget, Use};
use crate::view::{Refusal, find};

pub(super) fn answer(archive: &Archive, arguments: &SearchArguments) -> Result<String, Refusal> {
    let filter = Filter::new(archive, arguments)?;
    let Listing { query, hits, mut goes_on } = hits::list(archive, arguments, &filter);
    let (kind, wanted) = (arguments.kind(), arguments.page().saturating_mul(arguments.limit()));
    let mut text = String::with_capacity(2048);
    let mut closing = String::new();
    let rows = hits.iter().map(|hit| hit.document as usize);
    match kind {
        Kind::Operation => rows.for_each(|row| push_operation_line(archive, &mut text, OperationId::new(row))),
        Kind::Schema => rows.for_each(|row| push_schema_line(archive, &mut text, NamedSchemaId::new(row))),
        Kind::Guide => rows.for_each(|row| guide::push_section_line(archive, &mut text, SectionId::new(row))),
        Kind::Field => {
            let is_exact = !hits::named_outright(archive, kind, arguments.query()).is_empty();
            let fields = rows.map(FieldNameId::new);
            let (listed, each) = if is_exact { (1, wanted.saturating_add(1)) } else { (usize::MAX, 3) };
            let budget = if is_exact { Budget::unlimited() } else { Budget::default() };
            for id in fields.clone().take(listed) {
                push_field_lines(archive, &mut text, id, &filter, each, &budget);
                if budget.is_spent() {
                    if text.lines().count() < wanted {
                        return too_many_fields(&text, arguments);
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
    if arguments.kind.is_none() && arguments.page() == 1 && filter.is_open() && !arguments.query().is_empty() {
        closing = other_kinds(archive, &query, arguments.query());
    }
    if matches!(kind, Kind::Schema | Kind::Guide) && !filter.is_open() {
        closing.push_str("\n(`method` and `tag` do not apply to this `kind`.)");
    }
    if text.is_empty() {
        return Ok(nothing_found(archive, arguments, &filter, &closing));
    }
    let kind = arguments.kind.and_then(|kind| kind.to_possible_value());
    let call = More::new("search_api")
        .with("query", arguments.query.as_deref())
        .with("method", arguments.method.as_deref())
        .with("tag", arguments.tag.as_deref())
        .with("kind", kind.as_ref().map(|kind| kind.get_name()))
        .with_number("limit", arguments.limit);
    Pages::new(text, call).page_of_list(arguments.page(), arguments.limit(), goes_on, &closing)
}

/// Ends a search whose fields would take too long to trace, with what it has of the page that was asked for.
fn too_many_fields(lines: &str, arguments: &SearchArguments) -> Result<String, Refusal> {
    const ADVICE: &str = "Too many fields match to trace them all. Search for one by its exact name, or add words.";
    let page: Vec<&str> = lines.lines().skip((arguments.page() - 1).saturating_mul(arguments.limit())).collect();
    if page.is_empty() {
        return Err(Refusal(ADVICE.to_owned()));
    }
    Ok(format!("{}\n({ADVICE})", clip(&page.join("\n"), ROOM)))
}

pub(super) fn push_operation_line(archive: &Archive, out: &mut String, id: OperationId) {
    let operation = archive.row(id);
    find::push_route(archive, out, &operation);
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
        push_inline(out, &find::id_of(archive, operation));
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
    out.extend([&find::route_of(archive, &operation), " — ", verb, " "]);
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
fn other_kinds(archive: &Archive, query: &Query<'_>, text: &str) -> String {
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
    if let Some(row) = by_name(Kind::Schema) {
        push_schema_line(archive, &mut lines, NamedSchemaId::new(row));
    }
    if let Some(row) = by_name(Kind::Field) {
        let name = archive.row(FieldNameId::new(row)).name;
        push_inline(&mut lines, &format!("field {name} — to see where, search with kind \"field\""));
        lines.push('\n');
    }
    if let Some(row) = strong(Kind::Guide, |hit| hit.coverage == 1.0 && hit.score > 0.7) {
        guide::push_section_line(archive, &mut lines, SectionId::new(row));
    }
    lines.pop();
    if lines.len() > 1200 { String::new() } else { lines }
}

fn nothing_found(archive: &Archive, arguments: &SearchArguments, filter: &Filter<'_>, other_kinds: &str) -> String {
    match if filter.is_open() { 0 } else { hits::count_unfiltered(archive, arguments) } {
        0 if archive.root().search.headings[arguments.kind() as usize].rows() == 0 => "This API has nothing of that `kind`.".to_owned(),
        0 if !other_kinds.is_empty() && filter.is_open() => format!("No operation matches, but this does:{other_kinds}"),
        0 => "Nothing matches. Try other words for the thing itself, another `kind` (operation, schema, field, guide), or browse by tag.\nMore: list_groups {}".to_owned(),
        count => format!("Nothing matches with that `method` or `tag`; {count} match without."),
    }
}
