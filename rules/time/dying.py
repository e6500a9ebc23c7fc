"""Those who are down: waking, sinking, and mortal wounds."""

from collections.abc import Iterator
from functools import partial

from rules.book.conditions import DEAD, MORTAL, UNCONSCIOUS
from rules.health import pools
from rules.log.clock import COMING_ROUND
from rules.log.state import Character, State
from rules.log.tallies import STABLE
from rules.play import status
from rules.sheet.effect import Effect
from rules.time.passage import Due, Passage
from rules.time.regaining import hp_reached
from rules.units import HOUR, MINUTE

_MORTAL_EVERY, _SINKING_EVERY = 30 * MINUTE, 12 * HOUR


def _open_ended(character: Character, name: str) -> Effect | None:
    """A condition that was given a duration simply lasts that long."""
    found = (x for x in character.of_kind("condition") if x.name == name and x.ends is None)
    return None if DEAD in character.conditions else next(found, None)


def near_death(state: State, who: str) -> bool:
    left, most = status.pool(state, who, "HP")
    return left <= -most


def _waking_every(state: State, who: str) -> int:
    if near_death(state, who):
        return _SINKING_EVERY
    return COMING_ROUND if status.pool(state, who, "HP")[0] > 0 else HOUR


def pull_through(passage: Passage, who: str) -> None:
    pools.condition(passage.play, who, MORTAL, on=False)
    pools.condition(passage.play, who, UNCONSCIOUS)


def _linger(passage: Passage, who: str) -> None:
    if not _open_ended(passage.play[who], MORTAL):
        return
    result = passage.roll("mortal", who, "mortal wound", counts_as=["death"], asks=True)
    if result and not result.success:
        pools.condition(passage.play, who, DEAD)
    elif result and result.critical:
        pull_through(passage, who)


def _mend(passage: Passage, who: str) -> None:
    if _open_ended(passage.play[who], MORTAL) and not near_death(passage.play.state, who):
        pull_through(passage, who)


def _stir(passage: Passage, who: str) -> None:
    play, out = passage.play, _open_ended(passage.play[who], UNCONSCIOUS)
    if out is None or MORTAL in play[who].conditions:
        return
    every, lain = _waking_every(play.state, who), play.state.clock - out.since
    if lain % every or status.pool(play.state, who, "FP")[0] <= 0:
        return
    if every == COMING_ROUND:
        # The clock's fold wakes all but those whom these very minutes have made able.
        pools.condition(play, who, UNCONSCIOUS, on=False)
    elif not play.state.keeps_time:
        return
    elif every == HOUR or lain == every:
        result = passage.roll("wake", who, "waking", counts_as=["waking"])
        if result and result.success:
            pools.condition(play, who, UNCONSCIOUS, on=False)
    else:
        result = passage.roll("mortal", who, "sinking", counts_as=["death"], asks=True)
        if result and not result.success:
            pools.condition(play, who, DEAD)


def _next_stirring(passage: Passage, character: Character, out: Effect) -> int | None:
    state, who = passage.play.state, character.id
    every = _waking_every(state, who)
    at = passage.next_of(out.since, every)
    if not state.keeps_time:
        rested = who in passage.resting or status.pool(state, who, "FP")[0] > 0
        return at if every == COMING_ROUND and rested else None
    treated = every == _SINKING_EVERY and character.tallies.get(STABLE)
    return None if treated and at > out.since + every else at


def due(passage: Passage) -> Iterator[Due]:
    state = passage.play.state
    for character in (c for c in passage.living if c.down):
        who, (left, most) = character.id, status.pool(state, character.id, "HP")
        # Regeneration may carry them out of one plight and into a lesser, between two rolls.
        if better := hp_reached(passage, who, (1 - most if left <= -most else 1) - left):
            yield Due(max(better, state.clock + 1), partial(_mend, passage, who))
        if wound := _open_ended(character, MORTAL):
            if state.keeps_time:
                at = passage.next_of(wound.since, _MORTAL_EVERY)
                yield Due(at, partial(_linger, passage, who))
        elif MORTAL not in character.conditions and (out := _open_ended(character, UNCONSCIOUS)):
            stirs = _next_stirring(passage, character, out)
            if stirs is not None:
                yield Due(stirs, partial(_stir, passage, who))


def note_unrolled(passage: Passage) -> None:
    """A campaign that keeps no time is asked for no dice, but is told what it passes over."""
    play = passage.play
    for character in (c for c in passage.living if c.pc):
        who, every = character.id, _waking_every(play.state, character.id)
        if _open_ended(character, MORTAL) and passage.seconds >= _MORTAL_EVERY:
            play.remarks.append(f"{play.name(who)}'s mortal wound was not rolled for; `time` does")
        elif _open_ended(character, UNCONSCIOUS) and passage.seconds >= every > COMING_ROUND:
            play.remarks.append(f"{play.name(who)} did not roll to wake; `time` makes those rolls")
