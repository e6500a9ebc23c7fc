"""Keeping a spell up, and ending one early."""

from rules.character.weapons import skill_ability
from rules.errors import Refusal
from rules.language import phrases
from rules.language.matching import Name, Names
from rules.language.words import Words
from rules.log.spells import SpellKept
from rules.log.state import State
from rules.magic import energy
from rules.magic.asking import ask, can_ask, energy_in
from rules.names import key, listed
from rules.play.command import Command
from rules.play.play import Play
from rules.play.spells import SpellOn, spells_on
from rules.rolls.rolls import require_able

_CANCELLING = 1


def names_of(spells: list[SpellOn]) -> Names:
    return Names(Name(name, name) for name in dict.fromkeys(s.effect.name for s in spells))


def which(words: Words, play: Play, who: str, spells: list[SpellOn]) -> SpellOn:
    """Of one caster's spells of one name: the one that `at WHO` names, or their own."""
    name = spells[0].effect.name
    if words.keyword("at", "on"):
        bearer = phrases.person(words, play.state)
        if not (spells := [spell for spell in spells if bearer in spell.bearers]):
            raise Refusal(f"{play.name(who)} has no {name} on {play.name(bearer)}.")
    found = [spell for spell in spells if who in spell.bearers] or spells
    if len(found) > 1:
        bearers = listed((play.name(spell.bearers[0]) for spell in found), "and")
        raise Refusal(f"{play.name(who)} has {name} on {bearers}. Say which, with `at WHO`.")
    return found[0]


def upkeep_at(play: Play, spell: SpellOn, full: int) -> int:
    """What a typed cost comes to, after the caster's skill."""
    profile = play.profile(spell.effect.caster)
    skill = profile.skills.get(spell.casting.spell)
    if skill is None or (ability := skill_ability(profile, skill)) is None:
        return full
    return energy.discounted(play, spell.effect.caster, profile.line(skill), full, ability.level)


def keep_up(play: Play, spell: SpellOn, cost: int, pool: str, times: int = 1) -> None:
    """`cost` is for each of so many more durations."""
    one, seconds = spell.effect, times * spell.casting.lasts
    for who in spell.bearers:
        play.log(SpellKept(who, one.name, one.caster, seconds, secret=one.secret))
    if cost:
        with play.part_of(f"{key(one.name)}:{spell.bearers[0]}", ("this", "the others")):
            energy.pay(play, one.caster, pool, cost * times, one.name, one.secret)


class Maintain(Command, frozen=True, tag="maintain"):
    """`target` bears the spell."""

    who: str
    name: str
    target: str
    cost: int | None = None
    pool: str = ""

    def run(self, play: Play) -> None:
        own = (s for s in spells_on(play.state, self.who) if s.effect.name == self.name)
        if (spell := next((s for s in own if self.target in s.bearers), None)) is None:
            raise Refusal(f"{play.name(self.who)} no longer has {self.name} on.")
        if not spell.counts:
            raise Refusal(f"{self.name} does not run out, so there is nothing to maintain.")
        require_able(play, self.who)
        cost, pool = self._cost(play, spell), self.pool or spell.casting.pool
        energy.require_pool(play, self.pool)
        energy.require_energy(play, self.who, pool, cost)
        keep_up(play, spell, cost, pool)

    def _cost(self, play: Play, spell: SpellOn) -> int:
        if self.cost is not None:
            return upkeep_at(play, spell, self.cost)
        if spell.casting.upkeep is not None:
            return spell.casting.upkeep
        if not (words := spell.casting.upkeep_words):
            raise Refusal(
                f"By the sheet, {self.name} cannot be maintained. Add `cost N` if it can be."
            )
        says = f'The cost to maintain {self.name} is "{words}".'
        add = f"{says} Add `cost N` to the line."
        if not can_ask(play, "cost"):
            raise Refusal(add)
        return upkeep_at(play, spell, ask(play, "cost", f"{says} How much?", energy_in))


def clearable(state: State, who: str) -> list[SpellOn]:
    """Those that they cast, and those that are on them."""
    return [s for s in spells_on(state) if who in (s.effect.caster, *s.bearers)]


def cancel(play: Play, spell: SpellOn) -> None:
    """It costs the caster 1 to end a spell that has time left, if they have that to give."""
    for ending in spell.endings("cleared"):
        play.log(ending)
    one, pool = spell.effect, spell.casting.pool
    pool = "" if pool == "HP" else pool
    if spell.counts and not play[one.caster].down and energy.available(play, one.caster, pool):
        energy.pay(play, one.caster, pool, _CANCELLING, f"cancelling {one.name}", one.secret)


def free_of(play: Play, who: str, name: str = "") -> None:
    """Take a spell off its bearer at no cost, as a ruling; with no `name`, every one."""
    for one in play[who].of_kind("spell"):
        if name in ("", one.name):
            play.log(SpellOn(one, (who,)).endings("cleared")[0])


def clear_spell(words: Words, play: Play, people: list[str], name: str) -> None:
    """Named with its caster, it is cancelled. Named with its subject, it is taken off them."""
    for who in people:
        own = [spell for spell in spells_on(play.state, who) if spell.effect.name == name]
        if own and len(people) == 1:
            cancel(play, which(words, play, who, own))
        else:
            free_of(play, who, name)
