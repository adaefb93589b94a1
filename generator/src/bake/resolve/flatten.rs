//! Merges one schema with what it takes in through `$ref` and `allOf`. Its fields are left for later,
//! so cycles through them never come up here.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use specbake_runtime::model::{ChoiceKind, Direction, Facet, Rule, Schema, StructureId, Types};
use specbake_runtime::store::{Content, KeyId, Value, ValueId, pointer};

use super::Packed;
use super::keywords::Keywords;
use crate::bake::limits;

/// The schemas that all hold for one value.
pub(super) type Parts = Vec<ValueId>;

#[derive(Clone, Default)]
pub(super) struct Flat {
    pub schema: Schema,
    pub body: Option<Rc<Body>>,
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub required: bool,
    pub parts: Parts,
}

/// What will become a structure.
#[derive(Clone, Default)]
pub(super) struct Body {
    /// Its place under `components/schemas`.
    pub component: Option<usize>,
    pub fields: IndexMap<KeyId, Draft, RandomState>,
    pub items: Parts,
    pub map_values: Parts,
    pub rules: Vec<(Rule, ValueId)>,
    pub choices: Vec<(ChoiceKind, Parts)>,
    pub discriminator: Option<ValueId>,
    /// Whether the discriminator is its own, and not a parent's.
    pub has_subtypes: bool,
    /// The components that it takes in directly.
    pub parents: Vec<usize>,
    pub id: OnceCell<StructureId>,
}

pub(super) struct Flattener<'s> {
    packed: &'s Packed,
    /// Each component's name and schema, and its place by name.
    pub components: Vec<(KeyId, Value<'s>)>,
    places: HashMap<&'s str, usize>,
    known: HashMap<ValueId, Flat>,
    named: Vec<Option<Flat>>,
    open: HashSet<usize>,
    depth: usize,
    /// Each child holds its parents' fields too, which for a wide family is quadratic.
    copied_fields: usize,
    pub is_over_limit: bool,
}

impl<'s> Flattener<'s> {
    pub fn new(packed: &'s Packed) -> Self {
        let all = packed.source.value(packed.document).pointer("#/components/schemas");
        let components: Vec<_> = all.into_iter().flat_map(Value::keyed_entries).collect();
        let places =
            components.iter().enumerate().map(|(place, &(name, _))| (packed.source.key(name), place)).collect();
        Self {
            packed,
            named: vec![None; components.len()],
            components,
            places,
            known: HashMap::default(),
            open: HashSet::default(),
            depth: 0,
            copied_fields: 0,
            is_over_limit: false,
        }
    }

    /// The component that a reference names.
    pub fn component_at(&self, reference: Value<'s>) -> Option<usize> {
        let Content::Reference(target) = reference.content() else { return None };
        self.places.get(&*pointer::component(target).filter(|(kind, _)| *kind == "schemas")?.1).copied()
    }

    pub fn component(&mut self, place: usize) -> Flat {
        if let Some(flat) = &self.named[place] {
            return flat.clone();
        }
        if !self.open.insert(place) {
            return Flat::default();
        }
        let mut flat = self.schema(self.components[place].1);
        self.is_over_limit |= self.has_copied_too_much();
        let mut body = match &flat.body {
            Some(body) if !self.is_over_limit => body.derived(),
            _ => Body::default(),
        };
        self.copied_fields += body.fields.len();
        body.component = Some(place);
        // A child that inherits its parent's list of children is not again one of them all.
        let lists_itself = |variants: &Parts| {
            variants.iter().any(|&id| {
                self.packed.source.value(id).reference().and_then(|one| self.component_at(one)) == Some(place)
            })
        };
        if !body.parents.is_empty() {
            body.choices.retain(|(_, variants)| !lists_itself(variants));
        }
        flat.body = Some(Rc::new(body));
        self.open.remove(&place);
        self.named[place].insert(flat).clone()
    }

    pub fn all_of(&mut self, parts: &[ValueId]) -> Flat {
        parts
            .iter()
            .map(|&id| self.schema(self.packed.source.value(id)))
            .collect::<Vec<_>>()
            .into_iter()
            .reduce(|base, more| self.narrow(base, more))
            .unwrap_or_default()
    }

    pub fn schema(&mut self, value: Value<'s>) -> Flat {
        if let Some(flat) = self.known.get(&value.id()) {
            return flat.clone();
        }
        self.is_over_limit |= self.depth > limits::SCHEMA_CHAIN || self.has_copied_too_much();
        if self.is_over_limit {
            return Flat::default();
        }
        // A cycle of `allOf` through pointers finds this empty entry and ends.
        if value.reference().is_none_or(|reference| self.component_at(reference).is_none()) {
            self.known.insert(value.id(), Flat::default());
        }
        self.depth += 1;
        let flat = self.read(value);
        self.depth -= 1;
        self.copied_fields +=
            flat.body.as_ref().filter(|body| Rc::strong_count(body) == 1).map_or(0, |body| body.fields.len());
        self.known.insert(value.id(), flat.clone());
        flat
    }

    fn has_copied_too_much(&self) -> bool {
        self.copied_fields > limits::expanded_nodes(self.known.len() + self.components.len()).saturating_mul(2)
    }

    fn read(&mut self, value: Value<'s>) -> Flat {
        let mut own = Keywords::default();
        match value.content() {
            Content::Bool(false) => own.schema.types = Types::NEVER,
            _ => {
                for (key, member) in value.keyed_entries() {
                    own.read(self.packed, key, member, value);
                }
            }
        }
        let mut taken_in: Vec<Flat> = own.references.iter().map(|&reference| self.referenced(reference)).collect();
        taken_in.extend(own.members.iter().map(|&member| self.schema(member)));
        let Keywords { mut schema, body, .. } = own;
        let is_empty = body.fields.is_empty()
            && body.items.is_empty()
            && body.map_values.is_empty()
            && body.rules.is_empty()
            && body.choices.is_empty()
            && body.discriminator.is_none();
        if schema.types.intersects(Types::NULL) && schema.types != Types::NULL {
            schema.types -= Types::NULL;
            schema.nullable = true;
        }
        let own = Flat { schema, body: (!is_empty).then(|| Rc::new(body)) };
        let merged = taken_in.into_iter().reduce(|base, more| self.narrow(base, more));
        merged.map_or(own.clone(), |base| self.merge(base, own))
    }

    fn referenced(&mut self, reference: Value<'s>) -> Flat {
        if let Some(place) = self.component_at(reference) {
            return self.component(place);
        }
        match self.packed.source.value(self.packed.document).target(reference) {
            Some(target) => self.schema(target),
            None => Flat {
                schema: Schema { facets: vec![(Facet::Unresolved, reference.id())], ..Schema::default() },
                body: None,
            },
        }
    }

    /// The same for members of `allOf`, where a later type that does not allow null takes it away.
    fn narrow(&self, mut base: Flat, more: Flat) -> Flat {
        base.schema.nullable &= more.schema.types == Types::ANY;
        self.merge(base, more)
    }

    /// Both hold. Where they speak of the same thing the tighter bound wins, and else the later word.
    fn merge(&self, base: Flat, more: Flat) -> Flat {
        let (Flat { schema: mut merged, body: mut base_body }, Flat { schema: mut more, body: more_body }) =
            (base, more);
        if let (Some(first), Some(second)) = (&base_body, &more_body)
            && !Rc::ptr_eq(first, second)
        {
            // The words and examples of a part do not describe the whole.
            for (schema, _) in
                [(&mut merged, first), (&mut more, second)].into_iter().filter(|(_, body)| body.component.is_some())
            {
                schema.description = None;
                schema.facets.retain(|(facet, _)| !matches!(facet, Facet::Example | Facet::Title));
            }
            base_body = Some(Rc::new(first.derived().merged(second)));
        }
        let widened = |types: Types| if types.intersects(Types::NUMBER) { types | Types::INTEGER } else { types };
        merged.types = match widened(merged.types) & widened(more.types) {
            _ if merged.types == Types::NEVER => Types::NEVER,
            Types::ANY if more.types == Types::ANY => merged.types,
            Types::ANY => more.types,
            shared if shared.intersects(Types::NUMBER) => shared - Types::INTEGER,
            shared => shared,
        };
        merged.nullable |= more.nullable;
        merged.deprecated |= more.deprecated;
        merged.direction = if more.direction == Direction::Both { merged.direction } else { more.direction };
        merged.description = more.description.or(merged.description);
        if !more.values.is_empty() {
            let allowed: HashSet<ValueId> = merged.values.iter().copied().collect();
            let shared: Vec<_> = more.values.iter().copied().filter(|value| allowed.contains(value)).collect();
            merged.values = if shared.is_empty() { more.values } else { shared };
        }
        for (facet, value) in more.facets {
            self.tighten(&mut merged.facets, facet, value);
        }
        merged.facets.sort_by_key(|&(facet, _)| facet);
        Flat { schema: merged, body: base_body.or(more_body) }
    }

    fn tighten(&self, facets: &mut Vec<(Facet, ValueId)>, facet: Facet, value: ValueId) {
        use Facet::*;
        let number = |id| self.packed.source.text(id).parse::<f64>().unwrap_or_default();
        let adds_up = matches!(facet, Pattern | MultipleOf | Unresolved | DependentRequired);
        let Some((_, known)) =
            facets.iter_mut().find(|(known, other)| *known == facet && (!adds_up || *other == value))
        else {
            return facets.push((facet, value));
        };
        match facet {
            Minimum | ExclusiveMinimum | MinLength | MinItems | MinProperties if number(*known) >= number(value) => {}
            Maximum | ExclusiveMaximum | MaxLength | MaxItems | MaxProperties if number(*known) <= number(value) => {}
            _ => *known = value,
        }
    }
}

impl Body {
    /// The start of a new body that takes this one in.
    fn derived(&self) -> Self {
        let parents = self.component.map_or_else(|| self.parents.clone(), |place| vec![place]);
        Self {
            component: None,
            parents,
            has_subtypes: self.has_subtypes && self.component.is_none(),
            id: OnceCell::new(),
            ..self.clone()
        }
    }

    fn merged(mut self, more: &Self) -> Self {
        fn add<T: PartialEq + Clone>(list: &mut Vec<T>, more: &[T]) {
            for item in more {
                if !list.contains(item) {
                    list.push(item.clone());
                }
            }
        }
        for (name, draft) in &more.fields {
            let known = self.fields.entry(*name).or_default();
            known.required |= draft.required;
            add(&mut known.parts, &draft.parts);
        }
        add(&mut self.items, &more.items);
        add(&mut self.map_values, &more.map_values);
        add(&mut self.rules, &more.rules);
        add(&mut self.choices, &more.choices);
        add(&mut self.parents, more.component.as_ref().map_or(&more.parents, std::slice::from_ref));
        self.discriminator = more.discriminator.or(self.discriminator);
        self.has_subtypes |= more.has_subtypes && more.component.is_none();
        self
    }
}
