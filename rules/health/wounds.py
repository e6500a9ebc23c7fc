"""A blow from start to end: each hit and its follow-up, then the rolls that they call for."""

from fractions import Fraction

from msgspec.structs import replace

from rules.amounts import counted
from rules.book.bodies import TORSO
from rules.character.traits import against_poison, unapplied
from rules.dice import CONTROL, read_damage
from rules.health import checks, distraction, parts, tolerance
from rules.health.harm import Wound, wound
from rules.health.harm import on_control as on_control
from rules.health.injury import Blow as Blow
from rules.log.steps import Step
from rules.names import listed
from rules.play import status
from rules.play.command import Command
from rules.play.later_steps import passed_over, unplaced
from rules.play.play import Play

# The steps of a follow-up, whose dice a line gives by these names.
FOLLOW_UP, RESIST = "followup", "resist"
NAMED_STEPS = (FOLLOW_UP, RESIST, distraction.WILL)


def remark(play: Play, text: str) -> None:
    """For the GM alone, and once in an entry."""
    if text not in play.remarks:
        play.remarks.append(text)


def remark_unapplied(play: Play, who: str, bearing_on: str) -> None:
    if left_out := unapplied(play.profile(who), bearing_on):
        remark(play, f"Not applied: {play.name(who)}'s {listed(left_out, 'and')}")


def _follow_up(play: Play, who: str, blow: Blow, carrier: Wound, number: int) -> Wound:
    """It is already inside the armour. Poison needs only the scratch that tough skin allows."""
    if (damage := blow.follow_up) is None:
        return Wound()
    inward = damage.type in ("tox", "fat")
    scratched = inward and blow.dr is None and play.profile(who).armour(blow.part).tough_skin
    if not (carrier.penetrated or scratched or blow.damage.type == CONTROL):
        return Wound()
    rolled, resist = (s if number == 1 else f"{s}:{number}" for s in (FOLLOW_UP, RESIST))
    rolls = damage.dice.count or blow.resist is not None
    if rolls and passed_over(play, (FOLLOW_UP, rolled, RESIST, resist), Step.EFFECT.nth(number)):
        remark(play, f"The follow-up of {damage} was not rolled; `{FOLLOW_UP}=?` would roll it")
        return Wound()
    with unplaced(play):
        if blow.resist is not None and checks.resists(play, who, blow.resist, resist):
            return Wound()
        dr = 0 if carrier.penetrated or scratched else None
        part = TORSO if inward else blow.part
        damage = replace(damage, divisor=max(damage.divisor, Fraction(1))) if dr == 0 else damage
        follows = Blow(damage, part, dr=dr, by=blow.by, weapon=blow.weapon, follows=True)
        return wound(play, who, replace(follows, bane=blow.bane), rolled)


def aftermath(play: Play, who: str, wounds: list[Wound], hp_before: int) -> None:
    """The checks, in their fixed order: knockdown, each death check, and knockback."""
    due = [wound.knockdown for wound in wounds if wound.knockdown is not None]
    for number, modifier in enumerate(due, 1):
        if not play[who].down:
            checks.knockdown(play, who, modifier, Step.KNOCKDOWN.nth(number))
    checks.death_checks(play, who, hp_before, any(wound.baneful for wound in wounds))
    if yards := max((wound.yards for wound in wounds), default=0):
        play.say(f"{play.name(who)} is knocked back {counted(yards, 'yard')}")
        if play[who].posture != "lying":
            checks.knockback(play, who, yards)
    if status.pool(play.state, who, "HP")[0] < hp_before:
        distraction.injured(play, who)


def blows(play: Play, who: str, blow: Blow, hits: int = 1) -> list[Wound]:
    """Each hit and its follow-up, without the rolls that they call for."""
    wounds = []
    for number in range(1, hits + 1):
        carrier = wound(play, who, blow, Step.EFFECT.nth(number))
        wounds += [carrier, _follow_up(play, who, blow, carrier, number)]
        blow = replace(blow, critical=None, part=blow.aimed or blow.part)
    return wounds


def strike(play: Play, who: str, blow: Blow, hits: int = 1) -> None:
    hp_before = status.pool(play.state, who, "HP")[0]
    wounds = blows(play, who, blow, hits)
    remark_on(play, who, blow, wounds)
    aftermath(play, who, wounds, hp_before)


def remark_on(play: Play, who: str, blow: Blow, wounds: list[Wound]) -> None:
    """Say what could have changed this wound, and has not."""
    profile, name = play.profile(who), play.name(who)
    remark_unapplied(play, who, "wounds")
    if any(wound.penetrated for wound in wounds):
        if (banes := tolerance.banes(profile)) and not any(wound.baneful for wound in wounds):
            remark(play, f"{name} has {listed(banes, 'and')}; `bane` says that a blow is one")
        kinds = (damage.type for damage in (blow.damage, blow.follow_up) if damage)
        if "tox" in kinds and (proof := against_poison(profile)):
            remark(play, f"Not applied to the damage: {name}'s {listed(proof, 'and')}")
    alone = [blow.follow_up, blow.damage if blow.rolled is None else None]
    if any(damage and (damage.explosive or damage.fragments) for damage in alone):
        remark(
            play, "Only the direct hit is worked out; `blast` does the fragments and all in reach"
        )


class Hit(Command, frozen=True, tag="hit"):
    """Damage with no attacker. Each of several takes a roll of their own."""

    who: tuple[str, ...]
    damage: str
    part: str = "torso"
    half: bool = False
    beam: bool = False
    dr: int | None = None
    injury: int | None = None
    bane: bool = False

    def run(self, play: Play) -> None:
        aimed = {who: parts.aimed_at(play, who, self.part) for who in self.who}
        for who in self.who:
            with play.part_of(who, self.who):
                part = parts.random_part(play, who, aimed[who])
                blow = Blow(read_damage(self.damage), part, self.half, self.beam, bane=self.bane)
                strike(play, who, replace(blow, dr=self.dr, injury=self.injury))
