//! What must not ship, and is then in no byte of what does. Each such thing is spelled with `SECRET`.

use serde_json::json;

use crate::support::{HEAD, Origin, Project, assert_has};

pub const MIXED: &str = "
tags: [{name: SECRET_tag, x-internal: true}, {name: Public}, {name: Loose, description: LOOSE}]
x-tagGroups: [{name: All, tags: [Public, SECRET_tag]}]
servers: [{url: 'https://public.example'}, {url: 'https://SECRET.example', x-internal: true}]
paths:
  /SECRET_path: {x-internal: true, get: {tags: [SECRET_only_here], security: [{SECRET_scheme: []}]}}
  /tagged: {get: {tags: [Public, SECRET_tag], summary: SECRET}}
  /loose: {get: {tags: [Loose], responses: {200: {content: {'*/*': {schema: {$ref: '#/components/schemas/LOOSE'}}}}}}}
  /pets:
    delete:
      x-internal: true
      operationId: SECRET_purge
      responses: {200: {content: {'*/*': {schema: {properties: {shared: {const: borrowed}, b: {$ref: '#/components/schemas/SECRET_used'}}}}}}}
    post:
      tags: [Public]
      parameters:
        - {name: SECRET_query, in: query, x-internal: true}
        - $ref: '#/components/parameters/SECRET_shared'
        - {name: needed_header, in: header, required: true, x-internal: true}
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Pet'}
            examples:
              shared: {$ref: '#/components/examples/Pet'}
              text: {value: '{\"SECRET_field\": 1}'}
              SECRET_example: {x-internal: true, value: {}}
      responses:
        200:
          links: {next: {operationId: SECRET_purge}}
          headers: {SECRET_header: {x-internal: true}}
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Reply'}}
              example: [{id: SECRET_value, owner: {id: public_id}}]
        418: {x-internal: true, description: SECRET}
components:
  securitySchemes: {SECRET_scheme: {type: http, scheme: basic}}
  parameters: {SECRET_shared: {name: SECRET_shared, in: query, x-internal: true}}
  examples: {Pet: {value: {name: Rex, SECRET_field: 1}}}
  schemas:
    Pet:
      discriminator: {propertyName: name, mapping: {SECRET_kind: '#/components/schemas/SECRET_child'}}
      required: [needed_field]
      example: {SECRET_field: 2}
      properties:
        name: {$ref: '#/paths/~1pets/delete/responses/200/content/*~1*/schema/properties/shared'}
        SECRET_field: {x-internal: true, $ref: '#/components/schemas/SECRET_deep'}
        needed_field: {x-internal: true}
        kept: {$ref: '#/components/schemas/NeededSchema'}
    Reply:
      allOf:
        - required: [SECRET_output]
        - properties: {SECRET_output: {x-internal: true}, id: {x-internal: true}, owner: {properties: {id: {}}}}
    Cat: {allOf: [{$ref: '#/components/schemas/Pet'}]}
    Orphan: {}
    LOOSE: {}
    NeededSchema: {x-internal: true}
    SECRET_child: {x-internal: true, allOf: [{$ref: '#/components/schemas/Pet'}], properties: {a: {$ref: '#/components/schemas/SECRET_deep'}}}
    SECRET_used: {}
    SECRET_deep: {}
";

#[test]
fn internal_parts_are_left_out_but_for_what_a_public_call_needs() {
    let (archive, log) = Project::with_spec(MIXED).shipped(&["api.yaml"]);
    assert_has(
        &archive,
        &[
            "!SECRET",
            "needed_header",
            "needed_field",
            "NeededSchema",
            "public_id",
            "Rex",
            "Orphan",
            "Cat",
            "borrowed",
            "LOOSE",
        ],
    );
    assert_has(&log, &["!SECRET", "internal_kept", "Left out: ", "internal parts"]);
}

#[test]
fn a_mark_counts_wherever_it_stands_and_no_rule_keeps_the_name() {
    let spec = "
x-tagGroups: [{name: SECRET_group, x-internal: true, tags: [T]}, {name: All, tags: [T]}]
paths:
  /SECRET_grouped: {get: {tags: [T]}}
  /SECRET_path: {x-internal: true, get: {summary: SECRET, responses: {200: {content: {'*/*': {schema: {$ref: '#/components/schemas/SECRET_used'}}}}}}}
  /borrower: {get: {$ref: '#/paths/~1SECRET_path/get'}}
  /a:
    get:
      parameters: [{name: SECRET_query, in: query, x-internal: true}]
      responses:
        200:
          links: {again: {operationId: x, parameters: {SECRET_query: 1}}}
          content:
            text/csv: {schema: {$ref: '#/components/schemas/A'}, example: 'a,SECRET_b', encoding: {SECRET_b: {}}}
            application/json: {schema: {$ref: '#/components/schemas/A'}, examples: {one: {$ref: '#/components/examples/First'}}}
        201: {content: {'*/*': {schema: {type: object}, example: {meta: {id: KEPT_id}, url: 'https://x/?client_id=KEPT_url'}}}}
components:
  x-notes: {a: {x-internal: true, text: SECRET}}
  examples: {First: {$ref: '#/components/examples/Second'}, Second: {value: {id: SECRET_value, SECRET_member: 1, a: KEPT_a}}}
  schemas:
    Base: {required: [SECRET_c]}
    A:
      allOf: [{$ref: '#/components/schemas/Base'}, {x-internal: true, description: SECRET, properties: {SECRET_member: {}}}]
      oneOf: [{required: [SECRET_b]}, {required: [a]}]
      not: {required: [SECRET_b]}
      then: {required: [SECRET_b]}
      dependentRequired: {SECRET_b: [a], a: [SECRET_b]}
      properties:
        a: {}
        SECRET_list: {items: {x-internal: true, properties: {SECRET_item: {}}}}
        id: {x-internal: true}
        SECRET_c: {x-internal: true}
        SECRET_b: {allOf: [{$ref: '#/components/schemas/SECRET_annotated'}, {x-internal: true}]}
    Child: {allOf: [{$ref: '#/components/schemas/A'}, {properties: {SECRET_b: {description: again}}}]}
    SECRET_list: {items: {$ref: '#/components/schemas/SECRET_used'}}
    SECRET_used: {}
    SECRET_annotated: {}
";
    assert_has(
        &Project::with_spec(spec).shipped(&["api.yaml"]).0,
        &["!SECRET", "KEPT_id", "KEPT_url", "KEPT_a", "Child"],
    );
}

#[test]
fn naming_the_spec_keeps_the_filters_of_its_settings_file() {
    let project = Project::with_spec(MIXED).with("specbake.toml", "spec = 'api.yaml'\nskip-tag = 'Loose'");
    assert_has(&project.shipped(&["./api.yaml"]).0, &["!LOOSE"]);
}

#[test]
fn the_owner_can_still_see_everything() {
    let project = Project::with_spec(MIXED);
    assert_has(&project.shipped(&["api.yaml", "--include-internal"]).0, &["SECRET_purge", "SECRET_field"]);
    assert_has(&project.serve(&["api.yaml"]).api("POST /pets"), &["SECRET_query"]);
}

#[test]
fn tag_and_path_filters_drop_as_thoroughly() {
    let project = Project::with_spec(MIXED);
    for filter in [["--only-tag", "All"], ["--skip-tag", "Loose"], ["--only-path", "/pe*"], ["--skip-path", "/loose"]] {
        let (archive, _) = project.shipped(&[&["api.yaml"], &filter[..]].concat());
        assert_has(&archive, &["!LOOSE", "!loose", "!Orphan", "!SECRET", "/pets", "Cat"]);
    }
}

#[test]
fn a_filter_that_matches_nothing_is_refused() {
    let project = Project::with_spec(MIXED);
    assert_has(&project.refused(&["check", "api.yaml", "--skip-tag", "Loos"]), &["nearest is `Loose`"]);
    assert_has(&project.refused(&["check", "api.yaml", "--skip-path", "loose"]), &["matches no path"]);
}

#[test]
fn credentials_reach_the_origin_and_nothing_else() {
    let origin = Origin::new();
    origin.reply(
        "/api",
        "200 OK",
        &format!("{HEAD}components: {{schemas: {{A: {{$ref: 'https://u:SECRET@far.example/a.json?k=SECRET'}}}}}}"),
    );
    let url = format!("{}/api?token=SECRET", origin.url.replace("//", "//user:SECRET@"));
    let project = Project::new();
    let (archive, log) = project.shipped(&[&url, "--header", "X-Key=SECRET", "--allow-unresolved", "--list-documents"]);
    assert_has(&(archive + &log), &["!SECRET"]);
    assert_has(&origin.requests()[0], &["token=SECRET", "x-key: SECRET", "authorization: Basic dXNlcjpTRUNSRVQ="]);
    let reload = project.serve(&[&url, "--tool-format", "json"]).ask("reload_document", json!({}));
    assert_has(&reload, &["/api", "!SECRET"]);
    assert_has(&project.refused(&["check", &url, "--header", "Bad Name=SECRET"]), &["--header", "!SECRET"]);
}
