//! Reads what one schema object says itself, in the spelling of any version.

use specbake_runtime::model::{ChoiceKind, Direction, Facet, Rule, Schema, Types};
use specbake_runtime::store::{Content, KeyId, Value};

use super::flatten::{Body, Draft};
use super::{Packed, is_text};

#[derive(Default)]
pub(super) struct Keywords<'s> {
    pub schema: Schema,
    pub body: Body,
    /// What it takes in: by reference, and written in place.
    pub references: Vec<Value<'s>>,
    pub members: Vec<Value<'s>>,
}

impl<'s> Keywords<'s> {
    pub fn read(&mut self, packed: &Packed, key: KeyId, value: Value<'s>, holder: Value<'s>) {
        let (schema, body, id) = (&mut self.schema, &mut self.body, value.id());
        let is_schema = |value: Value<'_>| value.keyed_entries().len() > 0;
        match packed.source.key(key) {
            "$ref" | "$dynamicRef" if value.text().is_some() => self.references.push(value),
            "allOf" => self.members.extend(value.items()),
            "oneOf" => self.choice(ChoiceKind::OneOf, value, holder),
            "anyOf" => self.choice(ChoiceKind::AnyOf, value, holder),
            "type" => {
                for name in value.items().chain([value]) {
                    schema.types |= types_named(name);
                }
            }
            "description" if is_text(value) => schema.description = Some(id),
            "nullable" | "x-nullable" => schema.nullable |= value.is_true(),
            "deprecated" => schema.deprecated |= value.is_true(),
            "readOnly" if value.is_true() => schema.direction = Direction::Response,
            "writeOnly" if value.is_true() => schema.direction = Direction::Request,
            "enum" if schema.values.is_empty() => schema.values = value.items().map(Value::id).collect(),
            "const" => schema.values = vec![id],
            "properties" => {
                let mut listed = std::mem::take(&mut body.fields);
                for (name, field) in value
                    .keyed_entries()
                    .filter(|&(name, field)| packed.source.key(name) != "$ref" || field.text().is_none())
                {
                    // Draft 3 marked a required property on the property, and some generators still do.
                    let required = listed.swap_remove(&name).is_some() || field.flag("required");
                    body.fields.insert(name, Draft { required, parts: vec![field.id()] });
                }
                body.fields.extend(listed);
                schema.facets.extend(value.reference().map(|broken| (Facet::Unresolved, broken.id())));
            }
            "required" => {
                for name in value.items().filter_map(|name| packed.required_keys.get(&name.id())) {
                    body.fields.entry(*name).or_default().required = true;
                }
            }
            "items" | "prefixItems" if value.content() == Content::Array => {
                body.rules.extend(value.items().zip(0..).map(|(item, at)| (Rule::Position(at), item.id())))
            }
            "items" | "additionalItems" | "unevaluatedItems" if is_schema(value) => body.items = vec![id],
            "additionalProperties" | "unevaluatedProperties" if is_schema(value) => body.map_values = vec![id],
            "patternProperties" => {
                body.rules.extend(value.keyed_entries().map(|(pattern, one)| (Rule::KeysMatching(pattern), one.id())))
            }
            "dependentSchemas" => {
                body.rules.extend(value.keyed_entries().map(|(field, one)| (Rule::WhenPresent(field), one.id())))
            }
            "not" | "if" | "then" | "else" | "contains" | "contentSchema" if is_schema(value) => {
                body.rules.push((Rule::Keyword(key), id))
            }
            // Generators write `propertyNames: {type: string}`, which says nothing.
            "propertyNames" if value.entries().any(|(key, _)| key != "type") => {
                body.rules.push((Rule::Keyword(key), id))
            }
            "discriminator" if value.get("propertyName").is_some() || value.text().is_some() => {
                (body.discriminator, body.has_subtypes) = (Some(id), true)
            }
            "examples" if holder.get("example").is_none() => {
                schema.facets.extend(value.items().next().map(|first| (Facet::Example, first.id())))
            }
            other => schema.facets.extend(facet_named(other, value, holder).map(|facet| (facet, id))),
        }
        self.schema.facets.sort_by_key(|&(facet, _)| facet);
    }

    /// A `null` variant only makes the schema nullable, and a lone variant is no choice.
    fn choice(&mut self, kind: ChoiceKind, list: Value<'s>, holder: Value<'s>) {
        let only_null =
            |values: Value<'_>| values.items().len() == 1 && values.items().all(|one| one.content() == Content::Null);
        let is_null = |variant: &Value<'_>| {
            variant.get("type").is_some_and(|name| types_named(name) == Types::NULL)
                || variant.get("enum").is_some_and(only_null)
        };
        let (nulls, variants): (Vec<_>, Vec<_>) = list.items().partition(is_null);
        self.schema.nullable |= !nulls.is_empty();
        match variants[..] {
            [] if !nulls.is_empty() => self.schema.types = Types::NULL,
            [] => {}
            [only] if holder.get("discriminator").is_none() => self.members.push(only),
            _ => self.body.choices.push((kind, variants.iter().map(|variant| variant.id()).collect())),
        }
    }
}

fn types_named(name: Value<'_>) -> Types {
    match name.content() {
        // YAML reads a bare `null` in a list of types as the value.
        Content::Null => Types::NULL,
        Content::String("file") => Types::STRING,
        Content::String(name) => Types::NAMED
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map_or(Types::ANY, |&(_, types)| types),
        _ => Types::ANY,
    }
}

fn facet_named(key: &str, value: Value<'_>, holder: Value<'_>) -> Option<Facet> {
    let is_flag = matches!(value.content(), Content::Bool(_));
    let bounds_something = value.text().is_some_and(|text| text != "0");
    Some(match key {
        "format" if is_text(value) => Facet::Format,
        "default" => Facet::Default,
        "example" => Facet::Example,
        "title" if is_text(value) => Facet::Title,
        // Before 3.1, exclusiveness is a flag beside the bound.
        "minimum" if holder.flag("exclusiveMinimum") => Facet::ExclusiveMinimum,
        "maximum" if holder.flag("exclusiveMaximum") => Facet::ExclusiveMaximum,
        "minimum" => Facet::Minimum,
        "maximum" => Facet::Maximum,
        "exclusiveMinimum" if !is_flag => Facet::ExclusiveMinimum,
        "exclusiveMaximum" if !is_flag => Facet::ExclusiveMaximum,
        "multipleOf" => Facet::MultipleOf,
        "minLength" if bounds_something => Facet::MinLength,
        "minItems" if bounds_something => Facet::MinItems,
        "minProperties" if bounds_something => Facet::MinProperties,
        "maxLength" => Facet::MaxLength,
        "maxItems" => Facet::MaxItems,
        "maxProperties" => Facet::MaxProperties,
        "pattern" if is_text(value) => Facet::Pattern,
        "uniqueItems" if value.is_true() => Facet::UniqueItems,
        "contentMediaType" => Facet::ContentMediaType,
        "contentEncoding" => Facet::ContentEncoding,
        "dependentRequired" => Facet::DependentRequired,
        "xml" => Facet::Xml,
        "additionalProperties" | "unevaluatedProperties" if value.content() == Content::Bool(false) => Facet::Closed,
        _ => return None,
    })
}
