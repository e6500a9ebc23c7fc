"""What can be done with someone's gear and money from their sheet, and the line that does it."""

from collections.abc import Iterator

from rules.amounts import dollars, plain
from rules.errors import Refusal
from rules.gear import owning, reloading
from rules.gear.owning import typed_item
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.names import key
from rules.sheet.kit import Item, acts
from tui.app.panes.character.field import Field


def _does(label: str, line: str) -> Field:
    return Field(label, "", lambda _: line)


def _asks(label: str, value: str, start: str, guide: str, end: str = "") -> Field:
    return Field(label, value, lambda typed: f"{start} {typed} {end}".strip(), guide)


def _recount(who: str, item: Item, typed: str) -> str:
    """A signed number is a change, and a bare one is the new count."""
    if not typed.lstrip("+-").isdecimal():
        raise Refusal("Give the new count, or a change such as +5 or -2.")
    change = int(typed) if typed[0] in "+-" else int(typed) - item.count
    if not change:
        raise Refusal(f"The count is {item.count} already.")
    verb = "give" if change > 0 else "lose"
    return f"{verb} {typed_name(who)} {abs(change)} {typed_item(item.name)}"


def item_fields(state: State, who: str, name: str) -> Iterator[Field]:
    items = owning.items(state, who)
    if (item := items.get(key(name))) is None or not item.count:
        return
    gear, typed, named = item.gear, typed_name(who), typed_item(name)
    theirs = f"{typed} {named}"
    for magazine in reloading.at_hand(state, who):
        if magazine.item == item and magazine.loaded < magazine.shots:
            weapon = magazine.weapon.name
            yield _does(f"Reload {weapon}", f"reload {typed} {typed_item(weapon)} slow")
    if not acts(items, item) or item.dropped:
        yield _does("Take it up", f"carry {theirs}")
    if item.broken:
        yield _does("Mend it", f"mend {theirs}")
    if not gear.stowed:
        yield _does("Stow it", f"stow {theirs}")
    if acts(items, item) and (gear.dr or gear.db or owning.uses_of(state, who, item)):
        yield _does("Pack it away", f"pack {theirs}")
    yield _does("Use one", f"use {theirs}")
    guide = "The new count, or a change such as +5."
    yield Field("Count", str(item.count), lambda count: _recount(who, item, count), guide)
    guide = "To whom, or `stash`, and then how many: ivo 2."
    yield _asks("Hand over…", "", "give", guide, f"{named} from {typed}")
    yield _asks("Sell one…", "", f"sell {theirs}", f"The price. It cost {dollars(gear.cost)}.")
    change = f"item {theirs}"
    yield _asks("Weight", str(plain(gear.weight)), f"{change} weight", "Pounds for each one.")
    yield _asks("Cost", str(plain(gear.cost)), f"{change} cost", "The cost of each one.")
    yield _asks("Uses", str(gear.uses), f"{change} uses", "The uses in each one, when full.")
    yield _asks("Heals", gear.heals, f"{change} heals", "Dice, such as 1d.")
    yield _asks("Defense Bonus", str(gear.db), f"{change} db", "A number.")
    yield _asks("Inside", gear.inside, f"{change} in", "A container of theirs, or `none`.")
    yield _does(f"Be rid of {name}", f"lose {typed} all {named}")


def purse_fields(state: State, who: str, _: str) -> Iterator[Field]:
    typed = typed_name(who)
    yield _asks("Money…", "", f"money {typed}", "A change and its reason, such as -4.50 lunch.")
    yield _asks("Gear…", "", f"give {typed}", "Such as 2 Torch weight 1 cost 3.")
    yield _asks("Buy…", "", f"buy {typed}", "How many, what, and the price of the lot: 2 Torch 6.")
