//! Operations, webhooks and callbacks, each with what it inherits from its path item and the root.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use specbake_runtime::api::PathTemplate;
use specbake_runtime::api::inherit::Lineage;
use specbake_runtime::model::{CodeSample, Details, Location, METHODS, Operation, OperationId, ParameterId, Role};
use specbake_runtime::store::{Content, KeyId, RowId, Value, ValueId};

use super::{Resolver, is_text, text_id};
use crate::bake::grammar::is_extension;

/// An operation that has its row, and waits to be resolved.
struct Pending<'s> {
    role: Role,
    method: &'s str,
    path: KeyId,
    item: Value<'s>,
    operation: Value<'s>,
}

#[derive(Default)]
struct Queue<'s> {
    waiting: VecDeque<Pending<'s>>,
    rows: usize,
    /// The rows of each callback, and how many more operations have it. One that is shared, or that leads back to
    /// itself, gets its rows once.
    callbacks: HashMap<(KeyId, ValueId), (Vec<OperationId>, u32)>,
    made_ids: HashMap<String, usize>,
}

impl<'s> Queue<'s> {
    fn add(&mut self, role: Role, path: KeyId, item: Value<'s>) -> Vec<OperationId> {
        let standard = |(key, operation): (&str, _)| {
            Some((METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(key))?, operation))
        };
        let mut methods: Vec<(&str, Value<'s>)> = item.entries().filter_map(standard).collect();
        for (method, operation) in item.entries_of("additionalOperations") {
            if !methods.iter().any(|(known, _)| known.eq_ignore_ascii_case(method)) {
                methods.push((method, operation));
            }
        }
        let add = |(method, operation)| {
            self.waiting.push_back(Pending { role, method, path, item, operation });
            self.rows += 1;
            OperationId::new(self.rows - 1)
        };
        methods.into_iter().filter(|(_, operation)| operation.content() == Content::Object).map(add).collect()
    }
}

impl<'s> Resolver<'s> {
    pub(super) fn operations(&mut self) {
        let mut queue = Queue::default();
        for (collection, role) in [("paths", Role::Call), ("webhooks", Role::Webhook)] {
            for (path, item) in self.document.get(collection).into_iter().flat_map(Value::keyed_entries) {
                if role == Role::Webhook || !is_extension(self.key(path)) {
                    queue.add(role, path, item);
                }
            }
        }
        while let Some(pending) = queue.waiting.pop_front() {
            let operation = self.operation(&pending, &mut queue);
            self.operations.push(operation);
        }
        for (rows, sharers) in queue.callbacks.values() {
            for row in rows {
                if let Role::Callback { others, .. } = &mut self.operations[row.index()].role {
                    *others = *sharers;
                }
            }
        }
        let mut uses = HashMap::<ValueId, usize>::default();
        for id in self.operations.iter().filter_map(|operation| operation.operation_id) {
            *uses.entry(id).or_default() += 1;
        }
        for operation in &mut self.operations {
            operation.id_is_unique = operation.operation_id.is_some_and(|id| uses[&id] == 1);
        }
    }

    fn operation(&mut self, pending: &Pending<'s>, queue: &mut Queue<'s>) -> Operation<'s> {
        let &Pending { role, method, path, item, operation } = pending;
        let lineage = Lineage { document: self.document, item, operation, role };
        let (description, shared_description) = (text_id(operation, "description"), text_id(item, "description"));
        let statuses = operation.get("responses").into_iter().flat_map(Value::keyed_entries);
        let source = &self.packed.source;
        let responses =
            statuses.filter(|&(status, _)| !is_extension(source.key(status)) && source.key(status) != "$ref");
        let tags =
            operation.get("tags").into_iter().flat_map(|tags| tags.items().chain([tags])).filter(|&tag| is_text(tag));
        let details = Details {
            tags: tags.map(Value::id).collect(),
            docs_url: operation.get("externalDocs").and_then(|docs| text_id(docs, "url")),
            path_description: description.and(shared_description).filter(|&shared| Some(shared) != description),
            servers: self.servers(lineage.servers()),
            security: self.security(lineage.security()),
            parameters: self.parameters(lineage, path),
            // An operation that could not be read at all says so in place of its body.
            body: operation
                .get("requestBody")
                .or(operation.reference().map(|_| operation))
                .map(|body| self.payload(body)),
            responses: responses.map(|(status, response)| (status, self.payload(response))).collect(),
            callbacks: self.callbacks(operation, queue),
            samples: ["x-codeSamples", "x-code-samples"]
                .into_iter()
                .flat_map(|key| operation.items_of(key))
                .filter_map(code_sample)
                .collect(),
        };
        Operation {
            role,
            method,
            path,
            operation_id: text_id(operation, "operationId"),
            id_is_unique: false,
            made_id: (role != Role::Call).then(|| self.made_id(pending, queue)),
            summary: text_id(operation, "summary").or_else(|| text_id(item, "summary")),
            description: description.or(shared_description),
            deprecated: operation.flag("deprecated"),
            details: self.records.add(&details),
            source: operation.id(),
            source_item: item.id(),
        }
    }

    fn made_id(&self, pending: &Pending<'s>, queue: &mut Queue<'s>) -> String {
        let id = format!(
            "{} {}",
            if pending.role == Role::Webhook { "WEBHOOK" } else { "CALLBACK" },
            self.key(pending.path)
        );
        let uses = queue.made_ids.entry(id.clone()).or_default();
        *uses += 1;
        if *uses == 1 { id } else { format!("{id} #{uses}") }
    }

    /// Those that the spec gives it, and then one for each variable of its path that has none.
    fn parameters(&mut self, lineage: Lineage<'s>, path: KeyId) -> Vec<ParameterId> {
        let mut ids = Vec::new();
        let mut in_path = HashSet::default();
        for written in lineage.parameters() {
            let (id, (name, location)) = self.parameter(written);
            ids.push(id);
            self.parameter_names.insert(name);
            if location == Location::Path {
                in_path.insert(name);
            }
        }
        if lineage.role != Role::Call {
            return ids;
        }
        for name in PathTemplate::new(self.key(path)).variables() {
            // Some generators mark a greedy placeholder in the path only, as in `{key+}`.
            if !in_path.contains(name.trim_matches(['+', '*'])) && !in_path.contains(name) {
                ids.push(self.undescribed(name));
                in_path.insert(name);
                self.parameter_names.insert(name);
            }
        }
        ids
    }

    fn callbacks(&mut self, operation: Value<'s>, queue: &mut Queue<'s>) -> Vec<OperationId> {
        let parent = OperationId::new(self.operations.len());
        let mut all = Vec::new();
        for (name, written) in operation.get("callbacks").into_iter().flat_map(Value::keyed_entries) {
            let Ok(callback) = self.follow(written) else { continue };
            if let Some((_, sharers)) = queue.callbacks.get_mut(&(name, callback.id())) {
                *sharers += 1;
            } else {
                let items = callback.keyed_entries().filter(|&(url, _)| !is_extension(self.key(url)));
                let rows = items
                    .flat_map(|(url, item)| queue.add(Role::Callback { parent, others: 0, url }, name, item))
                    .collect();
                queue.callbacks.insert((name, callback.id()), (rows, 0));
            }
            all.extend(&queue.callbacks[&(name, callback.id())].0);
        }
        all
    }
}

fn code_sample(sample: Value<'_>) -> Option<CodeSample> {
    Some(CodeSample {
        language: text_id(sample, "lang"),
        label: text_id(sample, "label"),
        source: text_id(sample, "source")?,
    })
}
