"""Keys that hold tables of their own, and a ruling on one row of such a table."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct, defstruct

from rules.errors import Refusal
from rules.names import key, suggestion
from rules.schema import read, written
from rules.sheet.keys import alternatives, keys_of
from rules.sheet.sheet import Record

# The name of the struct that stands for a table whose keys are a fixed set of words.
KEYS_ALONE = "Keys"


class InnerRuling(Record, frozen=True):
    """It names only what changes, so the rest of the table follows whatever is undone."""

    key: str
    # Empty for a table that has keys and no rows, such as `abilities`.
    row: str = ""
    # With neither of these, the row is taken away.
    values: dict[str, Any] = {}
    usual: tuple[str, ...] = ()

    @property
    def ruled(self) -> dict[str, Any]:
        """Both kinds together, with None for a usual value."""
        return self.values | dict.fromkeys(self.usual)


class Inner(Struct, frozen=True):
    """The shape of such a table."""

    # The keys of one row, or of the table itself where it has no rows.
    kind: type[Struct]
    has_rows: bool = False
    # Where the rows are a list: the key that names each.
    named_by: str = ""


def _is_struct(holds: Any) -> bool:
    return isinstance(holds, type) and issubclass(holds, Struct)


def _inner(holds: Any) -> Inner | None:
    origin, parts = get_origin(holds), get_args(holds)
    if _is_struct(holds):
        return Inner(holds)
    if origin is tuple and _is_struct(parts[0]):
        return Inner(parts[0], True, parts[0].__struct_fields__[0])
    if origin is dict and _is_struct(parts[1]):
        return Inner(parts[1], True)
    if origin is dict and get_origin(parts[0]) is Literal:
        return Inner(defstruct(KEYS_ALONE, [(name, parts[1], "") for name in get_args(parts[0])]))
    return None


@cache
def inner_tables(kind: type[Struct]) -> dict[str, Inner]:
    """Each key that holds a table of its own."""
    shapes = {name: _inner(alternatives(holds)[-1]) for name, holds in keys_of(kind).items()}
    return {name: inner for name, inner in shapes.items() if inner}


@cache
def first_number(kind: type[Struct]) -> str:
    """The key that a bare number after a row's name is for."""
    return str(getattr(kind, "SHORT", "") or list(keys_of(kind))[1])


def rows_of(inner: Inner, table: object) -> dict[str, dict[str, Any]]:
    """As a file would have them, by name. The second row of one name is `Name (2)`."""
    data = written(table or {})
    if not inner.has_rows:
        return {"": data}
    if not inner.named_by:
        return {name: written(read(inner.kind, row)) for name, row in data.items()}
    rows: dict[str, dict[str, Any]] = {}
    for row in data:
        name, count = row[inner.named_by], 1
        while key(name) in map(key, rows):
            count += 1
            name = f"{row[inner.named_by]} ({count})"
        rows[name] = row
    return rows


def spelled(rows: Mapping[str, object], name: str) -> str | None:
    return next((own for own in rows if key(own) == key(name)), None)


def amended(inner: Inner, table: object, ruling: InnerRuling) -> Any:
    """The table after the ruling, as a file would have it. Raises a Refusal."""
    rows = rows_of(inner, table)
    own = spelled(rows, ruling.row)
    if ruling.ruled:
        name = ruling.row if own is None else own
        fresh = {inner.named_by: name} if inner.named_by else {}
        row = rows.get(name, fresh) | ruling.values
        rows[name] = {what: value for what, value in row.items() if what not in ruling.usual}
        read(inner.kind, rows[name], (ruling.key, name) if name else (ruling.key,))
    elif own is None:
        hint = suggestion(ruling.row, rows)
        raise Refusal(f'There is no "{ruling.row}" in its `{ruling.key}`.{hint}')
    else:
        del rows[own]
    if not inner.has_rows:
        return rows[""]
    return list(rows.values()) if inner.named_by else rows
