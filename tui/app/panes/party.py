"""The party roster. What does not fit beside a name goes under it, and nothing is cut off."""

import re
from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from rules.book.conditions import DOWN
from rules.log.state import Character, State
from rules.play import defences, status
from rules.telling.rows import short_name
from rules.views.marks import marks
from tui.app.menu import Item, Menu, Room
from tui.app.scene import Now, Scene
from tui.app.text import Line, Span, flowed, pad, pad_middle, width_of, wrap

_HEADS = ("HP", "FP", "Dodge", "Parry")
_SHORTEST_NAME, _LONGEST_NAME, _CUT_TO = 7, 24, (16, 11)


def _pool(state: State, who: str, name: str) -> Span:
    left, most = status.pool(state, who, name)
    roles = {"awful": left <= 0, "bad": status.is_low(left, most), "warning": left < most}
    return f"{left}/{most}", next((role for role, holds in roles.items() if holds), "plain")


def _figures(state: State, who: Character) -> list[Span]:
    if who.veiled:
        return [("", "plain")] * len(_HEADS)
    best = (defences.checks(state, who.id, kind) for kind in ("dodge", "parry"))
    scores = [(str(found[0].target) if found and not who.down else "-", "plain") for found in best]
    return [_pool(state, who.id, "HP"), _pool(state, who.id, "FP"), *scores]


def _changed(scene: Scene, who: Character) -> bool:
    if (before := scene.before) is None:
        return False
    old = before.characters.get(who.id)
    held = status.control_on(before, who.id) != status.control_on(scene.state, who.id)
    same = old and (old.lost, old.conditions, old.posture, old.presence, old.modifiers) == (
        who.lost, who.conditions, who.posture, who.presence, who.modifiers
    )  # fmt: skip
    return held or not same


def _laid(marks: list[Span], indent: int, width: int) -> list[Line]:
    """The marks that fit beside the figures, and then the rest in rows of their own."""
    beside = len(marks)
    while beside and cell_len(", ".join(text for text, _ in marks[:beside])) > width - indent:
        beside -= 1
    under = flowed(marks[beside:], width - 2)
    margin = " " * max(2, min(indent, width - 1 - max(map(width_of, under), default=0)))
    return [*(flowed(marks[:beside], width) or [()]), *(((margin, "plain"), *x) for x in under)]


class _Table:
    """The roster's figures for one scene. Unless it is `whole`, the fallen have no rows."""

    def __init__(self, scene: Scene, whole: bool) -> None:
        self.scene, self.whole, state = scene, whole, scene.state
        folded = {c.id for c in state.roster if c.down and not whole and (state.fight or not c.pc)}
        self.fallen = [who for who in state.roster if who.id in folded]
        self.people = [who for who in state.roster if who.id not in folded]
        self.figures = [_figures(state, who) for who in self.people]
        self.marks: list[list[Span]] = [
            [(mark.text, "warning" if mark.tone == "bad" else mark.tone) for mark in found]
            for found in (marks(state, who.id) for who in self.people)
        ]
        for who, found in zip(self.people, self.marks, strict=True):
            found += [("seated", "quiet")] if who.id in scene.seated else []
        self.widths = [
            max([5, *(len(row[column][0]) for row in self.figures)])
            for column in range(len(_HEADS))
        ]
        self._names: dict[int, list[str]] = {}
        self._figures_width = sum(self.widths) + len(self.widths) + 2
        told = (", ".join(text for text, _ in row) for row in self.marks)
        self._marks_width = max(map(cell_len, told), default=0)

    def serves(self, scene: Scene, whole: bool) -> bool:
        same = scene.state is self.scene.state and scene.seated == self.scene.seated
        return same and whole == self.whole

    def _indent(self, names: list[str]) -> int:
        return max([_SHORTEST_NAME, *map(cell_len, names)]) + self._figures_width

    def width(self) -> int:
        """What it takes to show everyone's whole name and marks on one row."""
        indent = self._indent([who.name for who in self.people])
        return min(indent, self._figures_width + _LONGEST_NAME) + self._marks_width

    def names(self, width: int) -> list[str]:
        """All of one width: whole if that costs no row, and else as the table says them."""
        if width not in self._names:
            whole = [who.name for who in self.people]
            short = [short_name(self.scene.state, who.id) for who in self.people]
            cut = ([pad_middle(name, most) for name in short] for most in _CUT_TO)
            choices = [whole, short, *(x for x in cut if len(set(x)) == len(set(short)))]
            most = min(width, self._figures_width + _LONGEST_NAME)
            fitting = [x for x in choices if self._indent(x) <= most] or choices[-1:]
            best = min(fitting, key=lambda x: self._rows(self._indent(x), width))
            self._names[width] = [pad(x, self._indent(best) - self._figures_width) for x in best]
        return self._names[width]

    def _rows(self, indent: int, width: int) -> int:
        return sum(len(_laid(marks, indent, width)) for marks in self.marks)

    def down(self) -> str:
        """`Down: Orlo -3/12, Gunman 2 (unconscious); Gunman 3 (dead)`"""
        state, groups = self.scene.state, dict[str, list[str]]()
        for who in self.fallen:
            how = ", ".join(condition for condition in who.conditions if condition in DOWN)
            left = f" {_pool(state, who.id, 'HP')[0]}" if who.pc else ""
            groups.setdefault(how, []).append(f"{short_name(state, who.id)}{left}")
        told = "; ".join(f"{', '.join(names)} ({how})" for how, names in groups.items())
        return f"Down: {told}" if told else ""


class Roster:
    """`opened` is given the id of whoever is chosen."""

    def __init__(self, now: Now, opened: Callable[[str], None], whole: Callable[[], bool]) -> None:
        self._now, self._opened, self._whole = now, opened, whole
        self._known: _Table | None = None
        self.menu = Menu("Party", self._items, heading=self._heading)

    @property
    def _table(self) -> _Table:
        scene, whole, known = self._now(), self._whole(), self._known
        if known is None or not known.serves(scene, whole):
            known = self._known = _Table(scene, whole)
        return known

    def width(self) -> int:
        return self._table.width()

    def rows(self, width: int, tight: bool = False) -> int:
        """When room is `tight`, the fallen go up into the border if they fit there."""
        rows = len(self._items(Room(width, 10**6)))
        return rows - 1 if tight and self._in_border(width) else rows

    def _columns(self, width: int) -> str:
        table = self._table
        indent = max([_SHORTEST_NAME, *map(cell_len, table.names(width))])
        heads = "".join(f" {head:>{size}}" for head, size in zip(_HEADS, table.widths, strict=True))
        known = any(not who.veiled for who in table.people)
        return f"{' ' * indent}{heads}" if known else " " * indent

    def _in_border(self, width: int, taken: int = 0) -> str:
        down = self._table.down()
        brief = re.sub(r" \([a-z, ]+\)(;|$)", r"\1", down).replace(";", ",")
        room = width - len(self._columns(width)) - 4 - taken
        return next((text for text in (down, brief) if cell_len(text) <= room), "")

    def _heading(self, room: Room) -> str:
        columns = self._columns(room.width)
        over = self.rows(room.width) - room.height
        folded = self._in_border(room.width) if over > 0 else ""
        if over > 1:
            # The border has to say how many are out of sight, too.
            folded = self._in_border(room.width, len(f" ▼ {over} more ")) or folded
        return f"{columns}  {folded}" if folded else columns

    def _items(self, room: Room) -> list[Item]:
        scene, table, found = self._now(), self._table, []
        for place, name in enumerate(table.names(room.width)):
            found += self._person(place, name, room.width)
        if table.fallen and not (len(found) >= room.height and self._in_border(room.width)):
            mark = "*" if any(_changed(scene, who) for who in table.fallen) else " "
            found += [Item(((x, "quiet"),), mark=mark) for x in wrap(table.down(), room.width)]
        if scene.live and (not scene.state.pcs or table.whole):
            from tui.app.panes.table_actions import table_actions  # not for the first paint

            found += table_actions(self._now)
        return found

    def _person(self, place: int, name: str, width: int) -> list[Item]:
        scene, table = self._now(), self._table
        who = table.people[place]
        turn = scene.state.turn == who.id
        role = "quiet" if who.down or who.presence != "in" else "strong" if who.pc else "plain"
        cells = zip(table.figures[place], table.widths, strict=True)
        line: Line = (
            (name, "accent" if turn else role),
            *((f" {text:>{size}}", shade) for (text, shade), size in cells),
            ("  ", "plain"),
        )
        first, *more = _laid(table.marks[place], width_of(line), width)
        mark = ">" if turn else "*" if _changed(scene, who) else " "
        call = None if who.veiled else partial(self._opened, who.id)
        own = Item((*line, *first), call=call, key=who.id, mark=mark)
        return [own, *map(Item, more)]
