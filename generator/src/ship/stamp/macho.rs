//! macOS: the slot has the segment right before `__LINKEDIT`. That grows, `__LINKEDIT` moves, and the file is signed again.

use anyhow::{Context, Result, ensure};
use specbake_runtime::bundle::Slot;

use super::image::{Field, Image};
use super::{fill_slot, signature};

/// Apple Silicon's, and a multiple of Intel's.
const PAGE: usize = 16 << 10;

// The header, and the start of each load command.
const NCMDS: Field = Field(16, 4);
const FIRST_COMMAND: usize = 32;
const CMD: Field = Field(0, 4);
const CMDSIZE: Field = Field(4, 4);
const LC_SEGMENT_64: usize = 0x19;
const LC_CODE_SIGNATURE: usize = 0x1d;
// A segment command, and its first section.
const SEGNAME: usize = 8;
const VMADDR: Field = Field(24, 8);
const VMSIZE: Field = Field(32, 8);
const FILEOFF: Field = Field(40, 8);
const FILESIZE: Field = Field(48, 8);
const MAXPROT: Field = Field(56, 4);
const INITPROT: Field = Field(60, 4);
const SECTION_SIZE: Field = Field(72 + 40, 8);
const SECTION_OFFSET: Field = Field(72 + 48, 4);
const VM_PROT_READ: usize = 1;
// A command for one run of bytes in `__LINKEDIT`.
const DATAOFF: Field = Field(8, 4);
const DATASIZE: Field = Field(12, 4);

/// Where in a load command the file offsets into `__LINKEDIT` are.
fn offsets_in(command: usize) -> &'static [usize] {
    const LC_REQ_DYLD: usize = 1 << 31;
    match command & !LC_REQ_DYLD {
        // LC_SYMTAB
        0x2 => &[8, 16],
        // LC_DYSYMTAB
        0xb => &[32, 40, 48, 56, 64, 72],
        // LC_DYLD_INFO
        0x22 => &[8, 16, 24, 32, 40],
        // The signature, split info, function starts, data in code, signing requirements, optimization hints, the
        // exports trie, chained fixups and atom info.
        LC_CODE_SIGNATURE | 0x1e | 0x26 | 0x29 | 0x2b | 0x2e | 0x33 | 0x34 | 0x36 => &[8],
        _ => &[],
    }
}

pub(super) fn stamp(image: &mut Image, bundle: &[u8]) -> Result<()> {
    let commands = commands(image)?;
    let segment = |name: &str| {
        let found = commands.iter().find(|&&(kind, at)| kind == LC_SEGMENT_64 && image.is_named(at + SEGNAME, name));
        found.map(|&(_, at)| at).with_context(|| format!("it has no {name} segment"))
    };
    let (text, ours, linkedit) = (segment("__TEXT")?, segment("__BUNDLE")?, segment("__LINKEDIT")?);
    let start = image.get(ours, SECTION_OFFSET)?;
    fill_slot(image, start, Slot::SIZE, bundle)?;
    let is_last = image.get(ours, VMADDR)? + image.get(ours, VMSIZE)? == image.get(linkedit, VMADDR)?;
    ensure!(is_last && start < image.get(linkedit, FILEOFF)?, "its linker did not put the docs last");

    let room = bundle.len().next_multiple_of(PAGE);
    image.add(ours, SECTION_SIZE, bundle.len())?;
    image.add(ours, FILESIZE, room)?;
    image.add(ours, VMSIZE, room)?;
    image.set(ours, MAXPROT, VM_PROT_READ)?;
    image.set(ours, INITPROT, VM_PROT_READ)?;
    image.add(linkedit, FILEOFF, room)?;
    image.add(linkedit, VMADDR, room)?;
    for &(kind, at) in &commands {
        for field in offsets_in(kind).iter().map(|&offset| Field(offset, 4)) {
            // Zero stands for a table that is not there.
            if image.get(at, field)? != 0 {
                image.add(at, field, room)?;
            }
        }
    }
    image.insert(start + Slot::SIZE, bundle, room)?;
    match commands.iter().find(|&&(kind, _)| kind == LC_CODE_SIGNATURE) {
        Some(&(_, command)) => sign(image, command, text, linkedit),
        // Intel Macs run unsigned code, and their linkers leave it so.
        None => Ok(()),
    }
}

/// The kind and the offset of each load command.
fn commands(image: &Image) -> Result<Vec<(usize, usize)>> {
    let (mut commands, mut at) = (Vec::new(), FIRST_COMMAND);
    for _ in 0..image.get(0, NCMDS)? {
        commands.push((image.get(at, CMD)?, at));
        at += image.get(at, CMDSIZE)?;
    }
    Ok(commands)
}

/// Replaces the signature, which ends the file. It covers the load commands, so those are final first.
fn sign(image: &mut Image, command: usize, text: usize, linkedit: usize) -> Result<()> {
    let signed = image.get(command, DATAOFF)?;
    let size = signature::size(signed);
    let linkedit_size =
        (signed + size).checked_sub(image.get(linkedit, FILEOFF)?).context("its signature is misplaced")?;
    image.set(command, DATASIZE, size)?;
    image.set(linkedit, FILESIZE, linkedit_size)?;
    image.set(linkedit, VMSIZE, linkedit_size.next_multiple_of(PAGE))?;
    let signature = signature::ad_hoc(image.bytes(0, signed)?, image.get(text, FILESIZE)?);
    image.0.truncate(signed);
    image.0.extend(signature);
    Ok(())
}
