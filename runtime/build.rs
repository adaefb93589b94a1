//! Lists this crate's source files, and hashes them into the format of its bundles.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src");
    let mut files = Vec::new();
    collect("src", &mut files)?;
    files.sort();

    // FNV-1a. It tells versions of the runtime apart, and guards against no adversary.
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut list = String::from("&[\n");
    for file in &files {
        // Git may check text out with CRLF.
        for byte in file.bytes().chain(fs::read(file)?).filter(|&byte| byte != b'\r') {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
        _ = writeln!(list, r#"({file:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {file:?}))),"#);
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("files.rs"), list + "]")?;
    fs::write(out.join("format.rs"), format!("{hash:#x}"))
}

fn collect(folder: &str, files: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = format!("{folder}/{}", entry?.file_name().to_string_lossy());
        if Path::new(&path).is_dir() {
            collect(&path, files)?;
        } else if path.ends_with(".rs") {
            files.push(path);
        }
    }
    Ok(())
}
