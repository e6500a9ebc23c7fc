"""Missed sleep, for campaigns whose settings have it."""

from collections.abc import Iterator
from functools import partial

from rules.character.weapons import attribute_ability
from rules.log.effects import Tallied
from rules.log.state import Character
from rules.log.tallies import AWAKE, SLEEP_FP, SLEPT, UP
from rules.play import status
from rules.time.passage import Due, Passage
from rules.units import DAY, HOUR

_NIGHT, _WAKING_DAY, _TIRES_EVERY, _DOZES_EVERY = 8 * HOUR, 16 * HOUR, 4 * HOUR, 2 * HOUR
# Two sleeps that are parted by no more than a watch count as one.
_WATCH = 4 * HOUR
# A longer `time` is taken to have had its nights' sleep.
_LONGEST_VIGIL = 3 * DAY


def _has_nights(passage: Passage) -> bool:
    """Whether everyone sleeps as usual in the course of it."""
    if passage.spent in ("day", "study"):
        return True
    return passage.seconds > _LONGEST_VIGIL if passage.spent == "time" else passage.seconds >= DAY


def _sleepers(passage: Passage) -> list[Character]:
    """The PCs who need sleep, if the campaign counts it."""
    play = passage.play
    party = play.state.party if play.book.settings.missed_sleep and passage.seconds else []
    return [pc for pc in party if not play.profile(pc.id).trait_level("Doesn't Sleep")]


def _up(passage: Passage) -> list[Character]:
    if _has_nights(passage):
        return []
    return [pc for pc in _sleepers(passage) if pc.id not in passage.asleep and not pc.down]


def stay_up(passage: Passage, seconds: int) -> None:
    for pc in _up(passage):
        passage.play.log(Tallied(pc.id, {AWAKE: seconds, UP: seconds}, adds=True))


def _drowsy(passage: Passage, who: str) -> bool:
    most = status.pool(passage.play.state, who, "FP")[1]
    return 2 * passage.play[who].tallies.get(SLEEP_FP, 0) >= most


def _tire(passage: Passage, who: str) -> None:
    play, was_drowsy = passage.play, _drowsy(passage, who)
    passage.change(who, "FP", -1, "missed sleep")
    if play[who].tallies.get(SLEEP_FP, 0) < play[who].lost.get("FP", 0):
        play.log(Tallied(who, {SLEEP_FP: 1}, adds=True))
    if _drowsy(passage, who) and not was_drowsy:
        play.say(f"{play.name(who)} is drowsy, and rolls Will for every 2 hours of `rest`")


def _doze(passage: Passage, who: str) -> None:
    play = passage.play
    will = attribute_ability(play.profile(who), "WILL")
    result = passage.roll("doze", who, "staying awake", ability=will)
    if result and not result.success:
        passage.asleep[who] = play.state.clock
        play.say(f"{play.name(who)} falls asleep")


def due(passage: Passage) -> Iterator[Due]:
    clock = passage.play.state.clock
    for pc in _up(passage):
        over = pc.tallies.get(AWAKE, 0) - _WAKING_DAY
        wait = 1 - over if over <= 0 else _TIRES_EVERY - over % _TIRES_EVERY
        yield Due(clock + wait, partial(_tire, passage, pc.id))
        if pc.id in passage.resting and _drowsy(passage, pc.id):
            yield Due(passage.next_of(passage.began, _DOZES_EVERY), partial(_doze, passage, pc.id))


def _restored(slept: int) -> int:
    return 0 if slept < _NIGHT else 1 + (slept - _NIGHT) // HOUR


def wake(passage: Passage) -> None:
    """Settle what the passage's sleep was worth."""
    play = passage.play
    for pc in _sleepers(passage):
        earlier = pc.tallies.get(SLEPT, 0) if pc.tallies.get(UP, 0) <= _WATCH else 0
        if pc.id in passage.asleep:
            slept = earlier + play.state.clock - passage.asleep[pc.id]
        elif _has_nights(passage):
            earlier, slept = 0, _NIGHT * max(1, passage.seconds // DAY)
        else:
            continue
        awake = min(pc.tallies.get(AWAKE, 0), 2 * max(0, _NIGHT - slept))
        owed = pc.tallies.get(SLEEP_FP, 0)
        back = min(owed, _restored(slept) - _restored(earlier))
        play.log(Tallied(pc.id, {AWAKE: awake, UP: 0, SLEPT: slept, SLEEP_FP: owed - back}))
        if back:
            passage.change(pc.id, "FP", back, "sleep")
