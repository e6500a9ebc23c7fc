"""Bleeding, for campaigns whose settings have it."""

from collections.abc import Iterator
from functools import partial

from rules.book.conditions import DEAD
from rules.health import pools
from rules.health.events import Wounded
from rules.log.effects import Tallied
from rules.log.tallies import CLOTTING
from rules.play.play import Play
from rules.time.passage import Due, Passage
from rules.units import MINUTE

BLEEDING = "bleeding"
_BLOODY = ("cut", "imp", "pi")
_CLOTS_AT = 3


def _clotting(play: Play, who: str, successes: int) -> None:
    if play[who].tallies.get(CLOTTING, 0) != successes:
        play.log(Tallied(who, {CLOTTING: successes}))


def start(play: Play, wounds: list[Wounded]) -> None:
    for wound in wounds if play.book.settings.bleeding else ():
        who = wound.who
        bleeds = wound.injury > 0 and wound.type.rstrip("+-") in _BLOODY
        if bleeds and DEAD not in play[who].conditions and not play.profile(who).has("no blood"):
            _clotting(play, who, 0)
            pools.condition(play, who, BLEEDING)


def stop(play: Play, who: str) -> None:
    if BLEEDING in play[who].conditions:
        pools.condition(play, who, BLEEDING, on=False)
        _clotting(play, who, 0)


def _bleed(passage: Passage, who: str) -> None:
    play = passage.play
    if BLEEDING not in play[who].conditions or DEAD in play[who].conditions:
        return
    own = [(-(play[who].lost.get("HP", 0) // 5), "wounds")]
    if (result := passage.roll("bleed", who, BLEEDING, own, counts_as=[BLEEDING])) is None:
        return
    successes = play[who].tallies.get(CLOTTING, 0) + 1 if result.success else 0
    if not result.success:
        passage.change(who, "HP", -3 if result.critical else -1, BLEEDING)
    if result.success and (result.critical or successes >= _CLOTS_AT):
        stop(play, who)
    else:
        _clotting(play, who, successes)


def due(passage: Passage) -> Iterator[Due]:
    for character in passage.living if passage.play.book.settings.bleeding else ():
        for wound in (x for x in character.of_kind("condition") if x.name == BLEEDING):
            yield Due(passage.next_of(wound.since, MINUTE), partial(_bleed, passage, character.id))
