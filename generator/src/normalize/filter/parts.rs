//! Drops the internal parts of public things: properties, parameters, responses, examples and the like.

use foldhash::{HashMap, HashSet};

use super::properties::{COMBINERS, Properties, SCHEMA, settle_marks};
use super::{Dropped, INTERNAL, examples};
use crate::diagnostic::{Diagnostic, Position, Report, quoted};
use crate::grammar::{Kind, Place, is_extension};
use crate::tree::Node;

/// Subschemas that speak of the same value as the schema that holds them.
const CONDITIONS: [&str; 4] = ["not", "if", "then", "else"];

struct Dropper<'d> {
    properties: &'d Properties<'d>,
    /// The names of the parameters that are marked.
    parameters: HashSet<&'d str>,
    /// The names that a subschema loses because its holder does, by its position.
    lost: HashMap<Position, Vec<String>>,
    dropped: &'d mut Dropped,
    report: &'d mut Report,
}

pub(super) fn drop_internal(root: &mut Node, dropped: &mut Dropped, report: &mut Report) {
    settle_marks(root);
    let snapshot = root.clone();
    let properties = Properties::new(&snapshot);
    examples::scrub(root, &properties);
    let mut parameters = HashSet::default();
    Place::ROOT.walk(&snapshot, &mut |node, place| {
        parameters.extend(
            node.text_of("name")
                .filter(|_| place == Place::One(Kind::Parameter) && node.flag(INTERNAL) && !node.flag("required")),
        );
        place != SCHEMA
    });
    let mut dropper = Dropper { properties: &properties, parameters, lost: HashMap::default(), dropped, report };
    let mut visit = |node: &mut Node, place| dropper.visit(node, place);
    // Components themselves stay or go by what uses them, so only their insides are visited.
    root.retain(|key, node| key == "info" || key == "components" || !node.flag(INTERNAL));
    for (key, node) in root.entries_mut() {
        let place = Place::ROOT.child(key);
        if place != Place::One(Kind::Components) {
            place.walk_mut(node, &mut visit);
            continue;
        }
        node.retain(|collection, all| {
            let place = place.child(collection);
            if is_extension(collection) {
                place.walk_mut(all, &mut visit);
            } else {
                all.entries_mut().iter_mut().for_each(|(name, one)| place.child(name).walk_mut(one, &mut visit));
            }
            !(is_extension(collection) && all.flag(INTERNAL))
        });
    }
}

impl Dropper<'_> {
    fn visit(&mut self, node: &mut Node, place: Place) {
        let graph = &self.properties.graph;
        if place == SCHEMA && node.is_object() {
            let own = self.properties.dropped_from(&graph.closure([&*node], &["allOf"]));
            let names: Vec<String> =
                own.into_iter().map(str::to_owned).chain(self.lost.remove(&node.at).unwrap_or_default()).collect();
            self.forget(node, &names);
        } else if let Some(schema) = node.get("schema").filter(|_| node.has("encoding")).cloned() {
            let names = self.properties.dropped_from(&graph.closure([&schema], &COMBINERS));
            node.ensure("encoding").retain(|name, _| !names.contains(&name));
        }
        let before = node.children().count();
        node.retain(|key, child| self.keeps(key, child, place.child(key)));
        self.dropped.internal += before - node.children().count();
    }

    fn keeps(&mut self, key: &str, node: &Node, place: Place) -> bool {
        let chain = || self.properties.graph.chain(node);
        let is_marked = match place {
            SCHEMA => node.flag(INTERNAL),
            Place::DATA | Place::Many(_) => false,
            Place::One(Kind::Link) if chain().any(|link| self.names_dropped(link)) => true,
            _ => chain().any(|link| link.flag(INTERNAL)),
        };
        let is_input = matches!(place, Place::One(Kind::Parameter | Kind::RequestBody));
        let is_needed =
            is_marked && (self.properties.is_needed(node) || (is_input && chain().any(|link| link.flag("required"))));
        if is_needed {
            let name = chain().find_map(|link| link.text_of("name")).unwrap_or(key);
            let warning = Diagnostic::warning(
                "internal_kept",
                format!("{} is internal, but a public call requires it, so it ships", quoted(name)),
            );
            self.report.push(warning.at(node.at).help("make it optional, or remove the mark"));
        }
        is_needed || !is_marked
    }

    /// Whether a link fills a dropped parameter, or reads a dropped property.
    fn names_dropped(&self, link: &Node) -> bool {
        let reads = |value: &Node| {
            value
                .text()
                .is_some_and(|text| text.split('/').skip(1).any(|step| self.properties.only_private.contains(step)))
        };
        let fills = |name: &str| self.parameters.contains(name.rsplit('.').next().unwrap_or(name));
        link.entries_of("parameters").iter().any(|(name, value)| fills(name) || reads(value))
            || link.get("requestBody").is_some_and(reads)
    }

    /// Takes the names of dropped properties out of the rules of one schema.
    fn forget(&mut self, schema: &mut Node, names: &[String]) {
        let is_lost = |name: &str| names.iter().any(|lost| lost == name) || self.properties.only_private.contains(name);
        let requires_lost = |rule: &Node| rule.items_of("required").iter().filter_map(Node::text).any(is_lost);
        // A variant or a condition that turns on a dropped property can never hold for the public.
        if schema.get("if").is_some_and(requires_lost) {
            schema.retain(|key, _| !matches!(key, "if" | "then"));
        }
        schema.retain(|key, member| {
            let was_empty = member.children().next().is_none();
            match key {
                "not" => return !requires_lost(member),
                "oneOf" | "anyOf" => member.retain(|_, variant| variant.has("properties") || !requires_lost(variant)),
                "required" => member.retain(|_, name| !name.text().is_some_and(is_lost)),
                // Marked ones are left for `keeps`, which counts them.
                "properties" => {
                    member.retain(|name, property| property.flag(INTERNAL) || !names.iter().any(|lost| lost == name))
                }
                "dependentRequired" | "dependentSchemas" => member.retain(|name, rule| {
                    rule.retain(|_, other| !other.text().is_some_and(is_lost));
                    !is_lost(name)
                }),
                _ => return true,
            }
            was_empty || member.children().next().is_some()
        });
        let members = COMBINERS
            .iter()
            .flat_map(|key| schema.items_of(key))
            .chain(CONDITIONS.iter().filter_map(|key| schema.get(key)));
        self.lost.extend(members.filter(|_| !names.is_empty()).map(|member| (member.at, names.to_vec())));
    }
}
