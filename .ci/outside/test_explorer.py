"""Our resources beside those of the real mcp-openapi-schema-explorer."""

import random
import re

import pytest
from mcp_stdio import Server, command_for, text_of
from meaning import Resources, differences, expand
from support import CORPUS, SERVE, TOOLS

EXPLORER = TOOLS / "node_modules/mcp-openapi-schema-explorer/dist/src/index.js"
# The explorer copies its whole document for each read, so on large specs a seeded sample has to do.
SAMPLE = 40

# Where we differ on purpose, and why.
DIFFERENCES = {
    r"socialSecurityNumber: '0108' != 108": "it drops a leading zero",
    r"requestBody\.required: True != None": "a form with a required field is required",
    r"requestBody\.content\.application/json: .* != None": "it drops a media type that the operation consumes",
    r"responses\.\d+\.content\.application/json\.schema: .* != None": "it drops the schema beside an example",
    r"\.items: \[.* != (\{|None)": "it turns a list of items into one schema",
    r"\.nullable: None != True|\.type: (\[.*|'null') != |\.(oneOf|anyOf): None != ": "it respells null",
    r"\.schema\.type: None != 'string'": "it makes up a type where the spec has none",
}


@pytest.mark.parametrize(
    "name",
    [
        "vendor/asana.yaml",
        "vendor/adyen-checkout-v71.yaml",
        "v31/redocly-museum.yaml",
        "generators/fastapi-airflow.yaml",
        "chinese/pont-open-api.json",
        "swagger2/docker-engine.yaml",
        "swagger2/slack.json",
        "generators/grpc-gateway-everything.json",
    ],
)
def test_resources_agree_in_meaning(name: str) -> None:
    spec, rng = CORPUS / name, random.Random(1)
    with Server(command_for(SERVE, spec)) as server, Server(["node", str(EXPLORER), str(spec)]) as explorer:
        ours, theirs = Resources(server), Resources(explorer)
        assert ours.listed("openapi://paths") == theirs.listed("openapi://paths") != []
        assert ours.listed("openapi://components/schemas") == theirs.listed("openapi://components/schemas") != []
        found = []
        for route in rng.choices(ours.routes(), k=SAMPLE):
            methods = ours.uri(route).rsplit("/", 1)[0]
            own_list, other_list = (text_of(one.read(methods)).split("\n", 1)[1].split() for one in (server, explorer))
            assert own_list == other_list
            own, other = ours.operation(route), theirs.operation(route)
            # It cannot show the parameters of a path item.
            own["parameters"] = {key: own["parameters"].get(key) for key in other["parameters"]}
            found += differences(own, other, route)
        names = rng.choices(ours.listed("openapi://components/schemas"), k=SAMPLE)
        fields = ["info", "servers", "security", "tags", "externalDocs"]
        for uri in [f"openapi://{end}" for end in [*fields, *(f"components/schemas/{name[2:]}" for name in names)]]:
            found += differences(expand(ours.read(uri), ours.follow), expand(theirs.read(uri), theirs.follow), uri)
    assert [one for one in found if not re.search("|".join(DIFFERENCES), one)] == []
