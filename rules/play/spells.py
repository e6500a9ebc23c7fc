"""The spells that are on just now."""

from typing import Literal, NamedTuple

from rules.log.spells import SpellEnded
from rules.log.state import State
from rules.play.clock import time_left
from rules.sheet.effect import Casting, Effect


class SpellOn(NamedTuple):
    """One casting. Only an area has several bearers."""

    effect: Effect
    bearers: tuple[str, ...]

    @property
    def casting(self) -> Casting:
        return self.effect.casting or Casting()

    @property
    def counts(self) -> bool:
        """Whether it is -1 to its caster's other spells."""
        return self.effect.ends is not None and not self.casting.thrown

    @property
    def keepable(self) -> bool:
        return self.counts and (self.casting.upkeep is not None or bool(self.casting.upkeep_words))

    def endings(self, how: Literal["lapsed", "cleared", "thrown"]) -> list[SpellEnded]:
        one = self.effect
        return [
            SpellEnded(who, one.name, one.caster, how, secret=one.secret) for who in self.bearers
        ]


def spells_on(state: State, caster: str | None = None) -> list[SpellOn]:
    """Everyone's, unless a caster is named."""
    found: dict[tuple[str, str, str], SpellOn] = {}
    for who, character in state.characters.items():
        for one in character.effects:
            if one.kind == "spell" and caster in (None, one.caster):
                which = one.caster, one.name, "" if one.casting and one.casting.area else who
                found[which] = SpellOn(
                    one, (*(found[which].bearers if which in found else ()), who)
                )
    return list(found.values())


def charges(state: State, who: str) -> list[SpellOn]:
    """The missiles and jets that they have ready to attack with."""
    borne = (SpellOn(one, (who,)) for one in state.characters[who].of_kind("spell"))
    return [spell for spell in borne if spell.casting.damage]


def bonuses_text(spell: Effect) -> str:
    return ", ".join(f"{n:+} {'DR' if what == 'dr' else what}" for what, n in spell.alters.items())


def spell_text(state: State, spell: Effect) -> str:
    """For the roster: `Shield +2 45s`, or `Fireball 3d`."""
    amounts = dict.fromkeys(f"{amount:+}" for amount in spell.alters.values())
    dice = spell.casting.damage.partition(" ")[0] if spell.casting else ""
    return " ".join(filter(None, (spell.label, "/".join(amounts), dice, time_left(state, spell))))
