//! The settings that register a stdio server with each well-known client.

use clap::ValueEnum;
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    #[value(alias = "vs-code")]
    Vscode,
    Codex,
}

/// How a client starts a server.
pub struct Launch<'a> {
    /// Lower-case letters, digits and hyphens.
    pub name: &'a str,
    pub command: &'a str,
    pub arguments: &'a [&'a str],
}

impl Client {
    /// What to do with the snippet.
    pub fn instruction(self) -> &'static str {
        match self {
            Self::ClaudeCode => "For Claude Code, run:",
            Self::ClaudeDesktop => "For Claude Desktop, add to claude_desktop_config.json:",
            Self::Cursor => "For Cursor, add to .cursor/mcp.json:",
            Self::Vscode => "For VS Code, add to .vscode/mcp.json:",
            Self::Codex => "For Codex, add to ~/.codex/config.toml:",
        }
    }

    pub fn snippet(self, &Launch { name, command, arguments }: &Launch<'_>) -> String {
        match self {
            Self::ClaudeCode => {
                let words: Vec<_> = [command].iter().chain(arguments).map(|word| Launch::shell_word(word)).collect();
                format!("claude mcp add {name} -- {}", words.join(" "))
            }
            Self::ClaudeDesktop | Self::Cursor => {
                format!("{:#}", json!({ "mcpServers": { name: { "command": command, "args": arguments } } }))
            }
            Self::Vscode => format!(
                "{:#}",
                json!({ "servers": { name: { "type": "stdio", "command": command, "args": arguments } } })
            ),
            // JSON strings and arrays of them are TOML too.
            Self::Codex => format!("[mcp_servers.{name}]\ncommand = {}\nargs = {}", json!(command), json!(arguments)),
        }
    }
}

impl Launch<'_> {
    /// `word` as a shell takes it.
    pub fn shell_word(word: &str) -> String {
        if !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_./@=:+".contains(&b)) {
            word.to_owned()
        } else if cfg!(windows) {
            format!("\"{word}\"")
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    }
}
