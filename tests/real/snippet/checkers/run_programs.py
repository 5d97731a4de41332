"""Runs each Python snippet of a folder under Pulumi's mocks, and prints a line for each that fails.

A snippet must send the engine the token and the inputs of the YAML file beside it.
PYTHONPATH is the wheel.
"""

import os
import sys
import zipfile
from pathlib import Path
from typing import Any

import pulumi
import pulumi_yaml

sent: list[tuple[str, Any]] = []


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, dict[str, Any]]:
        sent.append((args.typ, args.inputs))
        return "id", {}

    def call(self, args: pulumi.runtime.MockCallArgs) -> tuple[dict[str, Any], list[tuple[str, str]]]:
        sent.append((args.token, args.args))
        return {}, []


def compare(expected: Any, actual: Any, path: str) -> None:
    """The SDK may add defaults."""
    if isinstance(actual, pulumi.FileAsset):
        actual = {"fn::fileAsset": actual.path}
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, item in expected.items():
            compare(item, actual.get(key), f"{path}.{key}")
    elif isinstance(expected, list) and isinstance(actual, list):
        for item, other in zip(expected, actual, strict=True):
            compare(item, other, path)
    elif expected != actual:
        raise ValueError(f"{path} is {actual!r}, not {expected!r}")


def check(file: Path) -> None:
    sent.clear()
    # Outside a preview, Pulumi takes inputs for missing outputs, whose types can differ.
    pulumi.runtime.set_mocks(Mocks(), preview=True)
    program = compile(file.read_text(encoding="utf-8"), file.name, "exec")
    pulumi.runtime.test(lambda: exec(program, {}))()  # type: ignore[no-untyped-call]  # noqa: S102
    [(token, inputs)] = sent
    expected_token, expected_inputs = pulumi_yaml.read(file.with_suffix(".yaml"))
    compare(expected_token, token, "the token")
    compare(expected_inputs, inputs, "inputs")


# Early releases look up their own version with a library that cannot see into a wheel.
with zipfile.ZipFile(os.environ["PYTHONPATH"]) as wheel:
    wheel.extractall(sys.argv[1], [name for name in wheel.namelist() if ".dist-info/" in name])
sys.path.append(sys.argv[1])

for snippet in sorted(Path(sys.argv[1]).glob("*.py")):
    try:
        check(snippet)
    except Exception as error:  # noqa: BLE001
        print(f"{snippet.name}: {error!r}")
