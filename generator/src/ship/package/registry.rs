//! `server.json`, a release's entry in the MCP registry.

use anyhow::{Result, bail};
use serde_json::{Value, json};
use url::Url;

use super::{Format, Package, Release};

fn github_owner(repository: &Url) -> Option<&str> {
    if repository.domain() == Some("github.com") { repository.path_segments()?.next() } else { None }
}

/// The registry gives a namespace to whoever owns that GitHub account or domain, so those are the defaults.
pub(super) fn name(
    given: Option<String>,
    repository: Option<&Url>,
    server: Option<String>,
    name: &str,
) -> Result<Option<String>> {
    let is_made_of = |text: &str, marks: &[u8]| {
        !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || marks.contains(&b))
    };
    let is_valid = |name: &str| {
        name.len() <= 200
            && name.split_once('/').is_some_and(|(space, own)| is_made_of(space, b".-") && is_made_of(own, b"._-"))
    };
    if let Some(given) = given {
        return if is_valid(&given) {
            Ok(Some(given))
        } else {
            bail!("--mcp-name takes a reversed domain and a name, such as io.github.acme/{name}")
        };
    }
    let domain =
        server.and_then(|server| Some(Url::parse(&server).ok()?.domain()?.trim_start_matches("api.").to_owned()));
    let domain = domain.filter(|domain| can_be_owned(domain));
    let spaces = [
        repository.and_then(github_owner).map(|owner| format!("io.github.{owner}")),
        domain.map(|domain| domain.rsplit('.').collect::<Vec<_>>().join(".")),
    ];
    let mut names = spaces.into_iter().flatten().map(|space| format!("{space}/{name}"));
    Ok(names.find(|name| is_valid(name)))
}

/// Specs are full of the domains that are reserved for examples and for private use.
fn can_be_owned(domain: &str) -> bool {
    const RESERVED: [&str; 9] =
        ["example", "example.com", "example.net", "example.org", "test", "invalid", "localhost", "local", "internal"];
    domain.contains('.') && !RESERVED.iter().any(|reserved| format!(".{domain}").ends_with(&format!(".{reserved}")))
}

/// Nothing, if it has no name there, or none of the packages is of a kind that the registry lists.
pub(super) fn entry(release: &Release, packages: &[Package]) -> Option<Value> {
    let version = release.version.semver();
    let has = |format| packages.iter().any(|package| package.format == Some(format));
    let stdio = json!({ "type": "stdio" });
    let mut listed = Vec::new();
    listed.extend(has(Format::Npm).then(
        || json!({ "registryType": "npm", "identifier": release.name.on_npm(), "version": version, "transport": stdio }),
    ));
    listed.extend(has(Format::Wheel).then(|| json!({ "registryType": "pypi", "identifier": release.name.flat(), "version": release.version.pep440(), "transport": stdio })));
    // A bundle is listed by its download address, which is known for a GitHub release only.
    let github = release.repository.as_ref().filter(|repository| github_owner(repository).is_some());
    for (bundle, repository) in packages
        .iter()
        .filter(|package| package.format == Some(Format::Mcpb))
        .filter_map(|bundle| Some((bundle, github?)))
    {
        let address = format!("{repository}/releases/download/{}/{}", release.tags.git, bundle.file);
        listed.push(
            json!({ "registryType": "mcpb", "identifier": address, "fileSha256": bundle.sha256(), "transport": stdio }),
        );
    }
    if listed.is_empty() {
        return None;
    }
    let mut entry = json!({
        "$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
        "name": release.mcp_name.as_ref()?,
        "description": release.description,
        "version": version,
        "packages": listed,
    });
    if let Some(repository) = github {
        entry["repository"] = json!({ "url": repository.as_str(), "source": "github" });
    }
    Some(entry)
}
