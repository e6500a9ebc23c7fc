"""Where a blow lands on one creature, and which rules hold there."""

from rules.book.bodies import RANDOM, TORSO
from rules.character.profile import Profile
from rules.dice import THREE_D
from rules.errors import Refusal
from rules.log.steps import Step
from rules.names import listed
from rules.play.answers import Given
from rules.play.play import Play

# The kinds of part that each Injury Tolerance takes away.
_MISSING = {"no eyes": ("eye",), "no neck": ("neck",), "no head": ("skull", "brain", "face")}
_BRAIN, _VITALS = ("skull", "brain", "eye"), ("vitals", "groin")


def _lacks(who: Profile, part: str) -> bool:
    kind = who.body.kind(part)
    return any(kind in kinds and who.has(quality) for quality, kinds in _MISSING.items())


def parts_of(who: Profile) -> list[str]:
    """Those that can be aimed at."""
    return [part for part in who.body.parts if not _lacks(who, part)]


def aimed_at(play: Play, who: str, part: str) -> str:
    """The body's own name for a location. One that it lacks is refused, or else is the torso."""
    profile = play.profile(who)
    found = part if part == RANDOM else profile.body.find(part)
    if found and (part == RANDOM or not _lacks(profile, found)):
        return found
    lacking = f"{play.name(who)} has no {part}"
    # A line that format 1 took is still taken, and so is an old entry that is judged again.
    released = found is not None and not profile.sheet.body
    old = play.revisions is not None and not any(r.part for r in play.revisions.values())
    if not (released or old or play.force):
        raise Refusal(f"{lacking}. Choose {listed(parts_of(profile), most=20)}.")
    if (remark := f"{lacking}, so this is at the torso") not in play.remarks:
        play.remarks.append(remark)
    return TORSO


def random_part(play: Play, who: str, part: str) -> str:
    """The app rolls a random location itself, so it takes no place among the typed dice."""
    if part != RANDOM:
        return part
    total = play.throw(Step.LOCATION, THREE_D, "hit location", given=Given())
    profile = play.profile(who)
    rolled = profile.body.rolled(min(18, max(3, total or 10)))
    return TORSO if _lacks(profile, rolled) else rolled


def counts_as(who: Profile, part: str) -> tuple[str, str]:
    """The location whose multipliers and knockdown hold at a part, and why if not its own."""
    kind = who.body.kind(part)
    if kind != TORSO and (who.has("homogenous") or who.has("diffuse")):
        return TORSO, ""
    if kind in _BRAIN and who.has("no brain"):
        return "face", "No Brain"
    if kind in _VITALS and who.has("no vitals"):
        return TORSO, "No Vitals"
    return kind, ""
