//! npm: a launcher whose optional dependencies are one package per platform. Nothing runs or downloads at install.

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::binary::Needs;
use super::container::{Member, tar_gz};
use super::{Binary, Release};

fn platform(binary: &Binary) -> String {
    let (os, cpu) = binary.node_platform();
    format!("{os}-{cpu}")
}

fn platform_name(release: &Release, binary: &Binary) -> String {
    format!("{}-{}", release.name.on_npm(), platform(binary))
}

fn tarball(
    release: &Release,
    name: &str,
    own: Value,
    executable: Member<'_>,
    readme: &str,
) -> Result<(String, Vec<u8>)> {
    let is_spdx = |license: &&String| license.bytes().all(|b| b.is_ascii_alphanumeric() || b".-+".contains(&b));
    let license = release
        .license
        .as_ref()
        .filter(is_spdx)
        .map(String::as_str)
        .or(release.license_text.as_ref().map(|_| "SEE LICENSE IN LICENSE"));
    let repository = release.repository.as_ref().map(|url| json!({ "type": "git", "url": format!("git+{url}.git") }));
    let shared = json!({ "name": name, "version": release.version.semver(), "description": release.description, "license": license, "repository": repository });
    let fields = [shared, own]
        .into_iter()
        .filter_map(|part| if let Value::Object(fields) = part { Some(fields) } else { None })
        .flatten();
    let manifest: Value = fields.filter(|(_, value)| !value.is_null()).collect();
    let mut members = vec![Member::file("package/package.json", format!("{manifest:#}\n")), executable];
    members.extend(release.documents("package", readme));
    Ok((
        format!("{}-{}.tgz", name.trim_start_matches('@').replace('/', "-"), release.version.semver()),
        tar_gz(&members)?,
    ))
}

pub(super) fn platform_package(release: &Release, binary: &Binary, readme: &str) -> Result<(String, Vec<u8>)> {
    let (os, cpu) = binary.node_platform();
    let libc = match binary.needs {
        Needs::Glibc(_) => Some(["glibc"]),
        Needs::Musl => Some(["musl"]),
        _ => None,
    };
    let executable = Member::executable(format!("package/bin/{}", release.executable(binary)), &binary.bytes);
    // Yarn would otherwise keep the executable inside a zip file.
    tarball(
        release,
        &platform_name(release, binary),
        json!({ "os": [os], "cpu": [cpu], "libc": libc, "preferUnplugged": true }),
        executable,
        readme,
    )
}

pub(super) fn launcher(release: &Release, binaries: &[&Binary], readme: &str) -> Result<(String, Vec<u8>)> {
    let dependencies: Map<_, _> =
        binaries.iter().map(|binary| (platform_name(release, binary), release.version.semver().into())).collect();
    let executables: Map<_, _> = binaries
        .iter()
        .map(|binary| {
            (platform(binary), format!("{}/bin/{}", platform_name(release, binary), release.executable(binary)).into())
        })
        .collect();
    let own = json!({
        "mcpName": release.mcp_name,
        "type": "commonjs",
        "bin": { release.name.flat(): "launcher.js" },
        "engines": { "node": ">=18" },
        "optionalDependencies": dependencies,
        "executables": executables,
    });
    tarball(
        release,
        &release.name.on_npm(),
        own,
        Member::executable("package/launcher.js", include_bytes!("launcher.js")),
        readme,
    )
}
