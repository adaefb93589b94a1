//! The files of a server's own crate, none of which depends on a spec.
//!
//! Some have other names here because cargo leaves any folder with a `Cargo.toml` out of a package.

/// The exact dependencies that every server is built with. `scripts/update-template` refreshes it, and the notices.
pub const LOCK_FILE: &str = include_str!("../files/lockfile.toml");
/// The licences of what those link into a server.
pub const NOTICES: &str = include_str!("../files/notices.txt");

/// Where a crate that is built with its docs has them.
pub const BUNDLE_FILE: &str = "src/docs.specbake";
/// The paths and texts that such a crate adds to the manifest and lock file.
pub const EMITTED: &[(&str, &str)] = &[("src/main.rs", include_str!("../files/emitted.rs"))];
/// Those of the crate of a runtime, which is stamped afterwards.
pub const BLANK: &[(&str, &str)] = &[
    ("src/main.rs", include_str!("blank.rs")),
    ("build.rs", include_str!("../files/build.rs")),
    ("bundle.ld", include_str!("../files/bundle.ld")),
];

/// The manifest for an executable called `binary`, which must be a plain name and never spec text.
pub fn manifest(binary: &str, with_http: bool) -> String {
    let (features, level, libraries) = if with_http { (r#""http""#, "3", "3") } else { ("", r#""s""#, r#""z""#) };
    include_str!("../files/manifest.toml")
        .replace("@binary@", binary)
        .replace("@features@", features)
        .replace("@level@", level)
        .replace("@library-level@", libraries)
}
