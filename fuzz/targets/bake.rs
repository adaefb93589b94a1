//! Any bytes as a spec, from loading to every answer.
#![no_main]

use serde_json::json;
use specbake::bake::{Options, bake};
use specbake::diagnostic::Severity;
use specbake_fuzz::answer;
use specbake_runtime::model::{NamedSchemaId, OperationId};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // A folder of its own, since a spec may read the files beside it.
    let folder = std::env::temp_dir().join(format!("specbake-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder)
        .and_then(|()| std::fs::write(folder.join("spec"), bytes))
        .expect("a writable folder");
    let outcome = bake(&Options::for_file(folder.join("spec")));
    outcome.report.render(Severity::Note);
    let Ok(baked) = outcome.baked else { return };
    let bundle = baked.into_bundle();
    let archive = bundle.archive();
    for operation in archive.ids::<OperationId>().map(|id| archive.row(id)) {
        let id = operation.made_id.unwrap_or_else(|| format!("{} {}", operation.method, archive.key(operation.path)));
        answer(&bundle, "get_api", json!({ "id": id }));
    }
    for name in archive.ids::<NamedSchemaId>().map(|id| archive.key(archive.row(id).name).to_owned()) {
        answer(&bundle, "get_schema", json!({ "name": name }));
    }
    answer(&bundle, "list_groups", json!({}));
    answer(&bundle, "get_overview", json!({}));
});
