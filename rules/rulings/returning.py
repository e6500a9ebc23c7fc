"""An export that has come back from GCS: what was changed there, and who pays for it."""

from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.profile import Profile, profile_of
from rules.log.state import Character
from rules.play.play import Play
from rules.points.events import Bought
from rules.rulings.rebuilding import unused_budget
from rules.rulings.reimport import Merge, merge, take_in
from rules.sheet.build import Gain, id_of
from rules.sheet.sheet import Sheet

# What the ledger calls it. No attribute has this name, so only free CP pay.
_PURCHASE = Gain("attribute", "changes in GCS")


class Return(Struct, frozen=True):
    """One export, as it left and as it is now."""

    stamp: str
    sent: Sheet
    edited: Sheet


class Bill(Struct, frozen=True):
    """How the changes are paid for. `unpaid` is what puts the character over their budget."""

    tied: list[tuple[Gain, Decimal]] = []
    free: Decimal = ZERO
    unpaid: Decimal = ZERO

    @property
    def paid(self) -> Decimal:
        return sum((points for _, points in self.tied), self.free)


def _costs(who: Profile) -> dict[str, tuple[Gain, Decimal]]:
    """What has been paid for each thing that CP can be tied to."""
    rows = [(Gain("attribute", n), budget.attribute_points(who, n)) for n in who.attributes]
    for skill in who.skills.values():
        rows.append((Gain(skill.section, skill.name), who.book.system.skill_points(who, skill)))
    return {id_of(gain.section, gain.name): (gain, points) for gain, points in rows}


def bill(
    before: Profile, after: Profile, tied: dict[str, Decimal], unused: Decimal, free: Decimal
) -> Bill:
    """Tied CP pay for their own skill, then the unused budget pays, and then free CP."""
    due = max(ZERO, budget.sheet_cost(after) - budget.sheet_cost(before))
    was, shares = _costs(before), []
    for what, (gain, points) in _costs(after).items():
        rise = points - was.get(what, (gain, ZERO))[1]
        if (share := min(rise, tied.get(what, ZERO), due)) > 0:
            shares.append((gain, share))
            due -= share
    due = max(ZERO, due - max(ZERO, unused))
    return Bill(shares, min(due, free), max(ZERO, due - free))


def settle(book: Rulebook, character: Character, back: Return) -> tuple[Merge, Bill] | None:
    """None if the file is as it was when it left, or when it last came back."""
    build, account = character.build, character.account
    last = build.returned.get(back.stamp, back.sent)
    since = account.earned - back.sent.carried.earned
    found = merge(book, build, back.edited, since, character.lost, last)
    if found is None:
        return None
    if not character.pc:
        return found, Bill()
    # The budget may have risen with these changes.
    after = build.patched(found.patch)
    unused = unused_budget(book, replace(character, build=after)) or ZERO
    profiles = profile_of(book, build), profile_of(book, after)
    return found, bill(*profiles, account.tied, unused, account.free)


def take_back(play: Play, who: str, back: Return) -> None:
    if not (settled := settle(play.book, play[who], back)):
        return
    found, due = settled
    take_in(play, who, back.edited, replace(found, cost=found.cost - due.paid), back.stamp)
    for gain, points in (*due.tied, (_PURCHASE, due.free)):
        if points:
            play.log(Bought(who, points, gain, gain.name))
