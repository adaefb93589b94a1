//! Any text after `openapi://`.
#![no_main]

use specbake_fuzz::BUNDLES;
use specbake_runtime::view::resource::{OutputFormat, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (archive, format) in BUNDLES.iter().map(|bundle| bundle.archive()).zip([
        OutputFormat::Json,
        OutputFormat::JsonMinified,
        OutputFormat::Yaml,
    ]) {
        for item in read(archive, &format!("openapi://{text}"), format)
            .into_iter()
            .flatten()
            .filter(|item| item.media_type != "text/plain")
        {
            assert!(read(archive, &item.uri, format).is_ok(), "{} cannot be read back", item.uri);
        }
    }
});
