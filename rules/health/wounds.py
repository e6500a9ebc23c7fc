"""What an injury does: crippling, shock and knockback, any follow-up, and the rolls after."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import counted
from rules.book.bodies import TORSO
from rules.book.conditions import DEAD
from rules.character.profile import Profile
from rules.character.traits import against_poison, unapplied
from rules.dice import CONTROL, read_damage
from rules.errors import Refusal
from rules.health import armour, checks, parts, pools, tolerance
from rules.health.events import Wounded
from rules.health.injury import Blow as Blow
from rules.health.injury import Injury, roll_injury
from rules.log.steps import Step
from rules.names import listed
from rules.play import status
from rules.play.command import Command
from rules.play.play import Play
from rules.tables import KINDS_OF_PART

# The steps of a follow-up, whose dice a line gives by these names.
NAMED_STEPS = FOLLOW_UP, RESIST = "followup", "resist"
# Flexible armour that stops a blow still passes 1 HP for each so much damage.
_BLUNT = {"cr": 5, "cut": 10, "imp": 10, "pi": 10}
# Traits multiply shock, and a sheet could stack them past what the log holds.
_MOST_PAIN = 100
# Given the holder, the victim, the control and the part.
Seize = Callable[[Play, str, str, int, str], None]
_SEIZE: list[Seize] = []


class Wound(Struct, frozen=True):
    """What one blow leaves to be rolled for. `knockdown` is that roll's modifier, if due."""

    knockdown: int | None = None
    yards: int = 0
    # Whether it broke the skin, and whether it can kill the supernaturally durable.
    penetrated: bool = False
    baneful: bool = False


def on_control(seize: Seize) -> Seize:
    """Grappling rests on wounds, so it says here what `ctrl` damage does."""
    _SEIZE[:] = [seize]
    return seize


def remark(play: Play, text: str) -> None:
    """For the GM alone, and once in an entry."""
    if text not in play.remarks:
        play.remarks.append(text)


def remark_unapplied(play: Play, who: str, bearing_on: str) -> None:
    if left_out := unapplied(play.profile(who), bearing_on):
        remark(play, f"Not applied: {play.name(who)}'s {listed(left_out, 'and')}")


def _yards(who: Profile, blow: Blow, injury: Injury) -> int:
    kind = blow.damage.type
    if not blow.knockback or not (kind == "cr" or (kind == "cut" and not injury.amount)):
        return 0
    strength = who.score("ST") if who.score("ST") > 0 else who.pools["HP"]
    return injury.basic // max(1, strength - 2) * blow.damage.knockback


def _crippling(play: Play, who: str, part: str) -> int | None:
    """The least injury that cripples a part, if any does."""
    profile, (left, most) = play.profile(who), status.pool(play.state, who, "HP")
    share = profile.body.location(part).cripple
    if not share or profile.has("diffuse") or (profile.has("durable") and left >= 0):
        return None
    return max(1, most) // share + 1


def _pain(who: Profile, tender: bool) -> int:
    """What shock is multiplied by."""
    if who.has("durable"):
        return 0
    pain = prod(trait.shock for trait in who.sheet.traits.values() if trait.shock is not None)
    return min(_MOST_PAIN, 2 * pain if tender and who.sheet.sex == "male" else pain)


def _blunt_trauma(who: Profile, blow: Blow, found: Injury) -> Injury:
    kind, worn = blow.damage.type, who.armour(blow.part)
    blunt = _BLUNT.get(kind.rstrip("+-"))
    if found.amount or not blunt or found.basic < blunt or not (worn.flexible or worn.tough_skin):
        return found
    amount, lessened = tolerance.lessened(who, kind, found.basic // blunt, blow.damage.explosive)
    return replace(found, amount=amount, working=f"{found.working}, blunt trauma{lessened}")


def _control(play: Play, who: str, blow: Blow, step: str) -> None:
    if not blow.by:
        raise Refusal("Control needs someone to hold on. Use `attack`, `grab` or `hold`.")
    dice = blow.damage.dice
    label = f"control {dice}"
    amount = play.throw(step, dice, label, by=blow.by, asks=True) if dice.count else dice.adds
    if amount is not None and amount > 0:
        _SEIZE[0](play, blow.by, who, amount, blow.part)


def wound(play: Play, who: str, blow: Blow, step: str = Step.EFFECT) -> Wound:
    """Roll one blow's damage and log what it does."""
    profile, kind = play.profile(who), blow.damage.type
    if kind == CONTROL:
        _control(play, who, blow, step)
        return Wound()
    if (found := roll_injury(play, who, blow, step)) is None:
        return Wound()
    left = Wound(None, _yards(profile, blow, found), found.amount > 0, found.baneful)
    found = _blunt_trauma(profile, blow, found)
    if kind == "fat":
        amount = found.amount if blow.injury is None else blow.injury
        pools.change(play, who, "FP", -amount, found.working)
    else:
        left = replace(left, knockdown=_injure(play, who, blow, found))
    if blow.dr is None:
        armour.wear(play, who, blow.part, kind, found.basic, found.dr)
    return left


def _injure(play: Play, who: str, blow: Blow, found: Injury) -> int | None:
    """Gives the modifier of the knockdown roll, if one is due."""
    profile, injury, working = play.profile(who), found.amount, found.working
    most, least = max(1, profile.pools["HP"]), _crippling(play, who, blow.part)
    if least and profile.body.location(blow.part).limb and injury > least:
        injury, working = least, f"{working}, capped from {injury}"
    if blow.injury is not None:
        injury, working = blow.injury, f"{working}, overruled"
    crippled = least is not None and injury >= least
    major = crippled or 2 * injury > most
    location, kind = KINDS_OF_PART[parts.counts_as(profile, blow.part)[0]], blow.damage.type
    pain = _pain(profile, location.tender and kind == "cr")
    shock = min(4, injury // max(1, most // 10)) * pain
    play.log(Wounded(who, injury, blow.part, working, shock, 4 * pain, major, kind))
    if crippled:
        pools.condition(play, who, f"crippled {blow.part}")
    pools.past_saving(play, who)
    if profile.has("durable"):
        slain = found.baneful and status.pool(play.state, who, "HP")[0] <= -5 * most
        if slain or injury >= 10 * most:
            pools.condition(play, who, DEAD)
        return None
    if major:
        return location.knockdown
    return 0 if location.vital and shock else None


@contextmanager
def _unplaced(play: Play) -> Iterator[None]:
    """A step that format 1 lacked takes no place among the line's dice."""
    places, play.places = play.places, []
    try:
        yield
    finally:
        play.places = places


def _passed_over(play: Play, steps: tuple[str, ...], after: str) -> bool:
    """A script that typed the dice that led to these steps rolls them only by name."""
    given = (*play.named, *play.answers, *play.recorded)
    if play.manner != "defaults" or any(play.step(step) in given for step in steps):
        return False
    led = (play.step(after), play.step(Step.ATTACK))
    known = {s: a.given for s, a in play.answers.items()} | {
        s: old.given for s, old in play.recorded.items()
    }
    return next((dice.typed for step in led if (dice := known.get(step))), False)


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
    if rolls and _passed_over(play, (FOLLOW_UP, rolled, RESIST, resist), Step.EFFECT.nth(number)):
        remark(play, f"The follow-up of {damage} was not rolled; `{FOLLOW_UP}=?` would roll it")
        return Wound()
    with _unplaced(play):
        if blow.resist is not None and checks.resists(play, who, blow.resist, resist):
            return Wound()
        dr = 0 if carrier.penetrated or scratched else None
        part = TORSO if inward else blow.part
        damage = replace(damage, divisor=max(damage.divisor, Fraction(1))) if dr == 0 else damage
        follows = Blow(damage, part, dr=dr, by=blow.by, weapon=blow.weapon, called="follow-up")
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


def strike(play: Play, who: str, blow: Blow, hits: int = 1) -> None:
    hp_before, wounds = status.pool(play.state, who, "HP")[0], []
    for number in range(1, hits + 1):
        carrier = wound(play, who, blow, Step.EFFECT.nth(number))
        wounds += [carrier, _follow_up(play, who, blow, carrier, number)]
    _remark_on(play, who, blow, wounds)
    aftermath(play, who, wounds, hp_before)


def _remark_on(play: Play, who: str, blow: Blow, wounds: list[Wound]) -> None:
    """Say what could have changed this wound, and has not."""
    profile, name = play.profile(who), play.name(who)
    remark_unapplied(play, who, "wounds")
    if any(wound.penetrated for wound in wounds):
        if (banes := tolerance.banes(profile)) and not any(wound.baneful for wound in wounds):
            remark(play, f"{name} has {listed(banes, 'and')}; `bane` says that a blow is one")
        kinds = (damage.type for damage in (blow.damage, blow.follow_up) if damage)
        if "tox" in kinds and (proof := against_poison(profile)):
            remark(play, f"Not applied to the damage: {name}'s {listed(proof, 'and')}")
    if blow.damage.explosive or blow.damage.fragments:
        remark(play, "Only the direct hit is worked out, and not the blast or its fragments")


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
