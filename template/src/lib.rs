//! The files of an emitted crate that do not depend on the spec.
//!
//! They have other names here because cargo leaves any folder with a `Cargo.toml` out of a package.

/// The exact dependencies that every server is built with. `scripts/update-template-lock` refreshes it.
pub const LOCK_FILE: &str = include_str!("../files/lockfile.toml");

/// The manifest for an executable called `binary`, which must be a plain name and never spec text.
pub fn manifest(binary: &str, with_http: bool) -> String {
    let (features, level, libraries) = if with_http { (r#""http""#, "3", "3") } else { ("", r#""s""#, r#""z""#) };
    include_str!("../files/manifest.toml")
        .replace("@binary@", binary)
        .replace("@features@", features)
        .replace("@level@", level)
        .replace("@library-level@", libraries)
}

pub const MAIN: &str = include_str!("../files/main.rs");
