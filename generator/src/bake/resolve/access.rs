//! Servers and security.

use foldhash::HashMap;
use specbake_runtime::model::{
    Credential, Flow, Location, Mechanism, Scheme, SchemeId, SchemesId, SecurityId, Server, ServersId, Variable,
};
use specbake_runtime::store::{KeyId, Value, ValueId};

use super::{Resolver, text_id};

#[derive(Default)]
pub(super) struct Memo {
    servers: HashMap<Option<ValueId>, ServersId>,
    security: HashMap<Option<ValueId>, SecurityId>,
    schemes: HashMap<KeyId, SchemeId>,
}

impl<'s> Resolver<'s> {
    pub(super) fn servers(&mut self, list: Option<Value<'s>>) -> ServersId {
        let variable = |(name, variable): (KeyId, Value<'_>)| Variable {
            name,
            default: variable.get("default").map(Value::id),
            choices: variable.items_of("enum").map(Value::id).collect(),
            description: text_id(variable, "description"),
        };
        let server = |server: Value<'_>| {
            let variables = server.get("variables").into_iter().flat_map(Value::keyed_entries).map(variable).collect();
            Some(Server {
                url: text_id(server, "url").or(server.text().map(|_| server.id()))?,
                description: text_id(server, "description"),
                variables,
            })
        };
        // One server that is not in a list has no other meaning.
        let servers = || list.into_iter().flat_map(|list| list.items().chain([list])).filter_map(server).collect();
        *self.access.servers.entry(list.map(Value::id)).or_insert_with(|| self.records.add(&servers()))
    }

    pub(super) fn security(&mut self, list: Option<Value<'s>>) -> SecurityId {
        if let Some(&id) = self.access.security.get(&list.map(Value::id)) {
            return id;
        }
        let mut requirement = |requirement: Value<'s>| {
            let credential = |(name, scopes): (KeyId, Value<'s>)| Credential {
                scheme: self.scheme(name),
                scopes: scopes.items().map(Value::id).collect(),
            };
            requirement.keyed_entries().map(credential).collect()
        };
        let requirements = list.map(|list| {
            list.items().chain((list.keyed_entries().len() > 0).then_some(list)).map(&mut requirement).collect()
        });
        let id = self.records.add(&requirements);
        self.access.security.insert(list.map(Value::id), id);
        id
    }

    pub(super) fn all_schemes(&mut self) -> SchemesId {
        let names = self.document.pointer("#/components/securitySchemes").into_iter().flat_map(Value::keyed_entries);
        let schemes = names.map(|(name, _)| self.scheme(name)).collect();
        self.records.add(&schemes)
    }

    fn scheme(&mut self, name: KeyId) -> SchemeId {
        if let Some(&id) = self.access.schemes.get(&name) {
            return id;
        }
        let written = self.document.pointer("#/components/securitySchemes").and_then(|all| all.get(self.key(name)));
        let definition = written.and_then(|written| self.follow(written).ok());
        let flow = |(name, flow): (KeyId, Value<'s>)| Flow {
            name,
            urls: flow
                .keyed_entries()
                .filter(|&(key, _)| self.key(key).ends_with("Url"))
                .map(|(key, url)| (key, url.id()))
                .collect(),
            scopes: flow
                .get("scopes")
                .into_iter()
                .flat_map(Value::keyed_entries)
                .map(|(scope, about)| (scope, about.id()))
                .collect(),
        };
        let scheme = Scheme {
            name,
            mechanism: definition.and_then(mechanism).unwrap_or(Mechanism::Undefined),
            description: definition.and_then(|definition| text_id(definition, "description")),
            flows: definition
                .and_then(|definition| definition.get("flows"))
                .into_iter()
                .flat_map(Value::keyed_entries)
                .map(flow)
                .collect(),
        };
        let id = self.records.add(&scheme);
        self.access.schemes.insert(name, id);
        id
    }
}

fn mechanism(definition: Value<'_>) -> Option<Mechanism> {
    Some(match &*definition.text_of("type")?.to_ascii_lowercase() {
        "apikey" => Mechanism::ApiKey {
            location: Location::named(definition.text_of("in")),
            name: text_id(definition, "name")?,
        },
        "http" => {
            Mechanism::Http { scheme: text_id(definition, "scheme")?, format: text_id(definition, "bearerFormat") }
        }
        "basic" | "bearer" => Mechanism::Http { scheme: text_id(definition, "type")?, format: None },
        "oauth2" => Mechanism::OAuth,
        "openidconnect" => Mechanism::OpenId { url: text_id(definition, "openIdConnectUrl") },
        "mutualtls" => Mechanism::MutualTls,
        _ => return None,
    })
}
