//! Linux: the runtime's linker script gives the slot the last segment, which grows to hold the bundle.

use anyhow::{Context, Result, ensure};
use specbake_runtime::bundle::Slot;

use super::fill_slot;
use super::image::{Field, Image};

const SECTION: &str = ".bundle";

// The file header.
const E_PHOFF: Field = Field(32, 8);
const E_SHOFF: Field = Field(40, 8);
const E_PHENTSIZE: Field = Field(54, 2);
const E_PHNUM: Field = Field(56, 2);
const E_SHENTSIZE: Field = Field(58, 2);
const E_SHNUM: Field = Field(60, 2);
const E_SHSTRNDX: Field = Field(62, 2);
// A program header.
const P_TYPE: Field = Field(0, 4);
const P_OFFSET: Field = Field(8, 8);
const P_VADDR: Field = Field(16, 8);
const P_FILESZ: Field = Field(32, 8);
const P_MEMSZ: Field = Field(40, 8);
const PT_LOAD: usize = 1;
// A section header.
const SH_NAME: Field = Field(0, 4);
const SH_ADDR: Field = Field(16, 8);
const SH_OFFSET: Field = Field(24, 8);
const SH_SIZE: Field = Field(32, 8);
/// What follows the bundle in the file moves by a multiple of this, and so stays aligned.
const ALIGNMENT: usize = 64;

pub(super) fn stamp(image: &mut Image, bundle: &[u8]) -> Result<()> {
    let sections = headers(image, E_SHOFF, E_SHENTSIZE, E_SHNUM)?;
    let names = *sections.get(image.get(0, E_SHSTRNDX)?).context("its sections have no names")?;
    let names = image.get(names, SH_OFFSET)?;
    let is_ours =
        |&section: &usize| image.get(section, SH_NAME).is_ok_and(|name| image.is_named(names + name, SECTION));
    let section = sections.iter().copied().find(is_ours).context("it has no section for the docs")?;
    let mut segments = headers(image, E_PHOFF, E_PHENTSIZE, E_PHNUM)?;
    segments.retain(|&segment| image.get(segment, P_TYPE).is_ok_and(|kind| kind == PT_LOAD));
    // Loadable segments are listed in the order of their addresses.
    let last = *segments.last().context("it has no segments")?;

    let start = image.get(section, SH_OFFSET)?;
    let end = start + Slot::SIZE;
    fill_slot(image, start, Slot::SIZE, bundle)?;
    let ends_memory =
        image.get(last, P_VADDR)? + image.get(last, P_MEMSZ)? == image.get(section, SH_ADDR)? + Slot::SIZE;
    let ends_file = image.get(last, P_OFFSET)? + image.get(last, P_FILESZ)? == end;
    ensure!(ends_memory && ends_file, "its linker did not put the docs last; link with GNU ld or LLD");

    let room = bundle.len().next_multiple_of(ALIGNMENT);
    image.add(last, P_FILESZ, room)?;
    image.add(last, P_MEMSZ, room)?;
    image.add(section, SH_SIZE, room)?;
    for other in sections {
        if image.get(other, SH_OFFSET)? >= end {
            image.add(other, SH_OFFSET, room)?;
        }
    }
    if image.get(0, E_SHOFF)? >= end {
        image.add(0, E_SHOFF, room)?;
    }
    image.insert(end, bundle, room)
}

/// The offset of each header in a table.
fn headers(image: &Image, start: Field, size: Field, count: Field) -> Result<Vec<usize>> {
    let (start, size) = (image.get(0, start)?, image.get(0, size)?);
    Ok((0..image.get(0, count)?).map(|index| start + index * size).collect())
}
