//! One small spec for each kind of fault that users of similar tools have reported, with what its answers must hold.

use serde_json::Value;

use crate::support::{Project, assert_has, repository};

fn check(name: &str) {
    let folder = repository().join("generator/tests/cases").join(name.replace('_', "-"));
    let case: Value = serde_json::from_slice(&std::fs::read(folder.join("expect.json")).unwrap()).unwrap();
    let mut client = Project::new().serve(&[folder.join(case["spec"].as_str().unwrap()).to_str().unwrap()]);
    for check in case["checks"].as_array().unwrap() {
        let (tool, arguments) = (check["tool"].as_str().unwrap(), check["arguments"].clone());
        let text = if check["error"] == true { client.refused(tool, arguments) } else { client.ask(tool, arguments) };
        for (key, mark) in [("has", ""), ("lacks", "!")] {
            check[key]
                .as_array()
                .into_iter()
                .flatten()
                .for_each(|word| assert_has(&text, &[&[mark, word.as_str().unwrap()].concat()]));
        }
        assert!(text.len() as u64 <= check["max_bytes"].as_u64().unwrap_or(8000).min(8000));
    }
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test] fn $name() { check(stringify!($name)) })*
    };
}

cases! {
    byte_order_mark
    dangling_refs
    dense_ref_graph
    discriminator_children
    huge_integers
    json_schema_keywords
    keyword_properties
    multi_file_spec
    non_json_bodies
    non_object_bodies
    odd_schema_names
    openapi_three_two
    operation_ids
    path_level_parameters
    pointer_refs
    read_write_only
    recursive_schemas
    ref_siblings
    server_security_overrides
    swagger_form_data
    webhooks_only
    yaml_anchors
    yaml_scalars
}
