"""What has gone into each skill, and how much of it flowed from its parent."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.catalogue import Skill
from rules.book.former import as_format_1
from rules.character.profile import Profile, profile_of
from rules.sheet.build import Gain
from rules.sheet.sheet import SkillLine
from rules.systems.yaugs.tree import TOP, ancestors, cost, in_tree, parent_of

# Half of an Advanced skill's 15 points may flow to one child.
GRAIN = Decimal("0.5")
_NO_GAIN = Gain("skill", "")


class Stake(NamedTuple):
    """CP, points that flowed from the parent, and a rise in price that came after the purchase."""

    paid: Decimal = ZERO
    flowed: Decimal = ZERO
    waived: Decimal = ZERO

    @property
    def total(self) -> Decimal:
        return self.paid + self.flowed + self.waived

    def flowing(self, points: Decimal) -> "Stake":
        """With these points taken from the flow instead of paid."""
        return Stake(self.paid - points, self.flowed + points, self.waived)


Stakes = dict[str, Stake]


def _written(skill: Skill, line: SkillLine) -> Stake:
    """Beside a level, `points` is the CP paid and the rest has flowed."""
    price = cost(skill, line.level or 0)
    if not line.points and not line.credit:
        return Stake(price)
    return Stake(line.points, max(line.credit, price - line.points))


def _draws(line: SkillLine) -> bool:
    """Whether a line leaves it to the rules to say what flowed."""
    return bool(line.level and not line.points and not line.credit)


def _families(who: Profile) -> dict[str, list[Skill]]:
    """The sheet's skills, by the id of their parent."""
    if "families" not in who.memo:
        who.memo["families"] = defaultdict(list)
        for skill in who.skills.values():
            if parent := parent_of(who, skill):
                who.memo["families"][parent.id].append(skill)
    families: dict[str, list[Skill]] = who.memo["families"]
    return families


def _left(who: Profile, parent: str, held: Stakes) -> Decimal:
    taken = sum((held[child.id].flowed for child in _families(who).get(parent, ())), ZERO)
    return held.get(parent, Stake()).total - taken


def _shared(supply: Decimal, wants: dict[str, Decimal]) -> dict[str, Decimal]:
    """Equal shares, but none more than it wants. Nothing is left while any wants more."""
    shares = {}
    for place, name in enumerate(sorted(wants, key=lambda name: (wants[name], name))):
        sharers = len(wants) - place
        equal = supply // (sharers * GRAIN) * GRAIN if sharers > 1 else supply
        shares[name] = min(wants[name], equal)
        supply -= shares[name]
    return shares


def _first_stakes(who: Profile) -> Stakes:
    """A starting sheet's levels, paid by flow as far as it reaches."""
    held = {s.id: _written(s, who.line(s)) for s in who.skills.values() if in_tree(s)}
    for parent, children in _families(who).items():
        half = held.get(parent, Stake()).total / 2
        drawing = [child for child in children if _draws(who.line(child))]
        if who.book.settings.options["partial_flow"]:
            wants = {child.id: min(half, held[child.id].total) for child in drawing}
            for name, share in _shared(max(ZERO, _left(who, parent, held)), wants).items():
                held[name] = held[name].flowing(share)
            continue
        for child in sorted(drawing, key=lambda skill: skill.id):
            most = min(half, _left(who, parent, held), held[child.id].total)
            prices = (cost(child, level) for level in range(TOP + 1))
            whole_levels = max((price for price in prices if price <= most), default=ZERO)
            held[child.id] = held[child.id].flowing(whole_levels)
    return held


def _waived(who: Profile, skill: Skill, gain: Gain) -> Decimal:
    """What was bought before a price was corrected is worth as many levels as it was then."""
    if not gain.dated or not who.book.settings.options["advanced_sciences"]:
        return ZERO
    then = as_format_1(who.book).catalogue.find(skill.name) or Skill(skill.name)
    return gain.dated * max(ZERO, cost(skill, 1) / cost(then.amended(who.line(skill)), 1) - 1)


def _yield_to_play(who: Profile, first: Profile, held: Stakes) -> None:
    """Flow that purchases have drawn is theirs, however the starting sheet is settled later."""
    for parent, children in _families(who).items():
        drawn = {c.id: who.build.gains.get(c.id, _NO_GAIN).credit for c in children}
        if not any(drawn.values()):
            continue
        half = held.get(parent, Stake()).total / 2
        giving = [c.id for c in children if _draws(first.line(c))]
        for name in giving:
            over = min(held[name].flowed - half, held[name].flowed - drawn[name], drawn[name])
            held[name] = held[name].flowing(-max(ZERO, over))
        over = min(-_left(who, parent, held), sum(drawn.values(), ZERO))
        spare = {name: held[name].flowed - drawn[name] for name in giving}
        for name, share in _shared(max(ZERO, over), spare).items():
            held[name] = held[name].flowing(-share)


def stakes(who: Profile) -> Stakes:
    """The starting sheet is settled once, so a parent's later points are all new flow."""
    if "stakes" not in who.memo:
        first, patched = profile_of(who.book, who.build.joined), who.build.patch.ids()
        if "first stakes" not in first.memo:
            first.memo["first stakes"] = _first_stakes(first)
        held = {}
        for skill in filter(in_tree, who.skills.values()):
            line, gain = who.line(skill), who.build.gains.get(skill.id, _NO_GAIN)
            start = first.memo["first stakes"].get(skill.id, Stake())
            if skill.id in patched:
                set_to = {"points": line.points - gain.points, "credit": line.credit - gain.credit}
                start = _written(skill, replace(line, **set_to))
            paid, flowed = start.paid + gain.points, start.flowed + gain.credit
            held[skill.id] = Stake(paid, flowed, _waived(who, skill, gain))
        if who.book.settings.options["partial_flow"]:
            _yield_to_play(who, first, held)
        who.memo["stakes"] = held
    known: Stakes = who.memo["stakes"]
    return known


def stake(who: Profile, skill: Skill) -> Stake:
    return stakes(who).get(skill.id, Stake())


def left(who: Profile, parent: Skill) -> Decimal:
    """What its children have yet to take."""
    return _left(who, parent.id, stakes(who))


def flowing_to(who: Profile, skill: Skill, price: Decimal) -> Decimal:
    """How much of a price its parent's flow would pay."""
    if (parent := parent_of(who, skill)) is None:
        return ZERO
    room = min(left(who, parent), stake(who, parent).total / 2 - stake(who, skill).flowed)
    if price <= room:
        return price
    return max(ZERO, room) if who.book.settings.options["partial_flow"] else ZERO


def own_level(who: Profile, skill: Skill) -> int:
    total, rate = stake(who, skill).total, cost(skill, 1)
    return sum(rate * level * (level + 1) <= 2 * total for level in range(1, TOP + 1))


def in_use(who: Profile, skill: Skill | None) -> int:
    line = (skill, *ancestors(who, skill)) if skill else ()
    return min(TOP, sum(own_level(who, one) for one in line))
