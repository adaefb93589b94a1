//! A wheel whose one script is the executable itself, so that no Python starts.

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::binary::Needs;
use super::container::{Member, zip};
use super::{Binary, Release};
use crate::ship::target::Os;

fn platform_tags(binary: &Binary) -> Vec<String> {
    let is_arm = binary.target.is_arm;
    let machine = if is_arm { "aarch64" } else { "x86_64" };
    let (manylinux, musllinux) = (|minor| format!("manylinux_2_{minor}_{machine}"), format!("musllinux_1_2_{machine}"));
    match binary.needs {
        _ if binary.target.os == Os::Windows => vec![if is_arm { "win_arm64" } else { "win_amd64" }.to_owned()],
        Needs::Glibc(minor) => vec![manylinux(minor)],
        Needs::Musl => vec![musllinux],
        Needs::Nothing => vec![manylinux(17), musllinux],
        Needs::MacOs(major, minor) => {
            // From 11 on, installers know whole versions only, so a later minor one rounds up.
            let (major, minor) = if major >= 11 { (major + u32::from(minor > 0), 0) } else { (major, minor) };
            vec![format!("macosx_{major}_{minor}_{}", if is_arm { "arm64" } else { "x86_64" })]
        }
    }
}

pub(super) fn wheel(release: &Release, binary: &Binary, readme: &str) -> Result<(String, Vec<u8>)> {
    let (name, version, tags) = (release.name.flat(), release.version.pep440(), platform_tags(binary));
    let stem = format!("{}-{version}", name.replace('-', "_"));
    let headers = [
        ("Metadata-Version", Some("2.1".to_owned())),
        ("Name", Some(name)),
        ("Version", Some(version.to_owned())),
        ("Summary", Some(release.description.clone())),
        ("License", release.license.clone()),
        ("Project-URL", release.repository.as_ref().map(|url| format!("Repository, {url}"))),
        ("Description-Content-Type", Some("text/markdown".to_owned())),
    ];
    let headers: String =
        headers.into_iter().filter_map(|(header, value)| Some(format!("{header}: {}\n", value?))).collect();
    let tag_lines: String = tags.iter().map(|tag| format!("Tag: py3-none-{tag}\n")).collect();

    let mut members =
        vec![Member::executable(format!("{stem}.data/scripts/{}", release.executable(binary)), &binary.bytes)];
    members.extend(release.documents(&format!("{stem}.dist-info"), readme));
    members.push(Member::file(format!("{stem}.dist-info/METADATA"), format!("{headers}\n{readme}")));
    members.push(Member::file(
        format!("{stem}.dist-info/WHEEL"),
        format!("Wheel-Version: 1.0\nGenerator: specbake\nRoot-Is-Purelib: false\n{tag_lines}"),
    ));
    let line = |member: &Member<'_>| {
        format!(
            "{},sha256={},{}\n",
            member.path,
            URL_SAFE_NO_PAD.encode(Sha256::digest(&member.bytes)),
            member.bytes.len()
        )
    };
    let record = format!("{}{stem}.dist-info/RECORD,,\n", members.iter().map(line).collect::<String>());
    members.push(Member::file(format!("{stem}.dist-info/RECORD"), record));
    Ok((format!("{stem}-py3-none-{}.whl", tags.join(".")), zip(&members)?))
}
