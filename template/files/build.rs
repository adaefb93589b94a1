//! Has the linker put the bundle's section last, so that stamping can enlarge it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-bins=-Wl,-T,{}/bundle.ld", env!("CARGO_MANIFEST_DIR"));
    }
}
