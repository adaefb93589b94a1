//! Any text as a query, and as the id or URL of an operation.
#![no_main]

use serde_json::json;
use specbake_fuzz::{BUNDLES, answer};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for bundle in &*BUNDLES {
        for kind in [None, Some("field"), Some("guide")] {
            answer(bundle, "search_api", json!({ "query": text, "kind": kind }));
        }
        answer(bundle, "get_api", json!({ "id": text }));
    }
});
