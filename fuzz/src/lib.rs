//! What the fuzz targets share.

use std::sync::LazyLock;

use serde_json::Value;
use specbake::bake::{Options, bake};
use specbake_runtime::bundle::Bundle;
use specbake_runtime::tools::{self, ToolFormat};

/// Specs with variants, cycles and names in other scripts.
pub static BUNDLES: LazyLock<[Bundle; 3]> = LazyLock::new(|| {
    [
        "examples/library.yaml",
        "generator/tests/cases/recursive-schemas/openapi.yaml",
        "generator/tests/cases/odd-schema-names/swagger.yaml",
    ]
    .map(|spec| {
        let options = Options::for_file(format!("{}/../{spec}", env!("CARGO_MANIFEST_DIR")));
        bake(&options).baked.expect("our own specs bake").into_bundle()
    })
});

/// Answers in both formats, and holds the text to its limit.
pub fn answer(bundle: &Bundle, tool: &str, arguments: Value) {
    let given = || arguments.as_object().cloned().expect("arguments are an object");
    let text = tools::call(bundle, tool, given(), ToolFormat::Text).expect("the tool exists").text;
    assert!(text.len() <= 8000, "{tool} {arguments} gave {} bytes", text.len());
    tools::call(bundle, tool, given(), ToolFormat::Json);
}
