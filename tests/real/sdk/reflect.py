"""Prints what Python itself sees in some modules of a real SDK, as JSON.

It imports the wheel, builds each resource and calls each function with the engine cut off, and reads
the classes through Pulumi's own helpers. It shares nothing with azx's scanner.
Usage: reflect.py WHEEL_OR_SDIST MODULE...
"""

import collections.abc
import enum
import functools
import gc
import importlib
import inspect
import json
import sys
import tarfile
import tempfile
import typing
import zipimport
from pathlib import Path
from typing import Any, NoReturn
from unittest.mock import Mock

import pulumi
from pulumi._types import _py_properties

SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", Any: "any"}
SCALARS |= {pulumi.Asset: "asset", pulumi.Archive: "asset"}
GIVEN = object()
Properties = dict[str, dict[str, Any]]
types: dict[str, Properties] = {}
pending: list[type] = []


class Reached(Exception):
    """Carries the arguments of a call that would have gone to the engine."""


def stop(*args: Any, **kwargs: Any) -> NoReturn:
    raise Reached(args, kwargs)


def intercept(call: Any, *args: Any, **kwargs: Any) -> Any:
    try:
        call(*args, **kwargs)
    except Reached as reached:
        return reached.args
    raise AssertionError(f"{call} never reached the engine")


def choices(hint: Any, scope: dict[str, Any]) -> list[Any]:
    """The members of a union, less Pulumi's wrappers. None is among them if it is optional."""
    if isinstance(hint, typing.ForwardRef):
        hint = hint.__forward_arg__
    if isinstance(hint, str):
        # Pulumi's own alias for Input names Output in quotes. Its Awaitable member tells the same.
        return [] if hint.startswith("Output[") else [look_up(hint, scope)]
    origin, inner = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, collections.abc.Awaitable, pulumi.Output):
        return [choice for part in inner for choice in choices(part, scope)]
    return [hint]


def look_up(name: str, scope: dict[str, Any]) -> Any:
    first, *rest = name.split(".")
    found = scope.get(first) or scope[f"_{first}"]
    for part in rest:
        found = getattr(found, part)
    return found


def key_of(cls: type) -> str:
    _, *module, file = cls.__module__.split(".")
    side, name = ("output", cls.__name__) if file == "outputs" else ("input", cls.__name__.removesuffix("Args"))
    return f"{side} {'/'.join(module)}:{name}"


def spell(hint: Any, scope: dict[str, Any]) -> str:
    def one(choice: Any) -> str:
        origin, inner = typing.get_origin(choice), typing.get_args(choice)
        if origin is collections.abc.Sequence:
            return f"[{spell(inner[0], scope)}]"
        if origin is collections.abc.Mapping:
            return f"{{{spell(inner[1], scope)}}}"
        if choice in SCALARS:
            return SCALARS[choice]
        if issubclass(choice, enum.Enum):
            values = dict.fromkeys(member.value for member in choice.__members__.values())
            return f"{choice.__name__}({' '.join(values)})"
        pending.append(choice)
        return key_of(choice)

    real = (choice for choice in choices(hint, scope) if choice is not type(None) and not typing.is_typeddict(choice))
    return "|".join(sorted({one(choice) for choice in real}))


def properties(cls: type, has_values: bool) -> Properties:
    """A default or a constant is whatever the constructor stores that it was not given."""
    found: Properties = {}
    instance = None
    if has_values:
        parameters = inspect.signature(cls).parameters.values()
        required = [it.name for it in parameters if it.default is it.empty]
        try:
            # Early SDKs require an argument even if it has a default, which None then brings out.
            instance = cls(**dict.fromkeys(required))
        except TypeError:
            instance = cls(**dict.fromkeys(required, GIVEN))
    for python_name, wire_name, prop in _py_properties(cls):
        hint, scope = prop.fget.__annotations__["return"], vars(sys.modules[cls.__module__])
        value = pulumi.get(instance, python_name) if has_values else None
        found[wire_name] = {
            "type": spell(hint, scope),
            "required": type(None) not in choices(hint, scope),
            "value": None if value is GIVEN else value,
        }
    return found


def resource(cls: type) -> tuple[str, dict[str, Any]]:
    (_, token, _, arguments, options), _ = intercept(cls, "name", opts=pulumi.ResourceOptions(urn="existing"))
    aliases = sorted({alias.type_ for alias in options.aliases or []} - {token})
    return token, {"input": properties(type(arguments), True), "output": properties(cls, False), "aliases": aliases}


def function(call: Any) -> tuple[str, dict[str, Any]]:
    scope = call.__globals__
    names = [name for name in inspect.signature(call).parameters if name != "opts"]
    (token, arguments), options = intercept(call, **{name: name for name in names})
    output_form = scope.get(f"{call.__name__}_output", call)
    # An optional argument is wrapped twice there. With no Input in between, Python folds the two into one.
    shows_required = "Optional[pulumi.Input[" in inspect.getsource(output_form)
    inputs: Properties = {}
    for wire_name, python_name in arguments.items():
        wrapped = typing.get_args(output_form.__annotations__[python_name])
        awaited = [choices(it, scope) for it in wrapped if typing.get_origin(it) is collections.abc.Awaitable]
        inputs[wire_name] = {
            "type": spell(call.__annotations__[python_name], scope),
            "required": all(type(None) not in it for it in awaited) if awaited and shows_required else None,
            "value": None,
        }
    return token, {"input": inputs, "output": properties(options["typ"], False), "aliases": []}


def importable(archive: str, scratch: str, modules: list[str]) -> str:
    """Python imports from a wheel as it is. Of an sdist, only the files that it will import are unpacked."""
    if archive.endswith(".whl"):
        # It would compile each module twice: once only to learn its file name.
        vars(zipimport)["_get_module_code"] = functools.cache(vars(zipimport)["_get_module_code"])
        return archive
    with tarfile.open(archive, "r|gz") as sdist:
        for entry in sdist:
            _, package, inner = entry.name.partition("/pulumi_azure_native/")
            is_wanted = "/" not in inner or inner.endswith("__init__.py") or inner.split("/")[0] in modules
            if package and is_wanted and ".." not in inner and (file := sdist.extractfile(entry)):
                path = Path(scratch, "pulumi_azure_native", inner)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(file.read())
    return scratch


def main(archive: str, scratch: str, modules: list[str]) -> None:
    sys.path.insert(0, importable(archive, scratch, modules))
    # Early SDKs ask setuptools for their own version, which only an installed package has.
    sys.modules["pkg_resources"] = Mock(require=lambda _: [Mock(version="2.0.0")])
    # InputType[X] only adds that a dict may stand in for X.
    pulumi.InputType = pulumi.Input
    gc.disable()
    pulumi.CustomResource.__init__ = stop
    pulumi.runtime.invoke = stop
    vars(importlib.import_module("pulumi_azure_native._utilities"))["lift_output_func"] = lambda _: lambda same: same
    members = []
    for name in modules:
        module = importlib.import_module(f"pulumi_azure_native.{name.replace('/', '.')}")
        # Output unions are annotated Any, so their members are reached from nowhere.
        pending.extend(getattr(module.outputs, name) for name in module.outputs.__all__)
        for item in list(vars(module).values()):
            if inspect.isclass(item) and issubclass(item, pulumi.CustomResource):
                members.append(resource(item))
            elif inspect.isfunction(item) and "invoke" in item.__code__.co_names:
                members.append(function(item))
    while pending:
        cls = pending.pop()
        if key_of(cls) not in types:
            types[key_of(cls)] = properties(cls, True)
    json.dump({"members": dict(members), "types": types}, sys.stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], folder, sys.argv[2:])
