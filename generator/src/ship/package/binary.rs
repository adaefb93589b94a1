//! A built executable, and what it says of itself. Package metadata comes from there, so that it is true.

use anyhow::{Context, Result, bail};
use object::read::macho::{LoadCommandVariant, MachOFile64};
use object::{Architecture, BinaryFormat, Endianness, Object};
use specbake_runtime::bundle::Parts;

use crate::ship::target::{Os, Target};

pub struct Binary {
    pub target: Target,
    pub(super) bytes: Vec<u8>,
    pub(super) needs: Needs,
}

/// What a system must have to run it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Needs {
    /// It is linked statically, or is for Windows.
    Nothing,
    /// At least this minor version of glibc 2.
    Glibc(u32),
    Musl,
    MacOs(u32, u32),
}

impl Binary {
    pub fn new(target: Target, bytes: Vec<u8>) -> Result<Self> {
        let file = object::File::parse(&*bytes).ok().context("it is not an executable")?;
        let format = [BinaryFormat::Elf, BinaryFormat::MachO, BinaryFormat::Pe][target.os as usize];
        if (file.format(), file.architecture())
            != (format, if target.is_arm { Architecture::Aarch64 } else { Architecture::X86_64 })
        {
            bail!(
                "it is a {:?} file for {:?}, which does not run on {}",
                file.format(),
                file.architecture(),
                target.triple
            );
        }
        let needs = match target.os {
            Os::Linux => linux_needs(&file),
            Os::Mac => oldest_macos(&bytes).context("it does not say which macOS it needs")?,
            Os::Windows => Needs::Nothing,
        };
        Ok(Self { target, bytes, needs })
    }

    /// Refuses a server that holds another release than `bundle` does.
    pub fn check_holds(&self, bundle: &[u8]) -> Result<()> {
        const AGAIN: &str = "generate it from the same spec, with the same flags and specbake";
        let wanted = Parts::read(bundle)?;
        let mut starts = memchr::memmem::find_iter(&self.bytes, &bundle[..size_of::<u128>()]);
        let Some(own) = starts.find_map(|start| Parts::read(&self.bytes[start..]).ok()) else {
            bail!("it was not made by this specbake; {AGAIN}");
        };
        let (name, version) = (&own.identity.name, &own.identity.version);
        // Its name and version as npm has them, where `v4.2` is `4.2.0`.
        if own.identity.on_npm != wanted.identity.on_npm {
            bail!("it is {name} {version}, not {} {}; {AGAIN}", wanted.identity.name, wanted.identity.version);
        }
        if own.apis != wanted.apis {
            bail!("it holds other docs than these; {AGAIN}");
        }
        Ok(())
    }

    /// Node's names for its system and processor.
    pub(super) fn node_platform(&self) -> (&'static str, &'static str) {
        (["linux", "darwin", "win32"][self.target.os as usize], if self.target.is_arm { "arm64" } else { "x64" })
    }
}

fn linux_needs(file: &object::File<'_>) -> Needs {
    use object::ObjectSection;
    let section = |name| file.section_by_name(name).and_then(|section| section.data().ok()).unwrap_or_default();
    // Each version of glibc that the file asks for is named among the dynamic linker's strings.
    let minor =
        |name: &[u8]| str::from_utf8(name).ok()?.strip_prefix("GLIBC_2.")?.split('.').next()?.parse::<u32>().ok();
    let has_packed_relocations = section(".dynstr").split(|&b| b == 0).any(|name| name == b"GLIBC_ABI_DT_RELR");
    match section(".dynstr").split(|&b| b == 0).filter_map(minor).max() {
        Some(minor) => Needs::Glibc(minor.max(if has_packed_relocations { 36 } else { 17 })),
        None if section(".interp").is_empty() => Needs::Nothing,
        None => Needs::Musl,
    }
}

fn oldest_macos(bytes: &[u8]) -> Option<Needs> {
    let file = MachOFile64::<Endianness>::parse(bytes).ok()?;
    let (endian, mut commands) = (file.endian(), file.macho_load_commands().ok()?);
    loop {
        let version: u32 = match commands.next().ok()??.variant() {
            Ok(LoadCommandVariant::BuildVersion(command, ..)) => command.minos.get(endian).0,
            Ok(LoadCommandVariant::VersionMin(command)) => command.version.get(endian).0,
            _ => continue,
        };
        return Some(Needs::MacOs(version >> 16, version >> 8 & 0xff));
    }
}
