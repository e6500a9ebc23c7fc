"""Changing a row of a sheet by the keys that its file has."""

from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields, replace

from rules.amounts import ZERO
from rules.errors import BadValue
from rules.names import key, suggestion
from rules.schema import read
from rules.sheet.sheet import SkillLine

R = TypeVar("R", bound=Struct)
# What purchases add to, so that two changes of one are both kept.
_BOUGHT = ("points", "credit", "bonus")


@cache
def keys_of(kind: type[Struct]) -> dict[str, Any]:
    """Each key's type."""
    return {field.encode_name: field.type for field in fields(kind) if field.name != "terms"}


def alternatives(holds: Any) -> list[Any]:
    either = get_origin(holds) in (Union, UnionType)
    return [x for x in get_args(holds) if x is not type(None)] if either else [holds]


def with_keys(row: R, values: Mapping[str, Any]) -> R:
    """The values are read as a file's would be, and refused likewise. None is the usual one."""
    if not values:
        return row
    kinds = keys_of(type(row))
    if unknown := [name for name in values if name not in kinds]:
        raise BadValue((), f'unknown key "{unknown[0]}".{suggestion(unknown[0], kinds)}')
    ruled = {
        name: usual_value(type(row), name) if value is None else read(kinds[name], value, (name,))
        for name, value in values.items()
    }
    return replace(row, **ruled)


def usual_value(kind: type[Struct], name: str) -> Any:
    """What a key holds when a file leaves it out."""
    field = next(field for field in fields(kind) if field.name == name)
    if field.required:
        raise BadValue((name,), "has no usual value")
    return field.default_factory() if field.default is NODEFAULT else field.default


def carried_over(
    old: Mapping[str, R], new: Mapping[str, R], ruled: Mapping[str, R]
) -> dict[str, R]:
    """The ruled rows, with whatever an edit from `old` to `new` has changed in each."""
    before, after = ({key(name): row for name, row in rows.items()} for rows in (old, new))
    found = {}
    for name, row in ruled.items():
        was, now = before.get(key(name)), after.get(key(name))
        if was == now:
            found[name] = row
        elif isinstance(row, SkillLine):
            # Points bought in play are in it, and outlast the file's own line.
            blank = type(row)()
            found[name] = _merged(was or blank, now or blank, row)
        elif was and now:
            found[name] = _merged(was, now, row)
        # Any other row that the file has gained or lost is the file's again.
    return found


def terms_carried_over(
    old: Mapping[str, Any], new: Mapping[str, Any], ruled: Mapping[str, Any]
) -> dict[str, Any]:
    """A skill system's keys are kept together, but an edit of one leaves the rest as ruled."""
    found = dict(ruled)
    for name in {**old, **new}:
        was, now, own = old.get(name, {}), new.get(name), ruled.get(name)
        if old.get(name) == now:
            continue
        if isinstance(was, dict) and isinstance(now, dict) and isinstance(own, dict):
            found[name] = terms_carried_over(was, now, own)
        elif now is None:
            found.pop(name, None)
        else:
            found[name] = now
    return found


def _merged(was: R, now: R, ruled: R) -> R:
    changes: dict[str, Any] = {}
    for name in ruled.__struct_fields__:
        old, new, own = (getattr(row, name) for row in (was, now, ruled))
        if old != new and name == "terms":
            changes[name] = terms_carried_over(old, new, own)
        elif old != new:
            adds = name in _BOUGHT and None not in (old, new, own)
            changes[name] = own + new - old if adds else new
    if isinstance(ruled, SkillLine) and changes.get("points", 0) < 0:
        changes["points"] = ZERO
    return replace(ruled, **changes)
