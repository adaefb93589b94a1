"""specbake's own packages, installed where there is no compiler, and the servers that they stamp.

RELEASE=1 tests the whole of `scripts/release`, and installs by cargo too. That adds about 45 minutes.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import macho
import pytest
from support import HERE, LIBRARY, ROOT, TOOLS, assert_serves, npm_install, run

IS_WHOLE = bool(os.environ.get("RELEASE"))
VERSION = tomllib.loads((ROOT / "generator/Cargo.toml").read_text())["package"]["version"]
LINUX, LINUX_ARM, WINDOWS = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu", "x86_64-pc-windows-gnullvm"
ARM_ROOT = "/usr/aarch64-linux-gnu"


@pytest.fixture(scope="module")
def dist() -> Path:
    subprocess.run([ROOT / "scripts/release", *([] if IS_WHOLE else ["--quick"])], check=True)
    return ROOT / "dist"


@pytest.fixture(scope="module")
def bare(tmp_path_factory: pytest.TempPathFactory) -> dict[str, str]:
    """An environment with Node and nothing else, and an empty cache."""
    folder = tmp_path_factory.mktemp("bare")
    (folder / "node").symlink_to(TOOLS / "conda/bin/node")
    return {"PATH": str(folder), "CARGO": "no-cargo", "SPECBAKE_CACHE_DIR": str(folder / "cache")}


@pytest.fixture(scope="module")
def specbake(dist: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", "--no-index", "--find-links", dist, "specbake")
    return folder / "bin/specbake"


def generate(specbake: Path, bare: dict[str, str], target: str, out: Path, *flags: str) -> Path:
    run(specbake, "generate", LIBRARY, "--target", target, "-o", out, *flags, env=bare)
    return out


def test_the_wheel_and_the_npm_tarball_package_five_platforms_alike(
    dist: Path, specbake: Path, bare: dict[str, str], tmp_path: Path
) -> None:
    from_npm = npm_install(dist, tmp_path / "user") / "specbake"
    assert_serves(from_npm, "serve", LIBRARY, env=bare)
    for command, folder in [(specbake, "one"), (from_npm, "two")]:
        run(command, "package", LIBRARY, "--name", "docs", "--out-dir", tmp_path / folder, env=bare)
    sums = (tmp_path / "one/SHA256SUMS").read_text()
    assert sums == (tmp_path / "two/SHA256SUMS").read_text() and len(sums.splitlines()) == 5 * 4 + 1
    for tag in ["manylinux_2_17_x86_64", "manylinux_2_17_aarch64", "_x86_64.whl", "_arm64.whl", "win_amd64.whl"]:
        assert tag in sums
    assert not Path(bare["SPECBAKE_CACHE_DIR"]).exists()
    launcher = npm_install(tmp_path / "one", tmp_path / "reader") / "docs"
    assert "npx -y docs@1.4.0" in run(launcher, "config", "claude-code")


def test_a_linux_server_answers_before_and_after_strip(specbake: Path, bare: dict[str, str], tmp_path: Path) -> None:
    server = generate(specbake, bare, LINUX, tmp_path / "docs")
    assert_serves(server)
    for strip in ["strip", "llvm-strip"]:
        run(strip, "-o", tmp_path / strip, server)
        assert_serves(tmp_path / strip)


@pytest.mark.parametrize("page", [4096, 65536])
def test_an_arm64_server_answers_under_qemu(specbake: Path, bare: dict[str, str], tmp_path: Path, page: int) -> None:
    server = generate(specbake, bare, LINUX_ARM, tmp_path / "docs")
    run("aarch64-linux-gnu-strip", "-o", tmp_path / "stripped", server)
    for file in [server, tmp_path / "stripped"]:
        # qemu's own loader forgives a segment that is not aligned to the page, and glibc's does not.
        assert_serves("qemu-aarch64", "-p", page, "-L", ARM_ROOT, f"{ARM_ROOT}/lib/ld-linux-aarch64.so.1", file)


def test_a_windows_server_answers_under_wine_before_and_after_signing(
    specbake: Path, bare: dict[str, str], tmp_path: Path
) -> None:
    server, signed = generate(specbake, bare, WINDOWS, tmp_path / "docs.exe"), tmp_path / "signed.exe"
    run("x86_64-w64-mingw32-gcc", "-shared", HERE / "process_prng.c", "-o", tmp_path / "bcryptprimitives.dll")
    keys = ["-keyout", "key.pem", "-out", "cert.pem"]
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", *keys, cwd=tmp_path)
    run("osslsigncode", "sign", "-certs", "cert.pem", "-key", "key.pem", "-in", server, "-out", signed, cwd=tmp_path)
    wine = ["env", f"WINEPREFIX={tmp_path / 'wine'}", "WINEDEBUG=-all", "wine"]
    # The first start makes Wine's folder, which takes longer than a client waits.
    assert run(*wine, server, "api", "POST", "/books").startswith("POST /books")
    assert_serves(*wine, server)
    assert_serves(*wine, signed)


@pytest.mark.parametrize(("target", "page"), [("x86_64-apple-darwin", 4096), ("aarch64-apple-darwin", 16384)])
def test_a_mac_server_is_laid_out_for_its_loader(
    specbake: Path, bare: dict[str, str], tmp_path: Path, target: str, page: int
) -> None:
    server = generate(specbake, bare, target, tmp_path / "docs")
    run(specbake, "generate", LIBRARY, "--emit-crate", tmp_path / "crate", env=bare)
    assert (tmp_path / "crate/src/docs.specbake").read_bytes() in macho.check_layout(server.read_bytes(), page)
    assert "__BUNDLE" in run("llvm-objdump", "--macho", "--private-headers", "--bind", "--rebase", server)
    if target.startswith("aarch64"):
        macho.check_signature(server.read_bytes())


def test_the_action_installs_its_own_release_and_refuses_a_changed_one(dist: Path, tmp_path: Path) -> None:
    assets = tmp_path / f"host/owner/specbake/releases/download/v{VERSION}"
    assets.mkdir(parents=True)
    archive = Path(shutil.copy(dist / f"specbake-{VERSION}-{LINUX}.tar.gz", assets))
    shutil.copy(dist / "SHA256SUMS", assets)
    project = shutil.copytree(ROOT / "examples/sdk-release", tmp_path / "project")
    runner = {
        "RUNNER_OS": "Linux",
        "RUNNER_ARCH": "X64",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_SERVER_URL": (tmp_path / "host").as_uri(),
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_PATH": str(tmp_path / "path"),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "ACTION_REPOSITORY": "owner/specbake",
        "VERSION": "v4.3.0",
        "ARGUMENTS": f"--format npm,wheel --target {LINUX}",
    }
    run(ROOT / "scripts/action", cwd=project, env=runner)
    output = (tmp_path / "output").read_text()
    assert "\ndist/acme-parcels-docs-4.3.0.tgz\n" in output and "\nuv publish ./dist/acme_parcels_docs-4.3.0-" in output
    archive.write_bytes(archive.read_bytes() + b"\0")
    refused = subprocess.run(ROOT / "scripts/action", cwd=project, env=os.environ | runner, capture_output=True)
    assert refused.returncode == 1 and b"does not match" in refused.stderr


def test_the_workspace_checks_for_windows_on_the_oldest_rust() -> None:
    # ring's C needs Microsoft's headers, so its build script is replaced by nothing. All Rust is still checked.
    packages = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]
    ring = next(package["version"] for package in packages if package["name"] == "ring").replace(".", "_")
    no_c = f"target.x86_64-pc-windows-msvc.ring_core_{ring}_.rustc-link-lib=[]"
    flags = ["--workspace", "--locked", "--target-dir", "target/windows", "--config", no_c]
    path = f"{run(ROOT / 'scripts/toolchains').strip()}/bin:{os.environ['PATH']}"
    run("cargo", "check", "--target", "x86_64-pc-windows-msvc", *flags, cwd=ROOT, env={"PATH": path})


if IS_WHOLE:

    def test_musl_and_http_servers_are_carried_too(specbake: Path, bare: dict[str, str], tmp_path: Path) -> None:
        assert_serves(generate(specbake, bare, "x86_64-unknown-linux-musl", tmp_path / "musl"))
        assert_serves("qemu-aarch64", generate(specbake, bare, "aarch64-unknown-linux-musl", tmp_path / "musl-arm"))
        assert_serves(generate(specbake, bare, LINUX, tmp_path / "http", "--with-http"))
        arm = generate(specbake, bare, LINUX_ARM, tmp_path / "http-arm", "--with-http")
        assert_serves("qemu-aarch64", "-L", ARM_ROOT, arm)

    def copy_by_git(folder: Path) -> list[object]:
        run("git", "clone", ROOT, folder)
        return ["--git", folder.as_uri(), "specbake"]

    def copy_by_crates(folder: Path) -> list[object]:
        run("cargo", "package", "--workspace", "--locked", "--allow-dirty", "--no-verify", cwd=ROOT)
        folder.mkdir()
        flags: list[object] = ["--path", folder / f"specbake-{VERSION}"]
        for name in ["specbake", "specbake-runtime", "specbake-template"]:
            run("tar", "xf", ROOT / f"target/package/{name}-{VERSION}.crate", cwd=folder)
            flags += ["--config", f"patch.crates-io.{name}.path='{folder}/{name}-{VERSION}'"]
        return flags

    @pytest.mark.parametrize("source", ["git", "crates"])
    def test_an_install_by_cargo_generates_with_its_source_gone(tmp_path: Path, source: str) -> None:
        flags = copy_by_git(tmp_path / "source") if source == "git" else copy_by_crates(tmp_path / "source")
        run(
            "cargo",
            "install",
            "--debug",
            "--locked",
            "--root",
            tmp_path,
            "--target-dir",
            ROOT / "target/install",
            *flags,
        )
        shutil.rmtree(tmp_path / "source")
        cache = {"SPECBAKE_CACHE_DIR": tmp_path / "cache"}
        run(tmp_path / "bin/specbake", "generate", LIBRARY, "-o", tmp_path / "docs", env=cache)
        assert_serves(tmp_path / "docs")
