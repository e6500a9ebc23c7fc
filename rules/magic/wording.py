"""Spells beginning, being kept up and ending."""

from rules.log.spells import SpellBegan, SpellEnded, SpellKept
from rules.play.spells import bonuses_text
from rules.telling.narrator import Narrator, tells
from rules.units import duration_text


def _on(narrator: Narrator, event: SpellKept | SpellEnded) -> str:
    return f" on {narrator.short(event.who)}" if event.who != event.caster else ""


@tells(SpellBegan)
def _began(narrator: Narrator, event: SpellBegan) -> None:
    spell = event.effect
    span = f" for {duration_text(event.lasts)}" if event.lasts else ""
    if spell.casting and spell.casting.damage:
        narrator.add(f" has {spell.name} ready{span}", event.who, spell.casting.damage)
    else:
        has = f"has {spell.name} on" if event.who == spell.caster else f"is under {spell.name}"
        narrator.add(f" {has}{span}", event.who, bonuses_text(spell))


@tells(SpellKept)
def _kept(narrator: Narrator, event: SpellKept) -> None:
    span = duration_text(event.seconds)
    narrator.add(f" keeps up {event.name}{_on(narrator, event)} for {span} more", event.caster)


@tells(SpellEnded)
def _ended(narrator: Narrator, event: SpellEnded) -> None:
    if event.how != "thrown":
        over = "is over" if event.how == "lapsed" else "is ended"
        narrator.add(f": {event.name} {over}", event.who)
