"""The party roster, and a character's whole sheet."""

from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from rules.character.weapons import arms
from rules.commands.phrases import typed_name
from rules.log.state import Character, State
from rules.play import defence, standing
from rules.telling.players import visible_conditions
from rules.telling.rows import short_name
from tui.app.menu import Item, Menu, Room, prose, say, searched
from tui.app.panes import pickers
from tui.app.scene import Now, Scene
from tui.app.text import Span, pad, wrap
from tui.reports.sheet import SheetLine, sheet_lines

# In order of what matters most when there is no room for all.
_SHORT = {
    "dead": "DEAD",
    "mortally wounded": "DYING",
    "unconscious": "KO",
    "stunned": "stun",
    "mentally stunned": "stun",
    "lying": "prone",
    "reeling": "reel",
    "kneeling": "kneel",
    "crouching": "crouch",
    "crawling": "crawl",
    "sitting": "sit",
}
_JOINING = (
    ("Build a character…", "new"),
    ("Import GCS sheets…", "import"),
    ("Make a quick NPC…", "npc"),
)


def _marks(scene: Scene, who: Character, terse: bool) -> str:
    state, grip = scene.state, standing.held(scene.state, who.id)
    found = standing.conditions(state, who.id) if scene.gm else visible_conditions(state, who.id)
    if who.down and terse:
        found = [condition for condition in found if condition in list(_SHORT)[:3]]
    found.sort(key=lambda c: list(_SHORT).index(c) if c in list(_SHORT)[:5] else 5)
    words = []
    for condition in found:
        if grip and condition == grip.name.lower() and (scene.gm or who.pc):
            words.append(f"DX{grip.dx}" if terse else f"{condition} {grip.dx}")
        elif condition == "shock":
            words.append(f"{'sh' if terse else 'shock '}-{who.shock}")
        else:
            words.append(_SHORT.get(condition, condition) if terse else condition)
    if scene.gm or who.pc:
        words += [f"{row.value:+} {row.label}" for row in who.modifiers]
    words += [stance for stance in who.stances if stance.startswith("all-out")]
    return (" " if terse else ", ").join(["away"] * (who.presence == "away") + words)


def _pools(state: State, who: Character) -> list[str]:
    """Energy apart from FP is shown only for those who have a use for it."""
    profile, energy = state.profile(who.id), state.book.roles.energy
    return ["HP", "FP", *[energy] * bool(profile.powers or energy in who.lost)]


class _Columns:
    """Full names and words where they fit, and short ones where they do not."""

    def __init__(self, scene: Scene, room: Room) -> None:
        state, self.people = scene.state, scene.state.roster
        seen = [who for who in self.people if scene.gm or who.pc]
        self.cells = {
            who.id: {pool: standing.pool(state, who.id, pool) for pool in _pools(state, who)}
            for who in seen
        }
        self.widths: dict[str, int] = {}
        for pools in self.cells.values():
            for pool, (left, most) in pools.items():
                self.widths[pool] = max(self.widths.get(pool, 5), len(f"{left}/{most}"))
        spare = room.width - sum(width + 1 for width in self.widths.values()) - 4
        for brief, terse in ((False, False), (False, True), (True, True)):
            self.names = [short_name(state, w.id) if brief else w.name for w in self.people]
            self.marks = [_marks(scene, who, terse) for who in self.people]
            self.name_width = max([8, *map(cell_len, self.names)])
            if self.name_width + max(map(cell_len, self.marks), default=0) <= spare:
                break
        self.name_width = min(self.name_width, max(8, spare - 6))

    def heading(self) -> str:
        pools = "".join(f" {pool:^{width}}" for pool, width in self.widths.items())
        return f"{' ' * self.name_width}{pools} Dodge" if self.people else ""


def _pool_cell(pool: tuple[int, int] | None, width: int) -> Span:
    if pool is None:
        return " " * (width + 1), "plain"
    left, most = pool
    role = (
        "awful"
        if left <= 0
        else "bad"
        if 3 * left < most
        else "warning"
        if left < most
        else "plain"
    )
    return f" {f'{left}/{most}':>{width}}", role


def _changed(scene: Scene, who: Character) -> bool:
    if (before := scene.before) is None:
        return False
    old = before.characters.get(who.id)
    held = standing.control_on(before, who.id) != standing.control_on(scene.state, who.id)
    same = old and (old.lost, old.conditions, old.posture, old.presence, old.modifiers) == (
        who.lost, who.conditions, who.posture, who.presence, who.modifiers
    )  # fmt: skip
    return held or not same


def roster(now: Now, picked: Callable[[str], None], is_active: Callable[[], bool]) -> Menu:
    laid: list[_Columns] = []

    def items(room: Room) -> list[Item]:
        scene = now()
        state, columns = scene.state, _Columns(scene, room)
        laid[:] = [columns]
        found = []
        for who, name, marks in zip(columns.people, columns.names, columns.marks, strict=True):
            turn = state.fight is not None and state.fight.turn == who.id
            role = "accent" if turn else "quiet" if who.down or who.presence != "in" else "plain"
            pools, seen = columns.cells.get(who.id, {}), who.id in columns.cells
            line = (
                (pad(name, columns.name_width), "strong" if role == "plain" and who.pc else role),
                *(_pool_cell(pools.get(pool), width) for pool, width in columns.widths.items()),
                (f" {defence.dodge(state, who.id) if seen else '':>2} ", "plain"),
                (marks, "warning"),
            )
            mark = ">" if turn else "*" if _changed(scene, who) else " "
            opens = partial(_open, now, who.id, picked) if seen else None
            found.append(Item(line, opens=opens, key=who.id, mark=mark))
        if scene.live and (not state.pcs or is_active()):
            found += [Item(((label, "quiet"),), run=verb, key=verb) for label, verb in _JOINING]
        return found

    return Menu("Party", items, heading=lambda room: laid[0].heading())


def _open(now: Now, who: str, picked: Callable[[str], None]) -> Menu:
    picked(who)
    return sheet(now, who)


def _sheet_items(line: SheetLine, room: Room, run: str) -> list[Item]:
    if line.heading:
        return [say(line.text, "accent")]
    if not line.working and not run:
        return prose(line.text, room)
    left = f"{line.text}  "
    first, *rest = wrap(line.working, max(20, room.width - cell_len(left)))
    head = Item(((left, "plain"), (first, "quiet")), run=run, key=line.text[:22])
    return [head, *(say(" " * cell_len(left) + more, "quiet") for more in rest)]


def sheet_items(now: Now, who: str, room: Room) -> list[Item]:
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
        return found + pickers.untrained(scene.state, who, room, lambda s: Item((), command(s)))
    found = [item for line in lines for item in _sheet_items(line, room, command(line.rolls))]
    return found + _actions(now, who) * scene.live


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
    found += [Item(((label, "plain"),), fill=fill) for label, fill in fills.items()]
    verb = "away" if state.characters[who].presence == "in" else "back"
    label = "Send away" if verb == "away" else "Bring in"
    return [*found, Item(((label, "plain"),), run=f"{verb} {typed}")]


def sheet(now: Now, who: str) -> Menu:
    return Menu(now().state.name(who), lambda room: sheet_items(now, who, room), searches=True)
