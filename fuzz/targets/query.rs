//! Any text as a query, and as the id or URL of an operation.
#![no_main]

use specbake_fuzz::{ARCHIVES, answer, argument};
use specbake_runtime::search::Kind;
use specbake_runtime::tools::{ApiArguments, Call, SearchArguments};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = argument(bytes) else { return };
    for archive in &*ARCHIVES {
        for kind in [None, Some(Kind::Field), Some(Kind::Guide)] {
            answer(archive, &Call::Search(SearchArguments { query: Some(text.clone()), kind, ..Default::default() }));
        }
        answer(archive, &Call::Api(ApiArguments { id: Some(text.clone()), ..Default::default() }));
    }
});
