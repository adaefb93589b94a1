//! Checks that the tools for a build are there, before any long build starts.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::ship::target::{Os, Target};

const OLDEST_RUST: &str = env!("CARGO_PKG_RUST_VERSION");
/// The oldest glibc that Rust supports: that of CentOS 7 and manylinux2014.
const OLDEST_GLIBC: &str = "2.17";

pub struct Toolchain {
    cargo: OsString,
    host: String,
}

fn output(command: &mut Command) -> Option<String> {
    // Away from the user's project, whose rust-toolchain file does not hold in the cache either.
    let output = command.current_dir(std::env::temp_dir()).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

impl Toolchain {
    /// Finds cargo, and all else that `targets` need. Everything that is missing is named at once.
    pub fn find(targets: &[Target]) -> Result<Self> {
        let cargo = std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
        let Some(about) = output(Command::new(&cargo).arg("-vV")) else {
            bail!(
                "cargo was not found, and compiling a runtime needs it\nhelp: install Rust from https://rustup.rs, or specbake from a release, which carries runtimes; or use `specbake serve`, which needs no compiler"
            );
        };
        let field = |name: &str| about.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
        let numbers =
            |version: &str| version.split('.').take(2).filter_map(|part| part.parse().ok()).collect::<Vec<u32>>();
        if numbers(field("release:")) < numbers(OLDEST_RUST) {
            bail!(
                "compiling a runtime needs Rust {OLDEST_RUST} or later, and this is {}\nhelp: run `rustup update`",
                field("release:")
            );
        }
        let toolchain = Self { cargo, host: field("host:").to_owned() };
        let mut missing: Vec<String> = targets.iter().filter_map(|target| toolchain.lacks(target)).collect();
        if targets.iter().any(|target| toolchain.needs_zig(target)) {
            if output(Command::new(&toolchain.cargo).args(["zigbuild", "--help"])).is_none() {
                missing.push(
                    "cargo-zigbuild: run `pip install cargo-zigbuild` or `cargo install --locked cargo-zigbuild`"
                        .into(),
                );
            }
            let zigs: [&[&str]; 3] = [&["zig"], &["python3", "-m", "ziglang"], &["python", "-m", "ziglang"]];
            let is_given = ["CARGO_ZIGBUILD_ZIG_PATH", "CARGO_ZIGBUILD_PYTHON_PATH"]
                .iter()
                .any(|name| std::env::var_os(name).is_some());
            if !is_given && zigs.iter().all(|zig| output(Command::new(zig[0]).args(&zig[1..]).arg("version")).is_none())
            {
                missing.push("zig, the linker: run `pip install ziglang`".into());
            }
        }
        if !missing.is_empty() {
            bail!("--target needs tools that are missing:\n  {}", missing.join("\n  "));
        }
        Ok(toolchain)
    }

    fn lacks(&self, target: &Target) -> Option<String> {
        let triple = target.triple;
        if triple.ends_with("msvc") && !self.host.ends_with("msvc") {
            return Some(format!(
                "Microsoft's linker, for {triple}: build for x86_64-pc-windows-gnullvm, or build on Windows and pass --prebuilt"
            ));
        }
        // Then cargo compiles the standard library too.
        if std::env::var_os("CARGO_UNSTABLE_BUILD_STD").is_some() {
            return None;
        }
        let rustc = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        let folder = output(Command::new(rustc).args(["--print", "target-libdir", "--target", triple]));
        (!folder.is_some_and(|folder| Path::new(&folder).is_dir()))
            .then(|| format!("the standard library for {triple}: run `rustup target add {triple}`"))
    }

    /// Apple's and Microsoft's own linkers serve both of their architectures.
    fn needs_zig(&self, target: &Target) -> bool {
        !(target.triple.ends_with("msvc") || (target.os == Os::Mac && self.host.ends_with("darwin")))
    }

    pub(super) fn cargo(&self, target: Option<Target>) -> Command {
        let mut command = Command::new(&self.cargo);
        match target {
            None => command.arg("build"),
            Some(target) if target.triple.ends_with("linux-gnu") => {
                command.args(["zigbuild", "--target", &format!("{}.{OLDEST_GLIBC}", target.triple)])
            }
            Some(target) => {
                command.args([if self.needs_zig(&target) { "zigbuild" } else { "build" }, "--target", target.triple])
            }
        };
        command
    }

    /// Downloads what the crate in `folder` needs and is not yet on this machine.
    pub(super) fn fetch(&self, folder: &Path) {
        // A failure here comes up again in the build, which reports it.
        _ = Command::new(&self.cargo).args(["fetch", "--locked", "--target", &self.host]).current_dir(folder).output();
    }
}
