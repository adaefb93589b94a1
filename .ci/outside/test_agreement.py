"""Text, JSON and resources held to each other on real specs, and our YAML held to another parser."""

import json
import random
import re

import pytest
import yaml
from mcp_stdio import Server, command_for, text_of
from meaning import Resources
from support import CORPUS, SERVE

SPECS = ["big/github.json", "vendor/asana.yaml", "swagger2/docker-engine.yaml", "chinese/pont-open-api.json"]
SAMPLE = 60


@pytest.mark.parametrize("name", SPECS)
def test_each_view_has_the_same_parameters_and_responses(name: str) -> None:
    command = command_for(SERVE, CORPUS / name)
    with Server(command) as plain, Server([*command, "--tool-format", "json"]) as shaped:
        resources = Resources(plain)
        for route in random.Random(1).choices(resources.routes(), k=SAMPLE):
            source, answer = resources.read(resources.uri(route)), json.loads(text_of(shaped.call("get_api", id=route)))
            parameters = [
                resources.follow(one["$ref"]) if "$ref" in one else one for one in source.get("parameters", [])
            ]
            names = [one["name"] for one in parameters]
            assert [one.get("parameter", one)["name"] for one in answer["parameters"]] == names, route
            assert list(answer["responses"]) == list(source["responses"]), route
            text = text_of(plain.call("get_api", id=route))
            for one in parameters:
                mark = "" if one.get("required") or one["in"] == "path" else "?"
                assert re.search(rf"^  {re.escape(one['name'] + mark)}(?![\w?])", text, re.MULTILINE), (
                    route,
                    one["name"],
                )
            assert all(re.search(rf"(Response|Errors:|·) {status}\b", text) for status in source["responses"]), route


@pytest.mark.parametrize("name", SPECS)
def test_yaml_reads_back_as_the_json_does(name: str) -> None:
    command = command_for(SERVE, CORPUS / name)
    with Server(command) as plain, Server([*command, "--output-format", "yaml"]) as other:
        resources, rng = Resources(plain), random.Random(1)
        uris = [resources.uri(route) for route in rng.choices(resources.routes(), k=SAMPLE)]
        names = rng.choices(resources.listed("openapi://components/schemas"), k=SAMPLE)
        for uri in ["openapi://info", *uris, *(f"openapi://components/schemas/{name[2:]}" for name in names)]:
            assert yaml.safe_load(text_of(other.read(uri))) == resources.read(uri), uri
