"""The encounters and tables: each can be looked over before it is run or rolled."""

from functools import partial

from rules.errors import Refusal
from rules.language.phrases import typed_name
from rules.play.shelf import PREPARED, Prepared
from rules.preparing.rehearsal import rehearsed
from rules.preparing.tables import outline
from tui.app.menu import Item, Menu, Room, prose, say, searched
from tui.app.panes.picks import bracket_items
from tui.app.scene import Now
from tui.app.text import wrap


def _encounter(now: Now, name: str, room: Room) -> list[Item]:
    scene, line = (
        now(),
        f'encounter "{name}"' if name == "save" else f"encounter {typed_name(name)}",
    )
    encounter = scene.shelf.encounter(name)
    found = [Item(((f"Run {encounter.title or name}", "strong"),), line)]
    if encounter.notes:
        found += prose(f"(secret) {encounter.notes}", room, "note")
        found += bracket_items(now, [encounter.notes], room)
    found += [say(""), say("Its lines", "accent")] if encounter.lines else []
    found += (item for one in encounter.lines for item in prose(one, room, indent=2))
    try:
        told = rehearsed(scene.state, scene.shelf, name)
    except Refusal as refusal:
        return [found[0], *prose(str(refusal), room, "warning"), *found[1:]]
    found += [say(""), say("What it would do now, with middling dice", "accent")] if told else []
    return found + [item for one in told for item in prose(one, room, "quiet", indent=2)]


def _table(now: Now, name: str, room: Room) -> list[Item]:
    table, line = now().shelf.table(name), f"table {typed_name(name)}"
    found = [
        Item(((f"Roll {table.dice} on {table.title or name}", "strong"),), line),
        Item((("Roll it in secret", "plain"),), f"{line} secret"),
        say(""),
    ]
    rows = outline(table)
    left = max(len(span) for span, _ in rows)
    for span, text in rows:
        for number, part in enumerate(wrap(text, max(10, room.width - left - 2))):
            found.append(Item(((f"{'' if number else span:>{left}}  ", "quiet"), (part, "plain"))))
    return found


def _opened(now: Now, kind: Prepared, name: str) -> Menu:
    def items(room: Room) -> list[Item]:
        try:
            return (_encounter if kind == "encounters" else _table)(now, name, room)
        except Refusal as refusal:
            return prose(str(refusal), room, "warning")

    return Menu(f"{kind}/{name}", items)


def prepared(now: Now) -> Menu:
    """It lists the folders, and reads a file only when that is opened."""

    def items(room: Room) -> list[Item]:
        found: list[Item] = []
        for kind in PREPARED:
            try:
                names = searched(room.query, now().shelf.names(kind))
            except Refusal as refusal:
                found += prose(str(refusal), room, "warning")
                continue
            found += [say(kind.title(), "accent")] if names else []
            for name in names:
                opens = partial(_opened, now, kind, name)
                found.append(Item(((f"  {name}", "plain"),), opens=opens, key=(kind, name)))
        if not found:
            none = "None yet. They are TOML files in the campaign's encounters/ and tables/."
            found = prose("No match." if room.query.strip() else none, room, "quiet")
        save = Item((("Save the stage as an encounter…", "plain"),), fill="encounter save ")
        return [*found, say(""), save]

    return Menu("Encounters and tables", items, searches=True)
