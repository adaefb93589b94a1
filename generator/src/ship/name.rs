//! What a server is called, in each place where it has a name.

use anyhow::{Result, bail};
use specbake_runtime::bundle::Identity;

use super::version::Version;

/// A name that is safe as a file, a crate's binary, an npm package and a wheel alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// The npm scope, without its `@`.
    scope: Option<String>,
    own: String,
}

impl Name {
    const LONGEST: usize = 64;

    /// Reads a name such as `acme-docs` or `@acme/docs`.
    pub fn parse(text: &str) -> Result<Self> {
        let name = match text.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
            Some((scope, own)) => Self { scope: Some(scope.to_owned()), own: own.to_owned() },
            None => Self { scope: None, own: text.to_owned() },
        };
        let flat = name.flat();
        let is_word =
            |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
        // Cargo keeps these for folders of its own, and Windows for devices.
        let is_reserved = ["build", "deps", "examples", "incremental", "con", "prn", "aux", "nul"].contains(&&*flat);
        if !flat.split(['-', '_']).all(is_word) || name.own.len() > Self::LONGEST || is_reserved {
            bail!(
                "`{}` cannot be a name; use up to {} lower-case letters, digits and hyphens, as in `{}`",
                text.escape_debug(),
                Self::LONGEST,
                Self::from_title(text).flat()
            );
        }
        Ok(name)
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
        let stem = slug.strip_suffix("docs-").filter(|rest| rest.ends_with('-')).unwrap_or(&slug);
        Self { scope: None, own: format!("{}docs", if stem.is_empty() { "api-" } else { stem }) }
    }

    /// Without its scope.
    pub fn own(&self) -> &str {
        &self.own
    }

    /// The name wherever there are no scopes: `@acme/docs` is `acme-docs`.
    pub fn flat(&self) -> String {
        self.scope.as_ref().map_or_else(|| self.own.clone(), |scope| format!("{scope}-{}", self.own))
    }

    pub fn on_npm(&self) -> String {
        self.scope.as_ref().map_or_else(|| self.own.clone(), |scope| format!("@{scope}/{}", self.own))
    }

    /// What a server of this name and `version` calls itself.
    pub fn identity(&self, version: &str) -> Identity {
        let mut identity = Identity { name: self.flat(), version: version.to_owned(), ..Identity::default() };
        if let Some(version) = Version::parse(version) {
            identity.on_npm = format!("{}@{}", self.on_npm(), version.semver());
            identity.on_pypi = format!("{}@{}", self.flat(), version.pep440());
        }
        identity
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
        assert!(Name::parse(Name::from_title(&"long ".repeat(40)).own()).is_ok());
    }
}
