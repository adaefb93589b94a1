"""`check_request` on right and wrong requests, on vendors' commands, on our own, and on the JSON Schema suite."""

import csv
import itertools
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
import score_requests
import sets
from mcp_stdio import Server, command_for, failed, text_of
from meaning import Resources
from oracle import Oracle
from support import CORPUS, DIRECTORY, SERVE, SHARED

REQUESTS = SHARED / "requests"


def test_right_requests_pass_and_each_fault_has_its_fix_named() -> None:
    scores = score_requests.score(score_requests.check(SERVE, sets.read(REQUESTS / "github.jsonl", DIRECTORY)))
    floors = {"right ones pass": 1.0, "with no warning": 0.9, "faults caught": 0.99, "fix named": 0.97}
    assert all(scores[name] >= floor for name, floor in floors.items()), scores


def test_the_request_of_every_task_passes() -> None:
    verdicts = score_requests.check(SERVE, sets.read(SHARED / "tasks/tasks.jsonl", DIRECTORY))
    assert verdicts and not [verdict.answer for verdict in verdicts if not verdict.passes()]


def test_a_vendors_curl_samples_parse_but_for_the_broken_one() -> None:
    rows = [json.loads(line) for line in (REQUESTS / "curl-digitalocean.jsonl").read_text().splitlines()]
    with Server(command_for(SERVE, CORPUS / "multifile/digitalocean/DigitalOcean-public.v2.yaml")) as server:
        unread = [row["op"] for row in rows if "error curl" in text_of(server.call("check_request", curl=row["curl"]))]
    # It has one quote too many.
    assert len(rows) == 650 and unread == ["oneClicks_create"]


def command_of(server: Server, route: str) -> str:
    """A huge request moves its command to a later page."""
    for page in itertools.count(1):
        reply = server.call("get_api", id=route, page=page)
        assert not failed(reply), f"{route}: {text_of(reply)}"
        for line in text_of(reply).split("\n"):
            if line.startswith("curl "):
                return line
    raise AssertionError(route)


def test_our_own_commands_pass() -> None:
    with (CORPUS / "SOURCES.tsv").open(encoding="utf-8") as sources:
        specs = [CORPUS / row["path"] for row in csv.DictReader(sources, delimiter="\t") if row["operations"]]
    # Other specs than those that the samples were worked out on.
    specs += random.Random(2).sample(sorted(DIRECTORY.rglob("[!_]*.json")), 300)
    invalid, count, opinions = [], 0, Counter[bool]()
    for spec in specs:
        oracle = Oracle(json.loads(spec.read_bytes()) if spec.is_relative_to(DIRECTORY) else {})
        with Server(command_for(SERVE, spec)) as server:
            routes = list(Resources(server).routes())
            for route in random.Random(2).sample(routes, min(len(routes), 200)):
                command = command_of(server, route)
                answer = text_of(server.call("check_request", curl=command))
                count += 1
                invalid += [] if answer.startswith("valid") else [answer]
                opinions.update(oracle.opinions(route, command))
    print(f"{len(invalid)} of {count} are invalid; the oracle accepts {opinions[True]} and refuses {opinions[False]}")
    assert len(invalid) <= 0.005 * count, invalid[:20]
    assert opinions[True] > 1000 and opinions[False] <= 0.005 * opinions.total()


@pytest.mark.parametrize(("draft", "version", "let_pass"), [("draft4", "3.0.3", 8), ("draft2020-12", "3.1.0", 37)])
def test_the_json_schema_suite(draft: str, version: str, let_pass: int, tmp_path: Path) -> None:
    """A valid value passes. An invalid one fails, or else a note says what was let pass."""
    files = sorted((REQUESTS / "json-schema-test-suite/tests" / draft).glob("*.json"))
    groups = [group for file in files for group in json.loads(file.read_text(encoding="utf-8"))]
    wrong, outcomes = [], Counter[str]()
    for group in groups:
        schema = group["schema"]
        # These refer to the suite's own server, or to a meta-schema on the web.
        if re.search(r'localhost:1234|"\$ref": "https?://json-schema.org', json.dumps(schema)):
            continue
        (tmp_path / "schema.json").write_text(json.dumps(schema))
        media = {"schema": {"$ref": "schema.json"} if isinstance(schema, dict) else schema}
        paths = {"/": {"post": {"requestBody": {"content": {"application/json": media}}}}}
        spec = {"openapi": version, "info": {"title": "Suite", "version": "1"}, "paths": paths}
        (tmp_path / "api.json").write_text(json.dumps(spec))
        with Server(command_for(SERVE, tmp_path / "api.json")) as server:
            for test in group["tests"]:
                answer = text_of(server.call("check_request", url="/", body=json.dumps(test["data"])))
                if answer.startswith("valid") == test["valid"]:
                    outcomes["right"] += 1
                elif not test["valid"] and "\nnote " in answer:
                    outcomes["let pass"] += 1
                else:
                    wrong.append((group["description"], test["description"], answer))
    assert not wrong and outcomes["right"] > 500 and outcomes["let pass"] <= let_pass, (wrong, outcomes)
