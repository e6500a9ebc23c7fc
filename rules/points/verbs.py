"""Verbs that give and spend character points."""

from decimal import Decimal

from rules.book.library import Found, Kind
from rules.character import copying
from rules.character.budget import disadvantages
from rules.errors import Refusal
from rules.language import library, phrases
from rules.language.amounts import dice_amount, in_figures, supply_amounts
from rules.language.labels import free_text
from rules.language.matching import Name, Names
from rules.language.tail import expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.play.command import Command
from rules.play.play import Play
from rules.points import awards, borrowing, spending
from rules.points.awards import RolledAward
from rules.points.learning import Study
from rules.points.spending import Spend
from rules.sheet.build import id_of
from rules.sheet.sheet import SkillLine
from rules.units import HOUR, SECONDS


def _pc(words: Words, play: Play) -> str:
    who = phrases.person(words, play.state)
    spending.require_pc(play, who)
    return who


@verb("Points", "disad WHO 1|2 [WHICH]", "The award for a disadvantage played well.")
def disad(words: Words, play: Play) -> None:
    who = _pc(words, play)
    points = words.number("the award", 1, max(2, play.book.settings.disad_limit))
    has, which = Names(Name(name, name) for name in disadvantages(play.profile(who))), ""
    if words.done:
        words.maybe(has)
    elif has.names and not play.force:
        which = words.name("one of their disadvantages", has).value
        which += f": {free_text(words, 'the reason')}" if not words.done else ""
    awards.disad(play, who, points, which or free_text(words, "the reason"))


@verb(
    "Points",
    "award WHO ±N [to TRAIT] [REASON]",
    "Give or take back any other CP, free or tied.",
)
def award(words: Words, play: Play) -> Command | None:
    people = phrases.group(words, play.state)
    for who in people:
        spending.require_pc(play, who)
    rolled = dice_amount(words)
    if rolled:
        supply_amounts(words, play, rolled, people)
    elif not (points := words.points("the points")):
        raise Refusal("An award of 0 would change nothing.")
    trait = phrases.trait_to_gain(words, play.state, *people) if words.keyword("to") else ""
    reason = free_text(words, "the reason")
    if rolled:
        return RolledAward(tuple(people), rolled, trait, reason)
    for who in people:
        awards.award(play, who, points, trait, reason)
    return None


@verb("Points", "hash WHO TRAIT ±N", "Give or take hashes by hand.")
def hashes(words: Words, play: Play) -> None:
    people = phrases.group(words, play.state, before_words=True)
    trait = phrases.trait_to_gain(words, play.state, *people)
    amount = words.change("the hashes") if words.at("modifier") else words.number("the hashes", 1)
    words.end()
    for who in people:
        awards.change_hashes(play, who, trait, amount)


def _points(words: Words, needed: bool = False) -> Decimal | None:
    if not needed and not words.at_number():
        return None
    if (points := words.points("the points")) <= 0:
        raise Refusal("Spend more than 0 points. `undo` takes a purchase back.")
    return points


@verb(
    "Points",
    "spend WHO TRAIT [POINTS] | spend WHO trait NAME [POINTS] | "
    "spend WHO spell NAME [POINTS] [cost N] [vh]",
    "Buy the next level or put in points; buy an advantage; learn a spell. Tied CP go first. "
    "A name in the library brings its facts, and a trait's price.",
)
def spend(words: Words, play: Play) -> Command | None:
    who = _pc(words, play)
    kind = words.keyword("trait", "spell")
    if kind == "trait":
        _spend_on_trait(words, play, who)
        return None
    expect(words, ("cost", "vh") if kind else ())
    if not kind and not words.knows(*phrases.trait_tiers(play.state, who)):
        known = Names((Name(name, name) for name in play.book.traits.names), exact=True)
        if found := words.maybe(known):
            usage = f"spend {phrases.typed_name(who)} trait {found.value} POINTS"
            raise Refusal(f"{found.value} is a trait, which is bought with `{usage}`.")
    row = None
    if kind:
        library.offer(words, play.shelf.library, "spell")
        offered = len(words.completions)
        what = phrases.trait_name(words, play.state)
        # A spell's name is read as a trait's is, but no trait would complete it.
        del words.completions[offered:]
    else:
        what, row = _skill_to_buy(words, play, who)
    points = _points(words)
    tail = read_tail(words, play.state, who, ["vh"] if kind else (), ["cost"] if kind else ())
    words.end()
    if tail.modifiers:
        raise Refusal("A purchase takes no modifier.")
    play.supply(tail.dice)
    if kind:
        line = SkillLine(
            cost=tail.numbers.get("cost"), difficulty="very hard" if tail.flags else None
        )
        known_spell = id_of("spell", what) in play.profile(who).skills
        if words.current and not known_spell and (row := borrowing.looked_up(play, "spell", what)):
            what, line = row.name, copying.line_of(play.book, row, line)
        return Spend(who, what, points, line)
    return borrowing.Learn(who, row, points) if row else Spend(who, what, points)


def _spend_on_trait(words: Words, play: Play, who: str) -> None:
    library.offer(words, play.shelf.library, "trait")
    name = phrases.trait_name(words, play.state)
    row = borrowing.looked_up(play, "trait", name) if words.current else None
    points = _points(words, needed=row is None)
    words.end()
    if row:
        borrowing.buy_trait(play, who, row, points)
    else:
        spending.buy_trait(play, who, name, points or Decimal(0))


def _skill_to_buy(words: Words, play: Play, who: str) -> tuple[str, Found | None]:
    """The library is asked only for words that the sheet and the catalogue cannot account for."""
    shelved, start = play.shelf.library, words.fork()
    try:
        if library.beyond_catalogue(words, play.state, who):
            if row := library.row_ahead(words, shelved, "skill"):
                known = play.profile(who).skill(row.name)
                return (known.name, None) if known else (row.name, row)
            _redirect(words, play, who)
        return phrases.trait_to_gain(words, play.state, who), None
    finally:
        # Its names are completed after the character's own, and only once a word is begun.
        if not start.done:
            library.offer(start, shelved, "skill")


def _redirect(words: Words, play: Play, who: str) -> None:
    kinds: tuple[Kind, ...] = ("spell", "trait")
    for kind in kinds:
        if row := play.shelf.library.find(kind, library.name_ahead(words)[0]):
            usage = f"spend {phrases.typed_name(who)} {kind} {library.typed(row.name)}"
            raise Refusal(f"{row.name} is a {kind}, which is bought with `{usage}`.")


@verb(
    "Points",
    "study WHO SKILL HOURS teacher|self|job [=DICE]",
    "Learn from time spent, under rules that have study.",
)
def study(words: Words, play: Play) -> Command:
    ways = ("teacher", "self", "job")
    expect(words, ways)
    in_figures(words, anywhere=True)
    who = _pc(words, play)
    what = phrases.trait_to_gain(words, play.state, who)
    span = words.measure(SECONDS) if words.current else None
    hours = words.points("the hours") if span is None else Decimal(round(span)) / HOUR
    way = words.keyword(*ways) or words.missing("teacher, self or job")
    tail = read_tail(words, play.state, who, ())
    words.end()
    play.supply(tail.at_most(1, "Study takes one set of dice"))
    return Study(who, what, hours, way, tuple(tail.modifiers))  # type: ignore[arg-type]
