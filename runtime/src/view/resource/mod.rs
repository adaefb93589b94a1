//! The `openapi://` resources: the normalized source, piece by piece.

mod complete;
mod lists;
mod uri;

use clap::ValueEnum;

pub(crate) use self::complete::{TEMPLATES, Template, complete};
use self::uri::Uri;
use crate::api::inherit::Lineage;
use crate::api::route;
use crate::model::{Archive, Operation, OperationId, Role};
use crate::prose::Refusal;
use crate::store::Value;
use crate::tree::{Tree, set};

/// The most values that one read may ask for.
const MOST_VALUES: usize = 100;
const PLAIN: &str = "text/plain";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Json,
    Yaml,
    JsonMinified,
}

impl OutputFormat {
    pub(crate) fn media_type(self) -> &'static str {
        if self == Self::Yaml { "text/yaml" } else { "application/json" }
    }

    fn item(self, uri: String, tree: Tree<'_>) -> Item {
        let text = if self == Self::Yaml { tree.yaml(uri::relink) } else { tree.json(uri::relink, self == Self::Json) };
        Item { uri, media_type: self.media_type(), text }
    }
}

pub struct Item {
    pub uri: String,
    pub media_type: &'static str,
    pub text: String,
}

pub enum ReadError {
    /// The URI fits no template.
    Malformed(String),
    NotFound(Refusal),
}

pub fn read(archive: &Archive, uri: &str, format: OutputFormat) -> Result<Vec<Item>, ReadError> {
    let malformed = || {
        format!(
            "The URI fits no template, or asks for over {MOST_VALUES} values. Start at openapi://paths or openapi://components."
        )
    };
    let uri =
        Uri::parse(uri).filter(|uri| uri.values() <= MOST_VALUES).ok_or_else(|| ReadError::Malformed(malformed()))?;
    items(archive, uri, format).map_err(ReadError::NotFound)
}

/// The whole normalized source as indented JSON, with its references as pointers.
pub fn whole_document(archive: &Archive) -> String {
    Tree::Source(archive.document()).pretty()
}

fn items(archive: &Archive, uri: Uri<'_>, format: OutputFormat) -> Result<Vec<Item>, Refusal> {
    let document = archive.document();
    let list = |uri, text| Ok(vec![Item { uri, media_type: PLAIN, text }]);
    match uri {
        Uri::Field(field) => match &*field {
            "paths" => list(uri::field("paths"), lists::paths(archive)),
            "components" => list(uri::field("components"), lists::component_types(document)?),
            field => Ok(vec![
                format.item(uri::field(field), Tree::Source(member(Some(document), "top-level field", field)?)),
            ]),
        },
        Uri::Operations { collection, key, methods } => {
            let (key, operations) = path_item(archive, collection, &key)?;
            if methods.is_empty() {
                return list(uri::path(collection, key), lists::methods(archive, collection, key, &operations));
            }
            each(&methods, |method| {
                let uri = uri::operation(collection, key, method);
                let found = operations.iter().find(|operation| operation.method.eq_ignore_ascii_case(method));
                let refusal = || {
                    Refusal::unknown(
                        &format!("method of {key}"),
                        method,
                        operations.iter().map(|operation| operation.method),
                    )
                };
                match found {
                    Some(operation) => Ok(format.item(uri, with_inherited(Lineage::of(archive, operation)))),
                    None => Err((uri, refusal())),
                }
            })
        }
        Uri::Components { kind, names } => {
            let all = member(document.get("components"), "component type", &kind)?;
            if names.is_empty() {
                return list(uri::component_type(&kind), lists::component_names(&kind, all));
            }
            each(&names, |name| match member(Some(all), &format!("component in {kind}"), name) {
                Ok(value) => Ok(format.item(uri::component(&kind, name), Tree::Source(value))),
                Err(refusal) => Err((uri::component(&kind, name), refusal)),
            })
        }
    }
}

fn member<'a>(map: Option<Value<'a>>, what: &str, name: &str) -> Result<Value<'a>, Refusal> {
    let names = map.into_iter().flat_map(Value::entries).map(|(name, _)| name);
    map.and_then(|map| map.get(name)).ok_or_else(|| Refusal::unknown(what, name, names))
}

/// One item for each value, with a note in place of an unknown one. With none known, the read fails.
fn each(
    values: &[impl AsRef<str>],
    read: impl Fn(&str) -> Result<Item, (String, Refusal)>,
) -> Result<Vec<Item>, Refusal> {
    let mut results: Vec<_> = values.iter().map(|value| read(value.as_ref())).collect();
    if results.iter().all(Result::is_err) {
        results.truncate(1);
        return results.into_iter().collect::<Result<_, _>>().map_err(|(_, refusal)| refusal);
    }
    Ok(results
        .into_iter()
        .map(|result| {
            result.unwrap_or_else(|(uri, refusal)| Item { uri, media_type: PLAIN, text: refusal.into_text() })
        })
        .collect())
}

/// A path's or webhook's own key, and its operations.
fn path_item<'a>(archive: &'a Archive, collection: &str, key: &str) -> Result<(&'a str, Vec<Operation<'a>>), Refusal> {
    let all = archive.document().get(collection);
    let slashed = format!("/{}", key.trim_start_matches('/'));
    let entry = [key, &slashed].into_iter().find_map(|key| all?.entry(key));
    let what = collection.trim_end_matches('s');
    let (key, _) = entry.ok_or_else(|| {
        Refusal::unknown(what, &slashed, all.into_iter().flat_map(Value::entries).map(|(key, _)| key))
    })?;
    let operations = if collection == "paths" {
        route::operations_at(archive, archive.key(key)).into_iter().map(|id| archive.row(id)).collect()
    } else {
        archive
            .ids::<OperationId>()
            .map(|id| archive.row(id))
            .filter(|one| one.role == Role::Webhook && one.path == key)
            .collect()
    };
    Ok((archive.key(key), operations))
}

/// An operation with the parameters and servers that its path item gives it.
fn with_inherited(lineage: Lineage<'_>) -> Tree<'_> {
    let mut entries: Vec<_> = lineage.operation.entries().map(|(key, value)| (key, Tree::Source(value))).collect();
    if lineage.item.items_of("parameters").next().is_some() {
        set(&mut entries, "parameters", Tree::List(lineage.parameters().into_iter().map(Tree::Source).collect()));
    }
    // An empty list of its own gives way to what it inherits.
    let has_list = lineage.operation.get("servers").is_some();
    if let Some(servers) = if has_list { lineage.servers() } else { lineage.own_servers() } {
        set(&mut entries, "servers", Tree::Source(servers));
    }
    Tree::Map(entries)
}
