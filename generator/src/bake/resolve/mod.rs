//! Builds the model from the normalized source: references become ids, and inheritance is merged.
//!
//! It reads the source in its packed form, where equal parts have equal ids. So whatever a spec
//! repeats is resolved once, and text is never copied.

mod access;
mod flatten;
mod groups;
mod keywords;
mod operations;
mod pack;
mod payloads;
mod schemas;
mod sections;
mod variants;

use foldhash::HashSet;
use specbake_runtime::model::{Group, Info, NamedSchema, Operation, Role, Section, Structure, StructureId};
use specbake_runtime::store::{KeyId, RecordWriter, Value, ValueId};

pub use self::pack::{Packed, pack};
use self::schemas::Schemas;
pub use self::sections::is_substantial;
use super::limits;
use super::load::Guide;
use crate::diagnostic::{Diagnostic, Report, Stopped};

/// The model. Its rows are still open to change; the records that they link to are written.
pub struct Api<'s> {
    pub records: RecordWriter,
    pub info: Info<'s>,
    pub operations: Vec<Operation<'s>>,
    pub structures: Vec<Structure>,
    /// Each structure that another takes in through `allOf`, and that other.
    pub inheritance: Vec<(StructureId, StructureId)>,
    pub named_schemas: Vec<NamedSchema>,
    /// Lets a name that was read back from `records` outlive them.
    pub parameter_names: HashSet<&'s str>,
    pub groups: Vec<Group<'s>>,
    pub sections: Vec<Section<'s>>,
}

struct Resolver<'s> {
    packed: &'s Packed,
    document: Value<'s>,
    records: RecordWriter,
    schemas: Schemas<'s>,
    memo: payloads::Memo<'s>,
    access: access::Memo,
    operations: Vec<Operation<'s>>,
    parameter_names: HashSet<&'s str>,
}

pub fn api<'s>(packed: &'s Packed, guides: &'s [Guide], report: &mut Report) -> Result<Api<'s>, Stopped> {
    let document = packed.source.value(packed.document);
    let (records, memo, access, operations, parameter_names) = Default::default();
    let mut resolver = Resolver {
        packed,
        document,
        records,
        schemas: Schemas::new(packed),
        memo,
        access,
        operations,
        parameter_names,
    };
    resolver.operations();
    let count = |role| resolver.operations.iter().filter(|operation| operation.role == role).count() as u32;
    let about = |key| document.get("info").and_then(|info| info.text_of(key)).unwrap_or_default();
    let info = Info {
        title: about("title"),
        version: about("version"),
        calls: count(Role::Call),
        webhooks: count(Role::Webhook),
        guides: guides.len() as u32,
        servers: resolver.servers(document.get("servers")),
        security: resolver.security(document.get("security")),
        schemes: resolver.all_schemes(),
    };
    let Resolver { mut records, schemas, operations, parameter_names, .. } = resolver;
    let graph = schemas.finish(&mut records).ok_or_else(|| {
        let message = format!(
            "schemas take each other in past the limit of {} in a row, or of 200 inherited fields for each schema",
            limits::SCHEMA_CHAIN
        );
        report.stop(Diagnostic::limit(message).help("shorten the chain of `$ref` and `allOf`"))
    })?;
    let groups = groups::groups(packed, &operations, &records);
    let sections = sections::sections(packed, guides);
    Ok(Api {
        info,
        records,
        operations,
        structures: graph.structures,
        inheritance: graph.inheritance,
        named_schemas: graph.named,
        parameter_names,
        groups,
        sections,
    })
}

impl<'s> Resolver<'s> {
    /// The end of the chain of references that starts at `value`, or else the reference at which it breaks.
    fn follow(&self, value: Value<'s>) -> Result<Value<'s>, ValueId> {
        self.document.follow(value).map_err(Value::id)
    }

    /// The text at one of `keys` that stands nearest the start of the chain of references from `written`.
    fn outermost(&self, written: Value<'s>, keys: &[&str]) -> Option<ValueId> {
        self.document.chain(written).find_map(|link| keys.iter().find_map(|key| text_id(link, key)))
    }

    fn key(&self, id: KeyId) -> &'s str {
        self.packed.source.key(id)
    }
}

/// The id of the text at `key`, unless it is blank.
fn text_id(holder: Value<'_>, key: &str) -> Option<ValueId> {
    holder.get(key).filter(|value| is_text(*value)).map(Value::id)
}

fn is_text(value: Value<'_>) -> bool {
    value.text().is_some_and(|text| !text.trim_start().is_empty())
}
