"""A second opinion on the JSON bodies of printed commands, from the `jsonschema` package."""

import json
import re
import shlex
from typing import Any
from urllib.parse import quote

import jsonschema  # type: ignore[import-untyped]
from mcp_stdio import Json


class Oracle:
    def __init__(self, spec: Json) -> None:
        self.spec = spec
        self.is_3_0 = str(spec.get("openapi")).startswith("3.0")
        self.schemas = self.as_json_schema(spec)

    def follow(self, node: Any) -> Any:
        while isinstance(node, dict) and str(node.get("$ref")).startswith("#/components/"):
            _, _, kind, name = node["$ref"].split("/", 3)
            node = self.spec["components"].get(kind, {}).get(name)
        return node

    def as_json_schema(self, node: Any) -> Any:
        """Says in JSON Schema what OpenAPI means by `nullable` and `readOnly`, and lets variants overlap."""
        if isinstance(node, list):
            return [self.as_json_schema(item) for item in node]
        if not isinstance(node, dict):
            return node
        out = {key: self.as_json_schema(value) for key, value in node.items()}
        if isinstance(node.get("oneOf"), list):
            out["allOf"] = [*out.get("allOf", []), {"anyOf": out.pop("oneOf")}]
        if isinstance(node.get("required"), list) and isinstance(node.get("properties"), dict):
            fields = {name: self.follow(field) for name, field in node["properties"].items()}
            read_only = [name for name, field in fields.items() if isinstance(field, dict) and field.get("readOnly")]
            out["required"] = [name for name in node["required"] if name not in read_only]
        return {"anyOf": [out, {"type": "null"}]} if node.get("nullable") is True else out

    def opinions(self, route: str, command: str) -> list[bool]:
        """Whether the command's body is valid. Nothing, if it has no JSON body or Python cannot run a pattern."""
        method, path = route.split(" ", 1)
        body = self.spec.get("paths", {}).get(path, {}).get(method.lower(), {}).get("requestBody", {})
        words = shlex.split(command)
        if "--json" not in words or words[-1] == "@FILE" or "$(" in words[-1]:
            return []
        if "schema" not in (self.follow(body) or {}).get("content", {}).get("application/json", {}):
            return []
        step = quote(path.replace("~", "~0").replace("/", "~1"))
        start = body.get("$ref", f"#/paths/{step}/{method.lower()}/requestBody")
        dialect = jsonschema.Draft4Validator if self.is_3_0 else jsonschema.Draft202012Validator
        validator = dialect(self.schemas).evolve(schema={"$ref": f"{start}/content/application~1json/schema"})
        try:
            return [validator.is_valid(json.loads(words[-1]))]
        except re.error:
            return []
