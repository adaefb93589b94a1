//! This crate's own files. Carrying them lets an installed specbake compile a runtime with no checkout and nothing published.

/// The licence of the code in every server.
pub const LICENSE: &str = include_str!("../LICENSE");

/// Each file's path within the crate, and its text.
pub fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    const UNDER_SRC: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
    let beside = [
        ("Cargo.toml", include_str!("../Cargo.toml")),
        ("build.rs", include_str!("../build.rs")),
        ("LICENSE", LICENSE),
    ];
    beside.into_iter().chain(UNDER_SRC.iter().copied())
}
