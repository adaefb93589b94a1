//! A server with no docs yet. specbake stamps a bundle into a copy of it, and notes where in [`SLOT`].

use specbake_runtime::bundle::Slot;

#[cfg_attr(target_os = "linux", unsafe(link_section = ".bundle"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__BUNDLE,__bundle"))]
#[cfg_attr(windows, unsafe(link_section = ".slot"))]
#[used]
static SLOT: Slot = Slot::EMPTY;

fn main() -> std::process::ExitCode {
    let address = &raw const SLOT;
    // SAFETY: The slot is a static, and is read as volatile since stamping changed it after the compiler saw it. The
    // stamper had the loader map `length` read-only bytes at `distance` from it, which stay for the life of the process.
    // In a server that was never stamped, both are zero.
    let bundle = unsafe {
        let slot = address.read_volatile();
        let start = std::ptr::with_exposed_provenance(address.expose_provenance() + slot.distance());
        std::slice::from_raw_parts(start, slot.length())
    };
    specbake_runtime::cli::main(bundle)
}
