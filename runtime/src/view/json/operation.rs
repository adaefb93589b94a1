//! The JSON answer of `get_api`.

use super::expand::{Expander, wrap};
use super::identity;
use crate::api::inherit::Lineage;
use crate::model::Archive;
use crate::model::OperationId;
use crate::store::Value;
use crate::tree::{Entries, Tree, set};

pub(crate) fn operation(archive: &Archive, id: OperationId, depth: u8) -> Entries<'_> {
    let operation = archive.row(id);
    let lineage = Lineage::of(archive, &operation);
    let (source, parameters) = (lineage.operation, lineage.parameters());
    Expander::within_bounds(archive, depth, |expander| {
        let mut entries = identity(archive, &operation);
        entries.push((
            "parameters",
            Tree::List(
                parameters.iter().map(|&one| expander.referable(one, "parameter", Expander::parameter)).collect(),
            ),
        ));
        let responses = source.entries_of("responses").filter(|(status, _)| !status.starts_with("x-"));
        entries.push((
            "responses",
            Tree::Map(
                responses
                    .map(|(status, one)| (status, expander.referable(one, "response", Expander::response)))
                    .collect(),
            ),
        ));
        entries.extend(copy(source, &["summary", "description", "operationId", "deprecated"]));
        entries.extend(lineage.security().map(|security| ("security", Tree::Source(security))));
        entries.extend(
            source
                .get("requestBody")
                .map(|body| ("requestBody", expander.referable(body, "requestBody", Expander::body))),
        );
        entries.extend(lineage.servers().map(|servers| ("servers", Tree::Source(servers))));
        entries.extend(copy(source, &["callbacks"]));
        entries
    })
}

fn copy<'a>(from: Value<'a>, keys: &[&'static str]) -> Entries<'a> {
    keys.iter().filter_map(|&key| Some((key, Tree::Source(from.get(key)?)))).collect()
}

impl<'a> Expander<'a> {
    /// Something that may be a reference, in which case it stands under `key` in a wrapper.
    fn referable(
        &mut self,
        value: Value<'a>,
        key: &'static str,
        shape: fn(&mut Self, Value<'a>) -> Entries<'a>,
    ) -> Tree<'a> {
        let Some(reference) = value.reference() else { return Tree::Map(shape(self, value)) };
        let mut inner = self
            .document
            .follow(value)
            .map_or(("unresolved", Tree::literal(true)), |target| (key, Tree::Map(shape(self, target))));
        // As in text, the outermost description holds.
        if let (Some(outermost), (_, Tree::Map(entries))) =
            (self.document.chain(value).find_map(|link| link.get("description")), &mut inner)
            && value.get("description").is_none()
        {
            set(entries, "description", Tree::Source(outermost));
        }
        wrap(value, reference, inner)
    }

    fn parameter(&mut self, parameter: Value<'a>) -> Entries<'a> {
        let mut entries = copy(parameter, &["name", "in", "required", "description", "deprecated", "style", "explode"]);
        entries.extend(parameter.get("schema").map(|schema| ("schema", self.schema(schema, 0))));
        entries.extend(parameter.get("content").map(|_| self.content(parameter)));
        entries.extend(copy(parameter, &["example", "examples"]));
        entries
    }

    fn body(&mut self, body: Value<'a>) -> Entries<'a> {
        [("required", Tree::literal(body.flag("required"))), self.content(body)]
            .into_iter()
            .chain(copy(body, &["description"]))
            .collect()
    }

    fn response(&mut self, response: Value<'a>) -> Entries<'a> {
        let mut entries = copy(response, &["description", "headers"]);
        entries.extend(response.get("content").map(|_| self.content(response)));
        entries
    }

    fn content(&mut self, holder: Value<'a>) -> (&'static str, Tree<'a>) {
        let media = |(media_type, media): (&'a str, Value<'a>)| {
            let media = self.document.follow(media).unwrap_or(media);
            let schemas =
                ["schema", "itemSchema"].into_iter().filter_map(|key| Some((key, self.schema(media.get(key)?, 0))));
            (media_type, Tree::Map(schemas.chain(copy(media, &["example", "examples", "encoding"])).collect()))
        };
        ("content", Tree::Map(holder.entries_of("content").map(media).collect()))
    }
}
