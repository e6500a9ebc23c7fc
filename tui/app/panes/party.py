"""The party roster."""

from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from rules.log.state import Character, State
from rules.play import defences, status
from rules.telling.rows import short_name
from tui.app.menu import Item, Menu, Room
from tui.app.panes.sheet import sheet
from tui.app.panes.table_actions import table_actions
from tui.app.scene import Now, Scene
from tui.app.text import Span, pad

# In order of what matters most when there is no room for all.
_SHORT = {
    "dead": "DEAD",
    "mortally wounded": "DYING",
    "unconscious": "KO",
    "stunned": "stun",
    "mentally stunned": "stun",
    "reeling": "replay",
    "kneeling": "kneel",
    "crouching": "crouch",
    "crawling": "crawl",
    "sitting": "sit",
}


def _marks(scene: Scene, who: Character, terse: bool) -> str:
    state, grip = scene.state, status.held(scene.state, who.id)
    found = status.conditions(state, who.id)
    if who.down and terse:
        found = [condition for condition in found if condition in list(_SHORT)[:3]]
    found.sort(key=lambda c: list(_SHORT).index(c) if c in list(_SHORT)[:5] else 5)
    words = []
    for condition in found:
        if grip and condition == grip.name.lower() and not who.veiled:
            words.append(f"DX{grip.dx}" if terse else f"{condition} {grip.dx}")
        elif condition == "shock":
            words.append(f"{'sh' if terse else 'shock '}-{who.shock}")
        elif terse:
            words.append(_SHORT.get(condition, condition.replace("crippled ", "crip ")))
        else:
            words.append(condition)
    words += map(str, who.modifiers)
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
        seen = [who for who in self.people if not who.veiled]
        self.cells = {
            who.id: {pool: status.pool(state, who.id, pool) for pool in _pools(state, who)}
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
    roles = {"awful": left <= 0, "bad": status.is_low(left, most), "warning": left < most}
    role = next((role for role, holds in roles.items() if holds), "plain")
    return f" {f'{left}/{most}':>{width}}", role


def _changed(scene: Scene, who: Character) -> bool:
    if (before := scene.before) is None:
        return False
    old = before.characters.get(who.id)
    held = status.control_on(before, who.id) != status.control_on(scene.state, who.id)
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
                (f" {defences.dodge(state, who.id) if seen else '':>2} ", "plain"),
                (marks, "warning"),
            )
            mark = ">" if turn else "*" if _changed(scene, who) else " "
            opens = partial(_open, now, who.id, picked) if seen else None
            found.append(Item(line, opens=opens, key=who.id, mark=mark))
        if scene.live and (not state.pcs or is_active()):
            found += table_actions(now)
        return found

    return Menu("Party", items, heading=lambda room: laid[0].heading())


def _open(now: Now, who: str, picked: Callable[[str], None]) -> Menu:
    picked(who)
    return sheet(now, who)
