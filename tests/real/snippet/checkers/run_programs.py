"""Runs each Python snippet of a folder under Pulumi's mocks, and prints a line for each that fails.

A snippet must send the engine the tokens, names and inputs of the YAML file beside it, and export the same secrets.
PYTHONPATH is the wheel.
"""

import functools
import gc
import json
import os
import sys
import zipfile
import zipimport
from pathlib import Path
from typing import Any
from unittest import mock

import pulumi
from pulumi.runtime import rpc
from pulumi_yaml import Declaration, Program, Secret


class Mocks(pulumi.runtime.Mocks):
    """Answers with the outputs that the YAML program refers to."""

    def __init__(self, program: Program) -> None:
        self.waiting = list(program.declarations.values())
        self.sent: list[tuple[Declaration, Any]] = []

    def answer(self, token: str, name: str | None, inputs: Any) -> dict[str, Any]:
        [declaration] = [own for own in self.waiting if (own.token, own.name) == (token, name)]
        self.waiting.remove(declaration)
        self.sent.append((declaration, inputs))
        return dict(declaration.outputs)

    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, dict[str, Any]]:
        outputs = self.answer(args.typ, args.name, args.inputs)
        return outputs.pop("id", "id"), outputs

    def call(self, args: pulumi.runtime.MockCallArgs) -> tuple[dict[str, Any], list[tuple[str, str]]]:
        return self.answer(args.token, None, args.args), []


def compare(expected: Any, actual: Any, path: str, *, is_secret: bool = False) -> None:
    """The SDK may add defaults."""
    if rpc.is_rpc_secret(actual):
        actual, is_secret = rpc.unwrap_rpc_secret(actual), True
    if isinstance(actual, pulumi.FileAsset):
        actual = {"fn::fileAsset": actual.path}
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, item in expected.items():
            compare(item, actual.get(key), f"{path}.{key}", is_secret=is_secret)
    elif isinstance(expected, list) and isinstance(actual, list):
        for item, other in zip(expected, actual, strict=True):
            compare(item, other, path, is_secret=is_secret)
    elif expected != actual:
        raise ValueError(f"{path} is {actual!r}, not {expected!r}")
    elif isinstance(expected, Secret) and not is_secret:
        raise ValueError(f"{path} is sent in the clear")


def check(file: Path) -> None:
    expected = Program(file.with_suffix(".yaml"))
    mocks = Mocks(expected)
    # Outside a preview, Pulumi takes inputs for missing outputs, whose types can differ.
    pulumi.runtime.set_mocks(mocks, project="project", preview=True)
    config = {key: str(value) if isinstance(value, str) else json.dumps(value) for key, value in expected.config.items()}
    pulumi.runtime.set_all_config({f"project:{key}": value for key, value in config.items()})
    exported: list[Any] = []

    async def secret_value(output: pulumi.Output[Any]) -> None:
        exported.append(await output.future() if await output.is_secret() else "no secret")

    def run() -> Any:
        with mock.patch("pulumi.export") as export:
            exec(compile(file.read_text(encoding="utf-8"), file.name, "exec"), {})  # noqa: S102
        return pulumi.Output.all(*[secret_value(call.args[1]) for call in export.call_args_list])

    pulumi.runtime.test(run)()  # type: ignore[no-untyped-call]
    if mocks.waiting:
        raise ValueError(f"{mocks.waiting[0].token} is never sent")
    for declaration, inputs in mocks.sent:
        # The arguments of a function are not kept in the state, and Pulumi sends them unmarked.
        compare(declaration.inputs, inputs, declaration.token, is_secret=declaration.name is None)
    compare(sorted(expected.exports.values()), sorted(exported), "an export")


# Early releases look up their own version with a library that cannot see into a wheel.
with zipfile.ZipFile(os.environ["PYTHONPATH"]) as wheel:
    wheel.extractall(sys.argv[1], [name for name in wheel.namelist() if ".dist-info/" in name])
sys.path.append(sys.argv[1])

# Left alone, Python compiles each module of a wheel twice, and spends a third of its time looking for garbage.
vars(zipimport)["_get_module_code"] = functools.cache(vars(zipimport)["_get_module_code"])
gc.set_threshold(1_000_000)

for snippet in sorted(Path(sys.argv[1]).glob("*.py")):
    try:
        check(snippet)
    except Exception as error:  # noqa: BLE001
        print(f"{snippet.name}: {error!r}")
