"""Reduces a spec's operations to what they mean, however their references and defaults are spelled."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

from mcp_stdio import Json, Server, failed, text_of
from spec_facts import METHODS

Follow = Callable[[str], Any]
DEPTH = 9
NO_MEANING: dict[str, list[Any]] = {
    "required": [False, []],
    "description": [""],
    "nullable": [False],
    "parameters": [[]],
    "style": ["form", "simple"],
}


def descend(node: Any, pointer: str) -> Any:
    for step in pointer.split("/")[1:]:
        key = unquote(step).replace("~1", "/").replace("~0", "~")
        node = node[int(key)] if isinstance(node, list) else (node or {}).get(key)
    return node


def expand(node: Any, follow: Follow, depth: int = DEPTH) -> Any:
    """Writes references out to a fixed depth, and leaves out extensions and stated defaults."""
    for _ in range(20):
        if isinstance(node, dict) and isinstance(node.get("$ref"), str):
            node = follow(node["$ref"]) or "unresolved"
    if depth == 0:
        return None
    if isinstance(node, list):
        return [expand(item, follow, depth - 1) for item in node]
    if not isinstance(node, dict):
        return node
    if isinstance(node.get("examples"), dict) and list(node["examples"]) == ["response"]:
        node = {key: value for key, value in node.items() if key != "examples"} | {
            "example": node["examples"]["response"]["value"]
        }
    if node.get("in") in ("header", "path") or node.get("style") in ("spaceDelimited", "pipeDelimited"):
        node = {"explode": False} | node
    kept = {str(key): value for key, value in node.items() if value not in NO_MEANING.get(key, [])}
    return {key: expand(value, follow, depth - 1) for key, value in kept.items() if not key.startswith("x-")}


def operation(own: Json, shared_parameters: list[Json], follow: Follow) -> Json:
    parameters = [expand(parameter, follow) for parameter in [*shared_parameters, *own.get("parameters", [])]]
    by_name = {f"{one['in']} {one['name']}": one for one in parameters if isinstance(one, dict)}
    rest: Json = expand({key: value for key, value in own.items() if key != "parameters"}, follow)
    return rest | {"parameters": by_name}


def within(root: Json) -> Follow:
    return lambda reference: descend(root, reference) if reference.startswith("#/") else None


def of_document(root: Json) -> dict[str, Json]:
    follow = within(root)
    items = {path: follow(item["$ref"]) if "$ref" in item else item for path, item in root.get("paths", {}).items()}
    return {
        f"{method.upper()} {path}": operation(item[method], item.get("parameters", []), follow)
        for path, item in items.items()
        for method in METHODS
        if method in (item or {})
    }


class Resources:
    """A spec as a server's `openapi://` resources give it."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.read = cache(self._read)

    def _read(self, uri: str) -> Any:
        reply = self.server.read(uri)
        return None if failed(reply) else json.loads(text_of(reply))

    def follow(self, reference: str) -> Any:
        if reference.startswith("openapi://"):
            return self.read(reference)
        steps = reference.split("/")
        if steps[1:2] == ["paths"]:
            return descend(self.read(self.uri(f"{steps[3]} {steps[2].replace('~1', '/')}")), "/".join(steps[3:]))
        length = 4 if steps[1:2] == ["components"] else 2
        return descend(self.read("openapi://" + "/".join(steps[1:length])), "/".join(steps[length - 1 :]))

    def listed(self, uri: str) -> list[str]:
        """The entries of a text list, without its heading and hints."""
        blocks = text_of(self.server.read(uri)).split("\n\n")
        return blocks[1].split("\n") if len(blocks) > 1 else []

    def routes(self) -> list[str]:
        lines = [line.partition(" /") for line in self.listed("openapi://paths") if not line.startswith("(")]
        return [f"{method} /{path}" for methods, _, path in lines for method in methods.split()]

    @staticmethod
    def uri(route: str) -> str:
        method, path = route.split(" ", 1)
        return f"openapi://paths/{quote(path[1:] or '/', safe='')}/{method.lower()}"

    def operation(self, route: str) -> Json:
        return operation(self.read(self.uri(route)), [], self.follow)


def differences(ours: Any, theirs: Any, place: str = "") -> list[str]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        keys = sorted(ours.keys() | theirs.keys())
        return [found for key in keys for found in differences(ours.get(key), theirs.get(key), f"{place}.{key}")]
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return [found for pair in zip(ours, theirs, strict=True) for found in differences(*pair, f"{place}[]")]
    return [] if ours == theirs else [f"{place}: {ours!r:.90} != {theirs!r:.90}"]
