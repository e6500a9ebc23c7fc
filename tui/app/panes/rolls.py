"""The night's log. Only the entries in sight are ever put into words."""

from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from rules.telling.exchange import summed
from rules.telling.rows import Row
from rules.views.view import SessionView
from tui.app.menu import Item, Menu, Room, prose
from tui.app.panes import pickers
from tui.app.panes.entry import entry_menu
from tui.app.scene import Now
from tui.app.text import Line, apart, pad, width_of, wrap

_RESULT, _NOTE = 13, 19


def _lines(row: Row, width: int) -> list[Line]:
    """Four columns: what, the dice, the result, and what came of it. Any of them may fold."""
    struck = row.tone == "struck"
    noted = "warning" if struck else "points" if "CP" in row.note else "plain"
    left = max(12, min(56, width - _RESULT - _NOTE - 7))
    if not row.dice:
        lines: list[Line] = [((line, row.tone),) for line in wrap(row.what, width)]
        if row.note and width_of(lines[-1]) + cell_len(row.note) + 2 > width:
            return [*lines, *((apart((), [(x, noted)], width)) for x in wrap(row.note, width))]
        if not row.note:
            return lines
        # It stands under the results of the rolls, or as near to them as there is room for.
        end = min(width, max(left + 6, width_of(lines[-1]) + 2) + cell_len(row.note))
        return [*lines[:-1], apart(lines[-1], [(row.note, noted)], end)]
    # The parts of an exchange, and a result too long for its column, run on into their note.
    flows = row.brief or len(row.result) > _RESULT
    result = f"{row.result}{', ' if row.note else ''}" if flows else f"{row.result:<{_RESULT}} "
    # The working gives way to the bare target, and then the dice shift to save a second row.
    what = row.brief if row.brief and cell_len(row.what) > left else row.what
    if cell_len(what) + 6 + cell_len(result + row.note) <= width:
        left = max(min(left, width - 6 - cell_len(result + row.note)), cell_len(what))
    elif left + 6 + cell_len(result + row.note) > width:
        left = max(left, cell_len(what))
    left = max(12, min(left, width - 6 - cell_len(row.result)))
    *folded, what = wrap(what, left)
    role = "struck" if struck else "plain"
    first: Line = (
        (pad(what, left), role),
        (f" {row.dice:>3}  ", "struck" if struck else "strong"),
        (result, row.tone),
    )
    lines = [*(((line, role),) for line in folded), first]
    if not row.note or width_of(first) + cell_len(row.note) <= width:
        return [*lines[:-1], (*first, (row.note, noted))]
    lines[-1] = (*first[:-1], (row.result, row.tone))
    indent = " " * min(left + 6, max(0, width - cell_len(row.note)))
    return [*lines, *(((indent + line, noted),) for line in wrap(row.note, width))]


def _entry_items(now: Now, session: SessionView, place: int, width: int, margin: int) -> list[Item]:
    scene, night, rows = now(), session.log, session.rows(place)
    entry_number = night.entries[place].number if night else ""
    marked = scene.before is not None and place == scene.upto - 1
    exchange = any(row.part in ("attack", "wound") for row in rows)
    items: list[Item] = []
    for row in summed(rows):
        for number, line in enumerate(_lines(row, width - margin)):
            label = f"{entry_number if not items else '':>{margin - 1}} " if margin else ""
            opens = None
            # An exchange opens as a whole, since most of its dice have no line of their own.
            if not items or (night and not number and row.roll and not exchange):
                opens = partial(entry_menu, now, session, place, 0 if exchange else row.roll)
            key, mark = (session.number, place, len(items)), "*" if marked else " "
            items.append(Item(((label, "quiet"), *line), opens=opens, key=key, mark=mark))
    return items


def _bare_turn(rows: list[Row]) -> bool:
    """The roster says whose turn it is, so one that opens no round and rolls nothing is no news."""
    return all(row.part == "turn" and row.tone != "struck" for row in rows)


def rolls(now: Now, is_active: Callable[[], bool]) -> Menu:
    def items(room: Room) -> list[Item]:
        scene, found = now(), list[Item]()
        for text, role in scene.pending:
            found += prose(text, room, role, indent=1)
        if scene.live and is_active():
            found += [
                Item((("A contest…", "quiet"),), opens=lambda: pickers.contest(now), key="contest"),
                Item((("Roll a skill…", "quiet"),), opens=lambda: pickers.roll(now), key="roll"),
            ]
        if (session := scene.session) is None:
            start = "Type a character and a skill to make the first roll. F1 explains the rest."
            start = start if scene.state.pcs else "First bring in a character: `new` or `import`."
            return prose(start, room, "quiet") + found if scene.live else found
        margin = max(2, len(str(session.log.last_number))) + 1 if session.log else 0
        for place in reversed(range(scene.upto)):
            if len(found) >= room.height + room.depth:
                break
            marked = scene.before is not None and place == scene.upto - 1
            if scene.only is not None and place not in scene.only:
                continue
            if marked or is_active() or not _bare_turn(session.rows(place)):
                found[:0] = _entry_items(now, session, place, room.width, margin)
        return found

    return Menu("Rolls", items, tail=True)
