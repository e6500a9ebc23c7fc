"""The night's log. Only the entries in sight are ever put into words."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from rich.cells import cell_len

from rules.language.phrases import typed_name
from rules.log.rolled import Rolled, Thrown
from rules.telling.rows import Row, packed
from rules.views.narration import sentences
from rules.views.view import SessionView
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.panes import pickers
from tui.app.scene import Now
from tui.app.text import Line, apart, pad, width_of, wrap

_RESULT, _NOTE = 13, 19


def _lines(row: Row, width: int) -> list[Line]:
    """Four columns: what, the dice, the result, and what came of it. Any of them may fold."""
    struck = row.tone == "struck"
    noted = "warning" if struck else "points" if "CP" in row.note else "plain"
    if not row.dice:
        lines: list[Line] = [((line, row.tone),) for line in wrap(row.what, width)]
        if row.note and width_of(lines[-1]) + cell_len(row.note) + 2 > width:
            lines.append(())
        note = [(row.note, noted)]
        return [*lines[:-1], apart(lines[-1], note, width)] if row.note else lines
    left = max(12, min(56, width - _RESULT - _NOTE - 7))
    needs = 6 + max(_RESULT, len(row.result)) + 1 + cell_len(row.note)
    # A long line pushes its dice to the right before it takes a second row.
    left = max(left, cell_len(row.what)) if cell_len(row.what) + needs <= width else left
    *folded, what = wrap(row.what, left)
    role = "struck" if struck else "plain"
    first: Line = (
        (pad(what, left), role),
        (f" {row.dice:>3}  ", "struck" if struck else "strong"),
        (f"{row.result:<{_RESULT}} ", row.tone),
    )
    lines = [*(((line, role),) for line in folded), first]
    if width_of(first) + cell_len(row.note) <= width:
        return [*lines[:-1], (*first, (row.note, noted))]
    indent = " " * min(left + 6, max(0, width - cell_len(row.note)))
    return [*lines, *(((indent + line, noted),) for line in wrap(row.note, width))]


def _entry_items(now: Now, session: SessionView, place: int, width: int, margin: int) -> list[Item]:
    scene, night = now(), session.log
    entry_number = night.entries[place].number if night else ""
    marked = scene.before is not None and place == scene.upto - 1
    items: list[Item] = []
    for row in packed(session.rows(place)):
        for number, line in enumerate(_lines(row, width - margin)):
            label = f"{entry_number if not items else '':>{margin - 1}} " if margin else ""
            opens = None
            if night and not number and (not items or row.roll):
                opens = partial(_entry_menu, now, session, place, row.roll)
            key, mark = (session.number, place, len(items)), "*" if marked else " "
            items.append(Item(((label, "quiet"), *line), opens=opens, key=key, mark=mark))
    return items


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
            return prose(start, room, "quiet") * scene.live + found
        margin = max(2, len(str(session.log.last_number))) + 1 if session.log else 0
        for place in reversed(range(scene.upto)):
            if len(found) >= room.height + room.depth:
                break
            if scene.only is None or place in scene.only:
                found[:0] = _entry_items(now, session, place, room.width, margin)
        return found

    return Menu("Rolls", items, tail=True)


def _entry_menu(now: Now, session: SessionView, place: int, roll: int) -> Menu:
    night = session.log
    assert night, "only the GM opens an entry"
    entry, verdict = night.entries[place], night.verdict(night.entries[place])
    dice = [event for event in night.effect(entry) if isinstance(event, Rolled | Thrown)]
    ref = f"{entry.ref}.{roll}" if roll and len(dice) > 1 else str(entry.ref)

    def choice(label: str, item: Item) -> Item:
        return replace(item, line=((label, "plain"),))

    def fix(words: str) -> Item:
        return Item((), f"fix {ref} {words}")

    def aim(foe: str) -> Item:
        return fix(f"vs {typed_name(foe)}")

    def actions() -> list[Item]:
        if verdict.undone_by:
            return [choice("Bring it back", Item((), f"undo {verdict.undone_by}"))]
        found = [choice("Undo it", Item((), f"undo {entry.ref}"))]
        if verdict.fix:
            found.append(choice("Undo its fix", Item((), f"undo {verdict.fix.ref}")))
        if any(event.secret for event in night.effect(entry)):
            found.append(choice("Reveal it to the players", Item((), f"reveal {entry.ref}")))
        if not dice:
            return found
        one = dice[max(0, roll - 1)]
        if isinstance(one, Rolled):
            skills = Item((), opens=lambda: pickers.traits(now, one.who, fix))
            people = Item((), opens=lambda: pickers.people(now, "Whose roll?", fix, but=one.who))
            found.append(choice("Fix the modifiers…", Item((), fill=f"fix {ref} ")))
            found += [choice("Fix the skill…", skills), choice("Fix the character…", people)]
        if isinstance(one, Rolled) and one.action in ("attacks", "grabs"):
            foes = Item((), opens=lambda: pickers.people(now, "Against whom?", aim, but=one.who))
            found.append(choice("Fix the target…", foes))
            found.append(choice("Fix the hit location…", Item((), fill=f"fix {ref} @")))
        found.append(choice("Fix the dice…", Item((), fill=f"fix {ref} =")))
        return [*found, choice("Reroll, as for Luck", Item((), f"reroll {ref}"))]

    def items(room: Room) -> list[Item]:
        when = f"{entry.at.astimezone():%Y-%m-%d %H:%M}" if entry.at else ""
        found = [*actions(), say("")] if now().live else []
        found += prose(f"{entry.by} typed, {when}: {entry.line}", room, "quiet")
        standing = [row for row in session.rows(place) if row.tone != "struck"] or session.rows(
            place
        )
        for sentence in sentences(standing):
            found += prose(sentence, room)
        for event in (event for event in dice if isinstance(event, Rolled)):
            source = "the table's dice" if event.typed else "the app's dice"
            faces = f": {', '.join(map(str, event.dice))}" if event.dice else ""
            found += prose(
                f"{event.trait}: {event.total} against {event.target}, {source}{faces}",
                room,
                "quiet",
            )
        return found

    return Menu(f"Entry {entry.ref}", items)
