//! The variants of a schema: which value selects each, and what they all have in common.

use std::rc::Rc;

use foldhash::HashSet;
use specbake_runtime::model::{Choice, ChoiceKind, Direction, Field, NamedSchema, Schema, SchemaId, Tag, Variant};
use specbake_runtime::store::{KeyId, RecordWriter, RowId, Value, ValueId};

use super::flatten::Body;
use super::schemas::Schemas;

/// The values of a discriminator's `mapping`, by the component that they select.
pub(super) type Mapping<'s> = indexmap::IndexMap<usize, Vec<&'s str>>;

/// Comparing no more variants, and no more of their fields, keeps the work linear where many unions share them.
const MOST_COMPARED: usize = 256;

/// The schemas of a field, if every variant has the same.
fn alike_in(variants: &[Rc<Body>], name: KeyId) -> Option<&[ValueId]> {
    let mut all = variants.iter().map(|variant| variant.fields.get(&name).map(|draft| &draft.parts[..]));
    all.next()?.filter(|&first| !first.is_empty() && all.all(|parts| parts == Some(first)))
}

/// The name of a discriminator's field, which Swagger writes with no object around it.
fn property_of(discriminator: Value<'_>) -> Value<'_> {
    discriminator.get("propertyName").unwrap_or(discriminator)
}

impl<'s> Schemas<'s> {
    pub fn choices(&mut self, records: &mut RecordWriter, body: &Body, named: &[NamedSchema]) -> Vec<Choice> {
        let source = &self.packed.source;
        let discriminator = body.discriminator.map(|id| source.value(id));
        let property = discriminator.map(property_of);
        let mapped = discriminator.map(|one| self.mapping(one)).unwrap_or_default();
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
                for child in named[place].children.iter().map(|child| child.index()) {
                    if seen.insert(child) {
                        places.push(child);
                        open.push(child);
                    }
                }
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

    fn mapping(&mut self, discriminator: Value<'s>) -> Rc<Mapping<'s>> {
        let read = || {
            let mut mapping = Mapping::new();
            for (tag, target) in discriminator.entries_of("mapping") {
                if let Some(place) = self.flattener.component_at(target) {
                    mapping.entry(place).or_default().push(tag);
                }
            }
            Rc::new(mapping)
        };
        self.mappings.entry(discriminator.id()).or_insert_with(read).clone()
    }

    /// The value that selects a component which inherits a discriminator.
    pub fn tag(&mut self, body: &Body) -> Option<Tag<'s>> {
        if body.has_subtypes || !body.choices.is_empty() {
            return None;
        }
        let place = body.component?;
        let discriminator = self.packed.source.value(body.discriminator?);
        let property = property_of(discriminator);
        let mapping = self.mapping(discriminator);
        // One that a mapping leaves out is likely only a base of others.
        let tags =
            if mapping.is_empty() { self.own_tags(property, Some(place), None) } else { mapping.get(&place)?.clone() };
        let [value] = tags[..] else { return None };
        Some(Tag { field: property.text()?, value })
    }

    /// The bodies of the variants, if `body` is one choice.
    pub fn variants_of(&mut self, body: &Body) -> Vec<Rc<Body>> {
        match &body.choices[..] {
            [(_, variants)] if variants.len() <= MOST_COMPARED => {
                variants.iter().map(|&id| self.flattener.all_of(&[id]).body.unwrap_or_default()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The fields that all `variants` have alike and their parent lacks, if writing them once saves some lines.
    pub fn shared_fields(&mut self, records: &mut RecordWriter, parent: &Body, variants: &[Rc<Body>]) -> Vec<Field> {
        const FEWEST_LINES: usize = 3;
        let first = variants.iter().take(1).flat_map(|first| first.fields.keys().take(MOST_COMPARED));
        let field = |&name: &KeyId| {
            let schema = Some(self.id(records, alike_in(variants, name)?));
            Some(Field { name, schema, required: variants.iter().all(|variant| variant.fields[&name].required) })
        };
        let shared: Vec<_> = first.filter(|&name| !parent.fields.contains_key(name)).filter_map(field).collect();
        if shared.len() * variants.len().saturating_sub(1) < FEWEST_LINES { Vec::new() } else { shared }
    }

    /// What all `variants` agree on for a field that their parent only requires: its schema, or else its direction.
    pub fn agreed_on(&mut self, records: &mut RecordWriter, name: KeyId, variants: &[Rc<Body>]) -> Option<SchemaId> {
        if let Some(parts) = alike_in(variants, name) {
            return Some(self.id(records, parts));
        }
        let mut schemas =
            variants.iter().map(|variant| Some(self.flattener.all_of(&variant.fields.get(&name)?.parts).schema));
        let Schema { direction, mut types, .. } = schemas.next()?.filter(|first| first.direction != Direction::Both)?;
        for schema in schemas {
            types = types.either(schema.filter(|schema| schema.direction == direction)?.types);
        }
        Some(records.add(&Schema { direction, types, ..Schema::default() }))
    }

    /// With no mapping, a variant is selected by the value that it fixes its own field to, or else by its name.
    fn own_tags(&mut self, property: Value<'s>, place: Option<usize>, written: Option<Value<'s>>) -> Vec<&'s str> {
        let source = &self.packed.source;
        let component = place.map(|place| self.flattener.components[place]);
        let flat =
            written.or(component.map(|(_, value)| value)).map(|value| self.flattener.schema(value)).unwrap_or_default();
        let body = flat.body.unwrap_or_default();
        let is_property = |name: &KeyId| Some(source.key(*name)) == property.text();
        let field = body.fields.iter().find(|(name, _)| is_property(name));
        let values = field.map(|(_, draft)| self.flattener.all_of(&draft.parts).schema.values).unwrap_or_default();
        let declared = component.and_then(|(_, value)| {
            ["x-ms-discriminator-value", "x-discriminator-value"].into_iter().find_map(|key| value.text_of(key))
        });
        // The variants of a union in a union have their own values.
        let is_union = field.is_none()
            && !body.choices.is_empty()
            && (body.discriminator.is_some()
                || self.variants_of(&body).iter().take(1).any(|first| first.fields.keys().any(is_property)));
        match (declared, &values[..], component.map(|(name, _)| source.key(name))) {
            (Some(tag), ..) => vec![tag],
            _ if is_union => Vec::new(),
            (None, &[only], _) => vec![source.text(only)],
            (None, _, Some(name)) if values.is_empty() || values.iter().any(|&value| source.text(value) == name) => {
                vec![name]
            }
            _ => Vec::new(),
        }
    }
}
