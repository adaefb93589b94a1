//! What every package of a release says: its names, its description, its README and its licence.

use anyhow::{Result, bail};
use specbake_runtime::cli::{Client, Launch};
use specbake_runtime::model::Archive;
use url::Url;

use super::container::Member;
use super::{Binary, Format, Tags, registry};
use crate::ship::name::Name;
use crate::ship::version::Version;

/// The file that holds specbake's own licence, and the words that end a docs server's description.
pub(super) const OWN_LICENSE: &str = "LICENSE-specbake";
pub(super) const DESCRIPTION_END: &str = ", as an MCP server";

/// What an owner says of a release, beside its name and version.
#[derive(Default)]
pub struct Details {
    pub repository: Option<String>,
    pub mcp_name: Option<String>,
    pub tag: Option<String>,
    pub license_text: Option<Vec<u8>>,
}

pub struct Release {
    pub name: Name,
    pub version: Version,
    /// These hold spec text, each on one line.
    pub(super) title: String,
    pub(super) description: String,
    pub(super) author: String,
    pub(super) license: Option<String>,
    pub(super) license_text: Option<Vec<u8>>,
    /// Those of the code that is linked in.
    notices: String,
    pub(super) tags: Tags,
    pub(super) repository: Option<Url>,
    pub mcp_name: Option<String>,
    /// What a client passes to it.
    arguments: &'static [&'static str],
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
    pub fn of_docs(archive: &Archive, name: Name, version: Version, details: Details) -> Result<Self> {
        let text_at = |pointer| {
            archive
                .document()
                .pointer(pointer)
                .and_then(|value| value.text())
                .map(|text| one_line(text, 200))
                .filter(|text| !text.is_empty())
        };
        // With the words around it, the title fits the registry's 100 characters for a description.
        let title = text_at("#/info/title").map_or_else(|| name.flat(), |title| one_line(&title, 60));
        let license = text_at("#/info/license/identifier").or_else(|| text_at("#/info/license/name"));
        // The owner's own text replaces whatever the spec names.
        let license = if details.license_text.is_some() { None } else { license };
        let notice = |license: &String| {
            format!(
                "The API documentation in this package is licensed as its spec says:\n{license}\n{}\n",
                text_at("#/info/license/url").unwrap_or_default()
            )
        };
        let repository = repository_url(details.repository)?;
        Ok(Self {
            mcp_name: registry::name(details.mcp_name, repository.as_ref(), text_at("#/servers/0/url"), name.own())?,
            description: format!("Offline docs for {title}{DESCRIPTION_END}"),
            author: text_at("#/info/contact/name").unwrap_or_else(|| title.clone()),
            license_text: details.license_text.or_else(|| Some(notice(license.as_ref()?).into())),
            notices: specbake_template::NOTICES.to_owned(),
            tags: Tags::find(&version, details.tag),
            arguments: &[],
            name,
            version,
            title,
            license,
            repository,
        })
    }

    /// specbake itself, for people who have no Rust.
    pub fn of_specbake(repository: Option<String>, notices: String) -> Result<Self> {
        let version = Version::choose(None, env!("CARGO_PKG_VERSION"))?;
        Ok(Self {
            name: Name::parse(env!("CARGO_PKG_NAME"))?,
            tags: Tags::find(&version, None),
            version,
            notices,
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

    pub(super) fn executable(&self, binary: &Binary) -> String {
        self.name.flat() + binary.target.suffix()
    }

    /// The README and the licences, in `folder`.
    pub(super) fn documents(&self, folder: &str, readme: &str) -> Vec<Member<'static>> {
        let path = |file: &str| if folder.is_empty() { file.to_owned() } else { format!("{folder}/{file}") };
        let mut members = vec![
            Member::file(path("README.md"), readme),
            Member::file(path(OWN_LICENSE), specbake_runtime::sources::LICENSE),
            Member::file(path("THIRD-PARTY-NOTICES"), &*self.notices),
        ];
        members.extend(self.license_text.clone().map(|text| Member::file(path("LICENSE"), text)));
        members
    }

    pub(super) fn readme(&self, formats: &[Format]) -> String {
        let (name, npm, python) = (
            self.name.flat(),
            format!("{}@{}", self.name.on_npm(), self.version.semver()),
            format!("{}@{}", self.name.flat(), self.version.pep440()),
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
        if commands[0][0] == "npx" {
            readme += "\nOn Windows, most clients need `cmd /c` before `npx`.\n";
        }
        readme += &format!("\n## In a shell\n\n```\n{} --help\n```\n", commands[0].join(" "));
        readme + &self.mcp_name.as_ref().map(|name| format!("\n<!-- mcp-name: {name} -->\n")).unwrap_or_default()
    }
}
