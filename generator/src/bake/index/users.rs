//! Reverses the schema graph, so that "who accepts or returns this?" is a walk upward.
//!
//! Only direct links are stored. In a cyclic API nearly every operation reaches nearly every schema,
//! so storing the answers themselves would be quadratic.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use specbake_runtime::model::{Direction, FieldName, Holder, OperationId, SchemaId, Site, StructureId, Users};
use specbake_runtime::store::{RowId, Source};

use crate::bake::resolve::Api;

/// Returns the users of each structure and the holders of each field name, and marks the directional structures.
pub(super) fn link<'s>(source: &'s Source, api: &mut Api<'s>) -> (Vec<Users>, Vec<FieldName<'s>>) {
    let records = &api.records;
    let mut users: Vec<Users> = api.structures.iter().map(|_| Users::default()).collect();
    let mut names = IndexMap::<&'s str, FieldName<'s>, RandomState>::default();
    let mut directional = Vec::new();

    for (row, operation) in api.operations.iter().enumerate() {
        let (id, details) = (OperationId::new(row), records.get(operation.details));
        let mut add = |schema: Option<SchemaId>, place| {
            let list = schema
                .and_then(|schema| records.get(schema).structure)
                .map(|structure| &mut users[structure.index()].operations);
            for list in list.into_iter().filter(|list| list.last() != Some(&(id, place))) {
                list.push((id, place));
            }
        };
        for (parameter, at) in details.parameters.iter().map(|&id| records.get(id)).zip(0..) {
            add(parameter.schema, Site::Parameter(at));
            let Some(&name) = api.parameter_names.get(parameter.name) else { continue };
            let field = names.entry(name).or_default();
            field.parameters.extend((field.parameters.last() != Some(&id)).then_some(id));
        }
        let responses = details.responses.iter().map(|&(status, payload)| (payload, Site::Response(status)));
        for (payload, place) in details.body.map(|body| (body, Site::Body)).into_iter().chain(responses) {
            for media in &records.get(payload).content {
                add(media.schema, place);
            }
        }
    }

    for (row, structure) in api.structures.iter().enumerate() {
        let id = StructureId::new(row);
        let mut hold = |schema: Option<SchemaId>, field| {
            let schema = schema.map(|schema| records.get(schema)).unwrap_or_default();
            let direction = if Option::is_some(&field) { schema.direction } else { Direction::Both };
            let list = schema.structure.map(|held| &mut users[held.index()].structures);
            // One way in from each holder is enough, unless a later one travels where the first does not.
            let is_new = |list: &&mut Vec<Holder>| {
                list.last()
                    .is_none_or(|last| last.structure != id || ![Direction::Both, direction].contains(&last.direction))
            };
            for list in list.into_iter().filter(is_new) {
                list.push(Holder { structure: id, field, direction });
            }
            direction
        };
        for field in structure.fields.map(|fields| records.get(fields)).unwrap_or_default() {
            let direction = hold(field.schema, Some(field.name));
            directional.extend((direction != Direction::Both).then_some(id));
            if field.schema.is_some() {
                names.entry(source.key(field.name)).or_default().structures.push((id, direction));
            }
        }
        let variants =
            structure.choices.iter().flat_map(|choice| records.get(choice.variants)).map(|variant| variant.schema);
        let held = [structure.items, structure.map_values]
            .into_iter()
            .flatten()
            .chain(structure.rules.iter().map(|&(_, schema)| schema));
        for schema in held.chain(variants) {
            _ = hold(Some(schema), None);
        }
    }
    for &(parent, child) in &api.inheritance {
        users[parent.index()].structures.push(Holder { structure: child, field: None, direction: Direction::Both });
    }

    while let Some(id) = directional.pop() {
        if !std::mem::replace(&mut api.structures[id.index()].directional, true) {
            directional.extend(users[id.index()].structures.iter().map(|holder| holder.structure));
        }
    }
    (users, names.into_iter().map(|(name, field)| FieldName { name, ..field }).collect())
}
