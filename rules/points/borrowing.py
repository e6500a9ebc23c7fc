"""Buying what the library describes. Its facts go into the purchase, so none is read again."""

from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import plain
from rules.book.library import Found, Kind
from rules.book.system import Offer
from rules.character import copying
from rules.character.reading import complete_trait
from rules.errors import Refusal
from rules.language import library
from rules.names import key
from rules.play.command import Command
from rules.play.play import Play
from rules.points import spending
from rules.sheet.build import Gain


class Learn(Command, frozen=True, tag="learn"):
    """The first level of a skill that the catalogue lacks, or so many `points` in it."""

    who: str
    found: Found
    points: Decimal | None = None

    def run(self, play: Play) -> None:
        spending.require_pc(play, self.who)
        profile, skill, entered = copying.untrained(play.profile(self.who), self.found)
        offer = play.book.system.offer(profile, skill, self.points)
        offer = Offer(offer.cost, replace(offer.gain, skill=entered.skill))
        spending.buy(play, self.who, offer, skill, self.points is None)


def looked_up(play: Play, kind: Kind, name: str) -> Found | None:
    """For a line that stands without the library, and so only remarks on what it cannot give."""
    try:
        found = play.shelf.library.find(kind, name)
    except Refusal as refusal:
        play.remarks.append(str(refusal).removesuffix("."))
        return None
    known = kind == "trait" and play.book.traits.lists(name)
    if not found and not known and (why := library.not_found(play.shelf.library, kind, name)):
        play.remarks.append(why)
    return found


def buy_trait(play: Play, who: str, found: Found, points: Decimal | None) -> None:
    """With no `points`, at the library's price for it, or for its next level."""
    book, profile = play.book, play.profile(who)
    old = next((t for n, t in profile.sheet.traits.items() if key(n) == key(found.name)), None)
    had = (old and old.points) or Decimal(0)
    if points is None:
        points = _next_price(play, who, found, old.levels if old else 0, had)
    level = found.level_for(had + points)
    usual = copying.trait_of(book, found)
    if book.traits.lists(found.name) or copying.price_of(book, found) < 0 or had < 0:
        weapons = () if old else copying.new_weapons(profile, found)
        spending.buy_trait(play, who, found.name, points, weapons)
        return
    if had + points not in (*found.prices, usual.points) and usual.points:
        each = " for its first level" if found.prices else ""
        play.remarks.append(f"the library prices {found.name} at {plain(usual.points)}{each}")
    if old:
        more = max(0, (level or 0) - old.levels) if old.level is not None else 0
        spending.buy(play, who, Offer(points, Gain("trait", found.name, points, Decimal(more))))
        return
    # An attack's damage may go by the level.
    found = play.shelf.library.find("trait", found.name, level or 1) or found
    bought = replace(found.trait, points=points, level=level, disadvantage=None, self_control=None)
    name, trait = complete_trait(book, found.name, bought)
    trait = replace(trait, self_control=found.trait.self_control)
    weapons = copying.new_weapons(profile, found)
    gain = Gain("trait", name, points, Decimal(level or 0), trait=trait, weapons=weapons)
    spending.buy(play, who, Offer(points, gain))


def _next_price(play: Play, who: str, found: Found, levels: int, had: Decimal) -> Decimal:
    price = copying.price_of(play.book, found, levels + 1)
    if price < 0:
        raise Refusal(f"{found.name} is a disadvantage. Use `grant` to give it to someone.")
    if levels and price <= had:
        raise Refusal(f"{play.name(who)} has {found.name} already. To add to it, give the points.")
    if not price:
        raise Refusal(f"The library has no price for {found.name}, so give the points.")
    return price - had
