//! Seeded specs of any size, with shared and cyclic schemas, written as JSON, as YAML or over many files.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use fastrand::Rng;
use serde_json::{Map, Value, json};

const WORDS: [&str; 32] = [
    "account", "basket", "carrier", "depot", "entry", "fleet", "garden", "harbour", "island", "journey", "kettle",
    "ledger", "meadow", "notice", "orchard", "parcel", "quarry", "route", "signal", "ticket", "unit", "voyage",
    "wagon", "yard", "zone", "anchor", "bridge", "canal", "dock", "engine", "ferry", "gate",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Json,
    Yaml,
    Files,
}

fn thing(number: usize) -> String {
    let digits = std::iter::successors(Some(number), |rest| (rest / WORDS.len()).checked_sub(1));
    digits.map(|digit| WORDS[digit % WORDS.len()]).collect::<Vec<_>>().join("_")
}

fn sentence(rng: &mut Rng, words: usize) -> String {
    format!("The {}.", (0..words).map(|_| WORDS[rng.usize(..WORDS.len())]).collect::<Vec<_>>().join(" of "))
}

fn reference(number: usize) -> Value {
    json!({ "$ref": format!("#/components/schemas/{}", thing(number)) })
}

fn property(rng: &mut Rng, things: usize, depth: u8) -> Value {
    let mut property = match rng.u8(..10) {
        0 => return reference(rng.usize(..things)),
        1 => json!({ "type": "array", "items": reference(rng.usize(..things)) }),
        2 if depth < 2 => object(rng, things, depth + 1),
        3 => json!({ "type": "integer", "minimum": rng.u8(..5), "maximum": rng.u16(5..) }),
        4 => json!({ "type": "string", "enum": ["on", "NO", "0108", "1.10", "a: b"] }),
        5 => json!({ "oneOf": [{ "type": "string", "format": "uuid" }, reference(rng.usize(..things))] }),
        6 => json!({ "type": "boolean", "default": false, "readOnly": rng.bool() }),
        _ => json!({ "type": "string", "maxLength": rng.u16(1..) }),
    };
    let length = rng.usize(2..12);
    property["description"] = sentence(rng, length).into();
    property
}

fn object(rng: &mut Rng, things: usize, depth: u8) -> Value {
    let properties: Map<_, _> =
        (0..rng.usize(3..14)).map(|_| (thing(rng.usize(..400)), property(rng, things, depth))).collect();
    json!({ "type": "object", "required": properties.keys().take(2).collect::<Vec<_>>(), "properties": properties })
}

/// A spec with about this many operations: five for each thing.
pub fn spec(operations: usize, seed: u64) -> Value {
    let (mut rng, things) = (Rng::with_seed(seed), operations.div_ceil(5));
    let (mut paths, mut schemas) = (Map::new(), Map::new());
    for number in 0..things {
        let name = thing(number);
        let own = object(&mut rng, things, 0);
        let is_derived = number > 0 && rng.u8(..4) == 0;
        schemas.insert(
            name.clone(),
            if is_derived { json!({ "allOf": [reference(rng.usize(..number.min(20))), own] }) } else { own },
        );
        let content = json!({ "application/json": { "schema": reference(number) } });
        let mut operation = |verb: &str, has_body: bool| {
            let mut operation = json!({
                "operationId": format!("{verb}_{name}"),
                "summary": format!("{verb} {}", name.replace('_', " ")),
                "description": sentence(&mut rng, 20),
                "tags": [WORDS[number % WORDS.len()]],
                "parameters": [{ "name": thing(rng.usize(..60)), "in": "query", "schema": { "type": "string" } }],
                "responses": { "200": { "description": "Done", "content": content }, "404": { "description": "Not there" } },
            });
            if has_body {
                operation["requestBody"] = json!({ "required": true, "content": content });
            }
            operation
        };
        let id = json!([{ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } }]);
        paths.insert(format!("/{name}"), json!({ "get": operation("list", false), "post": operation("create", true) }));
        let one = json!({ "parameters": id, "get": operation("get", false), "put": operation("update", true), "delete": operation("delete", false) });
        paths.insert(format!("/{name}/{{id}}"), one);
    }
    json!({
        "openapi": "3.0.3",
        "info": { "title": "Synthetic", "version": "1.0.0" },
        "servers": [{ "url": "https://api.synthetic.example" }],
        "paths": paths,
        "components": { "schemas": schemas },
    })
}

/// Writes `spec` into `folder`, and returns its root file.
pub fn write(spec: &Value, form: Form, folder: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let root = folder.join(if form == Form::Json { "openapi.json" } else { "openapi.yaml" });
    match form {
        Form::Json => fs::write(&root, format!("{spec:#}"))?,
        Form::Yaml => fs::write(&root, yaml(spec))?,
        Form::Files => {
            let mut index = spec.clone();
            for (pointer, subfolder) in [("/paths", "paths"), ("/components/schemas", "schemas")] {
                fs::create_dir_all(folder.join(subfolder))?;
                for (key, part) in index.pointer_mut(pointer).and_then(Value::as_object_mut).into_iter().flatten() {
                    let file = format!("{subfolder}/{}.yaml", key.trim_start_matches('/').replace("/{id}", "-one"));
                    fs::write(folder.join(&file), yaml(&refer_to_files(part.take())))?;
                    *part = json!({ "$ref": file });
                }
            }
            fs::write(&root, yaml(&index))?;
        }
    }
    Ok(root)
}

fn refer_to_files(value: Value) -> Value {
    match value {
        Value::String(text) => {
            text.strip_prefix("#/components").map_or(text.clone(), |rest| format!("..{rest}.yaml")).into()
        }
        Value::Array(items) => items.into_iter().map(refer_to_files).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, refer_to_files(value))).collect(),
        other => other,
    }
}

/// Block-style YAML, with plain scalars wherever they are sure to stay strings.
pub fn yaml(value: &Value) -> String {
    fn scalar(text: &str) -> String {
        let is_plain = text.len() > 5
            && text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || " _./".contains(c))
            && !text.ends_with(' ');
        if is_plain { text.to_owned() } else { Value::from(text).to_string() }
    }
    fn push(out: &mut String, value: &Value, indent: usize) {
        let members: Vec<(String, &Value)> = match value {
            Value::Object(entries) if !entries.is_empty() => {
                entries.iter().map(|(key, value)| (scalar(key) + ":", value)).collect()
            }
            Value::Array(items) if !items.is_empty() => items.iter().map(|item| ("-".to_owned(), item)).collect(),
            Value::String(text) => return out.extend([" ", &scalar(text)]),
            other => return out.extend([" ", &other.to_string()]),
        };
        for (lead, member) in members {
            _ = write!(out, "\n{:indent$}{lead}", "");
            push(out, member, indent + 2);
        }
    }
    let mut out = String::new();
    push(&mut out, value, 0);
    out.trim_start().to_owned() + "\n"
}
