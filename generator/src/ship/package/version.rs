//! One version in the spellings that npm and PyPI each accept.

use anyhow::{Result, bail};

#[derive(Clone, Debug, PartialEq)]
pub struct Version {
    semver: String,
    pep440: String,
}

impl Version {
    /// `--version` if it was given, and else the spec's own, if that maps plainly.
    pub fn choose(given: Option<&str>, in_spec: &str) -> Result<Self> {
        const FORM: &str = "such as 4.2.0, or 4.2.0-beta.1 with alpha, beta, rc or dev";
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
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_start_matches('v');
        let (release, suffix) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let number = |part: &str| part.parse::<u32>().ok().filter(|number| number.to_string() == part);
        let release = match release.trim_end_matches('.').split('.').map(number).collect::<Option<Vec<_>>>()?[..] {
            [major, minor] => format!("{major}.{minor}.0"),
            [major, minor, patch] => format!("{major}.{minor}.{patch}"),
            _ => return None,
        };
        if suffix.is_empty() {
            return Some(Self { semver: release.clone(), pep440: release });
        }
        let suffix = suffix.strip_prefix('-').unwrap_or(suffix);
        let (stage, count) = suffix.split_at(suffix.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(suffix.len()));
        let (in_semver, in_pep440) = match stage {
            "alpha" | "a" => ("alpha", "a"),
            "beta" | "b" => ("beta", "b"),
            "rc" => ("rc", "rc"),
            "dev" => ("dev", ".dev"),
            _ => return None,
        };
        let count = if count.is_empty() { 0 } else { number(count.trim_start_matches('.'))? };
        // One that is semver already stays as it is, to match the SDK that it ships with.
        let is_semver = text.starts_with(&format!("{release}-"));
        let semver = if is_semver { text.to_owned() } else { format!("{release}-{in_semver}.{count}") };
        Some(Self { semver, pep440: format!("{release}{in_pep440}{count}") })
    }

    pub fn semver(&self) -> &str {
        &self.semver
    }

    pub(super) fn pep440(&self) -> &str {
        &self.pep440
    }

    pub(super) fn is_prerelease(&self) -> bool {
        self.semver.contains('-')
    }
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
        ];
        for (given, semver, pep440) in cases {
            assert_eq!(Version::parse(given), Some(Version { semver: semver.into(), pep440: pep440.into() }));
        }
    }

    #[test]
    fn other_versions_are_not_guessed_at() {
        for given in ["2023-08-16", "v1", "", "1.02.3", "1.2.3.4", "1.0.0-SNAPSHOT", "1.0.0+build", "latest"] {
            assert_eq!(Version::parse(given), None, "{given}");
        }
    }
}
