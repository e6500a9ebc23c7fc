"""A character's whole sheet, and what they can be made to do from it."""

from collections.abc import Callable

from rich.cells import cell_len

from rules.character.weapons import arms
from rules.language.phrases import typed_name
from tui.app.menu import Item, Menu, Room, prose, say, searched
from tui.app.panes import pickers
from tui.app.scene import Now
from tui.app.text import wrap
from tui.reports.sheet import SheetLine, sheet_lines


def _sheet_items(line: SheetLine, room: Room, run: str) -> list[Item]:
    if line.heading:
        return [say(line.text, "accent")]
    if not line.working and not run:
        return prose(line.text, room)
    left = f"{line.text}  "
    first, *rest = wrap(line.working, max(20, room.width - cell_len(left)))
    indent = cell_len(left)
    if len(rest) > 1:
        # A long note takes the whole width, not a ribbon down the side.
        indent, rest = 4, wrap(" ".join(rest), room.width - 4)
    head = Item(((left, "plain"), (first, "quiet")), run=run, key=line.text[:22])
    return [head, *(say(" " * indent + more, "quiet") for more in rest)]


def _items(now: Now, who: str, room: Room) -> list[Item]:
    scene = now()
    if who not in scene.state.characters:
        return [say("They are not here at this moment.", "quiet")]
    typed = typed_name(who)

    def command(trait: str) -> str:
        verb = "cast" if trait in scene.state.profile(who).sheet.spells else "roll"
        return f"{verb} {typed} {trait}" if trait and scene.live else ""

    lines = sheet_lines(scene.state, who)
    if room.query.strip():
        rolled = {line.rolls: line for line in lines if line.rolls}
        own = (rolled[name] for name in searched(room.query, rolled))
        found = [item for line in own for item in _sheet_items(line, room, command(line.rolls))]
        labelled = {item.line[0][0]: item for item in _actions(now, who)[1:] * scene.live}
        found += [labelled[label] for label in searched(room.query, labelled)]
        return found + pickers.untrained(scene.state, who, room, lambda s: Item((), command(s)))
    groups = [_sheet_items(line, room, command(line.rolls)) for line in lines]
    first_heading = next(n for n, line in enumerate(lines) if line.heading)
    place = first_heading if scene.state.fight else len(lines)
    groups.insert(place, _actions(now, who) * scene.live)
    return [item for group in groups for item in group]


def _actions(now: Now, who: str) -> list[Item]:
    typed, state = typed_name(who), now().state

    def against(verb: str, ending: str = "") -> Callable[[], Menu]:
        def line(foe: str) -> Item:
            return Item((), f"{verb} {typed} {typed_name(foe)} {ending}".strip())

        return lambda: pickers.people(now, "Against whom?", line, but=who)

    found = [say("Actions", "accent")]
    found += [
        Item(((f"Attack with {arm.name}…", "plain"),), opens=against("attack", f'"{arm.name}"'))
        for arm in arms(state.profile(who))
    ]
    found.append(Item((("Grab…", "plain"),), opens=against("grab")))
    spells = [skill.name for skill in state.profile(who).skills.values() if skill.spell]
    fills = {f"Cast {spell}…": f"cast {typed} {spell} " for spell in spells}
    fills |= {"Take damage…": f"hit {typed} ", "Change HP…": f"hp {typed} "}
    fills |= {"Change posture…": f"posture {typed} ", "Give a weapon…": f"set {typed} weapon "}
    found += [Item(((label, "plain"),), fill=fill) for label, fill in fills.items()]
    verb = "away" if state.characters[who].presence == "in" else "back"
    label = "Send away" if verb == "away" else "Bring in"
    if state.characters[who].origin == "file":
        found.append(Item((("Edit in the builder…", "plain"),), run=f"edit {typed}"))
    return [*found, Item(((label, "plain"),), run=f"{verb} {typed}")]


def sheet(now: Now, who: str) -> Menu:
    return Menu(now().state.name(who), lambda room: _items(now, who, room), searches=True)
