//! Gives schemas their ids, and writes the graph of structures that they lead to.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use specbake_runtime::archive::{RecordWriter, RowId, Value, ValueId};
use specbake_runtime::model::{
    Choice, ChoiceKind, Field, NamedSchema, NamedSchemaId, SchemaId, Structure, StructureId, Variant,
};

use super::Packed;
use super::flatten::{Body, Flat, Flattener, Parts};

/// Of the many schemas that can hold for one field, only this many are merged, the last ones.
const MOST_PARTS: usize = 64;

pub(super) struct Schemas<'s> {
    packed: &'s Packed,
    flattener: Flattener<'s>,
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
        Self { packed, flattener: Flattener::new(packed), ids: HashMap::default(), bodies: Vec::new(), merges: 0 }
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
            body.parents.iter().for_each(|&parent| named[parent].children.push(NamedSchemaId::new(place)));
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
        let fields: Vec<Field> = body
            .fields
            .iter()
            .map(|(&name, draft)| Field { name, required: draft.required, schema: id_of(&draft.parts) })
            .collect();
        let (items, map_values) = (id_of(&body.items), id_of(&body.map_values));
        let rules = body.rules.iter().filter_map(|&(rule, value)| Some((rule, id_of(&[value])?))).collect();
        Structure {
            name: body.component.map(|place| named[place].name),
            directional: false,
            field_count: fields.len() as u32,
            fields: (!fields.is_empty()).then(|| records.add(&fields)),
            items,
            map_values,
            rules,
            choices: self.choices(records, body, named),
        }
    }

    fn choices(&mut self, records: &mut RecordWriter, body: &Body, named: &[NamedSchema]) -> Vec<Choice> {
        let source = &self.packed.source;
        let discriminator = body.discriminator.map(|id| source.value(id));
        let property = discriminator.map(|one| one.get("propertyName").unwrap_or(one));
        let mut mapped = indexmap::IndexMap::<usize, Vec<&'s str>>::new();
        if !body.choices.is_empty() || body.has_subtypes {
            for (tag, target) in discriminator.into_iter().flat_map(|one| one.entries_of("mapping")) {
                self.flattener
                    .component_at(target)
                    .into_iter()
                    .for_each(|place| mapped.entry(place).or_default().push(tag));
            }
        }
        let tags = |this: &mut Self, place: Option<usize>, flat: Option<Value<'s>>| match place
            .and_then(|place| mapped.get(&place))
        {
            Some(tags) => tags.clone(),
            None => property.map(|property| this.own_tags(property, place, flat)).unwrap_or_default(),
        };
        let mut lists = Vec::new();
        for (kind, members) in &body.choices {
            let variant = |&id: &ValueId| {
                let place = source.value(id).reference().and_then(|reference| self.flattener.component_at(reference));
                Variant { schema: self.id(records, &[id]), tags: tags(self, place, Some(source.value(id))) }
            };
            lists.push((*kind, members.iter().map(variant).collect::<Vec<_>>()));
        }
        if body.has_subtypes && body.choices.is_empty() {
            let mut places: Vec<usize> = mapped.keys().copied().collect();
            let mut seen: HashSet<usize> = places.iter().copied().collect();
            let mut open: Vec<usize> = body.component.into_iter().chain(places.clone()).collect();
            while let Some(place) = open.pop() {
                let children =
                    named[place].children.iter().map(|child| child.index()).filter(|&child| seen.insert(child));
                children.for_each(|child| _ = (places.push(child), open.push(child)));
            }
            places.retain(|&place| Some(place) != body.component);
            lists.push((
                ChoiceKind::Subtypes,
                places
                    .into_iter()
                    .map(|place| Variant { schema: named[place].schema, tags: tags(self, Some(place), None) })
                    .collect(),
            ));
        }
        let mapping = || {
            discriminator
                .and_then(|one| one.get("mapping"))
                .into_iter()
                .flat_map(Value::keyed_entries)
                .map(|(tag, _)| tag)
        };
        let choice = |(kind, variants): (_, Vec<Variant<'s>>)| Choice {
            unmatched: if variants.iter().any(|variant| variant.tags.is_empty()) {
                mapping()
                    .filter(|&tag| variants.iter().all(|variant| !variant.tags.contains(&source.key(tag))))
                    .collect()
            } else {
                Vec::new()
            },
            kind,
            discriminator: property.map(Value::id),
            variants: records.add(&variants),
        };
        lists.into_iter().filter(|(_, variants)| !variants.is_empty()).map(choice).collect()
    }

    /// With no mapping, a variant is selected by the value that it fixes its own field to, or else by its name.
    fn own_tags(&mut self, property: Value<'s>, place: Option<usize>, written: Option<Value<'s>>) -> Vec<&'s str> {
        let source = &self.packed.source;
        let component = place.map(|place| self.flattener.components[place]);
        let flat =
            written.or(component.map(|(_, value)| value)).map(|value| self.flattener.schema(value)).unwrap_or_default();
        let field = flat
            .body
            .iter()
            .flat_map(|body| &body.fields)
            .find(|(name, _)| Some(source.key(**name)) == property.text());
        let values = field.map(|(_, draft)| self.flattener.all_of(&draft.parts).schema.values).unwrap_or_default();
        let declared = component.and_then(|(_, value)| {
            ["x-ms-discriminator-value", "x-discriminator-value"].into_iter().find_map(|key| value.text_of(key))
        });
        match (declared, &values[..], component.map(|(name, _)| source.key(name))) {
            (Some(tag), ..) => vec![tag],
            (None, &[only], _) => vec![source.text(only)],
            (None, _, Some(name)) if values.is_empty() || values.iter().any(|&value| source.text(value) == name) => {
                vec![name]
            }
            _ => Vec::new(),
        }
    }
}
