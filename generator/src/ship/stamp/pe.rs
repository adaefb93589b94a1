//! Windows: the bundle is a new last section. The linker always puts the relocations last, so none can be enlarged.

use anyhow::{Context, Result, ensure};

use super::fill_slot;
use super::image::{Field, Image};

const SLOT_SECTION: &str = ".slot";
const NEW_SECTION: &[u8; 8] = b".bundle\0";

const E_LFANEW: Field = Field(60, 4);
// From the PE signature: the file header, then the optional header.
const NUMBER_OF_SECTIONS: Field = Field(6, 2);
const SIZE_OF_OPTIONAL_HEADER: Field = Field(20, 2);
const OPTIONAL_HEADER: usize = 24;
const SIZE_OF_INITIALIZED_DATA: Field = Field(OPTIONAL_HEADER + 8, 4);
const SECTION_ALIGNMENT: Field = Field(OPTIONAL_HEADER + 32, 4);
const FILE_ALIGNMENT: Field = Field(OPTIONAL_HEADER + 36, 4);
const SIZE_OF_IMAGE: Field = Field(OPTIONAL_HEADER + 56, 4);
const SIZE_OF_HEADERS: Field = Field(OPTIONAL_HEADER + 60, 4);
const CHECKSUM: Field = Field(OPTIONAL_HEADER + 64, 4);
// A section header.
const SECTION_HEADER_SIZE: usize = 40;
const VIRTUAL_SIZE: Field = Field(8, 4);
const VIRTUAL_ADDRESS: Field = Field(12, 4);
const SIZE_OF_RAW_DATA: Field = Field(16, 4);
const POINTER_TO_RAW_DATA: Field = Field(20, 4);
const CHARACTERISTICS: Field = Field(36, 4);
/// Initialized data, to be read only.
const READ_ONLY_DATA: usize = 0x4000_0040;

pub(super) fn stamp(image: &mut Image, bundle: &[u8]) -> Result<()> {
    let pe = image.get(0, E_LFANEW)?;
    let table = pe + OPTIONAL_HEADER + image.get(pe, SIZE_OF_OPTIONAL_HEADER)?;
    let new = table + image.get(pe, NUMBER_OF_SECTIONS)? * SECTION_HEADER_SIZE;
    let slot = (table..new).step_by(SECTION_HEADER_SIZE).find(|&section| image.is_named(section, SLOT_SECTION));
    let slot = slot.context("it has no section for the docs")?;
    let (in_memory, in_file) = (image.get(pe, SECTION_ALIGNMENT)?, image.get(pe, FILE_ALIGNMENT)?);
    ensure!(in_memory > 0 && in_file > 0, "its alignments are zero");
    let address = image.get(pe, SIZE_OF_IMAGE)?.next_multiple_of(in_memory);
    let distance = address.checked_sub(image.get(slot, VIRTUAL_ADDRESS)?).context("its slot lies outside it")?;
    fill_slot(image, image.get(slot, POINTER_TO_RAW_DATA)?, distance, bundle)?;
    ensure!(new + SECTION_HEADER_SIZE <= image.get(pe, SIZE_OF_HEADERS)?, "its headers have no room for a section");

    let (offset, room) = (image.0.len().next_multiple_of(in_file), bundle.len().next_multiple_of(in_file));
    image.put(new, &[0; SECTION_HEADER_SIZE])?;
    image.put(new, NEW_SECTION)?;
    image.set(new, VIRTUAL_SIZE, bundle.len())?;
    image.set(new, VIRTUAL_ADDRESS, address)?;
    image.set(new, SIZE_OF_RAW_DATA, room)?;
    image.set(new, POINTER_TO_RAW_DATA, offset)?;
    image.set(new, CHARACTERISTICS, READ_ONLY_DATA)?;
    image.add(pe, NUMBER_OF_SECTIONS, 1)?;
    image.add(pe, SIZE_OF_INITIALIZED_DATA, room)?;
    image.set(pe, SIZE_OF_IMAGE, address + bundle.len().next_multiple_of(in_memory))?;
    // Only drivers need one, and signing writes it.
    image.set(pe, CHECKSUM, 0)?;
    image.0.resize(offset, 0);
    image.insert(offset, bundle, room)
}
