"""The events by which spells begin, are kept up and end. Each is about one who bears a spell."""

from typing import Literal

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.limits import Seconds, Total
from rules.log.effects import begun, ended
from rules.log.event import Event, Sight
from rules.log.folding import changed, character_in
from rules.log.state import State
from rules.sheet.effect import Effect

# No id has a slash in it.
_GONE = "/"


def as_felt(spell: Effect) -> Effect:
    """An NPC's spell as the PC who bears it knows it: no caster, no cost and no end."""
    return Effect(spell.name, "spell", spell.alters)


def orphaned(state: State) -> State:
    """A spell outlasts a spawned caster who has left, but is not the next one's of that number."""
    for who, character in state.characters.items():
        if any(x.caster and x.caster not in state.characters for x in character.effects):
            known = ("", *state.characters)
            effects = (
                x if x.caster in known else replace(x, caster=_GONE) for x in character.effects
            )
            state = changed(state, who, effects=tuple(effects))
    return state


class SpellBegan(Event, frozen=True, tag="spell"):
    who: str
    effect: Effect
    # With 0, time does not end it.
    lasts: Seconds = 0

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        return begun(state, self.who, replace(self.effect, secret=self.secret), self.lasts)

    def shown(self, sight: Sight) -> Event | None:
        if sight.knows(self.effect.caster):
            return super().shown(sight)
        return SpellBegan(self.who, as_felt(self.effect)) if sight.knows(self.who) else None


class SpellKept(Event, frozen=True, tag="spell kept"):
    """Its end is put off by so many seconds, if it is still on."""

    who: str
    name: str
    caster: str
    seconds: Total

    AUDIENCE = "table"

    def kept(self, state: State) -> Effect | None:
        borne = character_in(state, self.who).of_kind("spell")
        return next((x for x in borne if (x.name, x.caster) == (self.name, self.caster)), None)

    def fold(self, state: State) -> State:
        if (old := self.kept(state)) is None or old.ends is None:
            return state
        new = replace(old, ends=old.ends + self.seconds)
        effects = state.characters[self.who].effects
        return changed(state, self.who, effects=tuple(new if x is old else x for x in effects))

    def shown(self, sight: Sight) -> Event | None:
        return super().shown(sight) if sight.knows(self.caster) else None


class SpellEnded(Event, frozen=True, tag="spell ended"):
    who: str
    name: str
    caster: str
    how: Literal["lapsed", "cleared", "thrown"] = "cleared"

    AUDIENCE = "table"

    def fold(self, state: State) -> State:
        # The clock's own fold ends one that lapses, and will not if that time is undone.
        return state if self.how == "lapsed" else ended(state, self.who, self.name, "spell")

    def shown(self, sight: Sight) -> Event | None:
        if self.caster and sight.knows(self.caster):
            return super().shown(sight)
        return replace(self, caster="") if sight.knows(self.who) else None


def repeat_mark(spell: str, subject: str) -> str:
    return f"day:{spell}:on:{subject}"


class HealingTried(Event, frozen=True, tag="healing tried"):
    """One more try today with this spell on this subject."""

    who: str
    spell: str
    subject: str

    AUDIENCE = "gm"

    def fold(self, state: State) -> State:
        marks, mark = character_in(state, self.who).marks, repeat_mark(self.spell, self.subject)
        return changed(state, self.who, marks=marks | {mark: marks.get(mark, ZERO) + 1})
