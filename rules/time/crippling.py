"""How long a crippling lasts, which is rolled once the fight is over and time goes on."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.character import traits
from rules.dice import Dice
from rules.health import pools
from rules.log.effects import EffectBegan
from rules.log.state import Character
from rules.sheet.effect import Effect
from rules.time.passage import Due, Passage
from rules.time.recovery import PHYSICIAN, best_at
from rules.units import DAY

MONTH = 30 * DAY


def unjudged(character: Character) -> list[Effect]:
    """No one cares how long a nameless guard will limp."""
    if character.origin == "spawned":
        return []
    open_ended = (x for x in character.of_kind("condition") if x.until == "cleared" and not x.ends)
    return [x for x in open_ended if x.name.startswith("crippled ")]


def _months(passage: Passage, who: str) -> int:
    state = passage.play.state
    treated = passage.physician or best_at(state, PHYSICIAN, trained=True, besides=who)
    less = min(3, max(0, state.book.settings.tech_level - 4)) if treated else 0
    label = "months crippled, with a physician," if less else "months crippled"
    return max(1, passage.throw("months", who, Dice(1, -less), label))


def _judge(passage: Passage, who: str, crippling: Effect) -> None:
    play = passage.play
    passage.counts[f"judged {who} {crippling.name}"] += 1
    own = traits.healing_bonus(play.profile(who))
    result = passage.roll("cripple", who, crippling.name, own, counts_as=["crippling"], asks=True)
    if result is None:
        return
    fresh = replace(crippling, since=0)
    if result.success and "HP" not in play[who].lost:
        pools.condition(play, who, crippling.name, on=False)
    elif result.success or result.critical:
        play.log(EffectBegan(replace(fresh, until="healed" if result.success else "never"), who))
    else:
        play.log(EffectBegan(fresh, who, MONTH * _months(passage, who)))


def due(passage: Passage) -> Iterator[Due]:
    state = passage.play.state
    if state.fight or not state.keeps_time or not passage.seconds:
        return
    for character in passage.living:
        for crippling in unjudged(character):
            if not passage.counts[f"judged {character.id} {crippling.name}"]:
                yield Due(state.clock, partial(_judge, passage, character.id, crippling))


def note_unjudged(passage: Passage) -> None:
    if any(map(unjudged, passage.living)):
        passage.play.remarks.append("How long each crippling lasts is rolled when time next passes")
