//! Any text as a `part`.
#![no_main]

use serde_json::json;
use specbake_fuzz::{BUNDLES, answer};

libfuzzer_sys::fuzz_target!(|part: &str| {
    for (bundle, (id, name)) in
        BUNDLES.iter().zip([("changeLoan", "Loan"), ("POST /cuttings", "Cutting"), ("GET /teas", "茶叶")])
    {
        answer(bundle, "get_api", json!({ "id": id, "part": part }));
        answer(bundle, "get_schema", json!({ "name": name, "part": part }));
        answer(bundle, "get_overview", json!({ "part": part }));
    }
});
