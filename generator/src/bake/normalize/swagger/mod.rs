//! Converts Swagger 2.0 to OpenAPI 3.0. References already point where things end up, and names stay as they are.

mod payload;
mod schema;
mod security;

use ecow::EcoString;
use foldhash::HashMap;
use specbake_runtime::store::{LONGEST_CHAIN, pointer};

use self::payload::{body, form, is_payload, parameter, response};
use super::filter::marks;
use crate::bake::grammar::{is_extension, is_method};
use crate::bake::tree::{Datum, Node};
use crate::diagnostic::{Diagnostic, Report};

struct Converter<'r> {
    root: &'r Node,
    /// Whether the filter runs next, and has to know what each written-in part was.
    notes_origins: bool,
    parameters: HashMap<&'r str, &'r Node>,
    responses: HashMap<&'r str, &'r Node>,
}

pub(super) fn convert(root: &Node, notes_origins: bool, report: &mut Report) -> Node {
    let index = |key| root.entries_of(key).iter().map(|(name, node)| (name.as_str(), node)).collect();
    let converter = Converter { root, notes_origins, parameters: index("parameters"), responses: index("responses") };
    let mut converted = Node::object([("openapi", Node::from("3.0.0"))]).placed(root.at);
    for (key, node) in root.entries() {
        match key.as_str() {
            "openapi"
            | "consumes"
            | "produces"
            | "definitions"
            | "parameters"
            | "responses"
            | "securityDefinitions" => {}
            "host" | "basePath" | "schemes" => {
                if let Some(servers) = converter.servers(root) {
                    converted.set("servers", servers);
                }
            }
            "paths" | "webhooks" => converted.set(
                key,
                mapped(
                    node,
                    |path, item| if is_extension(path) { item.clone() } else { converter.path_item(item, report) },
                ),
            ),
            _ => converted.set(key, node.clone()),
        }
    }
    if let Some(servers) = converter.parameterized_host() {
        converted.set("servers", servers);
    }
    converter.components(&mut converted);
    converted
}

/// Where a shared `in: body` parameter ends up.
fn as_body(pointer: &EcoString) -> EcoString {
    pointer.replacen("/parameters/", "/requestBodies/", 1)
}

/// An object with the same keys and each value changed.
fn mapped<'n>(map: &'n Node, mut change: impl FnMut(&str, &'n Node) -> Node) -> Node {
    Node::object(map.entries().iter().map(|(key, node)| (key.clone(), change(key, node).placed(node.at))))
        .placed(map.at)
}

/// A list of strings, or the one string that a spec has in place of it.
fn texts(node: Option<&Node>) -> Vec<&str> {
    node.into_iter().flat_map(|node| node.items().iter().chain([node])).filter_map(Node::text).collect()
}

impl<'r> Converter<'r> {
    fn components(&self, converted: &mut Node) {
        let (consumes, produces) = (texts(self.root.get("consumes")), texts(self.root.get("produces")));
        let mut add = |kind: &str, name: &str, node: Node| converted.ensure("components").ensure(kind).push(name, node);
        for (name, node) in self.root.entries_of("parameters") {
            // A form field has no component of its own in OpenAPI 3; it is written into each form.
            match node.text_of("in") {
                Some("body") => add("requestBodies", name, body(node, &consumes)),
                Some("formData") => {}
                _ => add("parameters", name, parameter(&self.written_in(node, &self.parameters))),
            }
        }
        for (name, node) in self.root.entries_of("responses") {
            add("responses", name, response(node, &produces));
        }
        for (name, node) in self.root.entries_of("securityDefinitions") {
            add("securitySchemes", name, security::scheme(node));
        }
        for (name, node) in self.root.entries_of("definitions") {
            add("schemas", name, schema::convert(node));
        }
    }

    /// The servers for the `schemes` of `holder`, the secure one first.
    fn servers(&self, holder: &Node) -> Option<Node> {
        let base = self.root.text_of("basePath").unwrap_or_default().trim_matches('/');
        let base = if base.is_empty() { String::new() } else { format!("/{base}") };
        let host = self.root.text_of("host").unwrap_or_default().trim_end_matches('/');
        let mut schemes = texts(holder.get("schemes"));
        schemes.sort_by_key(|scheme| *scheme != "https");
        let urls = match host {
            "" if base.is_empty() => return None,
            "" => vec![base],
            _ if host.contains("://") => vec![format!("{host}{base}")],
            _ if schemes.is_empty() => vec![format!("//{host}{base}")],
            _ => schemes.iter().map(|scheme| format!("{scheme}://{host}{base}")).collect(),
        };
        Some(Node::array(urls.iter().map(|url| Node::object([("url", Node::from(&**url))]))))
    }

    /// Azure's host with variables in it, which replaces `host`.
    fn parameterized_host(&self) -> Option<Node> {
        let host = self.root.get("x-ms-parameterized-host")?;
        let has_scheme = host.has("useSchemePrefix") && !host.flag("useSchemePrefix");
        let scheme = if has_scheme {
            String::new()
        } else {
            format!("{}://", texts(self.root.get("schemes")).first().unwrap_or(&"https"))
        };
        let url = [
            &scheme,
            host.text_of("hostTemplate")?,
            self.root.text_of("basePath").unwrap_or_default().trim_end_matches('/'),
        ]
        .concat();
        let variable = |parameter: &'r Node| {
            let parameter = self.follow(parameter, &self.parameters);
            let mut variable =
                Node::object([("default", Node::from(parameter.text_of("default").unwrap_or_default()))]);
            for (key, node) in parameter.entries().iter().filter(|(key, _)| key == "enum" || key == "description") {
                variable.set(key, node.clone());
            }
            Some((parameter.text_of("name")?, variable))
        };
        let variables: indexmap::IndexMap<_, _> = host.items_of("parameters").iter().filter_map(variable).collect();
        Some(Node::array([Node::object([("url", Node::from(&*url)), ("variables", Node::object(variables))])]))
    }

    /// `node`, and each of `shared` along the chain of references that starts at it.
    fn chain(node: &'r Node, shared: &HashMap<&'r str, &'r Node>) -> impl Iterator<Item = &'r Node> {
        let next = |node: &&'r Node| shared.get(&*pointer::component(node.reference()?.0)?.1).copied();
        std::iter::successors(Some(node), next).take(LONGEST_CHAIN)
    }

    /// The end of a chain of references, or the last one that can be followed.
    fn follow(&self, node: &'r Node, shared: &HashMap<&'r str, &'r Node>) -> &'r Node {
        Self::chain(node, shared).last().unwrap_or(node)
    }

    /// The same, to be written in where it is used. A mark anywhere on the way holds for it.
    fn written_in(&self, node: &'r Node, shared: &HashMap<&'r str, &'r Node>) -> Node {
        let mut target = self.follow(node, shared).clone();
        for link in Self::chain(node, shared) {
            marks::copy(link, &mut target);
        }
        if let Some((pointer, _)) = node.reference()
            && self.notes_origins
        {
            let pointer = if is_payload(&target) { as_body(pointer) } else { pointer.clone() };
            target.set(marks::ORIGIN, Datum::Ref(pointer).into());
        }
        target
    }

    fn plain_parameters(&self, holder: &'r Node) -> Option<Node> {
        let plain =
            holder.items_of("parameters").iter().filter(|node| !is_payload(self.follow(node, &self.parameters)));
        Some(Node::array(plain.map(parameter))).filter(|list| !list.items().is_empty())
    }

    fn path_item(&self, item: &Node, report: &mut Report) -> Node {
        let member = |(key, node): &(ecow::EcoString, Node)| match key.as_str() {
            "parameters" => Some((key.clone(), self.plain_parameters(item)?)),
            method if is_method(method) => Some((key.clone(), self.operation(node, item, report))),
            _ => Some((key.clone(), node.clone())),
        };
        Node::object(item.entries().iter().filter_map(member)).placed(item.at)
    }

    fn operation(&self, operation: &'r Node, item: &'r Node, report: &mut Report) -> Node {
        let produces = texts(operation.get("produces").or(self.root.get("produces")));
        let mut converted = Node::empty_object().placed(operation.at);
        let mut request = self.request_body(operation, item, report);
        for (key, node) in operation.entries() {
            match key.as_str() {
                "consumes" | "produces" => {}
                "schemes" if texts(Some(node)) == texts(self.root.get("schemes")) => {}
                "schemes" => {
                    if let Some(servers) = self.servers(operation) {
                        converted.set("servers", servers);
                    }
                }
                "parameters" => {
                    if let Some(list) = self.plain_parameters(operation) {
                        converted.set(key, list);
                    }
                }
                "responses" => {
                    if let Some(body) = request.take() {
                        converted.set("requestBody", body);
                    }
                    // A shared response is converted with the root's media types, which this operation may replace.
                    let shares_types = produces == texts(self.root.get("produces"));
                    let convert = |status: &str, node: &'r Node| match self.follow(node, &self.responses) {
                        _ if is_extension(status) => node.clone(),
                        shared if !shares_types && shared.has("schema") => {
                            response(&self.written_in(node, &self.responses), &produces)
                        }
                        _ => response(node, &produces),
                    };
                    converted.set(key, mapped(node, convert));
                }
                _ => converted.set(key, node.clone()),
            }
        }
        if let Some(body) = request {
            converted.set("requestBody", body);
        }
        converted
    }

    fn request_body(&self, operation: &'r Node, item: &'r Node, report: &mut Report) -> Option<Node> {
        let payloads = |holder: &'r Node| {
            holder
                .items_of("parameters")
                .iter()
                .map(|node| (node, self.follow(node, &self.parameters)))
                .filter(|(_, target)| is_payload(target))
        };
        let own: Vec<_> = payloads(operation).collect();
        let is_body = |node: &Node| node.text_of("in") == Some("body");
        let is_replaced = |shared: &Node| {
            own.iter()
                .any(|(_, own)| own.text_of("name") == shared.text_of("name") || (is_body(own) && is_body(shared)))
        };
        let all: Vec<_> =
            payloads(item).filter(|(_, shared)| !is_replaced(shared)).chain(own.iter().copied()).collect();
        let consumes = texts(operation.get("consumes").or(self.root.get("consumes")));
        match all[..] {
            [] => None,
            [(written, target)] if is_body(target) => Some(match written.reference() {
                Some((pointer, at)) if consumes == texts(self.root.get("consumes")) && self.is_shared_body(pointer) => {
                    let mut reference = Node::object([("$ref", Node { value: Datum::Ref(as_body(pointer)), at })]);
                    marks::copy(written, &mut reference);
                    reference
                }
                _ => body(&self.written_in(written, &self.parameters), &consumes),
            }),
            _ => {
                if let Some((_, extra)) = all.iter().rfind(|(_, target)| is_body(target)) {
                    let problem = Diagnostic::warning(
                        "body_repeated",
                        "an operation can have one body only, so these are shown as the fields of one",
                    );
                    report.push(
                        problem
                            .at(extra.at)
                            .help("describe the request as one `in: body` parameter, or as `formData` alone"),
                    );
                }
                let fields: Vec<Node> =
                    all.iter().map(|&(written, _)| self.written_in(written, &self.parameters)).collect();
                Some(form(&fields, &consumes))
            }
        }
    }

    fn is_shared_body(&self, target: &str) -> bool {
        pointer::component(target)
            .and_then(|(_, name)| self.parameters.get(&*name))
            .is_some_and(|node| node.text_of("in") == Some("body"))
    }
}
