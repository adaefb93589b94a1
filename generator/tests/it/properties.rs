//! What holds for every spec, tried on seeded ones.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};
use specbake::bake::{Baked, Options, bake};
use specbake_bench::synthetic::{self, Form};
use specbake_runtime::bundle::{Bundle, Identity};
use specbake_runtime::model::{Archive, NamedSchemaId, OperationId};
use specbake_runtime::tools::{self, ToolFormat};

use crate::support::{HEAD, Project, example};

fn baked(path: &Path) -> Option<Baked> {
    let outcome = bake(&Options::for_file(path));
    outcome.report.render(specbake::diagnostic::Severity::Note);
    outcome.baked.ok()
}

/// The answer about each operation and schema, and a search for each.
fn answers(bundle: &Bundle, format: ToolFormat) -> Vec<String> {
    let archive = bundle.archive();
    let mut calls = vec![("list_groups", json!({})), ("get_overview", json!({}))];
    for operation in archive.ids::<OperationId>().map(|id| archive.row(id)) {
        let id = operation.made_id.unwrap_or_else(|| format!("{} {}", operation.method, archive.key(operation.path)));
        calls.push(("get_api", json!({ "id": id })));
    }
    for name in archive.ids::<NamedSchemaId>().map(|id| archive.key(archive.row(id).name)) {
        calls.push(("search_api", json!({ "query": format!("update {name}") })));
        calls.push(("get_schema", json!({ "name": name })));
    }
    let answer = |(tool, arguments)| tools::call(bundle, tool, serde_json::from_value(arguments).unwrap(), format);
    calls.into_iter().map(|call| answer(call).unwrap().text).collect()
}

#[test]
fn json_yaml_and_many_files_give_the_same_answers_and_so_do_the_stored_bytes() {
    for seed in 0..6 {
        let (project, spec) = (Project::new(), synthetic::spec(60, seed));
        let [json, yaml, files] = [Form::Json, Form::Yaml, Form::Files]
            .map(|form| baked(&synthetic::write(&spec, form, &project.path(&format!("{form:?}"))).unwrap()).unwrap());
        assert!(json.to_bytes() == yaml.to_bytes(), "seed {seed}");
        let stored = Bundle::open(json.bundle_bytes(Identity::default()).leak()).unwrap();
        let expected = answers(&json.into_bundle(), ToolFormat::Text);
        assert_eq!(answers(&files.into_bundle(), ToolFormat::Text), expected, "seed {seed}");
        assert_eq!(answers(&stored, ToolFormat::Text), expected, "seed {seed}");
        assert!(expected.iter().all(|answer| answer.len() <= 8000));
    }
}

#[test]
fn values_larger_than_a_block_survive_storage() {
    let texts: Vec<String> =
        [8180, 1, 30_000, 8192, 5].iter().map(|&length| "é".repeat(length / 2) + &length.to_string()).collect();
    let project = Project::new().with("api.yaml", format!("{HEAD}x-texts: {}", json!(texts)));
    let archive = bake(&Options::for_file(project.path("api.yaml")).for_owner()).baked.unwrap();
    let archive = Archive::open(archive.to_bytes().leak()).unwrap();
    assert_eq!(archive.document().items_of("x-texts").map(|text| text.text().unwrap()).collect::<Vec<_>>(), texts);
}

#[test]
fn a_truncated_or_foreign_bundle_is_refused() {
    let bytes = &*baked(Path::new(&example("library.yaml"))).unwrap().bundle_bytes(Identity::default()).leak();
    assert!((0..bytes.len()).step_by(97).all(|length| Bundle::open(&bytes[..length]).is_err()));
    let mut of_another_runtime = bytes.to_vec();
    of_another_runtime["specbake".len()] ^= 1;
    assert!(Bundle::open(bytes).is_ok() && Bundle::open(of_another_runtime.leak()).is_err());
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    value.as_object().into_iter().flatten().for_each(|(key, child)| {
        pointers(child, format!("{here}/{}", specbake_runtime::store::pointer::escape(key)), all)
    });
    value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .for_each(|(at, child)| pointers(child, format!("{here}/{at}"), all));
    all.push(here);
}

fn mutate(spec: &mut Value, rng: &mut Rng) {
    const KEYS: [&str; 12] = [
        "$ref",
        "allOf",
        "oneOf",
        "items",
        "x-internal",
        "required",
        "discriminator",
        "callbacks",
        "enum",
        "properties",
        "in",
        "$id",
    ];
    let mut all = Vec::new();
    pointers(spec, String::new(), &mut all);
    let (place, other) = (rng.choice(&all).unwrap(), rng.choice(&all).unwrap());
    let reference = json!({ "$ref": format!("#{other}") });
    let values = [
        Value::Null,
        json!(true),
        json!(-1.5),
        json!(""),
        json!("é{\n"),
        json!([]),
        json!({}),
        json!([reference]),
        reference,
        format!("#{other}").into(),
        spec.pointer(other).unwrap().clone(),
    ];
    let value = values[rng.usize(..values.len())].clone();
    match spec.pointer_mut(place).unwrap() {
        Value::Object(entries) if rng.bool() => _ = entries.insert(KEYS[rng.usize(..KEYS.len())].into(), value),
        whole => *whole = value,
    }
}

#[test]
fn a_mutated_document_never_panics() {
    let (project, mut rng) = (Project::new(), Rng::with_seed(1));
    let weather: Value = serde_json::from_slice(&std::fs::read(example("weather.json")).unwrap()).unwrap();
    let library = std::fs::read(example("library.yaml")).unwrap();
    let mut accepted = 0;
    for round in 0..450 {
        let mut spec = weather.clone();
        spec["openapi"] = ["2.0", "3.1.0"][round % 2].into();
        (0..6).for_each(|_| mutate(&mut spec, &mut rng));
        let mut text = library.clone();
        (0..2).for_each(|_| text[rng.usize(..library.len())] = *rng.choice(b" \n\t:-[]{}&*'\"#|\xc3a0").unwrap());
        project.write("api", if round % 3 == 0 { text } else { spec.to_string().into() });
        if let Some(bundle) = baked(&project.path("api")).map(Baked::into_bundle) {
            assert!(answers(&bundle, ToolFormat::Text).iter().all(|answer| answer.len() <= 8000));
            answers(&bundle, ToolFormat::Json);
            accepted += 1;
        }
    }
    assert!(accepted > 250, "only {accepted} got past the parser, so little was tested");
}
