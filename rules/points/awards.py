"""The points and hashes that the GM gives."""

from decimal import Decimal

from rules.amounts import ZERO, plain
from rules.character.budget import disadvantages
from rules.errors import Refusal
from rules.log.state import State
from rules.play.amount import Amount
from rules.play.command import Command
from rules.play.play import Play
from rules.points.events import Awarded, HashesChanged
from rules.points.spending import require_pc
from rules.sheet.build import id_of


def disad_room(state: State, who: str) -> Decimal:
    """What is left of this session's disadvantage award."""
    settings = state.book.settings
    if settings.disad_required and not disadvantages(state.profile(who)):
        return ZERO
    return max(ZERO, settings.disad_limit - state.characters[who].account.disad)


def disad(play: Play, who: str, points: int, which: str) -> None:
    _require_earning(play, who)
    name, settings = play.name(who), play.book.settings
    has = disadvantages(play.profile(who))
    if settings.disad_required and not has:
        play.limit(f"{name} has no disadvantage")
    given = play[who].account.disad
    if given + points > settings.disad_limit:
        most = settings.disad_limit
        play.limit(
            f"{name} has had {plain(given)} of at most {most} for disadvantages this session"
        )
    reason = which or (has[0] if len(has) == 1 else "a disadvantage")
    play.log(Awarded(who, Decimal(points), reason, disad=True))


def _require_earning(play: Play, who: str) -> None:
    require_pc(play, who)
    if play[who].presence == "retired":
        play.limit(f"{play.name(who)} has retired")


def earner(play: Play, who: str, trait: str) -> tuple[str, str]:
    """The id and name of a skill or attribute that points can be tied to."""
    profile = play.profile(who)
    if trait in profile.attributes and (trait in play.book.settings.costs or profile.sheet.custom):
        return id_of("attribute", trait), trait
    if skill := profile.skill(trait):
        return skill.id, skill.name
    raise Refusal(f"Points and hashes go to a skill, a spell or an attribute, not to {trait}.")


def award(play: Play, who: str, points: Decimal, trait: str, reason: str) -> None:
    _require_earning(play, who)
    what, name = earner(play, who, trait) if trait else ("", "")
    account = play[who].account
    held = account.tied.get(what, ZERO) if what else account.free
    if held + points < 0:
        kind = f"tied to {name}" if what else "free"
        raise Refusal(
            f"{play.name(who)} has only {plain(held)} CP {kind}; no balance goes below 0."
        )
    play.log(Awarded(who, points, reason, what, name))


def change_hashes(play: Play, who: str, trait: str, amount: int) -> None:
    _require_earning(play, who)
    if not play.book.settings.hashes:
        play.limit("Hashes are off in this campaign")
    what, name = earner(play, who, trait)
    if (held := play[who].account.hashes.get(what, 0)) + amount < 0:
        raise Refusal(f"{play.name(who)} has {held} in {name}; hashes do not go below 0.")
    play.log(HashesChanged(who, what, name, amount))


class RolledAward(Command, frozen=True, tag="award"):
    who: tuple[str, ...]
    amount: Amount
    trait: str = ""
    reason: str = ""

    def run(self, play: Play) -> None:
        for who in self.who:
            with play.part_of(who, self.who):
                points = Decimal(self.amount.rolled(play, "points", who))
            award(play, who, points, self.trait, self.reason)
