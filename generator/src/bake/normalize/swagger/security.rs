//! Security definitions.

use crate::bake::tree::Node;

pub(super) fn scheme(definition: &Node) -> Node {
    let mut scheme = definition.clone();
    match definition.text_of("type") {
        Some("basic") => {
            scheme.set("type", "http".into());
            scheme.set("scheme", "basic".into());
        }
        Some("oauth2") => {
            let written = scheme.remove("flow").unwrap_or_default();
            let name = match written.text().unwrap_or("implicit") {
                "application" => "clientCredentials",
                "accessCode" => "authorizationCode",
                same => same,
            };
            let mut flow = Node::object(
                ["authorizationUrl", "tokenUrl", "scopes"]
                    .into_iter()
                    .filter_map(|key| Some((key, scheme.remove(key)?))),
            );
            flow.ensure("scopes");
            scheme.set("flows", Node::object([(name, flow)]));
        }
        _ => {}
    }
    scheme
}
