"""The lines under the roster: bringing people in, and starting and ending fights and nights."""

from rules.language.phrases import typed_name
from rules.time import menus
from tui.app.menu import Item, Menu, Room, fixed, say, searched
from tui.app.panes.blasts import explosion
from tui.app.panes.maneuvers import maneuvers
from tui.app.panes.prepared import prepared
from tui.app.scene import Now

_JOINING = (
    ("Build a character…", "new"),
    ("Import GCS sheets…", "import"),
    ("Make a quick NPC…", "npc"),
)
_SPAWNED = (1, 2, 3, 4, 6, 8)


def _line(label: str, command: str, role: str = "quiet") -> Item:
    return Item(((label, role),), run=command, key=command)


def table_actions(now: Now) -> list[Item]:
    state, joining = now().state, [_line(*row) for row in _JOINING]
    if not state.pcs:
        return joining
    fight = [("Next turn", "next"), ("End the fight…", "fight end")]
    lines = fight if state.fight else [("Start a fight", "fight")]
    lines.append(("End the session…", "end") if state.open else ("Start a session", "start"))
    npcs = Item((("Bring in NPCs…", "quiet"),), opens=lambda: _npcs(now), key="npcs")
    lines += [("Tonight's story…", "recap"), ("Search the log…", "find")] if state.session else []
    time = Item((("Time and rest…", "quiet"),), opens=lambda: _time(now), key="time")
    ready = Item((("Encounters and tables…", "quiet"),), opens=lambda: prepared(now), key="ready")
    moves = Item(
        (("Maneuvers, range and cover…", "quiet"),), opens=lambda: maneuvers(now), key="moves"
    )
    blast = Item((("An explosion…", "quiet"),), opens=lambda: explosion(now), key="blast")
    rest = [blast, *joining] if state.fight else joining
    return [
        *([moves] if state.turn else []),
        npcs,
        ready,
        time,
        *(_line(*row) for row in lines),
        *rest,
    ]


def _time(now: Now) -> Menu:
    def item(line: menus.Line) -> Item:
        if line.whole:
            return _line(line.label, line.command, "plain")
        return Item(((f"{line.label}…", "plain"),), fill=line.command)

    return Menu("Time and rest", lambda room: [item(x) for x in menus.for_table(now().state)])


def _npcs(now: Now) -> Menu:
    def ways(who: str) -> Menu:
        name, typed = now().state.name(who), typed_name(who)
        copies = (_line(f"Spawn {n}, numbered", f"spawn {n} {typed}", "plain") for n in _SPAWNED)
        return fixed(name, [_line(f"Bring in {name}", f"back {typed}", "plain"), *copies])

    def choice(name: str, who: str) -> Item:
        return Item(((name, "plain"),), opens=lambda: ways(who))

    def items(room: Room) -> list[Item]:
        every = now().state.characters.values()
        npcs = {c.name: c.id for c in every if not c.pc and c.origin != "spawned"}
        found = [choice(name, npcs[name]) for name in searched(room.query, npcs)]
        blank = Item((("Spawn some with 10 in everything…", "plain"),), fill="spawn ")
        return [*found, say(""), blank] if found else [blank]

    return Menu("Which NPC?", items, searches=True)
