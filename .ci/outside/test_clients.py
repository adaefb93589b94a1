"""Real MCP clients against generated servers."""

import asyncio
import json
import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ResourceTemplateReference
from mcp_stdio import Server
from support import CORPUS, EXPECTED, HERE, LIBRARY, SPECBAKE, hosted, run

SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "caching",
    "sep-2164-resource-not-found",
    "http-header-validation",
    "dns-rebinding-protection",
    "server-sse-multiple-streams",
]


@pytest.fixture(scope="module")
def binary(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("server") / "docs"
    run(SPECBAKE, "generate", LIBRARY, "--with-http", "--out", path)
    return path


@pytest.fixture(scope="module")
def url(binary: Path) -> Iterator[str]:
    with hosted(binary) as address:
        yield address


@pytest.fixture(params=["stdio", "http"])
def server(request: pytest.FixtureRequest, binary: Path, url: str) -> str:
    return url if request.param == "http" else str(binary)


@pytest.mark.parametrize("generation", ["older", "stateless"])
def test_the_typescript_clients(generation: str, server: str) -> None:
    answers = run("node", HERE / "client.mjs", generation, server)
    assert all(word in answers for word in EXPECTED), answers


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_python_client(mode: str, server: str) -> None:
    async def talk() -> str:
        target = server if server.startswith("http://") else StdioServerParameters(command=server)
        async with Client(target, mode=mode) as client:
            template = ResourceTemplateReference(type="ref/resource", uri="openapi://{field}")
            answers = [
                await client.list_tools(),
                await client.list_resource_templates(),
                await client.call_tool("get_api", {"id": "addBook"}),
                await client.read_resource("openapi://components/schemas/Loan"),
                await client.complete(template, {"name": "field", "value": "web"}),
            ]
        return str(answers)

    answers = asyncio.run(talk())
    assert all(word in answers for word in EXPECTED), answers


def test_the_inspector(server: str) -> None:
    call = ["--method", "tools/call", "--tool-name", "search_api", "--tool-arg", "query=lend a book"]
    assert "POST /loans" in run("mcp-inspector", "--cli", server, *call, env={"MCP_INSPECTOR_SECRET_STORE": "memory"})


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(scenario: str, url: str, tmp_path: Path) -> None:
    assert " 0 failed" in run("conformance", "server", "--url", url, "--scenario", scenario, cwd=tmp_path)


def test_a_hundred_thousand_pipelined_calls_are_each_answered_once_in_little_memory(tmp_path: Path) -> None:
    count = 100_000
    run(SPECBAKE, "generate", CORPUS / "big/github.json", "--out", tmp_path / "docs")
    calls = [("get_api", {"id": "pulls/create"}), ("search_api", {"query": "list workflow runs"})]
    with Server([str(tmp_path / "docs")]) as server:
        assert server.process.stdout

        def send_all() -> None:
            for number in range(count):
                name, arguments = calls[number % 2]
                params = {"name": name, "arguments": arguments}
                server.send({"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params})

        threading.Thread(target=send_all, daemon=True).start()
        with open(server.process.stdout.fileno(), "rb", closefd=False) as output:
            for number in range(count):
                reply = json.loads(output.readline())
                assert reply["id"] == number and "isError" not in reply["result"]
        print(f"peak {server.peak_rss_mb():.1f} MB")
        assert server.peak_rss_mb() < 32
