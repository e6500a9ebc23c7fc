"""The lines by which the panes reach spells. Give them the GM's state only."""

from collections.abc import Iterator

from rules.character.spellbook import is_missile
from rules.language.phrases import typed_name
from rules.log.state import State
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
