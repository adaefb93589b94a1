//! Lists the runtimes that this specbake carries. `scripts/release` builds them into `SPECBAKE_RUNTIMES`; any other
//! build carries none.

use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=SPECBAKE_RUNTIMES");
    println!("cargo::rustc-env=SPECBAKE_HOST={}", env::var("TARGET").expect("cargo sets it"));
    let mut files = Vec::new();
    if let Some(folder) = env::var_os("SPECBAKE_RUNTIMES") {
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in fs::read_dir(folder)? {
            files.push(entry?.path());
        }
    }
    files.sort();
    let mut list = String::from("&[\n");
    for file in files {
        _ = writeln!(list, "({:?}, include_bytes!({file:?})),", file.file_stem().unwrap_or_default());
    }
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it")).join("runtimes.rs"), list + "]")
}
