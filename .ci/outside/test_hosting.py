"""One caller cannot stop a hosted server, tried on the largest public spec."""

import http.client
import json
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from mcp_stdio import Json
from support import DIRECTORY, SPECBAKE

CALLERS = 50
MOST_MEGABYTES = 256
HEADERS = {"content-type": "application/json", "accept": "application/json, text/event-stream"}


def tool(called: str, /, **arguments: object) -> Json:
    return {"method": "tools/call", "params": {"name": called, "arguments": arguments}}


def read(uri: str) -> Json:
    return {"method": "resources/read", "params": {"uri": uri}}


LOADS = {
    "deep page of fields": tool("search_api", kind="field", method="trace", limit=50, page=100_000),
    "deep page of operations": tool("search_api", limit=50, page=100_000),
    "deep schema": tool("get_schema", name="microsoft.graph.user", maxDepth=12),
    "all users of a schema": tool("get_schema", name="microsoft.graph.entity", part="operations"),
    "made-up id": tool("get_api", id="zzqx " * 800),
    "all paths": read("openapi://paths"),
    "many schemas": read("openapi://components/schemas/" + ",".join(["microsoft.graph.user"] * 100)),
    "too many values": tool("list_groups", unused=[0] * 2_000_000),
    "most values": tool("list_groups", unused=[{"a" * 70: 0}] * 33_000),
    "longest string": tool("list_groups", unused="a" * 4_000_000),
}


@pytest.fixture(scope="module", params=["text", "json"])
def server(request: pytest.FixtureRequest) -> Iterator[tuple[int, str]]:
    """Its process id and its address."""
    spec = DIRECTORY / "microsoft.com/graph-beta.json"
    command: list[str | Path] = [SPECBAKE, "serve", spec, "--http", "0", "--tool-format", request.param]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            yield process.pid, next(line for line in process.stderr if line.startswith("Listening")).split("/")[2]
        finally:
            process.terminate()


def megabytes(pid: int, figure: str) -> float:
    return int(re.findall(rf"{figure}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def status_of(address: str, path: str, body: bytes | None = None) -> int:
    connection = http.client.HTTPConnection(address, timeout=120)
    connection.request("POST" if body else "GET", path, body, HEADERS)
    reply = connection.getresponse()
    reply.read()
    connection.close()
    return reply.status


@pytest.mark.parametrize("load", LOADS)
def test_health_answers_and_memory_is_bounded_under_the_costliest_calls(server: tuple[int, str], load: str) -> None:
    pid, address = server
    body = json.dumps({"jsonrpc": "2.0", "id": 1} | LOADS[load], separators=(",", ":")).encode()
    # Forgets the peak of the bake.
    Path(f"/proc/{pid}/clear_refs").write_text("5")
    idle = megabytes(pid, "VmRSS")
    waits: list[float] = []
    with ThreadPoolExecutor(CALLERS) as pool:
        began = time.monotonic()
        calls = [pool.submit(status_of, address, "/mcp", body) for _ in range(CALLERS)]
        while not waits or not all(call.done() for call in calls):
            asked = time.monotonic()
            assert status_of(address, "/health") == 200
            waits.append(time.monotonic() - asked)
    grown = megabytes(pid, "VmHWM") - idle
    # Times are shown, and not asserted.
    print(f"{load}: {time.monotonic() - began:.2f} s in all, /health within {max(waits):.3f} s, {grown:.0f} MB more")
    assert {call.result() for call in calls} == {413 if load == "too many values" else 200}
    assert grown < MOST_MEGABYTES
