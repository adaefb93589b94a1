//! Works out everything that a call would otherwise have to: lookup tables, search postings, and who uses what.

mod documents;
mod headings;
mod lexicon;
mod lookups;
mod search;
mod users;
mod vocabulary;

use specbake_runtime::model::{
    FieldNameId, GroupId, NamedSchemaId, Operation, OperationId, Role, Root, SectionId, StructureId, UsersId, digest,
};
use specbake_runtime::prose::words::fold;
use specbake_runtime::store::{RecordWriter, RowId, Source, Table};

use super::resolve::{Api, Packed};

/// Writes the rows and their indexes. What is returned needs only the source to be an archive.
pub fn records<'s>(packed: &'s Packed, mut api: Api<'s>) -> (RecordWriter, Root) {
    let source = &packed.source;
    let (users, fields) = users::link(source, &mut api);
    let search = search::index(source, &mut api, &fields);
    let mut records = api.records;
    let operations = || api.operations.iter().enumerate().map(|(row, operation)| (operation, OperationId::new(row)));
    let calls = operations().filter(|(operation, _)| operation.role == Role::Call);
    let folded: Vec<_> =
        operations().filter_map(|(operation, id)| Some((fold(source.text(operation.operation_id?)), id))).collect();
    let methods: Vec<u8> = api.operations.iter().map(|operation| digest::of_method(operation.method)).collect();
    let mut groups: Vec<u32> = (0..api.groups.len() as u32).collect();
    groups.sort_by_key(|&row| api.groups[row as usize].name);
    // Fields are written in this order. What the first call reads comes last, beside the root, in the fewest pages.
    let root = Root {
        document: packed.document,
        search,
        users: records.rows::<UsersId>(&users),
        field_names: records.rows::<FieldNameId>(&fields),
        fields_by_name: records
            .table(fields.iter().enumerate().map(|(row, field)| (field.name, FieldNameId::new(row)))),
        groups: records.rows::<GroupId>(&api.groups),
        groups_by_name: records.column(groups),
        method_digests: records.bytes(&methods),
        path_digests: records
            .column(api.operations.iter().map(|operation| digest::of_template(source.key(operation.path)))),
        sections: records.rows::<SectionId>(&api.sections),
        named_schemas: records.rows::<NamedSchemaId>(&api.named_schemas),
        schemas_by_name: records.table(
            api.named_schemas.iter().enumerate().map(|(row, named)| (source.key(named.name), NamedSchemaId::new(row))),
        ),
        operations_by_folded_id: records.table(folded.iter().map(|(name, id)| (name.as_str(), *id))),
        operations_by_id: by_id(&mut records, source, operations()),
        operations: records.rows::<OperationId>(&api.operations),
        structures: records.rows::<StructureId>(&api.structures),
        operations_by_path: records.table(calls.map(|(operation, id)| (source.key(operation.path), id))),
        info: records.add(&api.info),
    };
    (records, root)
}

/// Where names clash, an `operationId` wins over a made-up id, and that over a webhook's name.
fn by_id<'a>(
    records: &mut RecordWriter,
    source: &'a Source,
    operations: impl Iterator<Item = (&'a Operation<'a>, OperationId)> + Clone,
) -> Table {
    let declared = operations.clone().filter_map(|(operation, id)| Some((source.text(operation.operation_id?), id)));
    let made = operations.clone().filter_map(|(operation, id)| Some((operation.made_id.as_deref()?, id)));
    let named = operations
        .filter(|(operation, _)| operation.role != Role::Call)
        .map(|(operation, id)| (source.key(operation.path), id));
    records.table(declared.chain(made).chain(named))
}
