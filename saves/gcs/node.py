"""One object of a GCS file. GCS leaves out whatever is zero or empty, and so a key may be too."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

from rules.amounts import ZERO
from rules.errors import Refusal
from rules.names import tidy

# Older files save an unusable level as the lowest number there is.
_LARGEST = Decimal(10**9)
_PLACEHOLDER = re.compile(r"@([^@]+)@")
_SCRIPT = re.compile(r"<script>.*?(?:</script>|$)|\|\|.*?(?:\|\||$)")


class Node:
    def __init__(self, data: dict[str, Any], where: str = "", owner: "Node | None" = None) -> None:
        self.data, self.where = data, where
        own = data.get("replacements")
        self._words: dict[str, Any] = owner._words if owner else {}
        self._words = self._words | own if isinstance(own, dict) else self._words

    def has(self, name: str) -> bool:
        return self.data.get(name) not in (None, "", [], {})

    def _find(self, names: tuple[str, ...]) -> tuple[str, Any]:
        """Keys were renamed from one release to the next, so several may be tried."""
        name = next(filter(self.has, names), None)
        return (f"{self.where}.{name}".lstrip("."), self.data[name]) if name else ("", None)

    def _filled(self, value: object, where: str) -> str:
        if isinstance(value, dict | list):
            raise _damaged(where, "text")
        whole = isinstance(value, float) and value.is_integer()
        text = "" if value is None else f"{value:.0f}" if whole else str(value)
        return tidy(_PLACEHOLDER.sub(lambda found: str(self._words.get(found[1], found[0])), text))

    def text(self, *names: str) -> str:
        where, value = self._find(names)
        return self._filled(value, where)

    def texts(self, *names: str) -> list[str]:
        where, value = self._find(names)
        items = value if isinstance(value, list) else [value] if value else []
        return [self._filled(item, where) for item in items]

    def number(self, *names: str) -> Decimal:
        where, value = self._find(names)
        try:
            number = ZERO if value is None else Decimal(str(value))
            return round(max(-_LARGEST, min(_LARGEST, number)), 4)
        except InvalidOperation:
            raise _damaged(where, "a number") from None

    def whole(self, *names: str) -> int:
        return int(self.number(*names))

    def flag(self, *names: str) -> bool:
        return any(self.data.get(name) is True for name in names)

    def table(self, *names: str) -> "Node":
        where, value = self._find(names)
        if not isinstance(value, dict | None):
            raise _damaged(where, "an object")
        return Node(value or {}, where, self)

    def rows(self, *names: str) -> list["Node"]:
        where, value = self._find(names)
        rows = value or []
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise _damaged(where, "a list of objects")
        owner = None if names == ("children",) else self
        return [Node(row, f"{where}[{number}]", owner) for number, row in enumerate(rows)]

    @property
    def calc(self) -> "Node":
        """What GCS had worked out when it saved."""
        return self.table("calc")

    @property
    def saved_level(self) -> int | None:
        return level if (level := self.calc.whole("level")) > 0 else None

    @property
    def container(self) -> bool:
        if kind := self.text("type"):
            return kind.endswith("_container")
        return self.has("children") or self.text("id").startswith(tuple("TSPENMF"))

    @property
    def tags(self) -> list[str]:
        return self.texts("tags", "categories")

    @property
    def notes(self) -> str:
        return self.calc.prose("resolved_notes") or self.prose("local_notes", "notes")

    def prose(self, *names: str) -> str:
        """Text without the scripts that GCS would run in it."""
        return tidy(_SCRIPT.sub("", self.text(*names)))


def _damaged(where: str, wanted: str) -> Refusal:
    return Refusal(f"is damaged: {where} should be {wanted}. Open it in GCS and save it again.")


def walk(rows: list[Node], active: Callable[[Node], bool] = lambda row: True) -> Iterator[Node]:
    """Each row and all under it. A row that is not active takes its children with it."""
    for row in filter(active, rows):
        yield row
        yield from walk(row.rows("children"), active)


def enabled(row: Node) -> bool:
    return not row.flag("disabled")


def modifiers_of(row: Node) -> list[Node]:
    """Those that are switched on, without their folders."""
    return [one for one in walk(row.rows("modifiers"), enabled) if not one.container]


def leading_number(text: str) -> int:
    """The 7 of `7†`, the -2 of `-2U` and the 1300 of `1,300`; 0 where there is none."""
    found = re.match(r"[+-]?\d{1,9}", text.replace(",", "").strip(), re.ASCII)
    return int(found[0]) if found else 0
