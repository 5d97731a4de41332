"""Checks each YAML snippet of a folder against a schema.json, and prints a line for each that fails.

A string with a line feed that starts like the third argument must be exactly that text.
"""

import json
import sys
from pathlib import Path
from typing import Any

from pulumi_yaml import Declaration, Program, Secret

folder, schema_file, awkward_text = sys.argv[1:]
schema = json.loads(Path(schema_file).read_text(encoding="utf-8"))
SCALARS = {"string": (str, Secret), "integer": (int,), "number": (int, float), "boolean": (bool,)}


def object_fault(value: Any, properties: dict[str, Any], required: list[str]) -> str | None:
    if not isinstance(value, dict):
        return f"{value!r} is no object"
    if missing := set(required) - set(value):
        return f"{missing} is missing"
    for name, item in value.items():
        if found := fault(item, properties[name]) if name in properties else "unknown":
            return f"{name}: {found}"
    return None


def fault(value: Any, spec: dict[str, Any]) -> str | None:
    reference = spec.get("$ref", "")
    if "const" in spec:
        fits = value == spec["const"]
    elif "oneOf" in spec:
        fits = not all(fault(value, choice) for choice in spec["oneOf"])
    elif reference == "pulumi.json#/Asset":
        fits = list(value) == ["fn::fileAsset"]
    elif reference:
        # Besides `Any`, the schema of 2023 has references that lead nowhere.
        named = schema["types"].get(reference.removeprefix("#/types/"))
        if named and "enum" not in named:
            return object_fault(value, named.get("properties", {}), named.get("required", []))
        fits = not named or value in [choice["value"] for choice in named["enum"]]
    elif spec["type"] == "array":
        fits = isinstance(value, list) and not any(fault(item, spec["items"]) for item in value)
    elif spec["type"] == "object":
        items = spec.get("additionalProperties", {"type": "string"})
        fits = isinstance(value, dict) and not any(fault(item, items) for item in value.values())
    else:
        is_awkward = "\n" in str(value) and str(value).startswith(awkward_text[:2])
        fits = type(value) in SCALARS[spec["type"]] and (not is_awkward or value == awkward_text)
    return None if fits else f"{value!r} does not fit"


def inputs_fault(declaration: Declaration) -> str | None:
    if resource := schema["resources"].get(declaration.token):
        return object_fault(declaration.inputs, resource.get("inputProperties", {}), resource.get("requiredInputs", []))
    arguments = schema["functions"][declaration.token].get("inputs", {})
    return object_fault(declaration.inputs, arguments.get("properties", {}), arguments.get("required", []))


def reference_fault(token: str, steps: list[str]) -> str | None:
    if token in schema["resources"] and steps in (["id"], ["urn"]):
        return None
    spec = schema["resources"].get(token) or schema["functions"][token]["outputs"]
    for step in steps:
        spec = spec.get("properties", {}).get(step) or spec.get("items" if step.isdigit() else "additionalProperties")
        if not spec:
            return f"{token} has no output {steps}"
        spec = schema["types"].get(spec.get("$ref", "").removeprefix("#/types/"), spec)
    return None


for snippet in Path(folder).glob("*.yaml"):
    program = Program(snippet)
    problems = [inputs_fault(declaration) for declaration in program.declarations.values()]
    problems += [reference_fault(token, steps) for token, steps in program.references]
    for problem in filter(None, problems):
        print(f"{snippet.name}: {problem}")
