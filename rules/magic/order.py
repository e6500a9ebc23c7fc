"""A cast as it was ordered, and all that follows from that before any dice are thrown."""

from msgspec import Struct
from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.character.spellbook import LASTING, is_missile
from rules.errors import Refusal
from rules.language.amounts import duration
from rules.language.words import Words
from rules.magic import energy
from rules.magic.asking import ask, can_ask, energy_in
from rules.play.play import Play
from rules.sheet.sheet import Record, SkillLine

LOW_MANA = -5


class Terms(Record, frozen=True):
    """What the line or a question says in place of the sheet."""

    radius: int = 0
    # The pool that pays, if it is not the usual one.
    pool: str = ""
    # In seconds: how long it lasts, and how long it takes to cast.
    lasts: int = 0
    takes: int = 0
    # It lasts until it is cleared.
    lasting: bool = False
    unseen: bool = False


class Order(Struct, frozen=True):
    """`energy` buys the effect. `full` is that over the whole area or subject, before skill."""

    who: str
    spell: Skill
    line: SkillLine
    terms: Terms
    level: int
    energy: int
    size: int = 1

    def scaled(self, cost: int) -> int:
        if self.line.kind != "area":
            return cost * self.size
        return -(-cost * (self.terms.radius or 1) // self.line.radius)

    @property
    def full(self) -> int:
        return self.scaled(self.energy)

    @property
    def times(self) -> int:
        """How many times over it heals, harms or gives."""
        return self.energy // (self.line.per or 1)

    @property
    def why(self) -> str:
        """What has multiplied the cost."""
        if self.line.kind == "area":
            return f"radius {self.terms.radius or 1}"
        return f"{self.energy} x{self.size} for size" if self.size > 1 else ""

    def due(self, play: Play) -> int:
        return energy.discounted(play, self.who, self.line, self.full, self.level)

    def upkeep(self, play: Play) -> int | None:
        if (listed := self.line.maintain) is None:
            return None
        if isinstance(listed, int):
            # Only an area's base cost may be a fraction.
            full = self.scaled(listed * self.line.radius)
        else:
            full = self.full if listed == "same" else -(-self.full // 2)
        return energy.discounted(play, self.who, self.line, full, self.level)

    def seconds(self, play: Play) -> int | None:
        if self.terms.takes:
            return energy.casting_time(self.terms.takes, self.level)
        return energy.seconds_to_cast(play, self.who, self.line, self.energy, self.level)


def chosen_energy(play: Play, who: str, spell: Skill, typed: int | None) -> int:
    line = play.profile(who).line(spell)
    most, step = energy.most_energy(play, who, line), line.per or 1
    if typed is None and line.cost is not None and line.most is None:
        return line.cost
    if typed is None:
        typed = _asked_energy(play, spell.name, line, most)
    if most is not None and typed > most:
        play.limit(f"{play.name(who)} can put at most {most} energy into {spell.name}")
    if line.most is not None and typed < (line.cost or 0):
        play.limit(f"{spell.name} takes at least {line.cost} energy")
    if (line.per or is_missile(line)) and (typed % step or not typed):
        raise Refusal(f"{spell.name} takes energy in steps of {step}, from {step} up.")
    return typed


def _asked_energy(play: Play, name: str, line: SkillLine, most: int | None) -> int:
    if line.cost is not None:
        says = f"{name} takes {f'from {line.cost} to {most}' if most else f'{line.cost} or more'}"
        says += " energy" + (f", in steps of {line.per}." if (line.per or 1) > 1 else ".")
    elif words := line.varies.get("cost"):
        says = f'The cost of {name} is "{words}".'
    else:
        says = f"The sheet gives no cost for {name}."
    usual = "" if line.cost is None else str(line.cost)
    prompt = f"{says} How much{' for each yard of radius' if line.kind == 'area' else ''}?"
    if not can_ask(play, "cost"):
        raise Refusal(f"{says} Add `cost N` to the line.")
    return ask(play, "cost", prompt, energy_in, usual)


def _span(words: Words) -> int:
    return 0 if words.keyword(LASTING) else duration(words)


def settled(play: Play, spell: Skill, line: SkillLine, terms: Terms) -> Terms:
    """With whatever the sheet has only in words. Time is counted only in a fight.

    Where no one can be asked, the spell is cast all the same, as it was in format 1.
    """
    told = terms.lasts or terms.lasting or line.duration
    if not told and (words := line.varies.get("duration")):
        says = f'The duration of {spell.name} is "{words}"'
        if can_ask(play, "lasts"):
            lasts = ask(play, "lasts", f"{says}. How long, such as 10min?", _span, "", (LASTING,))
            terms = replace(terms, lasts=lasts, lasting=not lasts)
        else:
            play.remarks.append(f"{says}, so it is not timed: add `for DURATION` or `{LASTING}`")
    told = terms.takes or line.time is not None or line.kind == "blocking"
    if play.state.fight and not told and (words := line.varies.get("time")):
        says = f'The time to cast {spell.name} is "{words}"'
        if can_ask(play, "takes"):
            takes = ask(play, "takes", f"{says}. How many seconds?", lambda w: duration(w, 1))
            terms = replace(terms, takes=takes)
        else:
            play.remarks.append(f"{says}, so its turns are not counted: add `takes DURATION`")
    return terms
