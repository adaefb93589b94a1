//! What every package of a release says: its names, its description, its README and its licence.

use anyhow::{Result, bail};
use specbake_runtime::cli::{Client, Launch};
use specbake_runtime::model::Archive;
use url::Url;

use super::container::Member;
use super::{Binary, Format, Version, registry};
use crate::ship::emit::Name;

pub struct Release {
    pub name: Name,
    /// The npm scope, without its `@`.
    pub(super) scope: Option<Name>,
    pub version: Version,
    /// These hold spec text, each on one line.
    pub(super) title: String,
    pub(super) description: String,
    pub(super) author: String,
    pub(super) license: Option<String>,
    pub license_text: Option<Vec<u8>>,
    pub(super) repository: Option<Url>,
    pub(super) mcp_name: Option<String>,
    /// What a client passes to it.
    arguments: &'static [&'static str],
}

/// Splits a name such as `@acme/docs`.
pub fn split_scope(text: &str) -> Result<(Option<Name>, Name)> {
    match text.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
        Some((scope, name)) => Ok((Some(Name::parse(scope)?), Name::parse(name)?)),
        None => Ok((None, Name::parse(text)?)),
    }
}

fn one_line(text: &str, most_characters: usize) -> String {
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(most_characters).collect::<String>().trim_end().to_owned()
}

fn repository_url(text: Option<String>) -> Result<Option<Url>> {
    let Some(text) = text else { return Ok(None) };
    match Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https")) {
        Some(url) => {
            Ok(Some(Url::parse(crate::bake::load::redacted(&url).trim_end_matches('/').trim_end_matches(".git"))?))
        }
        None => bail!("--repository takes a URL such as https://github.com/acme/sdk"),
    }
}

impl Release {
    pub fn of_docs(
        archive: &Archive,
        scope: Option<Name>,
        name: Name,
        version: Version,
        repository: Option<String>,
        mcp_name: Option<String>,
    ) -> Result<Self> {
        let text_at = |pointer| {
            archive
                .document()
                .pointer(pointer)
                .and_then(|value| value.text())
                .map(|text| one_line(text, 200))
                .filter(|text| !text.is_empty())
        };
        // With the words around it, the title fits the registry's 100 characters for a description.
        let title = text_at("#/info/title").map_or_else(|| name.to_string(), |title| one_line(&title, 60));
        let license = text_at("#/info/license/identifier").or_else(|| text_at("#/info/license/name"));
        let notice = |license: &String| {
            format!(
                "The API documentation in this package is licensed as its spec says:\n{license}\n{}\n",
                text_at("#/info/license/url").unwrap_or_default()
            )
        };
        let repository = repository_url(repository)?;
        Ok(Self {
            mcp_name: Some(registry::name(mcp_name, repository.as_ref(), text_at("#/servers/0/url"), &name)?),
            description: format!("Offline docs for {title}, as an MCP server"),
            author: text_at("#/info/contact/name").unwrap_or_else(|| title.clone()),
            license_text: license.as_ref().map(|license| notice(license).into()),
            arguments: &[],
            name,
            scope,
            version,
            title,
            license,
            repository,
        })
    }

    /// specbake itself, for people who want `specbake serve` and have no Rust.
    pub fn of_specbake(repository: Option<String>) -> Result<Self> {
        Ok(Self {
            name: Name::parse(env!("CARGO_PKG_NAME"))?,
            scope: None,
            version: Version::choose(None, env!("CARGO_PKG_VERSION"))?,
            title: env!("CARGO_PKG_NAME").into(),
            description: env!("CARGO_PKG_DESCRIPTION").into(),
            author: "The specbake maintainers".into(),
            license: Some(env!("CARGO_PKG_LICENSE").into()),
            license_text: Some(specbake_runtime::sources::LICENSE.into()),
            repository: repository_url(repository)?,
            mcp_name: None,
            arguments: &["serve", "openapi.yaml"],
        })
    }

    pub(super) fn npm_name(&self) -> String {
        self.scope.as_ref().map_or_else(|| self.name.to_string(), |scope| format!("@{scope}/{}", self.name))
    }

    /// The name where there are no scopes: `@acme/docs` is `acme-docs` on PyPI.
    pub(super) fn flat_name(&self) -> String {
        self.scope.as_ref().map_or_else(|| self.name.to_string(), |scope| format!("{scope}-{}", self.name))
    }

    pub(super) fn executable(&self, binary: &Binary) -> String {
        self.flat_name() + binary.target.suffix()
    }

    /// The README and the licences, in `folder`.
    pub(super) fn documents(&self, folder: &str, readme: &str) -> Vec<Member<'static>> {
        let path = |file: &str| if folder.is_empty() { file.to_owned() } else { format!("{folder}/{file}") };
        let runtime =
            self.mcp_name.is_some().then(|| Member::file(path("LICENSE-specbake"), specbake_runtime::sources::LICENSE));
        let license = self.license_text.clone().map(|text| Member::file(path("LICENSE"), text));
        [Member::file(path("README.md"), readme)].into_iter().chain(license).chain(runtime).collect()
    }

    pub(super) fn readme(&self, formats: &[Format]) -> String {
        let (name, npm, python) = (
            self.flat_name(),
            format!("{}@{}", self.npm_name(), self.version.semver()),
            format!("{}@{}", self.flat_name(), self.version.pep440()),
        );
        let launchers = [(Format::Npm, vec!["npx", "-y", &npm]), (Format::Wheel, vec!["uvx", &python])];
        let mut commands: Vec<Vec<&str>> =
            launchers.into_iter().filter(|(format, _)| formats.contains(format)).map(|(_, words)| words).collect();
        if commands.is_empty() {
            commands.push(vec![&name]);
        }
        let as_text: String = self
            .description
            .chars()
            .flat_map(|c| "\\`*_[]<>&#!|~".contains(c).then_some('\\').into_iter().chain([c]))
            .collect();
        let mut readme = format!("# {name}\n\n{as_text}. It reads docs only, and never calls the API.\n");
        for (at, words) in commands.iter().enumerate() {
            let arguments = [&words[1..], self.arguments].concat();
            let clients: &[Client] = if at == 0 {
                &[Client::ClaudeCode, Client::ClaudeDesktop, Client::Cursor, Client::Vscode, Client::Codex]
            } else {
                &[Client::ClaudeCode]
            };
            readme += &if at == 0 {
                "\n## Add it to an agent\n".to_owned()
            } else {
                format!("\n## With {} in place of {}\n", words[0], commands[0][0])
            };
            for client in clients {
                readme += &format!(
                    "\n{}\n\n```\n{}\n```\n",
                    client.instruction(),
                    client.snippet(&Launch { name: &name, command: words[0], arguments: &arguments })
                );
            }
        }
        readme += &format!("\n## In a shell\n\n```\n{} --help\n```\n", commands[0].join(" "));
        readme + &self.mcp_name.as_ref().map(|name| format!("\n<!-- mcp-name: {name} -->\n")).unwrap_or_default()
    }
}
