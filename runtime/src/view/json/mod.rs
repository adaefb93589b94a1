//! Answers in the JSON shapes of openapi-docs-mcp.

mod expand;
mod operation;

use self::expand::Expander;
use super::hits::{self, Filter};
use super::order::locale_key;
use super::tree::{Entries, Tree};
use super::{Refusal, find, text};
use crate::archive::{Archive, RowId};
use crate::model::{GroupId, NamedSchemaId, Operation, OperationId, Role};
use crate::search::Kind;
use crate::tools::{Answer, Call, SchemaArguments, SearchArguments};

pub(crate) fn answer(archive: &Archive, call: &Call) -> Answer {
    let result = match call {
        Call::Search(arguments) if arguments.kind() == Kind::Operation => search(archive, arguments),
        Call::Api(arguments) if arguments.extent.part.is_none() => operation::answer(archive, arguments),
        Call::Schema(arguments) if arguments.extent.part.is_none() => schema(archive, arguments),
        Call::Groups(_) => Ok(groups(archive)),
        // That tool has no shape for the rest.
        _ => text::answer(archive, call).map(|text| vec![("text", Tree::text(text))]),
    };
    match result {
        Ok(entries) => {
            let tree = Tree::Map(entries);
            Answer { text: tree.clone().pretty(), structured: Some(tree.into_serde()), is_error: false }
        }
        Err(Refusal(text)) => {
            let mut entries = vec![("error", Tree::text(&*text))];
            if matches!(call, Call::Schema(_)) {
                let mut names: Vec<&str> =
                    archive.ids::<NamedSchemaId>().map(|id| archive.key(archive.row(id).name)).collect();
                names.sort_by_cached_key(|name| locale_key(name));
                entries.push(("availableSchemas", Tree::List(names.into_iter().take(100).map(Tree::text).collect())));
            }
            let structured = Some(Tree::Map(entries).into_serde());
            Answer { text, structured, is_error: true }
        }
    }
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
        ("id", Tree::text(find::id_of(archive, operation))),
        ("method", Tree::text(operation.method)),
        ("path", Tree::text(archive.key(operation.path))),
        ("tags", Tree::List(tags.collect())),
    ];
    entries.into_iter().chain(kind).collect()
}

fn search<'a>(archive: &'a Archive, arguments: &SearchArguments) -> Result<Entries<'a>, Refusal> {
    let listing = hits::list(archive, arguments, &Filter::new(archive, arguments)?);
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
    let page = listing.hits.iter().skip((arguments.page() - 1).saturating_mul(arguments.limit()));
    Ok(vec![
        ("results", Tree::List(page.map(result).collect())),
        ("totalOperations", Tree::literal(archive.root().operations.rows())),
    ])
}

fn schema<'a>(archive: &'a Archive, arguments: &SchemaArguments) -> Result<Entries<'a>, Refusal> {
    let name = archive.key(archive.row(find::schema(archive, &arguments.name)?).name);
    let source = archive.document().pointer("#/components/schemas").and_then(|schemas| schemas.get(name));
    Ok(Expander::within_bounds(archive, arguments.extent.depth(), |expander| {
        let mut entries = vec![("name", Tree::text(name))];
        entries.extend(source.map(|source| ("schema", expander.schema(source, 0))));
        entries
    }))
}

fn groups(archive: &Archive) -> Entries<'_> {
    let mut groups: Vec<_> =
        archive.ids::<GroupId>().map(|id| archive.row(id)).filter(|group| !group.operations.is_empty()).collect();
    groups.sort_by_cached_key(|group| locale_key(group.name));
    let entries = groups.iter().map(|group| {
        Tree::Map(vec![("name", Tree::text(group.name)), ("operationCount", Tree::literal(group.operations.len()))])
    });
    vec![("groups", Tree::List(entries.collect()))]
}
