"""Packages installed as their users install them."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import LIBRARY, SPECBAKE, assert_serves, npm_install, run


@pytest.fixture(scope="module")
def dist(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("dist")
    run(SPECBAKE, "package", LIBRARY, "--name", "@acme/library-docs", "--out-dir", folder)
    return folder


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


def test_another_folder_cache_and_cargo_home_give_the_same_bytes(dist: Path, tmp_path: Path) -> None:
    shutil.copy(LIBRARY, tmp_path / "api.yaml")
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    (tmp_path / "MARKER").mkdir()
    for settings in home.glob("config*"):
        shutil.copy(settings, tmp_path / "MARKER")
    elsewhere = {"SPECBAKE_CACHE_DIR": tmp_path / "MARKER-cache", "CARGO_HOME": tmp_path / "MARKER"}
    run(SPECBAKE, "package", "api.yaml", "--name", "@acme/library-docs", cwd=tmp_path, env=elsewhere)
    assert (tmp_path / "dist/SHA256SUMS").read_text() == (dist / "SHA256SUMS").read_text()
