"""A spell's casting time in a fight, counted in turns of Concentrate."""

from rules.book.catalogue import Skill
from rules.book.conditions import CONCENTRATE
from rules.language.matching import Name, Names
from rules.language.phrases import typed_name
from rules.language.words import Words
from rules.log.state import State
from rules.magic.order import Order
from rules.play import maneuvers
from rules.play.play import Play
from rules.play.spells import charges


def spell_in_mind(state: State, who: str) -> Skill | None:
    """The spell that their Concentrate names, as `cast` would read it."""
    taken, skills = maneuvers.taken(state, who, CONCENTRATE), state.profile(who).skills
    names = Names(Name(skill.id, skill.name) for skill in skills.values() if skill.spell)
    words = Words(taken.note if taken else "")
    words.keyword("on")
    found = words.matches(names)
    return skills[found[0].name.value] if len(found) == 1 else None


def spent_this_turn(state: State, who: str) -> bool:
    taken = maneuvers.taken(state, who, CONCENTRATE)
    return taken is not None and state.turn == who and taken.until == "next turn end"


def turn_reached(state: State, who: str, spell: Skill) -> int:
    """Which turn of its casting this one is. A Concentrate that names nothing serves for any."""
    taken = maneuvers.taken(state, who, CONCENTRATE)
    if taken is None or (taken.note and spell_in_mind(state, who) != spell):
        return 1
    return taken.turns if spent_this_turn(state, who) else taken.turns + 1


def count_turns(play: Play, order: Order) -> None:
    """A cast that comes too soon is still made, as it always was."""
    who, name = order.who, order.spell.name
    if not play.state.fight or order.line.kind == "blocking":
        return
    needed, reached = order.seconds(play) or 1, turn_reached(play.state, who, order.spell)
    if reached < needed:
        play.remarks.append(
            f"{name} takes {needed} turns, and this is turn {reached}: "
            f"`concentrate {typed_name(who)} {name}` spends one"
        )
    for held in charges(play.state, who):
        if held.casting.thrown and held.effect.name != name:
            play.remarks.append(f"No other spell can be cast while {held.effect.name} is held")
