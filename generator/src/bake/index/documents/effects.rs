//! Works out what an operation does.

use specbake_runtime::model::index::Effects;
use specbake_runtime::model::{Details, Operation, PayloadId, Role, Types};

use super::{Reader, Word};
use crate::bake::index::headings::parent_of_one;

impl Reader<'_, '_> {
    /// What the method implies, and what the operation's own verb says: "get a token" may well be a POST.
    pub(super) fn effects(
        &self,
        operation: &Operation<'_>,
        details: &Details,
        [summary, opening, id]: [&[Word]; 3],
    ) -> Effects {
        let verb = |word: &Word| self.vocabulary.as_verb(*word);
        // "Allows you to delete" and `postRefund` open with a word that is not their verb.
        let is_own = |word: &&Word| !["allow", "return", "post", "put"].contains(&&*self.vocabulary[word.term].text);
        let is_unspaced = summary.first().is_some_and(|word| !self.vocabulary[word.term].text.is_ascii());
        let in_summary = summary.iter().take(if is_unspaced { usize::MAX } else { 1 });
        let elsewhere = opening.first().into_iter().chain(id).filter(is_own).chain(opening.first());
        let said = in_summary.chain(elsewhere).find_map(verb);
        let names_one = parent_of_one(self.source.key(operation.path)).is_some();
        // A verb such as `set` may create or change; on a thing that is named, it changes.
        let on_existing = |said: Effects| if said.intersects(Effects::UPDATE) { said - Effects::CREATE } else { said };
        let effects = match (operation.method, said) {
            _ if operation.role != Role::Call => Effects::NOTIFY,
            // "New releases" is a listing, but some APIs do create with a GET, and their ids say so too.
            ("GET" | "HEAD", Some(said))
                if !said.intersects(Effects::READS)
                    && (said != Effects::CREATE || id.iter().find_map(verb) == Some(said)) =>
            {
                said | Effects::READ
            }
            ("GET" | "HEAD" | "QUERY" | "OPTIONS", _) if said == Some(Effects::LIST) || self.returns_list(details) => {
                Effects::LIST
            }
            ("GET" | "HEAD" | "QUERY" | "OPTIONS", _) if names_one => Effects::READ,
            ("GET" | "HEAD" | "QUERY" | "OPTIONS", _) => Effects::READS,
            ("DELETE", said) => {
                Effects::DELETE
                    | said.filter(|said| said.intersects(Effects::ACT)).map_or(Effects::DELETE, |_| Effects::ACT)
            }
            ("PATCH", None) => Effects::UPDATE,
            ("PUT", None) => Effects::UPDATE | Effects::ACT,
            ("PUT" | "PATCH", Some(said)) => Effects::UPDATE | on_existing(said),
            (_, Some(said)) if names_one => on_existing(said),
            (_, Some(said)) => said,
            (_, None) if names_one => Effects::UPDATE | Effects::ACT,
            (_, None) => Effects::CREATE | Effects::ACT,
        };
        if operation.deprecated { effects | Effects::DEPRECATED } else { effects }
    }

    pub(super) fn success(&self, details: &Details) -> Option<PayloadId> {
        details
            .responses
            .iter()
            .find(|&&(status, _)| self.source.key(status).starts_with('2'))
            .map(|&(_, payload)| payload)
    }

    fn returns_list(&self, details: &Details) -> bool {
        let records = &self.api.records;
        let schema = self.success(details).and_then(|payload| records.get(payload).content.first()?.schema);
        schema.is_some_and(|schema| records.get(schema).types == Types::ARRAY)
    }
}
