//! What the fuzz targets share.

use std::sync::LazyLock;

use specbake::bake::{Options, bake};
use specbake_runtime::archive::Archive;
use specbake_runtime::tools::{Call, LONGEST_ARGUMENT, ToolFormat};

/// Specs with variants, cycles and names in other scripts.
pub static ARCHIVES: LazyLock<[Archive; 3]> = LazyLock::new(|| {
    [
        "examples/library.yaml",
        "generator/tests/cases/recursive-schemas/openapi.yaml",
        "generator/tests/cases/odd-schema-names/swagger.yaml",
    ]
    .map(|spec| {
        let options = Options::for_file(format!("{}/../{spec}", env!("CARGO_MANIFEST_DIR")));
        bake(&options).baked.expect("our own specs bake").archive
    })
});

/// The input as an argument that the server would let through.
pub fn argument(bytes: &[u8]) -> Option<String> {
    str::from_utf8(bytes).ok().filter(|text| text.len() <= LONGEST_ARGUMENT).map(str::to_owned)
}

/// Answers in both formats, and holds the text to its limit.
pub fn answer(archive: &Archive, call: &Call) {
    let text = call.answer(archive, ToolFormat::Text).text;
    assert!(text.len() <= 8000, "{call:?} gave {} bytes", text.len());
    call.answer(archive, ToolFormat::Json);
}
