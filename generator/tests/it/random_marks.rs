//! Random specs with random marks, in each version and across files.
//!
//! Each name is made up with its fate in it: `HIDDEN` under a mark, and `SHOWN` elsewhere.

use fastrand::Rng;
use serde_json::{Map, Value, json};
use specbake::bake::{Options, bake};

use crate::support::{Project, unpacked};

const VERSIONS: [&str; 4] = ["2.0", "3.0.3", "3.1.0", "3.2.0"];

struct Maker {
    rng: Rng,
    is_swagger: bool,
    /// The share of the shared parts, out of 100, that lie in files of their own.
    in_files: u8,
    names: Vec<String>,
    files: Vec<(String, Value)>,
    components: Value,
    /// References to public schemas, which any part may use again.
    public_schemas: Vec<Value>,
}

impl Maker {
    fn name(&mut self, is_hidden: bool) -> String {
        let name = format!("{}{}z", if is_hidden { "HIDDEN" } else { "SHOWN" }, self.names.len());
        self.names.push(name.clone());
        name
    }

    fn is_chosen(&mut self) -> bool {
        self.rng.u8(..5) == 0
    }

    /// `part`, with some marker if it `is_marked`, and perhaps with an extension.
    fn marked(&mut self, mut part: Value, is_marked: bool) -> Value {
        let markers = [
            ("x-internal", json!(true)),
            ("X-Hidden", json!("yes")),
            ("x-private", json!(1)),
            ("x-fern-audiences", json!(["internal"])),
            ("x-visibility", json!("PRIVATE")),
        ];
        if is_marked {
            let (key, value) = self.rng.choice(markers).unwrap();
            part[key] = value;
        }
        if self.is_chosen() {
            part["x-gateway"] = json!({ "backend": self.name(true) });
        }
        part
    }

    fn prose(&mut self, is_hidden: bool) -> String {
        format!("{} <!-- {} -->", self.name(is_hidden), self.name(true))
    }

    /// `part` in place, or a reference to it as a component or a file.
    fn placed(&mut self, collection: &str, part: Value, is_hidden: bool) -> Value {
        if self.rng.bool() {
            return part;
        }
        if self.rng.u8(..100) < self.in_files || collection == "paths" {
            let file = format!("{}.json", self.files.len());
            self.files.push((file.clone(), part));
            return json!({ "$ref": file });
        }
        let name = self.name(is_hidden);
        let collection = if self.is_swagger && collection == "schemas" { "definitions" } else { collection };
        self.components[collection][&name] = part;
        let folder = if self.is_swagger { "" } else { "components/" };
        json!({ "$ref": format!("api.json#/{folder}{collection}/{name}") })
    }

    /// A schema, and an example of it.
    fn schema(&mut self, is_hidden: bool, depth: u8) -> (Value, Value) {
        if depth > 2 || self.is_chosen() {
            let again = self.rng.choice(&self.public_schemas).cloned();
            return (again.unwrap_or(json!({ "type": "string" })), json!({}));
        }
        let (mut properties, mut example) = (Map::new(), Map::new());
        for _ in 0..self.rng.u8(1..4) {
            let is_marked = self.is_chosen();
            let name = self.name(is_hidden || is_marked);
            let (inner, value) = self.schema(is_hidden || is_marked, depth + 1);
            let (property, value) = match self.rng.u8(..3) {
                0 => (json!({ "type": "array", "items": self.marked(inner, is_marked) }), json!([value])),
                1 => (json!({ "allOf": [inner, self.marked(json!({}), is_marked)] }), value),
                _ => (self.marked(inner, is_marked), value),
            };
            properties.insert(name.clone(), property);
            example.insert(name, value);
        }
        let schema = json!({ "description": self.prose(is_hidden), "properties": properties, "example": example });
        let schema = self.placed("schemas", schema, is_hidden);
        if !is_hidden && schema.get("$ref").is_some() {
            self.public_schemas.push(schema.clone());
        }
        (schema, example.into())
    }

    fn parameter(&mut self, is_hidden: bool) -> Value {
        let is_marked = self.is_chosen();
        let is_hidden = is_hidden || is_marked;
        let mut parameter =
            json!({ "name": self.name(is_hidden), "in": "query", "description": self.prose(is_hidden) });
        let site = self.rng.u8(..3);
        if self.is_swagger {
            parameter["type"] = "array".into();
            parameter["items"] = self.marked(json!({ "type": "string" }), is_marked && site == 0);
        } else {
            parameter["schema"] = self.marked(json!({ "type": "string" }), is_marked && site == 0);
        }
        let parameter = self.marked(parameter, is_marked && site == 1);
        let parameter = self.placed("parameters", parameter, is_hidden);
        self.marked(parameter, is_marked && site == 2)
    }

    fn response(&mut self, is_hidden: bool) -> Value {
        let is_marked = self.is_chosen();
        let is_hidden = is_hidden || is_marked;
        let (schema, example) = self.schema(is_hidden, 0);
        let mut response = json!({ "description": self.prose(is_hidden) });
        if self.is_swagger {
            (response["schema"], response["examples"]) = (schema, json!({ "application/json": example }));
        } else {
            response["content"] = json!({ "application/json": { "schema": schema, "example": example } });
        }
        let response = self.placed("responses", response, is_hidden);
        self.marked(response, is_marked)
    }

    fn operation(&mut self, is_hidden: bool) -> Value {
        let is_marked = self.is_chosen();
        let is_hidden = is_hidden || is_marked;
        let (tag, scope) = (self.name(is_hidden), self.name(is_hidden));
        self.components["scopes"][&scope] = "A scope".into();
        let mut operation = json!({
            "operationId": self.name(is_hidden),
            "description": self.prose(is_hidden),
            "tags": [tag],
            "security": [{ "oauth": [scope] }],
            "parameters": [self.parameter(is_hidden), self.parameter(is_hidden)],
            "responses": { "200": self.response(is_hidden), "400": self.response(is_hidden) },
        });
        let (schema, _) = self.schema(is_hidden, 0);
        if self.is_swagger {
            operation["parameters"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "name": "b", "in": "body", "schema": schema }));
            operation["produces"] = json!([self.rng.choice(["application/json", "text/json"])]);
        } else {
            operation["requestBody"] = json!({ "content": { "application/json": { "schema": schema } } });
        }
        let is_by_tag = self.rng.bool();
        self.components["tags"][&tag] = self.marked(json!({ "name": tag }), is_marked && is_by_tag);
        self.marked(operation, is_marked && !is_by_tag)
    }

    fn path_item(&mut self) -> (String, Value) {
        let is_marked = self.is_chosen();
        let before = self.names.len();
        let item = json!({ "post": self.operation(is_marked), "put": self.operation(is_marked) });
        let has_public_operation = self.names[before..].iter().any(|name| name.starts_with("SHOWN"));
        let item = if is_marked && self.rng.bool() {
            let file = format!("{}.json", self.files.len());
            let info = self.marked(json!({ "title": "Staff" }), true);
            self.files.push((file.clone(), json!({ "info": info, "item": item })));
            json!({ "$ref": format!("{file}#/item") })
        } else {
            let item = self.marked(item, is_marked);
            self.placed("paths", item, is_marked)
        };
        (format!("/{}", self.name(!has_public_operation)), item)
    }

    fn spec(&mut self, version: &str) -> Value {
        let paths: Map<String, Value> = (0..4).map(|_| self.path_item()).collect();
        let mut components = self.components.take();
        let mut take = |key: &str| components.as_object_mut().unwrap().remove(key).unwrap();
        let (scopes, tags) = (take("scopes"), take("tags").as_object().unwrap().values().cloned().collect::<Value>());
        let mut spec = if self.is_swagger {
            components["securityDefinitions"] =
                json!({ "oauth": { "type": "oauth2", "flow": "implicit", "scopes": scopes } });
            components["swagger"] = version.into();
            components
        } else {
            components["securitySchemes"] =
                json!({ "oauth": { "type": "oauth2", "flows": { "implicit": { "scopes": scopes } } } });
            json!({ "openapi": version, "components": components })
        };
        (spec["info"], spec["tags"], spec["paths"]) =
            (json!({ "title": "Random", "version": "1" }), tags, paths.into());
        spec
    }
}

#[test]
fn no_name_under_a_mark_ships_and_every_other_does() {
    let mut hidden = 0;
    for seed in 0..120 {
        let version = VERSIONS[seed as usize % VERSIONS.len()];
        let mut maker = Maker {
            rng: Rng::with_seed(seed),
            is_swagger: version == "2.0",
            in_files: [0, 50, 100][seed as usize % 3],
            names: Vec::new(),
            files: Vec::new(),
            components: json!({}),
            public_schemas: Vec::new(),
        };
        let project = Project::new().with("api.json", format!("{:#}", maker.spec(version)));
        for (name, part) in &maker.files {
            project.write(name, format!("{part:#}"));
        }
        let outcome = bake(&Options::for_file(project.path("api.json")));
        let baked = outcome.baked.unwrap_or_else(|_| panic!("seed {seed}: {}", outcome.report.errors()));
        let archive = unpacked(baked.bundle_bytes(Default::default()));
        // The index holds names in lower case.
        let lowered = archive.to_lowercase();
        for name in &maker.names {
            if name.starts_with("HIDDEN") {
                assert!(!lowered.contains(&name.to_lowercase()), "seed {seed}: {name} ships");
                hidden += 1;
            } else {
                assert!(archive.contains(name), "seed {seed}: {name} is lost");
            }
        }
    }
    assert!(hidden > 10_000, "only {hidden} names were hidden, so little was tested");
}
