"""Checks a Mach-O executable as Apple's loader would, from the format's headers and with none of specbake's code."""

import hashlib
import struct
from dataclasses import dataclass

HEADER_SIZE = 32
LC_SEGMENT_64, LC_SYMTAB, LC_CODE_SIGNATURE, LC_DYLD_INFO_ONLY = 0x19, 0x2, 0x1D, 0x80000022
# Function starts, data in code, exports and chained fixups: each is one offset and one size in __LINKEDIT.
LINKEDIT_DATA = (0x26, 0x29, 0x80000033, 0x80000034, LC_CODE_SIGNATURE)
SUPER_BLOB, CODE_DIRECTORY, AD_HOC, SHA256 = 0xFADE0CC0, 0xFADE0C02, 0x2, 2


@dataclass
class Segment:
    name: bytes
    address: int
    size: int
    offset: int
    file_size: int


def load_commands(data: bytes) -> list[tuple[int, bytes]]:
    magic, _, _, _, count, size = struct.unpack_from("<6I", data)
    assert magic == 0xFEEDFACF
    commands, at = [], HEADER_SIZE
    for _ in range(count):
        kind, length = struct.unpack_from("<2I", data, at)
        commands.append((kind, data[at + 8 : at + length]))
        at += length
    assert at == HEADER_SIZE + size
    return commands


def check_layout(data: bytes, page: int) -> bytes:
    """Segments lie in order on whole pages, and every table in __LINKEDIT. Returns the bundle's segment."""
    commands = load_commands(data)
    fields = [struct.unpack_from("<16s4Q", body) for kind, body in commands if kind == LC_SEGMENT_64]
    segments = [Segment(name.rstrip(b"\0"), *numbers) for name, *numbers in fields]
    for before, after in zip(segments[1:], segments[2:], strict=False):
        assert before.address + before.size <= after.address and before.offset + before.file_size <= after.offset
    for segment in segments:
        assert segment.address % page == 0 and segment.offset % page == 0 and segment.file_size <= segment.size
    *_, bundle, linkedit = segments
    assert (bundle.name, linkedit.name) == (b"__BUNDLE", b"__LINKEDIT")
    assert linkedit.offset + linkedit.file_size == len(data)
    for kind, body in commands:
        numbers = struct.unpack_from(f"<{len(body) // 4}I", body)
        if kind in (*LINKEDIT_DATA, LC_SYMTAB, LC_DYLD_INFO_ONLY):
            for offset, size in zip(numbers[::2], numbers[1::2], strict=True):
                assert size == 0 or linkedit.offset <= offset <= len(data) - size, hex(kind)
    return data[bundle.offset : bundle.offset + bundle.file_size]


def check_signature(data: bytes) -> None:
    """An ad-hoc signature ends the file, and has the hash of every page before it."""
    (body,) = [body for kind, body in load_commands(data) if kind == LC_CODE_SIGNATURE]
    start, size = struct.unpack("<2I", body)
    assert start + size == len(data) and start % 16 == 0
    magic, _, _, slot, offset = struct.unpack_from(">5I", data, start)
    assert (magic, slot) == (SUPER_BLOB, 0)
    directory = data[start + offset :]
    magic, _, _, flags, hashes, _, _, count, limit, width, kind, _, shift = struct.unpack_from(">9I4B", directory)
    assert (magic, kind, limit) == (CODE_DIRECTORY, SHA256, start) and flags & AD_HOC
    pages = [data[at : min(at + (1 << shift), limit)] for at in range(0, limit, 1 << shift)]
    assert len(pages) == count
    assert directory[hashes : hashes + count * width] == b"".join(hashlib.sha256(page).digest() for page in pages)
