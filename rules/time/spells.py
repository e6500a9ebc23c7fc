"""Spells as time passes: each that is about to run out is offered to its caster, once."""

from collections.abc import Iterator
from functools import partial

from rules.fights.events import TurnBegan
from rules.log.rolled import Ruled
from rules.log.state import State
from rules.log.steps import Step
from rules.magic import energy, upkeep
from rules.magic.asking import ask, energy_in
from rules.names import key
from rules.play.answers import Question
from rules.play.play import Play
from rules.play.spells import SpellOn, spells_on
from rules.telling.rows import short_name
from rules.time.passage import Due, Passage
from rules.units import duration_text

# These hold a night's sleep, through which no one keeps a spell up.
_OVERNIGHT = ("recover", "day")
_NO = "no"


def _step(spell: SpellOn) -> str:
    return Step.UPKEEP.of(f"{spell.effect.caster}:{key(spell.effect.name)}:{spell.bearers[0]}")


def _keepable(state: State) -> list[SpellOn]:
    spells = spells_on(state) if state.timing else []
    able = {who for who, c in state.characters.items() if c.in_time and not c.down}
    return [spell for spell in spells if spell.keepable and spell.effect.caster in able]


def _runs_out(play: Play, spell: SpellOn) -> str:
    caster, name = spell.effect.caster, spell.effect.name
    others = [short_name(play.state, who) for who in spell.bearers if who != caster]
    on = f" on {', '.join(others)}" if others else ""
    return f"{short_name(play.state, caster)}'s {name}{on} runs out."


def _cost(play: Play, spell: SpellOn) -> int | None:
    """For one duration. None if they let it go, rather than say what the sheet does not."""
    if spell.casting.upkeep is not None:
        return spell.casting.upkeep
    step = _step(spell)
    if play.revisions is not None:
        old = play.recorded.get(play.step(step))
        return old.given.total if old else None
    if play.manner != "asking" and not play.answer(step).choice:
        return None
    prompt = f'{_runs_out(play, spell)} Its upkeep is "{spell.casting.upkeep_words}". How much?'
    full = ask(play, step, prompt, lambda w: None if w.keyword(_NO) else energy_in(w), _NO)
    return None if full is None else upkeep.upkeep_at(play, spell, full)


def _agreed(play: Play, spell: SpellOn, prompt: str) -> bool:
    """`do` lets it lapse, and a fix keeps to what was said."""
    step = play.step(_step(spell))
    if play.revisions is not None:
        return step in play.recorded
    if play.manner == "asking" and step not in play.answers:
        question = Question(step, prompt, kind="confirm", who=spell.effect.caster, usual=_NO)
        question.secret = spell.effect.secret
        raise question
    return play.answer(_step(spell)).choice == "yes"


def _offer(play: Play, spell: SpellOn, times: int) -> None:
    """For so many more durations, or as many of them as they can pay for."""
    caster, pool = spell.effect.caster, spell.casting.pool
    if (cost := _cost(play, spell)) is None:
        return
    if not (times := min(times, energy.available(play, caster, pool) // cost) if cost else times):
        return
    price = energy.price_text(energy.shares(play, caster, pool, cost * times))
    span = duration_text(times * spell.casting.lasts)
    prompt = f"{_runs_out(play, spell)} Keep it up for {span} more, at {price}?"
    if spell.casting.upkeep is None or _agreed(play, spell, prompt):
        play.log(Ruled(play.step(_step(spell)), "upkeep", "value", value=cost))
        upkeep.keep_up(play, spell, cost, pool, times)


def _near_its_end(passage: Passage, spell: SpellOn, times: int) -> None:
    passage.counts[_step(spell)] += 1
    if spell in _keepable(passage.play.state):
        _offer(passage.play, spell, times)


def due(passage: Passage) -> Iterator[Due]:
    """Time stops just short of the end, and one answer serves for the rest of the passage."""
    state, end = passage.play.state, passage.began + passage.seconds
    for spell in _keepable(state) if passage.seconds and passage.spent not in _OVERNIGHT else ():
        ends, awake = spell.effect.ends or 0, spell.effect.caster not in passage.asleep
        if ends <= end and awake and not passage.counts[_step(spell)]:
            times = (end - ends) // spell.casting.lasts + 1
            yield Due(max(state.clock, ends - 1), partial(_near_its_end, passage, spell, times))


def before_a_turn(play: Play, turn: TurnBegan) -> None:
    if spells := _keepable(play.state):
        left = {_step(spell) for spell in spells_on(turn.fold(play.state))}
        for spell in spells:
            if _step(spell) not in left:
                _offer(play, spell, 1)
