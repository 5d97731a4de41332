"""Reads a Pulumi YAML program, with a made-up text for each config value and output that it refers to."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml


class Secret(str):
    """A text that holds secret config."""

    __slots__ = ()


@dataclass
class Declaration:
    """A resource, or a function call, which has no logical name."""

    token: str
    name: str | None
    inputs: Any
    # Only what the program refers to.
    outputs: dict[str, Any] = field(default_factory=dict)


class Program:
    def __init__(self, file: Path) -> None:
        sections = yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
        specs = sections.get("config", {})
        # What the stack has to set.
        self.config = {key: made_up(key, spec) for key, spec in specs.items() if "default" not in spec}
        self.values = self.config | {key: spec["default"] for key, spec in specs.items() if "default" in spec}
        self.declarations: dict[str, Declaration] = {}
        for key, entry in sections.get("variables", {}).items():
            if isinstance(entry, str):
                self.values[key] = self.evaluated(entry)
                continue
            call = entry["fn::invoke"]
            self.declarations[key] = Declaration(call["function"], None, call["arguments"])
        for key, entry in sections.get("resources", {}).items():
            self.declarations[key] = Declaration(entry["type"], entry.get("name", key), entry["properties"])
        # For the token of each member that is referred to, the paths into its outputs.
        self.references: list[tuple[str, list[str]]] = []
        for declaration in self.declarations.values():
            declaration.inputs = self.evaluated(declaration.inputs)
        self.exports = {key: self.evaluated(entry["fn::secret"]) for key, entry in sections.get("outputs", {}).items()}

    def evaluated(self, value: Any) -> Any:
        """In Pulumi's strings `$$` is a dollar sign, and `${` starts a reference."""
        if isinstance(value, dict) and "fn::fromBase64" in value:
            return base64.b64decode(self.evaluated(value["fn::fromBase64"])).decode()
        if isinstance(value, dict):
            return {key: self.evaluated(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.evaluated(item) for item in value]
        if not isinstance(value, str):
            return value
        pieces = re.split(r"(\$\$|\$\{[^}]*\})", value)
        pieces[1::2] = ["$" if piece == "$$" else self.look_up(piece[2:-1]) for piece in pieces[1::2]]
        if pieces[::2] == ["", ""]:
            return pieces[1]
        return (Secret if any(isinstance(piece, Secret) for piece in pieces) else str)("".join(map(str, pieces)))

    def look_up(self, reference: str) -> Any:
        """`keys.keys[0].value` gives `keys` the outputs `{"keys": [{"value": TEXT}]}`. TEXT is valid base64."""
        if reference in self.values:
            return self.values[reference]
        key, *steps = re.findall(r'[^.\[\]"]+', reference)
        declaration = self.declarations[key]
        self.references.append((declaration.token, steps))
        text = base64.b64encode(reference.encode()).decode()
        declaration.outputs = with_text(declaration.outputs, steps, text)
        return text


def made_up(key: str, spec: dict[str, Any]) -> Any:
    text = (Secret if spec.get("secret") else str)(f"(config {key})")
    return {"string": text, "integer": 7, "boolean": True, "array": [text], "object": {"key": text}}[spec["type"]]


def with_text(outputs: Any, steps: list[str], text: str) -> Any:
    if not steps:
        return text
    step, *rest = steps
    if step == "0":
        return [with_text(outputs and outputs[0], rest, text)]
    outputs = outputs or {}
    return {**outputs, step: with_text(outputs.get(step), rest, text)}
