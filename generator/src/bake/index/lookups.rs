//! Links each operation to those that yield its path parameters.

use foldhash::HashMap;
use specbake_runtime::model::{Operation, OperationId};
use specbake_runtime::prose::words::{fold, stem};
use specbake_runtime::store::{RowId, Source};

/// For each operation: how to find the thing that its last placeholder names, by search if the API has one for it, or else by listing.
pub(super) fn lookups(source: &Source, operations: &[Operation<'_>]) -> Vec<Option<OperationId>> {
    let thing = |segment: &str| stem(&fold(segment)).into_owned();
    let (mut listings, mut searches) =
        (HashMap::<&str, OperationId>::default(), HashMap::<String, OperationId>::default());
    for (row, operation) in operations.iter().enumerate().filter(|(_, operation)| !operation.deprecated) {
        let path = source.key(operation.path).trim_end_matches('/');
        let mut last_two = path.rsplit(['/', ':']);
        if let (Some("search"), Some(name)) | (Some(name), Some("search")) = (last_two.next(), last_two.next()) {
            searches.entry(thing(name)).or_insert(OperationId::new(row));
        }
        if operation.method == "GET" {
            listings.entry(path).or_insert(OperationId::new(row));
        }
    }
    let lookup = |operation: &Operation<'_>| {
        let path = source.key(operation.path);
        let mut collections = path.rmatch_indices("/{").map(|(end, _)| &path[..end]);
        let yielder = |collection: &str| {
            let search = (!searches.is_empty()).then(|| searches.get(&thing(collection.rsplit('/').next()?))).flatten();
            search.or_else(|| listings.get(collection)).copied()
        };
        collections.find_map(yielder)
    };
    operations.iter().map(lookup).collect()
}
