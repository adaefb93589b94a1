//! Any text as a curl command, a URL and a body.
#![no_main]

use serde_json::json;
use specbake_fuzz::{BUNDLES, answer};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for bundle in BUNDLES.iter() {
        answer(bundle, "check_request", json!({ "curl": format!("curl {text}") }));
        answer(bundle, "check_request", json!({ "url": text }));
        for url in ["/loans", "/books", "/cuttings"] {
            answer(bundle, "check_request", json!({ "url": url, "body": text }));
        }
    }
});
