//! Puts a bundle into a copy of a runtime, where the system's loader maps it with no copy.
//!
//! The bundle becomes part of a real section. A trailer at the end of the file would not survive `strip` or signing.

mod elf;
mod image;
mod macho;
mod pe;
mod signature;

use anyhow::{Result, bail};
use object::FileKind;
use specbake_runtime::bundle::Slot;

use self::image::Image;

pub fn stamp(runtime: Vec<u8>, bundle: &[u8]) -> Result<Vec<u8>> {
    let kind = FileKind::parse(&*runtime);
    let mut image = Image(runtime);
    match kind {
        Ok(FileKind::Elf64) => elf::stamp(&mut image, bundle)?,
        Ok(FileKind::MachO64) => macho::stamp(&mut image, bundle)?,
        Ok(FileKind::Pe64) => pe::stamp(&mut image, bundle)?,
        _ => bail!("it is not a 64-bit executable"),
    }
    Ok(image.0)
}

/// Tells the slot at `offset` in the file that `bundle` lies `distance` bytes after it in memory.
fn fill_slot(image: &mut Image, offset: usize, distance: usize, bundle: &[u8]) -> Result<()> {
    if image.bytes(offset, Slot::SIZE)? != Slot::EMPTY.to_bytes() {
        bail!("its format hash is another specbake's, or it is stamped already; delete it from the cache");
    }
    image.put(offset, &Slot::new(distance, bundle.len()).to_bytes())
}
