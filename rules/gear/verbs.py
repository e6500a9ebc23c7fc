"""Verbs for gear, money and ammunition."""

from decimal import Decimal

from msgspec.structs import replace

from rules.book.conditions import DISARMED
from rules.errors import Refusal
from rules.gear import owning, reloading, trading
from rules.gear import phrases as said
from rules.gear.events import GearAmended, GearPlaced, Place
from rules.gear.owning import STASH
from rules.gear.phrases import FIGURES
from rules.gear.trading import capital
from rules.gear.using import Use
from rules.gear.wielding import note_totals, why_not_at_hand
from rules.health import pools
from rules.language import phrases
from rules.language.amounts import dice_amount, supply_amounts
from rules.language.labels import free_text
from rules.language.matching import Name, Names
from rules.language.tail import dice, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.names import key
from rules.play.command import Command
from rules.play.play import Play
from rules.sheet.keys import with_keys
from rules.sheet.kit import Item, containers

TOPIC = "Gear and money"
_PLACES: dict[str, Place] = {
    "stow": "stowed", "carry": "carried", "pack": "packed", "mend": "mended",
}  # fmt: skip


def _source(words: Words, play: Play) -> str:
    """Take `from WHO` off the end of the line."""
    places = [
        n for n, x in enumerate(words.tokens) if x.kind == "word" and x.text.lower() == "from"
    ]
    if not places or places[-1] < words.place:
        return ""
    tail = words.fork()
    tail.place = places[-1] + 1
    try:
        source = said.owner(tail, play.state)
        tail.end()
    except Refusal as refusal:
        if tail.done:
            raise
        raise Refusal(f"{refusal} If `from` is part of the item's name, quote the name.") from None
    words.strike(words.tokens[places[-1] :])
    return source


@verb(
    TOPIC,
    "give WHO [N] ITEM [weight W] [cost C] [from WHO]",
    "A new item, or one handed over. `stash` is the party's store, and `$20` is money. "
    "A new item may also have `heals DICE`, `uses N`, `dr N [@LOCATION]` and `db N`.",
    since=2,
    free_words=True,
)
def give(words: Words, play: Play) -> Command | None:
    expect(words, (*FIGURES, "from"))
    people = said.owners(words, play.state)
    source = _source(words, play)
    if people == [source]:
        raise Refusal(f"{capital(owning.owner_name(play.state, source))} has it already.")
    if words.at("word") and words.tokens[words.place].text.startswith("$"):
        amount = said.sum_of_money(words, "the sum")
        words.end()
        if not amount:
            raise Refusal("A gift of $0 would change nothing.")
        trading.share(play, people, amount, source=source)
    elif source:
        count, item = said.so_many(words, play.state, source)
        words.end()
        for who in (who for who in people if who != source):
            item = owning.items(play.state, source)[key(item.name)]
            trading.hand_over(play, source, who, item, count)
    else:
        return _give_new(words, play, people)
    note_totals(play, *people, source)
    return None


def _note_if_bare(play: Play, who: str, name: str) -> None:
    """A name that is not quite the library's would otherwise pass for the real thing."""
    if said.known(play, who, name):
        return
    if key(name) in ("cp", "xp", "points"):
        play.remarks.append("That is gear; `award` gives character points")
    elif play.shelf.library.names("gear"):
        play.remarks.append("The library has nothing of that name, so it has no weight or use")


def _give_new(words: Words, play: Play, people: list[str]) -> Command | None:
    rolled = dice_amount(words) if words.peek(1) else None
    count = said.count(words, (item.name for item in owning.owned(play.state, people[0])))
    if rolled:
        supply_amounts(words, play, rolled, people)
    gear = said.any_item(words, play, people[0])
    keys = said.figures(words)
    words.keyword("from")
    words.end()
    if not keys:
        _note_if_bare(play, people[0], gear.name)
    gear = replace(with_keys(gear, keys), count=count or 1)
    if rolled:
        return trading.Give(tuple(people), gear, rolled)
    for who in people:
        had = owning.items(play.state, who).get(key(gear.name))
        trading.add(play, who, gear)
        if had and had.count and with_keys(had.gear, keys) != had.gear:
            play.log(GearAmended(who, gear.name, keys))
    note_totals(play, *people)
    return None


@verb(
    TOPIC,
    "use WHO [N] ITEM [at WHO] [=DICE]",
    "Use something up, or one of its uses, with whatever it heals.",
    since=2,
)
def use(words: Words, play: Play) -> Command:
    expect(words, ("at", "on"))
    who = said.owner(words, play.state)
    count, item = said.so_many(words, play.state, who)
    target = phrases.person(words, play.state) if words.keyword("at", "on") else ""
    given = []
    while words.at("dice"):
        given.append(dice(words))
    words.end()
    play.supply(given)
    return Use(who, item.name, count, "" if target == who else target)


@verb(TOPIC, "lose WHO [N] ITEM", "Be rid of something. N may be `all`.", since=2)
def lose(words: Words, play: Play) -> None:
    people, start = said.owners(words, play.state), words.place
    for who in people:
        words.place = start
        count, item = said.so_many(words, play.state, who)
        words.end()
        trading.part_with(play, who, item, count, "lost")
    note_totals(play, *people)


@verb(
    TOPIC,
    "drop WHO [N] ITEM",
    "Let it fall where they stand. It weighs nothing and cannot be used until `carry`.",
    since=2,
)
def drop(words: Words, play: Play) -> None:
    people, start = said.owners(words, play.state), words.place
    if STASH in people:
        raise Refusal("No one carries the stash. `lose stash ITEM` is rid of something.")
    for who in people:
        words.place = start
        every = words.fork().keyword("all")
        count, item = said.so_many(words, play.state, who)
        words.end()
        if not item.ready:
            raise Refusal(f"{play.name(who)}'s {item.name} is not at hand.")
        if count > item.ready and not every:
            raise Refusal(f"{play.name(who)} has only {item.ready} at hand.")
        play.log(GearPlaced(who, item.name, "dropped", min(count, item.ready)))
    note_totals(play, *people)


def _is_already(item: Item, place: Place) -> bool:
    gear = item.gear
    return {
        "stowed": gear.stowed,
        "packed": gear.packed and not item.dropped,
        "carried": not (gear.stowed or gear.packed or item.dropped),
        "mended": not item.broken,
    }[place]


@verb(
    TOPIC,
    "stow|carry|pack|mend WHO ITEM",
    "Put it aside; take it up; keep it on them but out of use; repair one.",
    since=2,
)
def place(words: Words, play: Play) -> None:
    people, start = said.owners(words, play.state), words.place
    if STASH in people and words.verb != "mend":
        raise Refusal("No one carries the stash. `give WHO ITEM from stash` takes something out.")
    for who in people:
        words.place, where = start, _PLACES[words.verb]
        item = said.their_item(words, play.state, who)
        words.end()
        outer = containers(owning.items(play.state, who), item)
        armed = who != STASH and where == "carried" and owning.uses_of(play.state, who, item)
        if where == "carried" and any(x.gear.stowed or x.dropped for x in outer):
            play.log(GearAmended(who, item.name, {"inside": ""}))
        elif armed and DISARMED in play[who].conditions:
            pools.condition(play, who, DISARMED, on=False)
        elif _is_already(item, where):
            how = "not broken" if where == "mended" else f"{where} already"
            raise Refusal(f"{capital(owning.owner_name(play.state, who))}'s {item.name} is {how}.")
        play.log(GearPlaced(who, item.name, where))
    note_totals(play, *people)


@verb(
    TOPIC,
    "item WHO ITEM [weight W] [cost C] [in CONTAINER|none]",
    "Change something that they have. It takes `heals`, `uses`, `dr` and `db` as `give` does.",
    since=2,
)
def amend(words: Words, play: Play) -> None:
    expect(words, (*FIGURES, "in"))
    who = said.owner(words, play.state)
    item = said.their_item(words, play.state, who)
    keys = said.figures(words)
    if words.keyword("in"):
        outer = None if words.keyword("none") else said.their_item(words, play.state, who)
        if outer and item in (outer, *containers(owning.items(play.state, who), outer)):
            raise Refusal(f"{item.name} cannot be inside itself.")
        keys |= {"inside": outer.name if outer else ""} | said.figures(words)
    words.end()
    if not keys:
        words.missing("what to change, such as `weight 2`")
    play.log(GearAmended(who, item.name, keys | ({"used": 0} if "uses" in keys else {})))
    note_totals(play, who)


@verb(
    TOPIC,
    "money WHO ±N [REASON]",
    "Gain or spend money. For `party` or several names it is shared out equally, to the cent.",
    text=True,
    since=2,
)
def money(words: Words, play: Play) -> Command | None:
    people = [STASH] if words.keyword("stash") else phrases.group(words, play.state)
    if words.at("throw") and (rolled := dice_amount(words)):
        supply_amounts(words, play, rolled, people[:1])
        return trading.Pay(tuple(people), rolled, free_text(words, "the reason"))
    if not (amount := said.sum_of_money(words, "the sum", signed=True)):
        raise Refusal("A change of 0 would change nothing.")
    trading.share(play, people, amount, free_text(words, "the reason"))
    return None


def _no_price(name: str) -> Refusal:
    return Refusal(f"{name} has no cost. End the line with the price of the lot.")


@verb(
    TOPIC,
    "buy|sell WHO [N] ITEM [PRICE]",
    "PRICE is for the lot. Without it, each goes at its cost.",
    since=2,
    free_words=True,
)
def trade(words: Words, play: Play) -> None:
    expect(words, FIGURES)
    who = said.owner(words, play.state)
    if words.verb == "sell":
        count, item = said.so_many(words, play.state, who)
        price = None if words.done else said.sum_of_money(words, "the price")
        words.end()
        if price is None and not item.gear.cost:
            raise _no_price(item.name)
        trading.part_with(play, who, item, count, "sold")
        trading.pay(play, who, item.gear.cost * count if price is None else price)
    else:
        count = said.count(words, (item.name for item in owning.owned(play.state, who))) or 1
        price = said.price(words, play, who)
        gear = with_keys(said.any_item(words, play, who), said.figures(words))
        words.end()
        if price is None and not gear.cost:
            if play.book.catalogue.find(gear.name) or play.book.ruleset.attribute(gear.name):
                raise Refusal("`buy` is for gear. `spend WHO SKILL` buys the next level.")
            raise _no_price(gear.name)
        price = gear.cost * count if price is None else price
        cost = gear.cost or (price / count).quantize(Decimal("0.0001"))
        trading.add(play, who, replace(gear, count=count, cost=cost), "bought")
        trading.pay(play, who, -price)
    note_totals(play, who)


@verb(
    TOPIC,
    "loot NPC… [to WHO]",
    "Take all that they carry, to the stash unless someone is named. Alone, it is all the fallen.",
    since=2,
)
def loot(words: Words, play: Play) -> None:
    expect(words, ("to",))
    people = []
    while not words.done and not words.fork().keyword("to"):
        people.append(phrases.person(words, play.state))
        words.keyword("and", ",")
    words.offer(phrases.characters(play.state))
    who = said.owner(words, play.state) if words.keyword("to") else STASH
    words.end()
    if not (people := list(dict.fromkeys(people)) or [c.id for c in trading.fallen(play.state)]):
        raise Refusal("No one who has fallen has anything to take. Name whom to loot.")
    if who in people:
        raise Refusal(f"{play.name(who)} cannot loot themselves.")
    if not any(trading.has_loot(play.state, one) for one in people):
        raise Refusal(f"{play.name(people[0])} carries nothing.")
    for one in people:
        if play[one].pc and not play[one].down:
            play.limit(f"{play.name(one)} is a player's character, and is not down")
        trading.loot(play, one, who)
    note_totals(play, who)


@verb(
    TOPIC,
    "reload WHO [WEAPON] [N] [slow] [±N [label]]… [=DICE]",
    "Top a weapon up from their ammunition, or put in N rounds. "
    "In a fight the dice are for Fast-Draw, which `slow` does without.",
    since=2,
)
def reload(words: Words, play: Play) -> Command:
    expect(words, ("slow",))
    who = phrases.person(words, play.state)
    every, usual = owning.magazines(play.state, who), reloading.at_hand(play.state, who)
    if not every:
        raise Refusal(f"{play.name(who)} has no weapon with `shots`, so none needs reloading.")
    names = Names(Name(name, magazine.weapon.name) for name, magazine in every.items())
    if (words.at_name() and not words.at_number()) or not usual:
        weapon = every[words.name("a weapon that counts its shots", names).value].weapon
    else:
        words.offer(names)
        weapon = next((x for x in usual if x.loaded < x.shots), usual[0]).weapon
    if weapon not in play.profile(who).weapons:
        raise Refusal(why_not_at_hand(play.state, who, weapon.name))
    rounds = words.number("how many rounds", 1) if words.at("word") and words.at_number() else 0
    tail = read_tail(words, play.state, who, ("slow",))
    words.end()
    play.supply(tail.dice)
    return reloading.Reload(who, weapon.name, rounds, "slow" in tail.flags, tuple(tail.modifiers))
