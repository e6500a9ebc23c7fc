"""Buying skills, attributes and advantages with character points."""

from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import ZERO, counted, plain
from rules.book.catalogue import Skill
from rules.book.system import Offer
from rules.character import budget
from rules.character.prerequisites import unprepared
from rules.character.profile import Profile, bought_as, profile_of, shown_level
from rules.character.reading import complete_trait
from rules.character.spells import as_described
from rules.errors import Refusal
from rules.log.state import State
from rules.names import key
from rules.play.command import Command
from rules.play.play import Play
from rules.points import learning
from rules.points.events import Bought
from rules.sheet.build import Gain
from rules.sheet.sheet import SkillLine, Trait, Weapon

# More levels than anyone buys at once.
_MOST_LEVELS = 50


class Prospect(Struct, frozen=True):
    """The next level of something, for the ledger. `obstacle` is why it cannot be had now."""

    id: str
    name: str
    level: str
    cost: Decimal | None
    obstacle: str


def attribute_offer(who: Profile, name: str, points: Decimal | None = None) -> Offer:
    """Whole levels only. The cost takes in any Unusual Background that they bring."""
    step, before = who.attributes[name].step, _full_price(who)
    custom = who.sheet.custom.get(name)
    if not (custom.cost if custom else name in who.book.settings.costs):
        raise Refusal(f"{name} has no price, so it cannot be bought.")
    costs = []
    for count in range(1, _MOST_LEVELS):
        gain = Gain("attribute", name, levels=step * count)
        costs.append(_full_price(Profile(who.book, who.build.gaining(gain))) - before)
        if points is None or costs[-1] == points:
            return Offer(costs[-1], gain)
        if costs[-1] > points:
            break
    raise Refusal(f"{name} is bought in whole levels: the next costs {plain(costs[0])}.")


def _full_price(who: Profile) -> Decimal:
    """A level that only buys off a low score, which gave nothing back, still costs its price."""
    prices = (budget.attribute_points(who, name, refund=True) for name in who.attributes)
    return sum(prices, budget.unusual_background(who))


def offer(who: Profile, what: str, points: Decimal | None = None) -> tuple[Offer, Skill | None]:
    """`what` is an attribute, or a skill's name or id."""
    if what in who.attributes:
        return attribute_offer(who, what, points), None
    if (skill := who.skill(what)) is None:
        raise Refusal(f"{what} cannot be bought; only attributes, skills, spells and traits can.")
    return who.book.system.offer(who, skill, points), skill


def _new_limits(before: Profile, after: Profile) -> list[str]:
    """What a change breaks. Going further past a limit already broken counts too."""
    old = budget.broken_limits(before)
    return [rule for rule in budget.broken_limits(after) if rule not in old]


def prospect(state: State, who: str, what: str, name: str) -> Prospect:
    profile, character = state.profile(who), state.characters[who]
    if (memo := f"next {what}") not in profile.memo:
        try:
            found, skill = offer(profile, profile.attribute(what) or what)
            after = Profile(profile.book, profile.build.gaining(found.gain))
            broken = [*_new_limits(profile, after), *budget.new_faults(profile, after)]
            broken += filter(None, [unprepared(profile, after, skill)])
            row = found.cost, shown_level(after, found.gain), "".join(broken[:1]), skill
            profile.memo[memo] = row
        except Refusal as refusal:
            profile.memo[memo] = None, "", str(refusal), None
    cost, level, obstacle, skill = profile.memo[memo]
    obstacle = obstacle or (skill and learning.barred(state.book, character, skill)) or ""
    if cost is not None and not obstacle:
        short = cost - character.account.free - character.account.tied.get(what, ZERO)
        obstacle = f"{plain(short)} short" if short > 0 else ""
    return Prospect(what, name, level, cost, obstacle)


def require_pc(play: Play, who: str) -> None:
    if not play[who].pc:
        raise Refusal(f"Only PCs have hashes and character points, and {play.name(who)} is an NPC.")


def buy(
    play: Play, who: str, bought: Offer, skill: Skill | None = None, level: bool = False
) -> None:
    require_pc(play, who)
    character, before = play[who], play.profile(who)
    if character.presence == "retired":
        play.limit(f"{character.name} has retired")
    after = profile_of(play.book, character.build.gaining(bought.gain))
    if faults := budget.new_faults(before, after):
        raise Refusal(f"{faults[0].removesuffix('.')}.")
    for rule in _new_limits(before, after):
        play.limit(f"For {character.name}, {rule}")
    if lacks := unprepared(before, after, skill):
        play.limit(lacks)
    if skill and (why := learning.barred(play.book, character, skill)):
        play.limit(why.removesuffix("."))
    account, name = character.account, bought.gain.name
    tied = account.tied.get(bought.gain.id, ZERO)
    if bought.cost > account.free + tied:
        has = f"{plain(account.free)} free" + (f" and {plain(tied)} tied to it" if tied else "")
        cost = counted(bought.cost, "point")
        raise Refusal(f"{name} would cost {cost}, and {character.name} has {has}.")
    result = bought_as(after, bought.gain)
    play.foretell(lambda: f"{character.name} buys {result} for {plain(bought.cost)} CP")
    if skill is None or learning.allows_purchase(play, who, skill, bought):
        play.log(Bought(who, bought.cost, bought.gain, result, level))


class Spend(Command, frozen=True, tag="spend"):
    """The next level of something, or so many `points` in it. `spell` describes a new one."""

    who: str
    what: str
    points: Decimal | None = None
    spell: SkillLine | None = None

    def run(self, play: Play) -> None:
        if self.spell is not None:
            _learn_spell(play, self.who, self.what, self.points, self.spell)
            return
        require_pc(play, self.who)
        found, skill = offer(play.profile(self.who), self.what, self.points)
        buy(play, self.who, found, skill, level=self.points is None)


def _restates(known: SkillLine, spell: Skill, line: SkillLine) -> bool:
    return line.cost not in (None, known.cost) or line.difficulty not in (None, spell.difficulty)


def _learn_spell(play: Play, who: str, name: str, points: Decimal | None, line: SkillLine) -> None:
    profile = play.profile(who)
    spell = profile.skills.get(f"spell:{key(name)}")
    if spell and line != SkillLine() and _restates(profile.line(spell), spell, line):
        raise Refusal(
            f"{profile.name} knows {spell.name} already. `set` changes its cost or difficulty."
        )
    line = line if spell else as_described(play.book.setup, name, line)
    spell = spell or Skill(name, play.book.roles.spells, "hard", spell=True).amended(line)
    found = play.book.system.offer(profile, spell, points)
    buy(play, who, Offer(found.cost, replace(found.gain, spell=line)), spell, points is None)


def buy_trait(
    play: Play, who: str, name: str, points: Decimal, weapons: tuple[Weapon, ...] = ()
) -> None:
    """A new advantage, more levels of one, or points paid against a disadvantage."""
    traits = {key(own): (own, trait) for own, trait in play.profile(who).sheet.traits.items()}
    name, old = traits.get(key(name), (name, None))
    had = (old.points or ZERO) if old else ZERO
    if had < 0:
        raise Refusal(f"{name} is a disadvantage. Use `award` and `set` to buy it off.")
    level, known = _levels_for(play, name, had + points, old)
    if old and level is not None and level <= old.levels:
        raise Refusal(f"{counted(points, 'point')} do not buy another level of {name}.")
    levels = Decimal(0 if level is None else level - (old.levels if old else 0))
    trait = None if old else known[1]
    if trait and trait.disadvantage:
        raise Refusal(f"{known[0]} is a disadvantage. Use `set` to give it to someone.")
    gain = Gain("trait", name if old else known[0], points, levels, trait=trait, weapons=weapons)
    buy(play, who, Offer(points, gain))


def _levels_for(
    play: Play, name: str, total: Decimal, old: Trait | None
) -> tuple[int | None, tuple[str, Trait]]:
    """The level that `total` points come to, for a trait that has levels."""
    system = play.book.system
    known = play.book.traits.complete(name, Trait(total, talent=old.talent if old else ()))
    if system.trait_points(known[0], 1) is None:
        return known[1].level, known
    for level in range(1, _MOST_LEVELS):
        if system.trait_points(known[0], level) == total:
            return level, complete_trait(play.book, name, Trait(level=level))
    had = old.levels if old else 0
    price = (system.trait_points(known[0], had + 1) or ZERO) - ((old and old.points) or ZERO)
    raise Refusal(f"The next level of {known[0]} costs {plain(price)}.")
