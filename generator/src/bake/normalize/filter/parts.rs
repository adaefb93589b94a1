//! Drops the marked parts of public things: properties, parameters, responses, examples and the like.

use foldhash::{HashMap, HashSet};

use super::marks::{self, is_marked};
use super::properties::{COMBINERS, Properties, SCHEMA};
use super::{examples, kept};
use crate::bake::grammar::{Kind, Place, is_extension};
use crate::bake::tree::Node;
use crate::diagnostic::{Position, Reason, Report};

/// Subschemas that speak of the same value as the schema that holds them.
const CONDITIONS: [&str; 4] = ["not", "if", "then", "else"];

struct Dropper<'d> {
    properties: &'d Properties<'d>,
    /// The names of the parameters that are dropped.
    parameters: HashSet<&'d str>,
    /// The names that a subschema loses because its holder does, by its position.
    lost: HashMap<Position, Vec<String>>,
    report: &'d mut Report,
}

pub(super) fn drop_marked(root: &mut Node, report: &mut Report) {
    let snapshot = root.clone();
    let properties = Properties::new(&snapshot);
    examples::scrub(root, &properties);
    let parameters = dropped_parameters(&snapshot);
    let mut dropper = Dropper { properties: &properties, parameters, lost: HashMap::default(), report };
    dropper.drop_members(root, Place::ROOT);
    for (key, node) in root.entries_mut() {
        match Place::ROOT.child(key) {
            Place::One(Kind::Components) => dropper.visit_components(node),
            place => dropper.visit_all(node, place),
        }
    }
}

fn dropped_parameters(root: &Node) -> HashSet<&str> {
    let mut names = HashSet::default();
    Place::ROOT.walk(root, &mut |node, place| {
        if place == Place::One(Kind::Parameter) && is_marked(node) && !node.flag("required") {
            names.extend(node.text_of("name"));
        }
        place != SCHEMA
    });
    names
}

impl Dropper<'_> {
    /// Components themselves stay or go by what uses them, so only their insides are visited.
    fn visit_components(&mut self, components: &mut Node) {
        components.retain(|key, member| !(is_extension(key) && is_marked(member)));
        for (key, member) in components.entries_mut() {
            let place = Place::One(Kind::Components).child(key);
            if is_extension(key) {
                self.visit_all(member, place);
                continue;
            }
            for (name, component) in member.entries_mut() {
                self.visit_all(component, place.child(name));
            }
        }
    }

    fn visit_all(&mut self, node: &mut Node, place: Place) {
        place.walk_mut(node, &mut |node, place| {
            self.forget_dropped_properties(node, place);
            self.drop_members(node, place);
        });
    }

    fn forget_dropped_properties(&mut self, node: &mut Node, place: Place) {
        let graph = &self.properties.graph;
        if place == SCHEMA && node.is_object() {
            let own = self.properties.dropped_from(&graph.closure([&*node], &["allOf"]));
            let mut names: Vec<String> = own.into_iter().map(str::to_owned).collect();
            names.extend(self.lost.remove(&node.at).unwrap_or_default());
            self.forget(node, &names);
        } else if node.has("encoding")
            && let Some(schema) = node.get("schema").cloned()
        {
            let names = self.properties.dropped_from(&graph.closure([&schema], &COMBINERS));
            node.ensure("encoding").retain(|name, _| !names.contains(&name));
        }
    }

    fn drop_members(&mut self, holder: &mut Node, place: Place) {
        holder.retain(|key, member| {
            let place = place.child(key);
            let Some(reason) = self.reason_to_drop(member, place) else { return true };
            let mut chain = self.properties.graph.chain(member);
            let name = chain.find_map(|link| link.text_of("name").or(link.text_of("url"))).unwrap_or(key);
            if self.is_needed(member, place) {
                self.report.push(kept(
                    name,
                    member,
                    "a public call requires it",
                    "make it optional, or remove the mark",
                ));
                return true;
            }
            let is_property = place == SCHEMA && !key.is_empty();
            self.report.leave_out(if is_property { "property" } else { place.kind().noun() }, name, member.at, reason);
            false
        });
    }

    fn reason_to_drop(&self, node: &Node, place: Place) -> Option<Reason> {
        let chain = || self.properties.graph.chain(node);
        match place {
            // A use of a marked schema is public, unless it has a mark of its own.
            SCHEMA => marks::reason(node),
            Place::DATA | Place::Many(_) => None,
            Place::One(Kind::Link) if chain().any(|link| self.names_dropped(link)) => Some(Reason::Mentions),
            Place::One(_) => chain().find_map(marks::reason),
        }
    }

    fn is_needed(&self, node: &Node, place: Place) -> bool {
        match place {
            Place::One(Kind::Parameter | Kind::RequestBody) => {
                let is_required = |link: &Node| link.flag("required") || link.text_of("in") == Some("path");
                self.properties.graph.chain(node).any(is_required)
            }
            _ => self.properties.is_needed(node),
        }
    }

    /// Whether a link fills a dropped parameter, or reads a dropped property.
    fn names_dropped(&self, link: &Node) -> bool {
        let reads = |value: &Node| {
            let mut steps = value.text().unwrap_or_default().split('/').skip(1);
            steps.any(|step| self.properties.only_private.contains(step))
        };
        let fills = |name: &str| self.parameters.contains(name.rsplit('.').next().unwrap_or(name));
        link.entries_of("parameters").iter().any(|(name, value)| fills(name) || reads(value))
            || link.get("requestBody").is_some_and(reads)
    }

    /// Takes the names of dropped properties out of the rules of one schema.
    fn forget(&mut self, schema: &mut Node, names: &[String]) {
        let is_named = |name: &str| names.iter().any(|lost| lost == name);
        let is_lost = |name: &str| is_named(name) || self.properties.only_private.contains(name);
        let requires_lost = |rule: &Node| rule.items_of("required").iter().filter_map(Node::text).any(is_lost);
        // A variant or a condition that turns on a dropped property can never hold for the public.
        if schema.get("if").is_some_and(requires_lost) {
            schema.retain(|key, _| !matches!(key, "if" | "then"));
        }
        schema.retain(|key, member| {
            let was_empty = member.children().next().is_none();
            match key {
                "not" => return !requires_lost(member),
                "discriminator" => return !member.text_of("propertyName").is_some_and(is_lost),
                "oneOf" | "anyOf" => member.retain(|_, variant| variant.has("properties") || !requires_lost(variant)),
                "required" => member.retain(|_, name| !name.text().is_some_and(is_lost)),
                // Marked ones are left for `drop_members`, which accounts for them.
                "properties" => member.retain(|name, property| is_marked(property) || !is_named(name)),
                "dependentRequired" | "dependentSchemas" | "dependencies" => member.retain(|name, rule| {
                    rule.retain(|_, other| !other.text().is_some_and(is_lost));
                    !is_lost(name)
                }),
                _ => return true,
            }
            was_empty || member.children().next().is_some()
        });
        if !names.is_empty() {
            let members = COMBINERS.iter().flat_map(|key| schema.items_of(key));
            for member in members.chain(CONDITIONS.iter().filter_map(|key| schema.get(key))) {
                self.lost.insert(member.at, names.to_vec());
            }
        }
    }
}
