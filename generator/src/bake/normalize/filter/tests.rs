//! Each invariant of the filter, on the smallest spec that tries it. What must go is spelled with `GONE`.

use crate::bake::{Options, bake};
use crate::diagnostic::Severity;

const V3: &str = "openapi: 3.1.0";
const SWAGGER: &str = "swagger: '2.0'";

/// The published document as compact JSON, and the number of warnings.
fn published(version: &str, body: &str) -> (String, usize) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    std::fs::write(&file, format!("{version}\ninfo: {{title: T, version: '1'}}\n{body}")).expect("it is writable");
    let outcome = bake(&Options::for_file(file.path()));
    let baked = outcome.baked.unwrap_or_else(|_| panic!("{}", outcome.report.errors()));
    let document = specbake_runtime::view::resource::whole_document(&baked.archive);
    let compact = document.parse::<serde_json::Value>().expect("it is JSON").to_string();
    assert!(!compact.contains("GONE") && !compact.contains("specbake"), "{compact}");
    (compact, outcome.report.count(Severity::Warning))
}

#[track_caller]
fn assert_keeps(version: &str, body: &str, texts: &[&str], warnings: usize) {
    let (document, count) = published(version, body);
    for text in texts {
        assert!(document.contains(text), "missed {text} in {document}");
    }
    assert_eq!(count, warnings, "{document}");
}

#[test]
fn a_mark_on_a_schema_or_on_items_hides_what_holds_it() {
    let body = "paths: {/a: {get: {
      parameters: [
        {name: GONE1, in: query, schema: {anyOf: [{type: string, x-hidden: true}, {type: 'null'}]}},
        {name: GONE2, in: query, content: {application/json: {schema: {items: {x-internal: true}}}}}],
      responses: {200: {
        headers: {GONE3: {schema: {x-internal: true}}},
        content: {text/GONE4: {schema: {x-internal: true}, example: GONE5},
                  text/csv: {schema: {properties: {GONE6: {additionalProperties: {x-internal: true}}, a: {}}}}}}}}}}";
    assert_keeps(V3, body, &[r#""properties":{"a":{}}"#], 0);
}

#[test]
fn a_required_part_ships_whole_with_a_warning() {
    let body = "paths: {/a: {get: {parameters: [{name: q, in: query, required: true, schema: {type: integer, x-internal: true}}]}}}";
    assert_keeps(V3, body, &[r#""schema":{"type":"integer"}"#], 1);
}

#[test]
fn a_marked_scheme_goes_where_there_is_another_way_in() {
    let schemes =
        |name: &str| format!("components: {{securitySchemes: {{key: {{type: http}}, {name}: {{x-internal: true}}}}}}");
    let either = "security: [{GONE: []}, {key: []}]\npaths: {/a: {get: {}}}";
    assert_keeps(V3, &format!("{either}\n{}", schemes("GONE")), &[r#""security":[{"key":[]}]"#], 0);
    let unused = "security: [{GONE: []}]\npaths: {/a: {get: {security: [{key: []}]}}, /b: {x-internal: true, get: {}}}";
    assert_keeps(V3, &format!("{unused}\n{}", schemes("GONE")), &[], 0);
    let only = "paths: {/a: {get: {security: [{staff: []}]}}}";
    assert_keeps(V3, &format!("{only}\n{}", schemes("staff")), &[r#""security":[{"staff":[]}]"#], 1);
}

#[test]
fn a_scope_goes_with_its_last_user_and_one_that_had_none_stays() {
    let body = "paths: {/a: {get: {security: [{o: [read]}]}, put: {x-internal: true, security: [{o: [read, GONE]}]}}}
components: {securitySchemes: {o: {type: oauth2, flows: {implicit: {scopes: {read: a, GONE: b, idle: c}}}}}}";
    assert_keeps(V3, body, &[r#""scopes":{"read":"a","idle":"c"}"#], 0);
}

#[test]
fn names_that_look_like_extensions_or_markers_are_data() {
    let body = "security: [{x-api-key: []}]
servers: [{url: /, variables: {x-region: {default: a}}}]
paths: {/a: {get: {responses: {200: {
  headers: {x-hidden: {schema: {type: string}}},
  content: {a/b: {example: {x-internal: true, $comment: <!-- a -->}, schema: {
    properties: {x-private: {type: boolean}}, dependentRequired: {x-private: [b]}, default: {x-a: 1}}}}}}}}}
components: {securitySchemes: {x-api-key: {type: oauth2, flows: {implicit: {scopes: {x-read: Read <!-- GONE -->}}}}}}";
    let kept = [
        r#"[{"x-api-key":[]}]"#,
        "x-region",
        r#""headers":{"x-hidden""#,
        r#"{"x-internal":true,"$comment":"<!-- a -->"}"#,
        r#""properties":{"x-private""#,
        r#"{"x-private":["b"]}"#,
        r#"{"x-a":1}"#,
        "x-read",
    ];
    assert_keeps(V3, body, &kept, 0);
}

#[test]
fn a_reference_into_an_extension_still_leads_somewhere() {
    let body = "x-shared: {Thing: {description: borrowed}, GONE: {}}
paths: {/a: {get: {responses: {200: {content: {a/b: {schema: {$ref: '#/x-shared/Thing'}}}}}}}}";
    assert_keeps(V3, body, &["#/components/schemas/Thing", "borrowed"], 0);
}

#[test]
fn a_mark_beside_a_swagger_reference_survives_conversion() {
    let body = "produces: [a/b]
parameters: {GONE1: {name: GONE1, in: formData, type: string}, GONE2: {name: b, in: body, schema: {title: GONE2}}}
responses: {GONE3: {description: GONE3, schema: {}}}
paths: {/a: {
  post: {produces: [c/d], parameters: [{$ref: '#/parameters/GONE1', x-internal: true}, {name: shown, in: formData}],
         responses: {418: {$ref: '#/responses/GONE3', x-internal: true}}},
  put: {consumes: [c/d], parameters: [{$ref: '#/parameters/GONE2', x-internal: true}], responses: {}}}}";
    assert_keeps(SWAGGER, body, &["shown"], 0);
}

#[test]
fn what_only_a_shared_path_item_used_goes_with_it() {
    let body = "paths: {/GONE: {$ref: '#/components/pathItems/GONE', x-internal: true}, /a: {get: {}}}
components:
  pathItems: {GONE: {get: {responses: {200: {$ref: '#/components/responses/GONE'}}}}}
  responses: {GONE: {}}";
    assert_keeps(V3, body, &["/a"], 0);
}

#[test]
fn a_hidden_schema_takes_its_optional_uses_with_it() {
    let body = "paths: {/a: {post: {requestBody: {content: {a/b: {schema: {required: [needed], properties: {
  GONE1: {$ref: '#/components/schemas/GONE'},
  GONE2: {items: {$ref: '#/components/schemas/GONE'}},
  needed: {$ref: '#/components/schemas/Needed'},
  listed: {$ref: '#/components/schemas/Unlisted'}}}}}}}}}
components: {schemas: {GONE: {x-hidden-from-docs: true}, Needed: {x-private: true}, Unlisted: {x-internal: true}}}";
    assert_keeps(V3, body, &["\"Needed\":", "\"Unlisted\":"], 3);
}
