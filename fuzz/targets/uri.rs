//! Any text after `openapi://`.
#![no_main]

use specbake_fuzz::{ARCHIVES, argument};
use specbake_runtime::view::resource::{OutputFormat, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = argument(bytes) else { return };
    for (archive, format) in ARCHIVES.iter().zip([OutputFormat::Json, OutputFormat::JsonMinified, OutputFormat::Yaml]) {
        for item in read(archive, &format!("openapi://{text}"), format)
            .into_iter()
            .flatten()
            .filter(|item| item.media_type != "text/plain")
        {
            assert!(read(archive, &item.uri, format).is_ok(), "{} cannot be read back", item.uri);
        }
    }
});
