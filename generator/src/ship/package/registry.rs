//! `server.json`, a release's entry in the MCP registry.

use anyhow::{Result, bail};
use serde_json::{Value, json};
use url::Url;

use super::{Format, Package, Release};
use crate::ship::emit::Name;

fn github_owner(repository: &Url) -> Option<&str> {
    repository.path_segments()?.next().filter(|_| repository.domain() == Some("github.com"))
}

/// The registry gives a namespace to whoever owns that GitHub account or domain, so those are the defaults.
pub(super) fn name(
    given: Option<String>,
    repository: Option<&Url>,
    server: Option<String>,
    name: &Name,
) -> Result<String> {
    let is_made_of = |text: &str, marks: &[u8]| {
        !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || marks.contains(&b))
    };
    let is_valid = |name: &str| {
        name.len() <= 200
            && name.split_once('/').is_some_and(|(space, own)| is_made_of(space, b".-") && is_made_of(own, b"._-"))
    };
    if let Some(given) = given {
        return if is_valid(&given) {
            Ok(given)
        } else {
            bail!("--mcp-name takes a reversed domain and a name, such as io.github.acme/{name}")
        };
    }
    let domain =
        server.and_then(|server| Some(Url::parse(&server).ok()?.domain()?.trim_start_matches("api.").to_owned()));
    let spaces = [
        repository.and_then(github_owner).map(|owner| format!("io.github.{owner}")),
        domain.map(|domain| domain.rsplit('.').collect::<Vec<_>>().join(".")),
    ];
    let mut names = spaces.into_iter().flatten().map(|space| format!("{space}/{name}"));
    Ok(names.find(|name| is_valid(name)).unwrap_or_else(|| format!("com.example/{name}")))
}

/// Nothing, if none of the packages is of a kind that the registry lists.
pub(super) fn entry(release: &Release, packages: &[Package]) -> Option<Value> {
    let version = release.version.semver();
    let has = |format| packages.iter().any(|package| package.format == Some(format));
    let stdio = json!({ "type": "stdio" });
    let mut listed = Vec::new();
    listed.extend(has(Format::Npm).then(
        || json!({ "registryType": "npm", "identifier": release.npm_name(), "version": version, "transport": stdio }),
    ));
    listed.extend(has(Format::Wheel).then(|| json!({ "registryType": "pypi", "identifier": release.flat_name(), "version": release.version.pep440(), "transport": stdio })));
    // A bundle is listed by its download address, which is known for a GitHub release only.
    let github = release.repository.as_ref().filter(|repository| github_owner(repository).is_some());
    for (bundle, repository) in packages
        .iter()
        .filter(|package| package.format == Some(Format::Mcpb))
        .filter_map(|bundle| Some((bundle, github?)))
    {
        let address = format!("{repository}/releases/download/v{version}/{}", bundle.file);
        listed.push(
            json!({ "registryType": "mcpb", "identifier": address, "fileSha256": bundle.sha256(), "transport": stdio }),
        );
    }
    let mut entry = json!({
        "$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
        "name": release.mcp_name.as_ref().filter(|_| !listed.is_empty())?,
        "description": release.description,
        "version": version,
        "packages": listed,
    });
    if let Some(repository) = github {
        entry["repository"] = json!({ "url": repository.as_str(), "source": "github" });
    }
    Some(entry)
}
