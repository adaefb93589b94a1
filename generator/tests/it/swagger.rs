//! Swagger 2.0, as it reads once converted.

use serde_json::json;

use crate::support::{Project, assert_has};

const SPEC: &str = "
swagger: 2.0
info: {title: Old, version: 1}
host: old.example
basePath: /v1/
schemes: [http, https]
produces: [application/json]
securityDefinitions:
  login: {type: basic}
  oauth: {type: oauth2, flow: accessCode, authorizationUrl: 'https://a', tokenUrl: 'https://t'}
parameters:
  Thing: {name: thing, in: body, required: true, schema: {$ref: '#/definitions/Result«int»'}}
responses:
  Done: {description: Done, schema: {$ref: '#/definitions/Result«int»'}, headers: {X-Left: {type: integer}}}
paths:
  /things:
    post:
      security: [{login: []}]
      parameters:
        - $ref: '#/parameters/Thing'
        - {name: ids, in: query, type: array, items: {type: integer}, collectionFormat: pipes}
        - {name: all, in: query, type: boolean, default: false}
      responses: {200: {$ref: '#/responses/Done'}}
x-ms-paths:
  /things?op=csv:
    get:
      produces: [text/csv]
      responses: {200: {$ref: '#/responses/Done'}, 201: {description: x, schema: {$ref: '#/responses/Done/schema'}}}
definitions:
  Result«int»: {discriminator: kind, properties: {kind: {type: string, x-nullable: true}}}
";

#[test]
fn swagger_is_converted_in_full_and_keeps_its_names() {
    let mut client = Project::new().with("api.yaml", SPEC).serve(&["api.yaml"]);
    let facts = [
        "server: https://old.example/v1\n",
        "Basic",
        "integer[], pipe-separated",
        "all?: boolean = false",
        "required): Result«int»",
        "string | null",
        "X-Left: integer",
    ];
    assert_has(&client.api("POST /things"), &facts);
    assert_has(
        &client.api("GET /things?op=csv"),
        &["Response 200 (text/csv): Result«int»", "Response 201 (text/csv)", "!unresolved"],
    );
    assert_eq!(
        client.read_json("openapi://paths/things/post")["requestBody"],
        json!({ "$ref": "openapi://components/requestBodies/Thing" })
    );
    let flows =
        json!({ "authorizationCode": { "authorizationUrl": "https://a", "tokenUrl": "https://t", "scopes": {} } });
    assert_eq!(client.read_json("openapi://components/securitySchemes/oauth")["flows"], flows);
    assert_eq!(
        client.read_json("openapi://components/schemas/Result«int»")["discriminator"],
        json!({ "propertyName": "kind" })
    );
}
