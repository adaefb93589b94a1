"""The public test suites: validation, Swagger conversion, references across files, and overlays."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml
from mcp_stdio import Json, Server
from meaning import Resources, differences, expand, of_document, within
from support import CORPUS, SPECBAKE

SUITES = CORPUS / "suites"

# Where we differ from a suite's expected file on purpose: the case, the places, and why.
EXCEPTIONS = {
    "issue102": (r"ping", "it leaves references to other files unread"),
    "issue130-allOf": (r"^\.a\.", "it wraps keys beside a $ref in allOf, and we keep them in place"),
    "issue145": (r"\.encoding: ", "it loses that an array in a form is comma-separated"),
    "issue215": (r"^\.(Error_400|Random_Request): ", "it renames schemas"),
    "issue35": (r"^\.servers", "we put https before http"),
    "issue41": (r"^\.Def_with_space: ", "it renames schemas"),
    "issue51c": (r"^\.schema1: ", "it makes a component of a schema that we show where it is used"),
    "issue51d": (r"^\.schema1: ", "it makes a component of a schema that we show where it is used"),
    "issue70": (r"\.mapping\.dog: ", "we write a mapping's bare name as a pointer"),
}


def load(path: Path) -> Json:
    root: Json = yaml.safe_load(path.read_text(encoding="utf-8"))
    return root


@pytest.mark.parametrize("spec", sorted(SUITES.glob("oai-*/*/*")), ids=lambda path: str(path.relative_to(SUITES)))
def test_strict_validation_agrees_with_the_openapi_initiative(spec: Path) -> None:
    # Two of the files refer to a document at example.com that does not exist.
    done = subprocess.run([SPECBAKE, "check", spec, "--strict-validation", "--allow-unresolved"], capture_output=True)
    assert done.returncode == (0 if spec.parent.name == "pass" else 1), done.stderr.decode()


def conversions() -> list[tuple[Path, Path, list[str]]]:
    swagger = [(path, path.with_name("openapi.yaml")) for path in SUITES.glob("swagger2openapi/*/swagger.*")]
    resolver = [(path, path.with_name("output.yaml")) for path in SUITES.glob("oas-kit-resolver/*/input.yaml")]
    overlays = list(SUITES.glob("overlay/*/*/overlay.yaml"))
    assert swagger and resolver and overlays, "a suite is missing"
    cases = [(spec, expected, ["--allow-dir", str(SUITES)]) for spec, expected in swagger + resolver]
    cases += [
        (one.with_name("openapi.yaml"), one.with_name("output.yaml"), ["--overlay", str(one)]) for one in overlays
    ]
    return sorted(cases)


@pytest.mark.parametrize(
    ("spec", "expected", "flags"), conversions(), ids=[case[0].parent.name for case in conversions()]
)
def test_what_is_read_means_what_the_suite_expects(spec: Path, expected: Path, flags: list[str]) -> None:
    with Server([str(SPECBAKE), "serve", str(spec), *flags]) as server:
        resources = Resources(server)
        if not expected.exists():
            # The suite expects its own tool to give up on these. We read what can be read.
            assert spec.parent.name.startswith("!") and resources.read("openapi://info")
            return
        root = load(expected)
        ours: Json = {route: resources.operation(route) for route in resources.routes()}
        theirs: Json = of_document(root)
        for field in ["servers", "security", "tags", "info"]:
            ours[field] = expand(resources.read(f"openapi://{field}") or None, resources.follow)
            theirs[field] = expand(root.get(field) or None, within(root))
        for name in root.get("components", {}).get("schemas", {}):
            reference = {"$ref": f"#/components/schemas/{name}"}
            ours[name] = expand(reference, resources.follow)
            theirs[name] = expand(reference, within(root))
    allowed, _ = EXCEPTIONS.get(spec.parent.name, ("^$", ""))
    assert [found for found in differences(ours, theirs) if not re.search(allowed, found)] == []
