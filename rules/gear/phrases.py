"""The words for owners, items, counts and prices."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from rules import limits
from rules.amounts import read_money
from rules.book.bodies import body_of
from rules.dice import read_dice
from rules.errors import Refusal
from rules.gear import owning
from rules.gear.owning import STASH, typed_item
from rules.gear.trading import capital, portable
from rules.language import library, phrases
from rules.language.matching import Name, Names
from rules.language.words import Words
from rules.log.state import State
from rules.names import key, tidy
from rules.play.play import Play
from rules.sheet.kit import Item
from rules.sheet.sheet import Gear

FIGURES = ("weight", "cost", "heals", "uses", "dr", "db")


def owner(words: Words, state: State) -> str:
    return STASH if words.keyword("stash") else phrases.person(words, state)


def owners(words: Words, state: State) -> list[str]:
    """Several need `and` or a comma between them, since an item may be called anything."""
    found = phrases.party(state) if words.keyword("party") else [owner(words, state)]
    while words.keyword("and", ",") or words.tokens[words.place - 1].text.endswith(","):
        found.append(owner(words, state))
    return list(dict.fromkeys(found))


def _names(names: Iterable[str]) -> Names:
    return Names(Name(key(n), n, (f"{n}s", f"{n}es"), typed_item(n)) for n in names)


def _spelled(words: Words, names: Iterable[str]) -> bool:
    """Whether a name that begins with a number, such as `10 foot pole`, is at the cursor."""
    rest = key(" ".join(token.text for token in words.tokens[words.place :]))
    return any(f"{rest}-".startswith(f"{key(name)}-") and "-" in key(name) for name in names)


def count(words: Words, names: Iterable[str] = ()) -> int | None:
    if not (words.at("word") and words.at_number() and words.tokens[words.place].text[0] != "."):
        return None
    return None if _spelled(words, names) else words.number("how many", 1)


def their_item(words: Words, state: State, who: str) -> Item:
    owned = {key(item.name): item for item in owning.owned(state, who)}
    name = owning.owner_name(state, who)
    if not owned:
        raise Refusal(f"{capital(name)} has no gear.")
    names = _names(item.name for item in owned.values())
    typed = key(words.fork().label())
    if typed not in owned and (gone := owning.items(state, who).get(typed)):
        raise Refusal(f"{capital(name)} has no {gone.name} left.")
    return owned[words.name(f"something that {name} has", names).value]


def so_many(words: Words, state: State, who: str) -> tuple[int, Item]:
    """`[N|all] ITEM`, which is one unless it says otherwise."""
    every = words.peek(1) and words.keyword("all")
    number = count(words, (item.name for item in owning.owned(state, who)))
    item = their_item(words, state, who)
    return item.count if every else number or 1, item


def known(play: Play, who: str, name: str) -> Gear | None:
    """Their own of that name, or the library's, or else one that the party has."""
    spellings = list(dict.fromkeys((name, name.removesuffix("s"), name.removesuffix("es"))))
    spellings.append(f"{name}s")

    def held_by(one: str) -> Gear | None:
        items = owning.items(play.state, one)
        item = next(filter(None, (items.get(key(n)) for n in spellings)), None)
        return portable(play.state, one, item) if item else None

    found = held_by(who) or next(filter(None, map(play.shelf.gear, spellings)), None)
    others = (STASH, *(pc.id for pc in play.state.pcs))
    return found or next(filter(None, map(held_by, others)), None)


def any_item(words: Words, play: Play, who: str) -> Gear:
    """Only a whole name is one that is known, since `key` may be a new thing beside a Keyboard."""
    if words.completing:
        own = _names(item.name for item in owning.items(play.state, who).values())
        words.offer(own)
        library.offer(words, play.shelf.library, "gear")
    found: list[str] = []
    while words.at_name():
        found.append(words.take().text)
    name = tidy(" ".join(found))
    if not key(name):
        words.missing("an item")
    if len(name) > limits.NAME_LENGTH:
        raise Refusal(f"An item's name has at most {limits.NAME_LENGTH} characters.")
    gear = known(play, who, name) or Gear(capital(name) if name[0].isalpha() else name)
    return replace(gear, count=1)


def sum_of_money(words: Words, what: str, signed: bool = False) -> Decimal:
    """`120`, `$1,200` or `+0.50`, which may be several tokens."""
    if words.done:
        words.missing(what)
    start = words.tokens[words.place].start
    typed = re.match(r"(?:[-+−–—]\s*)?\S*", words.line[start:])
    assert typed
    text = re.sub("[−–—]", "-", typed[0]).replace(" ", "")
    amount = read_money(text)
    if amount is None and re.fullmatch(r"[-+$\d,.]*\d", text):
        raise Refusal(f'"{text[:20]}" will not do for {what}, which goes up to ${limits.MONEY:,}.')
    if amount is None or signed != bool(re.match(r"\$?[-+]", text)):
        words.missing(f"{what} with its sign, such as +20 or -4.50" if signed else what)
    while (token := words.peek()) and start <= token.start < start + typed.end():
        words.take()
    return amount


def price(words: Words, play: Play, who: str) -> Decimal | None:
    """Take a last number off the line, unless it ends a name such as `Glock 17`."""
    ahead = words.tokens[words.place :]
    if len(ahead) < 2 or ahead[-1].kind != "word" or words.is_keyword(ahead[-2]):
        return None
    whole = " ".join(token.text for token in ahead)
    amount = read_money(ahead[-1].text)
    if amount is None or ("$" not in ahead[-1].text and known(play, who, whole)):
        return None
    words.strike(ahead[-1:])
    return amount


def figures(words: Words) -> dict[str, Any]:
    """`weight 2 cost 30`, as the keys that a sheet would have."""
    found: dict[str, Any] = {}
    while name := words.keyword(*FIGURES):
        if name == "cost":
            found[name] = str(sum_of_money(words, "the cost of one"))
        elif name == "weight":
            if (weight := words.points("the weight of one, in pounds")) < 0:
                raise Refusal("A weight cannot be negative.")
            words.keyword("lb", "lbs")
            found[name] = str(weight)
        elif name == "heals" and not words.at_number():
            if not words.at("word"):
                words.missing("what it heals, such as 1d")
            found[name] = str(read_dice(words.take().text))
        elif name == "heals":
            found[name] = str(words.number("what it heals", 1))
        elif name == "dr":
            dr = words.number("its DR")
            found[name] = {_covered(words): dr} if dr else {}
        else:
            found[name] = words.number(f"its {'DB' if name == 'db' else name}")
    return found


def _covered(words: Words) -> str:
    if not words.at("place"):
        return "all"
    words.take()
    return words.name("a hit location", Names(Name(p, p) for p in body_of("", {}).places)).value
