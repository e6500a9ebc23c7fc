"""The lines by which the panes reach spells. Give them the GM's state only."""

from collections.abc import Iterator

from rules.character.spellbook import is_missile
from rules.character.weapons import skill_ability
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.magic.concentration import spell_in_mind, spent_this_turn, turn_reached
from rules.magic.energy import casting_time
from rules.names import key
from rules.play.spells import SpellOn, spells_on
from rules.sheet.sheet import SkillLine
from rules.telling.rows import short_name


def wants_a_subject(line: SkillLine) -> str:
    """The word that names a spell's subject, where it is usually cast on someone."""
    if is_missile(line):
        return ""
    return "vs" if line.resisted else "at" if line.heals or line.gives else ""


def _named(spell: SpellOn) -> str:
    one = spell.effect
    return f'{typed_name(one.caster)} "{key(one.name)}" at {typed_name(spell.bearers[0])}'


def for_caster(state: State, who: str) -> Iterator[tuple[str, str]]:
    """Each label with its line."""
    for spell in spells_on(state, who):
        on = "" if who in spell.bearers else f" on {short_name(state, spell.bearers[0])}"
        if spell.keepable:
            yield f"Maintain {spell.effect.name}{on}", f"maintain {_named(spell)}"
        yield f"End {spell.effect.name}{on}", f"clear {_named(spell)}"


def in_casting(state: State, who: str) -> tuple[str, str, str] | None:
    """For one who concentrates on a spell: the keys for this turn, their label and their line."""
    if (spell := spell_in_mind(state, who)) is None or spent_this_turn(state, who):
        return None
    profile, reached = state.profile(who), turn_reached(state, who, spell)
    line, ability = profile.line(spell), skill_ability(profile, spell)
    if ability and line.time and not (line.time_each or is_missile(line)):
        needed = casting_time(line.time, ability.level)
        if reached < needed:
            return (
                "c",
                f"{spell.name}, turn {reached} of {needed}",
                f"concentrate {typed_name(who)}",
            )
    if subject := wants_a_subject(line):
        return f"cast {spell.name} {subject} WHO", "", ""
    return "c", f"cast {spell.name}", f'cast {typed_name(who)} "{key(spell.name)}"'
