"""Dataclasses that can be stored in a model file, as JSON values and named arrays.

Only registered classes are ever rebuilt, and each field is checked against its annotation, so
opening a file from a stranger runs none of its content.
"""

import dataclasses
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

_CLASS_OF_KIND: dict[str, type] = {}
_KIND_OF_CLASS: dict[type, str] = {}
#: By kind: the name in the file of each field that the code calls otherwise.
_STORED_NAMES: dict[str, dict[str, str]] = {}


def stored[Class: type](kind: str, /, **stored_names: str) -> Callable[[Class], Class]:
    """Register a dataclass. Its kind and its field names become part of the model format.

    So a field can be renamed only by giving its name in the file, as `new_name="stored_name"`.
    """

    def register(cls: Class) -> Class:
        require("kind" not in cls.__annotations__, "the field name 'kind' is the format's own")
        _CLASS_OF_KIND[kind] = cls
        _KIND_OF_CLASS[cls] = kind
        _STORED_NAMES[kind] = stored_names
        return cls

    return register


def require(condition: object, problem: str) -> None:
    """Check a stored class's invariant. Kernels do not check bounds, so these checks guard them."""
    if not condition:
        raise ValueError(problem)


def flatten(value: Any, arrays: dict[str, Any], path: str = "model") -> Any:
    """Return `value` as JSON data, after moving its arrays into `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[path] = value
        return {"array": path}
    if dataclasses.is_dataclass(value):
        kind = _KIND_OF_CLASS[type(value)]
        record = {"kind": kind}
        for field in dataclasses.fields(value):
            name = _STORED_NAMES[kind].get(field.name, field.name)
            record[name] = flatten(getattr(value, field.name), arrays, f"{path}/{name}")
        return record
    if isinstance(value, list | tuple):
        return [flatten(entry, arrays, f"{path}/{index}") for index, entry in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def rebuild(data: Any, annotation: Any, arrays: Mapping[str, Any]) -> Any:
    """Undo `flatten`. Raises ValueError, TypeError or KeyError if `data` does not fit."""
    origin = typing.get_origin(annotation)
    arguments = typing.get_args(annotation)
    if origin in (types.UnionType, typing.Union):  # always `X | None`
        return None if data is None else rebuild(data, arguments[0], arrays)
    if origin is list:
        (entry_type,) = arguments
        return [rebuild(entry, entry_type, arrays) for entry in rebuild(data, list, arrays)]
    if origin is dict:
        _, entry_type = arguments
        entries = rebuild(data, dict, arrays)
        return {key: rebuild(entry, entry_type, arrays) for key, entry in entries.items()}
    if origin is not None:  # one of the array types
        array = arrays[data["array"]]
        dtype = (typing.get_args(arguments[-1]) or arguments)[0]
        return np.ascontiguousarray(array.astype(dtype, casting="equiv"))
    if annotation in (bool, int, float, str, list, dict):
        allowed = (float, int) if annotation is float else (annotation,)
        require(type(data) in allowed, "wrong type")
        return annotation(data)
    cls = _CLASS_OF_KIND[data["kind"]]
    require(issubclass(cls, annotation), f"a {data['kind']} is out of place")
    hints = typing.get_type_hints(cls)
    field_names = {in_file: name for name, in_file in _STORED_NAMES[data["kind"]].items()}
    values = {field_names.get(key, key): value for key, value in data.items() if key != "kind"}
    return cls(**{name: rebuild(value, hints[name], arrays) for name, value in values.items()})
