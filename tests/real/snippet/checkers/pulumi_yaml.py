"""Reads a Pulumi YAML snippet."""

import re
from pathlib import Path
from typing import Any

import yaml


def read(file: Path) -> tuple[str, Any]:
    """The token and the inputs of the one resource or function call in the file."""
    program = yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)
    [(section, entries)] = program.items()
    [entry] = entries.values()
    if section == "resources":
        return entry["type"], evaluated(entry["properties"])
    call = entry["fn::invoke"]
    return call["function"], evaluated(call["arguments"])


def evaluated(value: Any) -> Any:
    """In Pulumi's strings `$$` is a dollar sign, and `${` starts a reference."""
    if isinstance(value, dict):
        return {key: evaluated(item) for key, item in value.items()}
    if isinstance(value, list):
        return [evaluated(item) for item in value]
    if isinstance(value, str):
        if "${" in value.replace("$$", ""):
            raise ValueError(f"{value!r} holds a reference")
        return re.sub(r"\$\$", "$", value)
    return value
