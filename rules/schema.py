"""Read hand-written TOML into structs, forgiving case and spacing and naming each mistake."""

import re
import types
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin

import msgspec
import rtoml

from rules import limits
from rules.amounts import Money, plain, read_money, read_points
from rules.errors import BadValue
from rules.names import key, listed, suggestion, tidy

T = TypeVar("T")
Where = tuple[str, ...]
# For each struct with a `terms` field, the struct of the extra keys that may be written in it.
Terms = Mapping[Any, type[msgspec.Struct]]

_KINDS = {int: "a whole number", bool: "true or false", str: "text in quotes"}


def packaged(name: str) -> dict[str, Any]:
    """One of the rule tables that ship in `rules/data`."""
    return rtoml.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8"))


def read(kind: type[T], data: object, path: Where = (), terms: Terms | None = None) -> T:
    """Build `kind` from parsed TOML. A struct's `SHORT` names the field that a bare value fills."""
    return cast(T, _read(kind, data, path, terms or {}))


def written(value: object) -> Any:
    """The value as the plain tables, lists and numbers that TOML holds."""
    return _numbers(msgspec.to_builtins(value, builtin_types=(Decimal,)))


def _numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _numbers(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_numbers(item) for item in value]
    return plain(value) if isinstance(value, Decimal) else value


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {key(field.encode_name): field for field in msgspec.structs.fields(kind)}


def _read(kind: Any, data: object, path: Where, terms: Terms) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, types.UnionType):
        return _read_either([a for a in arguments if a is not type(None)], data, path, terms)
    if origin is dict:
        return {
            name: _read(arguments[1], item, (*path, name), terms)
            for name, item in _table(data, path).items()
        }
    if origin is tuple:
        items = data if isinstance(data, list | tuple) else [data]
        if len(items) > limits.TABLE_ROWS:
            raise BadValue(path, f"has more than {limits.TABLE_ROWS} items")
        return tuple(
            _read(arguments[0], item, (*path, str(number)), terms)
            for number, item in enumerate(items, 1)
        )
    if origin is Literal:
        for choice in arguments:
            if key(str(choice)).replace("-", "") == key(str(data)).replace("-", ""):
                return choice
        raise BadValue(path, f"must be {listed(map(str, arguments))}, not {_shown(data)}")
    if origin is None and isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return _read_struct(kind, data, path, terms)
    return _read_plain(kind, data, path)


def _read_either(kinds: list[Any], data: object, path: Where, terms: Terms) -> Any:
    if isinstance(data, bool) and bool in kinds:
        return data
    *earlier, last = [kind for kind in kinds if kind is not bool] or kinds
    for kind in earlier:
        with suppress(BadValue):
            return _read(kind, data, path, terms)
    return _read(last, data, path, terms)


def _read_plain(kind: Any, data: object, path: Where) -> Any:
    if kind is Any:
        return data
    if isinstance(data, str):
        data = tidy(data)
        if kind is not str:
            data = re.sub("^[−–]", "-", data).removeprefix("+")
    if kind == Money:
        money = read_money(str(data)) if isinstance(data, int | float | str) else None
        if money is None or money < 0:
            raise BadValue(path, f"must be an amount from 0 to {limits.MONEY}, not {_shown(data)}")
        return money
    if kind is Decimal:
        points = read_points(str(data)) if isinstance(data, int | float | str) else None
        if points is None:
            most = limits.NUMBER
            raise BadValue(path, f"must be a number from -{most} to {most}, not {_shown(data)}")
        return points
    try:
        return msgspec.convert(data, kind, strict=False)
    except msgspec.ValidationError:
        wanted = _KINDS.get(kind, "")
        if get_origin(kind) is Annotated:
            bounds = get_args(kind)[1]
            wanted = f"a whole number from {bounds.ge} to {bounds.le}"
        raise BadValue(path, f"must be {wanted}, not {_shown(data)}") from None


def _table(data: object, path: Where) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise BadValue(path, f"must be a table of names and values, not {_shown(data)}")
    if len(data) > limits.TABLE_ROWS:
        raise BadValue(path, f"has more than {limits.TABLE_ROWS} keys")
    table, seen = {}, dict[str, str]()
    for typed, value in data.items():
        name = tidy(typed)
        if len(name) > limits.NAME_LENGTH:
            raise BadValue(path, f"a name is longer than {limits.NAME_LENGTH} characters")
        if not key(name):
            raise BadValue(path, f'the name "{name}" needs a letter or a digit')
        if key(name) in seen:
            raise BadValue(path, f'"{seen[key(name)]}" and "{name}" are the same name; keep one')
        seen[key(name)], table[name] = name, value
    return table


def _read_struct(kind: type[msgspec.Struct], data: object, path: Where, terms: Terms) -> Any:
    short = getattr(kind, "SHORT", None)
    bare = short is not None and not isinstance(data, dict)
    fields = _fields(kind)
    extra = _fields(terms[kind]) if kind in terms else {}
    values, extras = {}, {}
    for name, value in ({str(short): data} if bare else _table(data, path)).items():
        if key(name) in fields and key(name) != "terms":
            field = fields[key(name)]
            values[field.name] = _read(field.type, value, path if bare else (*path, name), terms)
        elif key(name) in extra:
            field = extra[key(name)]
            extras[field.encode_name] = written(_read(field.type, value, (*path, name), terms))
        else:
            known = [f.encode_name for f in (*fields.values(), *extra.values())]
            hint = suggestion(name, [other for other in known if other != "terms"])
            raise BadValue(path, f'unknown key "{name}".{hint}')
    for field in fields.values():
        if field.required and field.name not in values:
            raise BadValue(path, f'the key "{field.encode_name}" is missing')
    return kind(**values, terms=extras) if extras else kind(**values)


def _shown(data: object) -> str:
    if isinstance(data, dict | list):
        return "a table" if isinstance(data, dict) else "a list"
    text = tidy(str(data).lower() if isinstance(data, bool) else str(data))[:40]
    return f'"{text}"' if isinstance(data, str) else text
