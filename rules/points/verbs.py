"""Verbs that give and spend character points."""

from decimal import Decimal

from rules.character.budget import disadvantages
from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.verbs import verb
from rules.language.words import Words
from rules.play.play import Play
from rules.points import awards, learning, spending
from rules.rulings.verbs import trait_name
from rules.sheet.sheet import SkillLine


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
        which += f": {words.phrase()}" if not words.done else ""
    awards.disad(play, who, points, which or words.phrase())


@verb(
    "Points",
    "award WHO ±N [to TRAIT] [REASON]",
    "Give or take back any other CP, free or tied. WHO may be `party`.",
)
def award(words: Words, play: Play) -> None:
    party = words.keyword("party")
    people = [pc.id for pc in play.state.party] if party else [_pc(words, play)]
    if not people:
        raise Refusal("There is no one in the party.")
    if not (points := words.points("the points")):
        raise Refusal("An award of 0 would change nothing.")
    trait = phrases.trait(words, play.state, *people) if words.keyword("to") else ""
    reason = words.phrase()
    for who in people:
        awards.award(play, who, points, trait, reason)


@verb("Points", "hash WHO TRAIT ±N", "Give or take hashes by hand.")
def hashes(words: Words, play: Play) -> None:
    who = _pc(words, play)
    trait = phrases.trait(words, play.state, who)
    amount = words.change("the hashes") if words.at("modifier") else words.number("the hashes", 1)
    words.end()
    awards.change_hashes(play, who, trait, amount)


def _points(words: Words, needed: bool = False) -> Decimal | None:
    if not needed and not words.at_number():
        return None
    if (points := words.points("the points")) <= 0:
        raise Refusal("Spend more than 0 points. `undo` takes a purchase back.")
    return points


@verb(
    "Points",
    "spend WHO TRAIT [POINTS] | spend WHO trait NAME POINTS | "
    "spend WHO spell NAME [POINTS] [cost N] [vh]",
    "Buy the next level or put in points; buy an advantage; learn a spell. Tied CP go first.",
)
def spend(words: Words, play: Play) -> None:
    who = _pc(words, play)
    kind = words.keyword("trait", "spell")
    if kind == "trait":
        name, points = trait_name(words, play), _points(words, needed=True)
        words.end()
        spending.buy_trait(play, who, name, points or Decimal(0))
        return
    phrases.expect(words, ("cost", "vh") if kind else ())
    if not kind and not words.knows(*phrases.trait_tiers(play.state, who)):
        known = Names((Name(name, name) for name in play.book.traits.names), exact=True)
        if found := words.maybe(known):
            usage = f"spend {phrases.typed_name(who)} trait {found.value} POINTS"
            raise Refusal(f"{found.value} is a trait, which is bought with `{usage}`.")
    what = trait_name(words, play) if kind else phrases.trait(words, play.state, who)
    points = _points(words)
    tail = phrases.tail(words, play.state, who, ["vh"] if kind else (), ["cost"] if kind else ())
    words.end()
    if tail.modifiers:
        raise Refusal("A purchase takes no modifier.")
    play.supply(tail.dice)
    if kind:
        line = SkillLine(
            cost=tail.numbers.get("cost"), difficulty="very hard" if tail.flags else None
        )
        spending.learn_spell(play, who, what, points, line)
    else:
        spending.spend(play, who, what, points)


@verb(
    "Points",
    "study WHO SKILL HOURS teacher|self|job [=DICE]",
    "Learn from time spent, under rules that have study.",
)
def study(words: Words, play: Play) -> None:
    ways = ("teacher", "self", "job")
    phrases.expect(words, ways)
    who = _pc(words, play)
    what = phrases.trait(words, play.state, who)
    hours = words.points("the hours")
    way = words.keyword(*ways) or words.missing("teacher, self or job")
    tail = phrases.tail(words, play.state, who, ())
    words.end()
    if (skill := play.profile(who).skill(what)) is None or what in play.profile(who).attributes:
        raise Refusal(f"Only a skill can be studied, and {what} is not one.")
    play.supply(tail.at_most(1, "Study takes one set of dice"))
    play.for_every_step = tuple(tail.modifiers)
    learning.study(play, who, skill, hours, way)
