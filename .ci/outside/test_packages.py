"""Packages installed as their users install them, and servers for other platforms."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import EXPECTED, HERE, LIBRARY, ROOT, SPECBAKE, TOOLS, run

HOST = "x86_64-unknown-linux-gnu"
# conda-forge's Rust, which has the other platforms' standard libraries.
CROSS = {"PATH": f"{TOOLS}/cross/bin:{os.environ['PATH']}"}


@pytest.fixture(scope="module")
def dist(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("dist")
    run(SPECBAKE, "package", LIBRARY, "--name", "@acme/library-docs", "--out-dir", folder)
    return folder


def npm_install(dist: Path, folder: Path) -> Path:
    run("npm", "install", "--offline", "--ignore-scripts", "--prefix", folder, *dist.glob("*.tgz"))
    return folder / "node_modules/.bin"


def assert_serves(*command: object, env: dict[str, str] | None = None) -> None:
    answers = run(shutil.which("node"), HERE / "client.mjs", "older", *command, env=env)
    assert all(word in answers for word in EXPECTED), answers


def test_the_npm_launcher_serves_and_stands_in_for_the_server(dist: Path, tmp_path: Path) -> None:
    launcher = npm_install(dist, tmp_path) / "acme-library-docs"
    assert_serves(launcher)
    assert run(launcher, "api", "POST", "/books").startswith("POST /books")
    assert subprocess.run([launcher, "--no-such-flag"], capture_output=True).returncode == 2

    with subprocess.Popen([launcher], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b'{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
        process.stdin.flush()
        process.stdout.readline()
        process.terminate()
        # The output ends only when the server behind the launcher has ended too.
        assert process.stdout.read() == b"" and process.wait() == -signal.SIGTERM

    elsewhere = f"Object.defineProperty(process, 'arch', {{value: 'mips'}}); require({json.dumps(str(launcher))})"
    refused = subprocess.run(["node", "-e", elsewhere], capture_output=True, text=True)
    assert refused.returncode == 1 and "no build for linux-mips" in refused.stderr


def test_the_wheel_installs_and_serves(dist: Path, tmp_path: Path) -> None:
    run(sys.executable, "-m", "venv", tmp_path)
    run(tmp_path / "bin/pip", "install", "--no-index", "--find-links", dist, "acme-library-docs==1.4.0")
    assert_serves(tmp_path / "bin/acme-library-docs")


def test_the_bundle_is_valid_and_the_checksums_hold(dist: Path, tmp_path: Path) -> None:
    run("mcpb", "unpack", next(dist.glob("*.mcpb")), tmp_path)
    run("mcpb", "validate", tmp_path / "manifest.json")
    assert_serves(tmp_path / "server/acme-library-docs")
    run("sha256sum", "--check", "SHA256SUMS", cwd=dist)


def test_specbake_serves_from_its_own_npm_tarball_with_no_cargo(tmp_path: Path) -> None:
    run(SPECBAKE, "package", "--itself", "--prebuilt", f"{HOST}={SPECBAKE}", "--format", "npm", "--out-dir", tmp_path)
    path = f"{TOOLS}/conda/bin"
    assert not shutil.which("cargo", path=path)
    assert_serves(npm_install(tmp_path, tmp_path / "user") / "specbake", "serve", LIBRARY, env={"PATH": path})


def test_another_folder_cache_and_cargo_home_give_the_same_bytes(dist: Path, tmp_path: Path) -> None:
    shutil.copy(LIBRARY, tmp_path / "api.yaml")
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    (tmp_path / "MARKER").mkdir()
    for settings in home.glob("config*"):
        shutil.copy(settings, tmp_path / "MARKER")
    elsewhere = {"SPECBAKE_CACHE_DIR": tmp_path / "MARKER-cache", "CARGO_HOME": tmp_path / "MARKER"}
    run(SPECBAKE, "package", "api.yaml", "--name", "@acme/library-docs", cwd=tmp_path, env=elsewhere)
    assert (tmp_path / "dist/SHA256SUMS").read_text() == (dist / "SHA256SUMS").read_text()


def test_arm64_linux_answers_under_qemu_and_arm64_macos_links(tmp_path: Path) -> None:
    targets = ["--target", "aarch64-unknown-linux-gnu", "--target", "aarch64-apple-darwin"]
    run(SPECBAKE, "package", LIBRARY, *targets, "--name", "docs", "--out-dir", tmp_path, env=CROSS)
    wheels = sorted(path.name for path in tmp_path.glob("*.whl"))
    assert "macosx_" in wheels[0] and wheels[1] == "docs-1.4.0-py3-none-manylinux_2_17_aarch64.whl"
    run("tar", "xf", next(tmp_path.glob("*linux-gnu.tar.gz")), "--strip-components=1", cwd=tmp_path)
    assert_serves("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", tmp_path / "docs")


def test_the_workspace_checks_for_windows_on_the_oldest_rust() -> None:
    # ring's C needs Microsoft's headers, so its build script is replaced by nothing. All Rust is still checked.
    packages = tomllib.loads((ROOT / "Cargo.lock").read_text())["package"]
    ring = next(package["version"] for package in packages if package["name"] == "ring").replace(".", "_")
    no_c = f"target.x86_64-pc-windows-msvc.ring_core_{ring}_.rustc-link-lib=[]"
    flags = ["--workspace", "--locked", "--target-dir", "target/windows", "--config", no_c]
    run("cargo", "check", "--target", "x86_64-pc-windows-msvc", *flags, cwd=ROOT, env=CROSS)
