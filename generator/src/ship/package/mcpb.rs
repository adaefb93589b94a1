//! An MCP bundle, which Claude Desktop installs with a double click.

use anyhow::Result;
use serde_json::json;

use super::container::{Member, zip};
use super::{Binary, Release};
use crate::ship::target::Os;

pub(super) fn bundle(release: &Release, binary: &Binary, readme: &str) -> Result<(String, Vec<u8>)> {
    let entry = format!("server/{}", release.executable(binary));
    let installed = format!("${{__dirname}}/{entry}");
    let launch = match binary.target.os {
        // Some hosts unpack a bundle without its run bits.
        Os::Mac => {
            json!({ "command": "/bin/sh", "args": ["-c", "[ -x \"$0\" ] || chmod +x \"$0\"; exec \"$0\"", installed] })
        }
        Os::Linux | Os::Windows => json!({ "command": installed, "args": [] }),
    };
    let mut manifest = json!({
        "manifest_version": "0.3",
        "name": release.name.flat(),
        "display_name": format!("{} docs", release.title),
        "version": release.version.semver(),
        "description": release.description,
        "author": { "name": release.author },
        "server": { "type": "binary", "entry_point": entry, "mcp_config": launch },
        "compatibility": { "platforms": [binary.node_platform().0] },
    });
    if let Some(license) = &release.license {
        manifest["license"] = license.as_str().into();
    }
    let mut members =
        vec![Member::file("manifest.json", format!("{manifest:#}\n")), Member::executable(entry, &binary.bytes)];
    members.extend(release.documents("", readme));
    Ok((format!("{}-{}-{}.mcpb", release.name.flat(), release.version.semver(), binary.target.triple), zip(&members)?))
}
