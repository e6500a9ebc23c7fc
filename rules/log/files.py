"""What the files said, logged ahead of the first entry that rests on it."""

from decimal import Decimal
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.settings import Setup
from rules.character.profile import profile_of
from rules.log.account import carried
from rules.log.event import FORMAT, Event
from rules.log.folding import Contradiction, paid
from rules.log.state import Character, State
from rules.sheet.build import Build
from rules.sheet.sheet import Sheet


class SetupRead(Event, frozen=True, tag="setup"):
    format: Annotated[int, Meta(ge=1, le=FORMAT)]
    setup: Setup

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        return replace(state, setup=self.setup)


class SkillsRead(Event, frozen=True, tag="catalogue"):
    skills: tuple[Skill, ...]

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        return replace(state, skills=state.skills | {skill.id: skill for skill in self.skills})


def _hurt(lost: dict[str, int], before: dict[str, int], sheet: Sheet) -> dict[str, int]:
    """An edit of what they brought with them moves each pool by the difference."""
    now = sheet.carried.lost
    moved = {n: lost.get(n, 0) + now.get(n, 0) - before.get(n, 0) for n in before | now}
    return {name: short for name, short in (lost | moved).items() if short > 0}


class SheetRead(Event, frozen=True, tag="sheet"):
    who: str
    sheet: Sheet
    # In format 1, an edit made no difference to anything that `set` had changed.
    beneath: bool = False

    AUDIENCE = "gm"

    def _edited(self, state: State, build: Build) -> Build:
        def moved(attribute: str) -> Decimal:
            sheets = (build.joined, self.sheet)
            was, now = (profile_of(state.book, s).levels.get(attribute, ZERO) for s in sheets)
            return now - was

        return build.edited(self.sheet, moved)

    def fold(self, state: State) -> State:
        if state.setup is None:
            raise Contradiction("has a sheet before the campaign's setup")
        sheet, old = self.sheet, state.characters.get(self.who)
        pc = sheet.kind == "pc"
        new = Character(self.who, Build(sheet), "in" if pc else "off")
        if old:
            presence = "in" if pc and old.presence == "off" else old.presence
            build = (
                replace(old.build, joined=sheet) if self.beneath else self._edited(state, old.build)
            )
            new = replace(old, build=build, presence=presence, origin="file")
        was = old.build.joined if old else None
        new = replace(new, lost=_hurt(new.lost, was.carried.lost if was else {}, sheet))
        state = replace(state, characters=state.characters | {self.who: new})
        return paid(state, self.who, carried(new.account, was, sheet))
