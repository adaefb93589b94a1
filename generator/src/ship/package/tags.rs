//! What the repository's git tags say of a release: the tag that it has, and whether a newer one is out.

use std::env;
use std::process::Command;

use crate::ship::version::Version;

pub struct Tags {
    /// The git tag of this release, which its downloads' addresses hold.
    pub git: String,
    /// npm's `--tag`, where this release must not become `latest`.
    pub npm: Option<String>,
}

impl Tags {
    /// `given` is `--tag`. With no evidence of another, the tag is the version after a `v`.
    pub fn find(version: &Version, given: Option<String>) -> Self {
        let listed =
            Command::new("git").args(["tag", "--list"]).output().map(|output| output.stdout).unwrap_or_default();
        let listed = String::from_utf8_lossy(&listed);
        // On GitHub Actions, a shallow checkout may lack the tag that started the run.
        let running = env::var("GITHUB_REF").unwrap_or_default();
        let tags: Vec<&str> = running.strip_prefix("refs/tags/").into_iter().chain(listed.lines()).collect();
        Self::among(&tags, version, given)
    }

    fn among(tags: &[&str], version: &Version, given: Option<String>) -> Self {
        let own = tags.iter().find(|tag| split(tag).is_some_and(|(_, other)| other.semver() == version.semver()));
        let as_typed = if version.written().starts_with('v') {
            version.written().to_owned()
        } else {
            format!("v{}", version.semver())
        };
        let git = given.or(own.map(|&tag| tag.to_owned())).unwrap_or(as_typed);
        // In a repository of several packages, only the tags that start alike are this one's releases.
        let family = split(&git).map_or("", |(prefix, _)| prefix);
        let mut releases = tags.iter().filter_map(|tag| split(tag)).filter(|(prefix, _)| *prefix == family);
        let is_backport = releases.any(|(_, other)| !other.is_prerelease() && other.numbers() > version.numbers());
        let [major, minor, _] = version.numbers();
        let npm = if is_backport {
            Some(format!("release-{major}.{minor}"))
        } else if version.is_prerelease() {
            Some("next".to_owned())
        } else {
            // npm takes the label of a post-release for a prerelease's, and then wants to be told.
            version.semver().contains('-').then(|| "latest".to_owned())
        };
        Self { git, npm }
    }
}

/// What comes before a tag's version, as `sdk/` does in `sdk/v1.2.0`, and that version.
fn split(tag: &str) -> Option<(&str, Version)> {
    let mut starts = [0].into_iter().chain(tag.match_indices(['-', '/', '@']).map(|(at, _)| at + 1));
    starts.find_map(|start| Some((&tag[..start], Version::parse(&tag[start..])?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_real_tag_is_found_and_a_backport_is_not_latest() {
        let tags = ["3.3.1", "4.0.0", "5.0.0-rc.1", "cli/v9.0.0", "sdk-v2-v6.1.0"];
        let cases = [
            ("3.3.1", "3.3.1", Some("release-3.3")),
            ("4.0.0", "4.0.0", None),
            ("v4.1", "v4.1", None),
            ("4.1.0", "v4.1.0", None),
            ("5.0.0rc1", "5.0.0-rc.1", Some("next")),
            ("6.1.0", "sdk-v2-v6.1.0", None),
        ];
        for (version, git, npm) in cases {
            let found = Tags::among(&tags, &Version::parse(version).expect("a version"), None);
            assert_eq!((found.git.as_str(), found.npm.as_deref()), (git, npm));
        }
    }
}
