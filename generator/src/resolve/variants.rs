//! The variants of a schema: which value selects each, and what they all have in common.

use foldhash::HashSet;
use specbake_runtime::archive::{RecordWriter, RowId, Value, ValueId};
use specbake_runtime::model::{Choice, ChoiceKind, Direction, Field, NamedSchema, Schema, Variant};

use super::flatten::Body;
use super::schemas::Schemas;

impl<'s> Schemas<'s> {
    pub fn choices(&mut self, records: &mut RecordWriter, body: &Body, named: &[NamedSchema]) -> Vec<Choice> {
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

    /// The fields that every variant of `body` has alike, if writing them once saves some lines.
    ///
    /// Also gives each of `own` that is only required there what the variants agree on.
    pub fn fields_of_variants(&mut self, records: &mut RecordWriter, body: &Body, own: &mut [Field]) -> Vec<Field> {
        const FEWEST_LINES: usize = 3;
        const MOST_ASKED: usize = 64;
        let [(_, variants)] = &body.choices[..] else { return Vec::new() };
        let bodies: Vec<_> = variants.iter().map(|&id| self.flattener.all_of(&[id]).body.unwrap_or_default()).collect();
        let mut shared = Vec::new();
        for (&name, first) in bodies.iter().take(1).flat_map(|first| &first.fields) {
            let drafts = || bodies.iter().map(|variant| variant.fields.get(&name));
            if !first.parts.is_empty() && drafts().all(|draft| draft.is_some_and(|draft| draft.parts == first.parts)) {
                let schema = Some(self.id(records, &first.parts));
                match body.fields.get_index_of(&name) {
                    Some(at) => own[at].schema = own[at].schema.or(schema),
                    None => {
                        shared.push(Field { name, schema, required: drafts().flatten().all(|draft| draft.required) })
                    }
                }
            }
        }
        for field in own.iter_mut().filter(|field| field.schema.is_none()) {
            let drafts = bodies.iter().take(MOST_ASKED).filter_map(|variant| variant.fields.get(&field.name));
            let directions = drafts.map(|draft| self.flattener.all_of(&draft.parts).schema.direction);
            let agreed = directions.reduce(|a, b| if a == b { a } else { Direction::Both });
            let one_way = agreed.filter(|&direction| direction != Direction::Both);
            field.schema = one_way.map(|direction| records.add(&Schema { direction, ..Schema::default() }));
        }
        if shared.len() * bodies.len().saturating_sub(1) < FEWEST_LINES { Vec::new() } else { shared }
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
        // The variants of a union in a union have their own values.
        let is_union = field.is_none() && flat.body.as_ref().is_some_and(|body| !body.choices.is_empty());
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
