//! An ad-hoc code signature, as a linker writes one: a hash of each page, and no signer. Apple Silicon runs nothing less.
//!
//! Layout, in big-endian numbers: a super blob with one entry; that entry's code directory; the identifier; the hashes.

use sha2::{Digest, Sha256};

const PAGE_SHIFT: u8 = 12;
const PAGE: usize = 1 << PAGE_SHIFT;
const HASH: usize = 32;
const SHA256: u8 = 2;
/// It ends in zeros that keep the hashes aligned.
const IDENTIFIER: &[u8; 20] = b"specbake-server\0\0\0\0\0";

const SUPER_BLOB_MAGIC: usize = 0xfade_0cc0;
const SUPER_BLOB_SIZE: usize = 20;
const DIRECTORY_MAGIC: usize = 0xfade_0c02;
/// The first version that names the executable segment, and the size of its header.
const DIRECTORY_VERSION: usize = 0x2_0400;
const DIRECTORY_SIZE: usize = 88;
/// Ad hoc, and from a linker, which lets `codesign` and `strip` replace it without being forced.
const FLAGS: usize = 0x2_0002;
const MAIN_BINARY: u64 = 1;

/// The size of the signature of `signed` bytes.
pub(super) fn size(signed: usize) -> usize {
    SUPER_BLOB_SIZE + DIRECTORY_SIZE + IDENTIFIER.len() + HASH * signed.div_ceil(PAGE)
}

/// The signature of `file`, whose first `text_size` bytes are its executable segment.
pub(super) fn ad_hoc(file: &[u8], text_size: usize) -> Vec<u8> {
    let words =
        |numbers: &[usize]| numbers.iter().flat_map(|&number| (number as u32).to_be_bytes()).collect::<Vec<_>>();
    let (size, pages) = (size(file.len()), file.len().div_ceil(PAGE));
    let (entries, directory_slot, special_slots) = (1, 0, 0);
    let mut blob = words(&[SUPER_BLOB_MAGIC, size, entries, directory_slot, SUPER_BLOB_SIZE]);
    blob.extend(words(&[DIRECTORY_MAGIC, size - SUPER_BLOB_SIZE, DIRECTORY_VERSION, FLAGS]));
    blob.extend(words(&[DIRECTORY_SIZE + IDENTIFIER.len(), DIRECTORY_SIZE, special_slots, pages, file.len()]));
    let platform = 0;
    blob.extend([HASH as u8, SHA256, platform, PAGE_SHIFT]);
    // No scatter list, team or 64-bit limit, and two spare words.
    blob.extend(words(&[0; 6]));
    let text_start = 0;
    blob.extend([text_start, text_size as u64, MAIN_BINARY].into_iter().flat_map(u64::to_be_bytes));
    blob.extend(IDENTIFIER);
    for page in file.chunks(PAGE) {
        blob.extend(Sha256::digest(page));
    }
    blob
}
