//! Any text as a `part`.
#![no_main]

use specbake_fuzz::{ARCHIVES, answer, argument};
use specbake_runtime::tools::{ApiArguments, Call, Extent, OverviewArguments, SchemaArguments};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(part) = argument(bytes) else { return };
    let extent = || Extent { part: Some(part.clone()), ..Default::default() };
    for (archive, (id, name)) in
        ARCHIVES.iter().zip([("changeLoan", "Loan"), ("POST /cuttings", "Cutting"), ("GET /teas", "茶叶")])
    {
        answer(archive, &Call::Api(ApiArguments { id: Some(id.into()), extent: extent(), ..Default::default() }));
        answer(archive, &Call::Schema(SchemaArguments { name: name.into(), extent: extent() }));
        answer(archive, &Call::Overview(OverviewArguments { part: Some(part.clone()), ..Default::default() }));
    }
});
