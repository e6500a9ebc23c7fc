"""One explosion: a single roll of damage that thins with distance, and its fragments."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil

from msgspec.structs import replace

from rules.book.bodies import RANDOM, TORSO
from rules.dice import THREE_D, Damage, Dice
from rules.health import parts, wounds
from rules.health.events import Caught, Exploded
from rules.health.harm import Wound, wound
from rules.health.injury import Blow
from rules.log.steps import Step
from rules.play import status
from rules.play.play import Play
from rules.success import judge
from rules.tables import POSTURES, range_modifier
from rules.telling.rows import short_name

FRAGMENTS = "fragments"
_FRAGMENT_SKILL, _MARGIN_A_HIT = 15, 3
_BLAST_YARDS, _FRAGMENT_YARDS = 2, 5


def bursts(damage: Damage | None) -> bool:
    return damage is not None and (damage.explosive or damage.fragments is not None)


def _dice_in(dice: Dice) -> int:
    """`6dx2` is twelve dice, and a bare number is as many as would average it."""
    return dice.count * dice.times if dice.count else ceil(Fraction(2 * dice.adds, 7))


def blast_reach(damage: Damage) -> int:
    return _BLAST_YARDS * _dice_in(damage.dice) if damage.explosive else 0


def fragment_reach(damage: Damage) -> int:
    return _FRAGMENT_YARDS * _dice_in(damage.fragments) if damage.fragments else 0


def reach(damage: Damage) -> int:
    return max(blast_reach(damage), fragment_reach(damage))


def _exposed(damage: Damage, yards: int) -> bool:
    return damage.fragments is not None and yards <= fragment_reach(damage)


def _fragment_target(play: Play, who: str, yards: int) -> int:
    posture = POSTURES[play[who].posture].target
    return _FRAGMENT_SKILL + range_modifier(yards) + posture + play.profile(who).sheet.sm


def forecast(play: Play, damage: Damage, near: Mapping[str, int]) -> str:
    """`Blast 8d [2d] cr ex: Ivo all, fragments on 15; Mara 1/12, fragments on 13`"""
    told = []
    for who, yards in near.items():
        share = [f"1/{3 * yards}" if yards else "all"] if yards <= blast_reach(damage) else []
        if _exposed(damage, yards):
            share.append(f"fragments on {_fragment_target(play, who, yards)}")
        told.append(f"{short_name(play.state, who)} {', '.join(share) or 'out of reach'}")
    return f"Blast {damage}: {'; '.join(told)}"


def _fragment_hits(play: Play, who: str, yards: int) -> int:
    target = _fragment_target(play, who, yards)
    label = f"{FRAGMENTS} at {play.name(who)}, on {target} or less:"
    if (total := play.throw(FRAGMENTS, THREE_D, label, who=who)) is None:
        return 0
    result = judge(total, target, "test")
    hits = 1 + max(0, result.margin) // _MARGIN_A_HIT if result.success else 0
    return hits if yards else max(1, hits)


def _fragments(play: Play, who: str, blow: Blow, hits: int) -> list[Wound]:
    found = []
    for number in range(1, hits + 1):
        assert blow.damage.fragments
        with play.part_of(f"fragment {number}", ("blast", FRAGMENTS)):
            part = parts.random_part(play, who, RANDOM)
            piece = Blow(Damage(blow.damage.fragments, "cut"), part, knockback=False, waits=False)
            found.append(wound(play, who, replace(piece, weapon=blow.weapon, bane=blow.bane)))
    return found


def _share(blow: Blow, yards: int, struck: bool) -> Blow:
    """A location, a critical hit and the GM's own DR or injury are for whoever was struck."""
    if struck:
        return blow
    damage = replace(blow.damage, divisor=Fraction(1)) if yards else blow.damage
    plain = Blow(damage, TORSO, by=blow.by, weapon=blow.weapon, bane=blow.bane)
    return replace(plain, rolled=blow.rolled, thinned=max(1, 3 * yards))


def explode(play: Play, blow: Blow, near: Mapping[str, int], struck: str = "") -> None:
    """The dice are the blast's, each one's roll for fragments, and then each one's wounds."""
    damage = blow.damage
    caught = {who: yards for who, yards in near.items() if yards <= reach(damage)}
    play.foretell(lambda: forecast(play, damage, near))
    rolled: int | None = damage.dice.adds
    if caught and damage.dice.count:
        rolled = play.throw(Step.EFFECT, damage.dice, f"damage {damage}", by=blow.by, asks=True)
    play.log(Exploded(str(damage), len(caught)))
    for who in (who for who in near if who not in caught):
        play.log(Caught(who, near[who], reached=False))
    hits = dict.fromkeys(caught, 0)
    for who in (who for who, yards in caught.items() if _exposed(damage, yards)):
        with play.part_of(who, (who, "blast")):
            hits[who] = _fragment_hits(play, who, caught[who])
    for who, yards in caught.items():
        hp_before, taken = status.pool(play.state, who, "HP")[0], list[Wound]()
        share = _share(replace(blow, rolled=rolled, half=False), yards, who == struck)
        # Whoever was struck keeps the plain names of an attack's steps, such as `followup`.
        with play.part_of(who, () if who == struck else (who, "blast")):
            if rolled is not None and yards <= blast_reach(damage):
                taken += wounds.blows(play, who, share)
            taken += _fragments(play, who, blow, hits[who])
            play.log(Caught(who, yards, hits[who], reached=bool(taken)))
            wounds.remark_on(play, who, share, taken)
            wounds.aftermath(play, who, taken, hp_before)
