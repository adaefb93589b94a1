//! Gives schemas their ids, and writes the graph of structures that they lead to.

use std::rc::Rc;

use foldhash::HashMap;
use specbake_runtime::model::{Field, NamedSchema, NamedSchemaId, SchemaId, Structure, StructureId};
use specbake_runtime::store::{RecordWriter, RowId, ValueId};

use super::Packed;
use super::flatten::{Body, Flat, Flattener, Parts};
use super::variants::Mapping;

/// Of the many schemas that can hold for one field, only this many are merged, the last ones.
const MOST_PARTS: usize = 64;

pub(super) struct Schemas<'s> {
    pub packed: &'s Packed,
    pub flattener: Flattener<'s>,
    pub mappings: HashMap<ValueId, Rc<Mapping<'s>>>,
    ids: HashMap<Parts, SchemaId>,
    /// Every body that has an id, in the order of the ids. Writing one may add more.
    bodies: Vec<Rc<Body>>,
    merges: usize,
}

pub(super) struct Graph {
    pub structures: Vec<Structure>,
    pub inheritance: Vec<(StructureId, StructureId)>,
    pub named: Vec<NamedSchema>,
}

impl<'s> Schemas<'s> {
    pub fn new(packed: &'s Packed) -> Self {
        let (mappings, ids, bodies, merges) = Default::default();
        Self { packed, flattener: Flattener::new(packed), mappings, ids, bodies, merges }
    }

    pub fn id(&mut self, records: &mut RecordWriter, parts: &[ValueId]) -> SchemaId {
        let parts = &parts[parts.len().saturating_sub(MOST_PARTS)..];
        if let Some(&id) = self.ids.get(parts) {
            return id;
        }
        self.merges += usize::from(parts.len() > 1);
        let flat = self.flattener.all_of(parts);
        let id = self.write(records, flat);
        self.ids.insert(parts.to_vec(), id);
        id
    }

    fn write(&mut self, records: &mut RecordWriter, Flat { mut schema, body }: Flat) -> SchemaId {
        schema.structure = body.map(|body| {
            *body.id.get_or_init(|| {
                self.bodies.push(body.clone());
                StructureId::new(self.bodies.len() - 1)
            })
        });
        records.add(&schema)
    }

    /// Nothing, if the schemas pass a limit.
    pub fn finish(mut self, records: &mut RecordWriter) -> Option<Graph> {
        let mut named = Vec::new();
        let mut named_bodies = Vec::new();
        for place in 0..self.flattener.components.len() {
            let flat = self.flattener.component(place);
            let body = flat.body.clone().unwrap_or_default();
            let parents = body.parents.iter().map(|&parent| NamedSchemaId::new(parent)).collect();
            named.push(NamedSchema {
                name: self.flattener.components[place].0,
                schema: self.write(records, flat),
                parents,
                children: Vec::new(),
            });
            named_bodies.push(body);
        }
        for (place, body) in named_bodies.iter().enumerate() {
            for &parent in &body.parents {
                named[parent].children.push(NamedSchemaId::new(place));
            }
        }
        let (mut structures, mut inheritance) = (Vec::new(), Vec::new());
        while let Some(body) = self.bodies.get(structures.len()).cloned() {
            if self.flattener.is_over_limit
                || self.merges > 200_000 + 4 * (self.ids.len() - self.merges.min(self.ids.len()))
            {
                return None;
            }
            // A parent with subtypes already counts as holding its children, and must not also count as held by them.
            let parents =
                body.parents.iter().map(|&parent| &named_bodies[parent]).filter(|parent| !parent.has_subtypes);
            inheritance
                .extend(parents.filter_map(|parent| Some((*parent.id.get()?, StructureId::new(structures.len())))));
            structures.push(self.structure(records, &body, &named));
        }
        (!self.flattener.is_over_limit).then_some(Graph { structures, inheritance, named })
    }

    fn structure(&mut self, records: &mut RecordWriter, body: &Body, named: &[NamedSchema]) -> Structure {
        let mut id_of = |parts: &[ValueId]| (!parts.is_empty()).then(|| self.id(records, parts));
        let mut fields: Vec<Field> = body
            .fields
            .iter()
            .map(|(&name, draft)| Field { name, required: draft.required, schema: id_of(&draft.parts) })
            .collect();
        let (items, map_values) = (id_of(&body.items), id_of(&body.map_values));
        let rules = body.rules.iter().filter_map(|&(rule, value)| Some((rule, id_of(&[value])?))).collect();
        let variants = self.variants_of(body);
        for field in fields.iter_mut().filter(|field| field.schema.is_none()) {
            field.schema = self.agreed_on(records, field.name, &variants);
        }
        let shared = self.shared_fields(records, body, &variants);
        Structure {
            name: body.component.map(|place| named[place].name),
            directional: false,
            field_count: fields.len() as u32,
            fields: (!fields.is_empty()).then(|| records.add(&fields)),
            shared: (!shared.is_empty()).then(|| records.add(&shared)),
            items,
            map_values,
            rules,
            choices: self.choices(records, body, named),
            tag: self.tag(body).map(|tag| records.add(&tag)),
        }
    }
}
