"""The stage as it stands, written as the lines that would set it again.

Each line is tried on an empty stage as it is written, and the two are compared at the end, so that
whatever no line can restore is named. To save something new, add a writer to `_WRITERS`.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, count
from typing import Any

from msgspec.structs import replace

from rules import limits
from rules.book.conditions import DOWN
from rules.character.reading import read_sheet, sheet_tables
from rules.errors import Refusal
from rules.fights.spawning import template_of
from rules.log.folding import steadied
from rules.log.state import Character
from rules.names import key
from rules.play import maneuvers
from rules.play.clock import seconds_left
from rules.play.play import Play
from rules.play.shelf import Encounter
from rules.preparing.script import Script
from rules.preparing.trial import trial
from rules.sheet.effect import Effect
from rules.sheet.sheet import Sheet, StartingPoints

_PLAIN = r"(?!(?:on|for|force|secret|nohash|not|no)$)[^\W\d_]+"
_BRIEF = ("shock", "stance", "maneuver")


def _quoted(text: str) -> str:
    if all(re.fullmatch(_PLAIN, word, re.IGNORECASE) for word in text.split()):
        return text
    return f"“{text}”" if '"' in text else f'"{text}"'


def _as_spawned(sheet: Sheet, name: str = "") -> Sheet:
    return replace(sheet, name=name or sheet.name, kind="npc", player="", carried=StartingPoints())


class Stage:
    """`wanted` is the table to restore, and `play` is the rehearsal."""

    def __init__(self, play: Play) -> None:
        self.wanted = state = play.state
        self.npcs = [c for c in state.characters.values() if not c.pc and c.presence == "in"]
        kept = {who: steadied(c) for who, c in state.characters.items() if c.origin != "spawned"}
        empty = replace(state, characters=kept, holds=(), scene=(), fight=None, distances=())
        self.play = trial(empty, play.shelf)
        self.script = Script(self.play, {})
        self.lines: list[str] = []
        self.sheets: dict[str, Any] = {}
        # For each character: the words that name them, and their id in the rehearsal.
        self.typed = {who: self._outright(c) for who, c in kept.items()}
        self.stand_in = {who: who for who in kept}

    @staticmethod
    def _outright(character: Character) -> str:
        """Quotes keep a name from being read as one of the encounter's own spawned NPCs."""
        plain = character.pc and character.id.isalpha()
        return character.id if plain else f'"{key(character.id)}"'

    def write(self, line: str) -> None:
        """One that is refused is left out, and what it was for is missed at the end."""
        with suppress(Refusal):
            self.script.run(line, str(len(self.lines)))
            self.lines.append(line)

    def rehearsed(self, who: str) -> Character:
        return self.play[self.stand_in[who]]

    def lasting(self, effect: Effect) -> str:
        left = seconds_left(self.wanted, effect)
        return "" if left is None else f" for {max(1, left)}s"

    def source(self, npc: Character) -> str:
        """What to spawn them from. A sheet that is not on file goes into the encounter."""
        state = self.wanted
        stem = npc.build.joined.name.rpartition(" ")[0]
        sheet = _as_spawned(template_of(state, npc.id), stem)
        for other in state.characters.values():
            namesake = other.origin == "file" and key(other.name) == key(stem)
            if namesake and _as_spawned(template_of(state, other.id)) == sheet:
                return other.id
        tables = sheet_tables(sheet)
        name = next((name for name, known in self.sheets.items() if known == tables), "")
        if not name:
            # Its name must not hide a sheet on file that another line spawns.
            taken = {*self.sheets, *map(key, state.characters)}
            names = (key(f"{stem} type {number}") for number in count(2))
            name = next(name for name in chain([key(stem)], names) if name not in taken)
            self.sheets[name] = tables
            self.script.sheets[key(name)] = read_sheet(state.book, tables)
        return name


def _cast(stage: Stage) -> Iterator[str]:
    runs: list[tuple[str, list[Character]]] = []
    for npc in stage.npcs:
        if npc.origin != "spawned":
            yield f"enter {stage.typed[npc.id]}{'' if npc.seen else ' unseen'}"
        elif (source := stage.source(npc)) == (runs[-1][0] if runs else None):
            runs[-1][1].append(npc)
        else:
            runs.append((source, [npc]))
    for source, npcs in runs:
        for first in range(0, len(npcs), limits.SPAWN):
            some, known = npcs[first : first + limits.SPAWN], set(stage.play.state.characters)
            yield f"spawn {len(some)} {source if source.isalpha() else _quoted(source)}"
            new = [who for who in stage.play.state.characters if who not in known]
            if len(new) != len(some):
                raise Refusal(f"{some[0].name} could not be spawned again, so nothing was saved.")
            for npc, who in zip(some, new, strict=True):
                stem, _, number = stage.play.name(who).rpartition(" ")
                place = stage.script.spawned[key(stem)].index(number) + 1
                stage.typed[npc.id] = f"{who.removesuffix(number)}{place}"
                stage.stand_in[npc.id] = who
                if npc.name != npc.build.joined.name:
                    yield f"set {stage.typed[npc.id]} name {_quoted(npc.name)}"


def _conditions(stage: Stage, down: bool) -> Iterator[str]:
    for npc in stage.npcs:
        for one in npc.of_kind("condition"):
            if (one.name in DOWN) == down and one.name not in stage.rehearsed(npc.id).conditions:
                yield f"condition {stage.typed[npc.id]} {_quoted(one.name)}{stage.lasting(one)}"


def _fight(stage: Stage) -> Iterator[str]:
    """Those who are down take no turn. The rest are hurt after it begins, so that nothing rolls."""
    yield from _conditions(stage, down=True)
    if stage.wanted.fight:
        yield "fight"


def _pools(stage: Stage) -> Iterator[str]:
    for npc in stage.npcs:
        # Lost FP may cost HP too.
        for pool in dict.fromkeys(["FP", *npc.lost, "HP"]):
            if short := stage.rehearsed(npc.id).lost.get(pool, 0) - npc.lost.get(pool, 0):
                who = stage.typed[npc.id]
                start = f"{pool.lower()} {who}" if pool in ("HP", "FP") else f'pool {who} "{pool}"'
                yield f"{start} {short:+}"


def _bearing(stage: Stage) -> Iterator[str]:
    yield from _conditions(stage, down=False)
    for npc in stage.npcs:
        for name in stage.rehearsed(npc.id).conditions:
            if name not in npc.conditions:
                yield f"clear {stage.typed[npc.id]} {_quoted(name)}"
        if stage.rehearsed(npc.id).posture != npc.posture:
            yield f"posture {stage.typed[npc.id]} {npc.posture}"


def _modifiers(stage: Stage) -> Iterator[str]:
    borne = [("scene", stage.wanted.scene), *((stage.typed[c.id], c.modifiers) for c in stage.npcs)]
    for who, effects in borne:
        for one in effects:
            if len(one.alters) == 1 and not one.against and one.until == "cleared":
                scope = "" if "actions" in one.alters else f" on {next(iter(one.alters))}"
                yield f"mod {who} {one.value:+} {_quoted(one.name)}{scope}{stage.lasting(one)}"


def _holds(stage: Stage) -> Iterator[str]:
    for hold in stage.wanted.holds:
        if hold.holder in stage.typed and hold.victim in stage.typed:
            part = f" @{hold.parts[0]}" if hold.parts else ""
            yield f"hold {stage.typed[hold.holder]} {stage.typed[hold.victim]} {hold.control}{part}"


def _ground(stage: Stage) -> Iterator[str]:
    for who, typed in stage.typed.items():
        penalty, dr = maneuvers.cover(stage.wanted, who)
        if penalty or dr:
            yield f"cover {typed} -{-penalty}{f' dr {dr}' if dr else ''}"
    foes: dict[tuple[str, int], list[str]] = {}
    for distance in stage.wanted.distances:
        if distance.kept is not None and all(who in stage.typed for who in distance.pair):
            one, other = sorted(distance.pair, key=lambda who: not stage.wanted.characters[who].pc)
            foes.setdefault((one, distance.kept), []).append(stage.typed[other])
    for (one, yards), others in foes.items():
        yield f"range {stage.typed[one]} {' '.join(others)} {yards}yd"


_WRITERS: tuple[Callable[[Stage], Iterator[str]], ...] = (
    _cast, _fight, _pools, _bearing, _modifiers, _holds, _ground,
)  # fmt: skip


def _lacking(wanted: tuple[Effect, ...], got: tuple[Effect, ...]) -> list[str]:
    """Shock, stances and maneuvers would be gone within a turn."""
    have = [(one.kind, key(one.name), one.alters) for one in got]
    lasting = (one for one in wanted if not one.passing and one.kind not in _BRIEF)
    return [one.name for one in lasting if (one.kind, key(one.name), one.alters) not in have]


def _missed(stage: Stage) -> Iterator[str]:
    wanted, got = stage.wanted, stage.play.state
    yield from (f"the scene's {name}" for name in _lacking(wanted.scene, got.scene))
    for npc in stage.npcs:
        again = stage.rehearsed(npc.id)
        lost = [f"lost {pool}" for pool, n in npc.lost.items() if again.lost.get(pool) != n]
        lost += ["spent shots"] if npc.spent else []
        yield from (f"{npc.name}'s {x}" for x in (*lost, *_lacking(npc.effects, again.effects)))
    for hold in wanted.holds:
        same = got.hold(*(stage.stand_in.get(who, "") for who in (hold.holder, hold.victim)))
        whose = f"{wanted.name(hold.holder)}'s hold on {wanted.name(hold.victim)}"
        if same is None:
            yield whose
        else:
            yield from (f"{whose}'s {part}" for part in hold.parts if part not in same.parts)
    if wanted.fight and not got.fight:
        yield "the fight"


def staged(play: Play, name: str, title: str) -> tuple[Encounter, list[str]]:
    """The encounter, and what of the stage it leaves out."""
    stage = Stage(play)
    for writer in _WRITERS:
        for line in writer(stage):
            stage.write(line)
    if not stage.lines:
        raise Refusal("The stage is empty: no NPC is in play, and the scene has no modifier.")
    if len(stage.lines) > limits.ENCOUNTER_LINES:
        raise Refusal(f"That would take more than {limits.ENCOUNTER_LINES} lines.")
    return Encounter(name, tuple(stage.lines), title, sheets=stage.sheets), list(_missed(stage))
