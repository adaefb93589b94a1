//! Answers in the JSON shapes of openapi-docs-mcp.

mod expand;
mod operation;

use self::expand::Expander;
pub(crate) use self::operation::operation;
use crate::api::lookup;
use crate::model::{Archive, GroupId, NamedSchemaId, Operation, OperationId, Role};
use crate::prose::Refusal;
use crate::prose::order::locale_key;
use crate::search::Search;
use crate::search::hits::{self, Filter};
use crate::store::RowId;
use crate::tree::{Entries, Tree};

/// The first names of schemas, for a caller who named none that exists.
pub(crate) fn available_schemas(archive: &Archive) -> Entries<'_> {
    /// As many as openapi-docs-mcp lists.
    const MOST: usize = 100;
    let mut names: Vec<&str> = archive.ids::<NamedSchemaId>().map(|id| archive.key(archive.row(id).name)).collect();
    names.sort_by_cached_key(|name| locale_key(name));
    vec![("availableSchemas", Tree::List(names.into_iter().take(MOST).map(Tree::text).collect()))]
}

/// The keys that open both a search hit and an operation.
fn identity<'a>(archive: &'a Archive, operation: &Operation<'a>) -> Entries<'a> {
    let tags = archive.get(operation.details).tags.into_iter().map(|tag| Tree::text(archive.text(tag)));
    let kind = match operation.role {
        Role::Call => None,
        Role::Webhook => Some(("kind", Tree::text("webhook"))),
        Role::Callback { .. } => Some(("kind", Tree::text("callback"))),
    };
    let entries = [
        ("id", Tree::text(lookup::id_of(archive, operation))),
        ("method", Tree::text(operation.method)),
        ("path", Tree::text(archive.key(operation.path))),
        ("tags", Tree::List(tags.collect())),
    ];
    entries.into_iter().chain(kind).collect()
}

pub(crate) fn search<'a>(archive: &'a Archive, search: &Search<'_>) -> Result<Entries<'a>, Refusal> {
    let listing = hits::list(archive, search, &Filter::new(archive, search)?);
    let rounded = |number: f32| Tree::literal((f64::from(number) * 1000.0).round() / 1000.0);
    let result = |hit: &crate::search::Hit| {
        let operation = archive.row(OperationId::new(hit.document as usize));
        let tags: Vec<_> = archive.get(operation.details).tags.into_iter().map(|tag| archive.text(tag)).collect();
        let (summary, description) = (archive.text(operation.summary), archive.text(operation.description));
        let fields = [
            ("summary", summary),
            ("tags", &tags.join(" ")),
            ("path", archive.key(operation.path)),
            ("description", description),
            ("operationId", archive.text(operation.operation_id)),
        ];
        let matched = fields.iter().filter(|(_, text)| listing.query.matches(text)).map(|&(name, _)| Tree::text(name));
        let mut entries = identity(archive, &operation);
        entries.extend([
            ("score", rounded(hit.score)),
            ("queryCoverage", rounded(hit.coverage)),
            ("matchedFields", Tree::List(matched.collect())),
        ]);
        let texts =
            [("summary", summary), ("description", description)].into_iter().filter(|(_, text)| !text.is_empty());
        entries.extend(texts.map(|(key, text)| (key, Tree::text(text))));
        Tree::Map(entries)
    };
    let page = listing.hits.iter().skip(search.skipped());
    Ok(vec![
        ("results", Tree::List(page.map(result).collect())),
        ("totalOperations", Tree::literal(archive.root().operations.rows())),
    ])
}

pub(crate) fn schema(archive: &Archive, id: NamedSchemaId, depth: u8) -> Entries<'_> {
    let name = archive.key(archive.row(id).name);
    let source = archive.document().pointer("#/components/schemas").and_then(|schemas| schemas.get(name));
    Expander::within_bounds(archive, depth, |expander| {
        let mut entries = vec![("name", Tree::text(name))];
        entries.extend(source.map(|source| ("schema", expander.schema(source, 0))));
        entries
    })
}

pub(crate) fn groups(archive: &Archive) -> Entries<'_> {
    let mut groups: Vec<_> =
        archive.ids::<GroupId>().map(|id| archive.row(id)).filter(|group| !group.operations.is_empty()).collect();
    groups.sort_by_cached_key(|group| locale_key(group.name));
    let entries = groups.iter().map(|group| {
        Tree::Map(vec![("name", Tree::text(group.name)), ("operationCount", Tree::literal(group.operations.len()))])
    });
    vec![("groups", Tree::List(entries.collect()))]
}
