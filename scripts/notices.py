#!/usr/bin/env python3
"""Prints the licence notices of all that is linked into a crate's executable.

Usage: notices.py MANIFEST PACKAGE ZIG_FOLDER
"""

import json
import re
import subprocess
import sys
from pathlib import Path

NOTICE_FILE = re.compile(r"licen[cs]e|copying|notice|copyright|unlicense", re.IGNORECASE)
# What zig links in, by target, and where it keeps each licence.
OF_ZIG = {
    "musl (static Linux builds)": "lib/libc/musl/COPYRIGHT",
    "mingw-w64 (Windows builds)": "lib/libc/mingw/COPYING",
    "LLVM libunwind": "lib/libunwind/LICENSE.TXT",
}


def cargo(*words: str) -> str:
    return subprocess.run(["cargo", *words, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def texts_of(folder: Path, expression: str) -> list[str]:
    """A crate's licence files. Where it offers MIT among others, that one."""
    files = sorted(path for path in folder.iterdir() if path.is_file() and NOTICE_FILE.match(path.name))
    mit = [path for path in files if "mit" in path.name.lower() or path.name.lower().startswith("notice")]
    chosen = mit if mit and " AND " not in expression else files
    return [path.read_text(encoding="utf-8", errors="replace").strip() for path in chosen]


def main(manifest: str, package: str, zig: str) -> None:
    crate = ["--manifest-path", manifest, "--all-features"]
    tree = cargo("tree", *crate, "-p", package, "-e", "normal,no-proc-macro", "--target", "all", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    holders: dict[str, list[str]] = {}
    for one in json.loads(cargo("metadata", *crate, "--format-version", "1"))["packages"]:
        if one["source"] and (one["name"], f"v{one['version']}") in linked:
            expression = one["license"] or "see its files"
            unstated = f"It has no licence file. Its authors: {', '.join(one['authors']) or one['repository']}"
            for text in texts_of(Path(one["manifest_path"]).parent, expression) or [unstated]:
                holders.setdefault(text, []).append(f"{one['name']} {one['version']} ({expression})")
    for name, path in OF_ZIG.items():
        holders[Path(zig, path).read_text(encoding="utf-8").strip()] = [name]
    print("This program holds the Rust standard library (MIT OR Apache-2.0, copyright The Rust Project Contributors),")
    print("and, as its platform and options need them, the libraries below.")
    for text, names in sorted(holders.items(), key=lambda item: (item[1], item[0])):
        print("", "=" * 80, *names, "", text, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
