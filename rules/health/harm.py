"""What one injury does to its victim: crippling, shock, knockback, or a hold."""

from collections.abc import Callable
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from rules.book.conditions import DEAD
from rules.character.profile import Profile
from rules.dice import CONTROL
from rules.errors import Refusal
from rules.health import armour, parts, pools, tolerance
from rules.health.events import Wounded
from rules.health.injury import Blow, Injury, roll_injury
from rules.log.steps import Step
from rules.play import status
from rules.play.play import Play
from rules.tables import KINDS_OF_PART

# Flexible armour that stops a blow still passes 1 HP for each so much damage.
_BLUNT = {"cr": 5, "cut": 10, "imp": 10, "pi": 10}
# Traits multiply shock, and a sheet could stack them past what the log holds.
_MOST_PAIN = 100
# A critical hit numbs a limb for as many seconds as HT is below this.
_NUMB_AT = 16
_UNFELLED = "Not applied: falling on a crippled leg or foot; `posture WHO lying` does that"
# Given the holder, the victim, the control and the part.
Seize = Callable[[Play, str, str, int, str], None]
_SEIZE: list[Seize] = []


class Wound(Struct, frozen=True):
    """What one blow leaves to be rolled for. `knockdown` is that roll's modifier, if due."""

    knockdown: int | None = None
    yards: int = 0
    # Whether it broke the skin, and whether it can kill what ordinary wounds cannot.
    penetrated: bool = False
    baneful: bool = False


def on_control(seize: Seize) -> Seize:
    """Grappling rests on wounds, so it says here what `ctrl` damage does."""
    _SEIZE[:] = [seize]
    return seize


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
    flexible = worn.flexible or worn.tough_skin or blow.jarring
    if found.amount or not blunt or found.basic < blunt or not flexible:
        return found
    amount, lessened = tolerance.lessened(who, kind, found.basic // blunt, blow.damage.explosive)
    return replace(found, amount=amount, working=f"{found.working}, blunt trauma{lessened}")


def _control(play: Play, who: str, blow: Blow, step: str) -> None:
    if not blow.by:
        raise Refusal("Control needs someone to hold on. Use `attack`, `grab` or `hold`.")
    dice = blow.damage.dice
    amount = play.throw(step, dice, "control", by=blow.by, asks=True) if dice.count else dice.adds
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
        left = replace(left, knockdown=_injure(play, who, blow, found, left.penetrated))
    if blow.dr is None:
        armour.wear(play, who, blow.part, kind, found.basic, found.dr)
    return left


def _injure(play: Play, who: str, blow: Blow, found: Injury, penetrated: bool) -> int | None:
    """Gives the modifier of the knockdown roll, if one is due."""
    profile, injury, working = play.profile(who), found.amount, found.working
    most, least = max(1, profile.pools["HP"]), _crippling(play, who, blow.part)
    if least and profile.body.location(blow.part).limb and injury > least:
        injury, working = least, f"{working}, capped from {injury}"
    if blow.injury is not None:
        injury, working = blow.injury, f"{working}, overruled"
    crippled = least is not None and injury >= least
    row = blow.critical if injury and penetrated else None
    major = crippled or 2 * injury > most or bool(row and row.major)
    location, kind = KINDS_OF_PART[parts.counts_as(profile, blow.part)[0]], blow.damage.type
    pain = _pain(profile, location.tender and kind == "cr")
    if row and row.shock:
        pain = min(_MOST_PAIN, 2 * _pain(profile, False))
    shock = min(4, injury // max(1, most // 10)) * pain
    scarring = bool(injury and tolerance.gets_past(profile, kind, blow.weapon, "regeneration"))
    if scarring:
        working += ", past Regeneration"
    play.log(Wounded(who, injury, blow.part, working, shock, 4 * pain, major, kind, scarring))
    if crippled:
        pools.condition(play, who, f"crippled {blow.part}")
        legs = profile.body.kind(blow.part) in ("leg", "foot") and profile.body.has_arms
        if legs and play[who].posture == "standing" and _UNFELLED not in play.remarks:
            play.remarks.append(_UNFELLED)
    elif row and row.shock and least and profile.body.location(blow.part).limb:
        pools.cripple_for(play, who, blow.part, max(2, _NUMB_AT - profile.score("HT")))
    pools.past_saving(play, who)
    slain = found.baneful and injury and status.pool(play.state, who, "HP")[0] <= -5 * most
    if slain or (profile.has("durable") and injury >= 10 * most):
        pools.condition(play, who, DEAD)
    if profile.has("durable"):
        return None
    if major:
        return location.knockdown
    return 0 if location.vital and shock else None
