//! One version in the spellings that npm and PyPI each accept.

use anyhow::{Result, bail};

#[derive(Clone, Debug)]
pub struct Version {
    written: String,
    numbers: [u32; 3],
    semver: String,
    pep440: String,
}

impl Version {
    /// `--version` if it was given, and else the spec's own, if that maps plainly.
    pub fn choose(given: Option<&str>, in_spec: &str) -> Result<Self> {
        const FORM: &str = "such as 4.2.0, or 4.2.0-beta.1 with one label and one number";
        match (given, Self::parse(given.unwrap_or(in_spec))) {
            (_, Some(version)) => Ok(version),
            (Some(text), None) => {
                bail!("`{}` is not a version that both npm and PyPI accept; give one {FORM}", text.escape_debug())
            }
            (None, None) => bail!(
                "the spec's version, `{}`, does not map plainly to a package version; give --version, {FORM}",
                in_spec.escape_debug()
            ),
        }
    }

    /// A date or a lone `v1` names an API, not a release of its docs, so neither maps.
    pub fn parse(written: &str) -> Option<Self> {
        let text = written.trim().trim_start_matches('v');
        let (release, suffix) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let numbers = match release.trim_end_matches('.').split('.').map(number).collect::<Option<Vec<_>>>()?[..] {
            [major, minor] => [major, minor, 0],
            [major, minor, patch] => [major, minor, patch],
            _ => return None,
        };
        let release = numbers.map(|number| number.to_string()).join(".");
        let mut version =
            Self { written: written.trim().to_owned(), numbers, semver: release.clone(), pep440: release.clone() };
        if suffix.is_empty() {
            return Some(version);
        }
        let suffix = suffix.strip_prefix('-').unwrap_or(suffix);
        let (label, count) = suffix.split_at(suffix.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(suffix.len()));
        let count = if count.is_empty() { 0 } else { number(count.strip_prefix(['.', '-']).unwrap_or(count))? };
        let (in_semver, in_pep440) = match &*label.to_ascii_lowercase() {
            "alpha" | "a" => ("alpha", "a"),
            "beta" | "b" => ("beta", "b"),
            "rc" | "c" | "pre" | "preview" => ("rc", "rc"),
            "post" | "rev" | "r" => ("post", ".post"),
            // PyPI has no other labels, and this one comes before them all.
            _ => ("dev", ".dev"),
        };
        // One that is semver already stays as it is, to match the SDK that it ships with.
        if text.starts_with(&format!("{release}-")) && !suffix.is_empty() {
            version.semver = text.to_owned();
        } else if in_semver != "dev" || label == "dev" {
            version.semver = format!("{release}-{in_semver}.{count}");
        } else {
            return None;
        }
        version.pep440 = format!("{release}{in_pep440}{count}");
        Some(version)
    }

    /// As it was given.
    pub fn written(&self) -> &str {
        &self.written
    }

    pub fn numbers(&self) -> [u32; 3] {
        self.numbers
    }

    pub fn semver(&self) -> &str {
        &self.semver
    }

    pub fn pep440(&self) -> &str {
        &self.pep440
    }

    pub fn is_prerelease(&self) -> bool {
        self.semver.contains('-') && !self.pep440.contains(".post")
    }
}

/// Neither registry allows a leading zero.
fn number(text: &str) -> Option<u32> {
    text.parse::<u32>().ok().filter(|number| number.to_string() == text)
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn plain_versions_map_to_both_ecosystems() {
        let cases = [
            ("4.2.0", "4.2.0", "4.2.0"),
            ("v1.10", "1.10.0", "1.10.0"),
            ("2.0.0-beta.3", "2.0.0-beta.3", "2.0.0b3"),
            ("2.0.0rc1", "2.0.0-rc.1", "2.0.0rc1"),
            ("2.0.0.post1", "2.0.0-post.1", "2.0.0.post1"),
            ("2.0.0-preview.4", "2.0.0-preview.4", "2.0.0rc4"),
            ("2.0.0-canary.7", "2.0.0-canary.7", "2.0.0.dev7"),
            ("1.0.0-SNAPSHOT", "1.0.0-SNAPSHOT", "1.0.0.dev0"),
        ];
        for (given, semver, pep440) in cases {
            let version = Version::parse(given).expect("it maps");
            assert_eq!((version.semver(), version.pep440()), (semver, pep440));
        }
    }

    #[test]
    fn other_versions_are_not_guessed_at() {
        for given in ["2023-08-16", "v1", "", "1.02.3", "1.2.3.4", "1.0.0-beta.f00", "1.0.0-", "1.0.0+build", "latest"]
        {
            assert!(Version::parse(given).is_none(), "{given}");
        }
    }
}
