//! Makes the crate of a server: a few lines of `main.rs`, the archive, and the runtime's source.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, bail};
use specbake_runtime::sources;

use super::output;

const BUNDLE: &str = "src/docs.specbake";

/// A name that is safe as a file, a crate's binary, an npm package and a wheel alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name(String);

impl Name {
    const LONGEST: usize = 64;

    pub fn parse(text: &str) -> Result<Self> {
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
        // Cargo keeps these for folders of its own, and Windows for devices.
        let is_reserved = ["build", "deps", "examples", "incremental", "con", "prn", "aux", "nul"].contains(&text);
        if !text.split(['-', '_']).all(is_word) || text.len() > Self::LONGEST || is_reserved {
            bail!(
                "`{}` cannot be a name; use up to {} lower-case letters, digits and hyphens, as in `{}`",
                text.escape_debug(),
                Self::LONGEST,
                Self::from_title(text)
            );
        }
        Ok(Self(text.to_owned()))
    }

    /// A slug of the title plus `-docs`, short enough for clients that put it before each tool's name.
    pub fn from_title(title: &str) -> Self {
        const LONGEST_SLUG: usize = 35;
        let plain = deunicode::deunicode(title).to_ascii_lowercase().replace('\'', "");
        let mut slug = String::new();
        for word in plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
            if !slug.is_empty() && slug.len() + word.len() > LONGEST_SLUG {
                break;
            }
            slug.extend([&word[..word.len().min(LONGEST_SLUG)], "-"]);
        }
        Self(format!(
            "{}docs",
            if slug.is_empty() {
                "api-"
            } else {
                slug.strip_suffix("docs-").filter(|rest| rest.ends_with('-')).unwrap_or(&slug)
            }
        ))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Server<'s> {
    pub name: &'s Name,
    pub bundle: &'s [u8],
    pub with_http: bool,
}

impl Server<'_> {
    /// Writes the crate into a folder that is new, empty or an earlier crate of ours.
    pub fn emit(&self, folder: &Path) -> Result<()> {
        if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) && !folder.join(BUNDLE).exists() {
            bail!(
                "{} holds other files, which the crate would overwrite; give a new or empty folder",
                folder.display()
            );
        }
        self.write(folder, self.name.as_str())
    }

    /// Writes the crate, with a binary called `binary`.
    pub fn write(&self, folder: &Path, binary: &str) -> Result<()> {
        let text = |text: String| Cow::Owned(text.into_bytes());
        let own = [
            (BUNDLE, self.bundle.into()),
            ("src/main.rs", specbake_template::MAIN.as_bytes().into()),
            ("Cargo.toml", text(specbake_template::manifest(binary, self.with_http))),
            ("Cargo.lock", specbake_template::LOCK_FILE.as_bytes().into()),
            (".gitignore", b"/target/\n".into()),
        ];
        let runtime = sources::files().map(|(path, text)| (format!("runtime/{path}"), text.as_bytes().into()));
        let files: Vec<(String, Cow<'_, [u8]>)> =
            own.into_iter().map(|(path, bytes)| (path.to_owned(), bytes)).chain(runtime).collect();
        output::write_changed(folder, files.iter().map(|(path, bytes)| (path.as_str(), &**bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::Name;

    #[test]
    fn any_title_gives_a_valid_name() {
        let titles = [
            ("Pet Store API", "pet-store-api-docs"),
            ("Acme Docs", "acme-docs"),
            ("\"../{x}\n", "x-docs"),
            ("茶", "cha-docs"),
            ("!!", "api-docs"),
        ];
        for (title, name) in titles {
            assert_eq!(Name::from_title(title), Name::parse(name).expect("a valid name"));
        }
        assert!(Name::parse(Name::from_title(&"long ".repeat(40)).as_str()).is_ok());
    }
}
