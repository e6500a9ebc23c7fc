"""Casting a spell, and using psi."""

from msgspec.structs import replace

from rules.book.catalogue import Skill
from rules.book.conditions import DEAD
from rules.character.spellbook import is_missile, resistance_of
from rules.errors import Refusal
from rules.language.phrases import typed_name
from rules.log.corrections import Revision
from rules.log.rolled import Contested
from rules.log.spells import HealingTried, repeat_mark
from rules.log.steps import Step
from rules.magic import concentration, energy, outcome
from rules.magic.order import LOW_MANA, Order, Terms, chosen_energy, settled
from rules.play import maneuvers
from rules.play.abilities import ability_for
from rules.play.check import Check
from rules.play.command import Command
from rules.play.play import Play
from rules.play.spells import spells_on
from rules.rolls.contests import Contest, resisted
from rules.rolls.rolls import Attempt, prepare, require_able
from rules.schema import written
from rules.sheet.effect import SECRET
from rules.success import Result

Rows = list[tuple[int, str]]
RUNNING = "spells running"
_CONCENTRATING, _REPEAT, _UNSEEN = -3, -3, -5


def require_power(play: Play, who: str, power: str) -> None:
    require_able(play, who, fighting=True)
    if play.profile(who).path == "mundane":
        play.limit(f"{play.name(who)} is on the mundane path, and has no {power}")


def running(play: Play, who: str, concentrating: int = 0) -> Rows:
    """Those that are concentrated on have a penalty of their own instead."""
    on = [spell.effect.secret for spell in spells_on(play.state, who) if spell.counts]
    on = sorted(on)[concentrating:]
    return [(-on.count(False), RUNNING), (-on.count(True), RUNNING + SECRET)]


class Cast(Command, frozen=True, tag="cast"):
    """`cost` replaces the sheet's, `subject` is whoever resists, and `target` are willing."""

    attempt: Attempt
    subject: Attempt | None = None
    cost: int | None = None
    yards: int = 0
    # In place of the count of their spells that are on.
    running: int | None = None
    concentrating: int = 0
    low_mana: bool = False
    target: tuple[str, ...] = ()
    terms: Terms = Terms()

    def revised(self, step: str, revision: Revision) -> "Cast":
        if step == Step.VERSUS and self.subject:
            return replace(self, subject=self.subject.revised(revision))
        if step == Step.ROLL:
            target = (revision.against,) if revision.against and self.target else self.target
            return replace(self, attempt=self.attempt.revised(revision), target=target)
        return super().revised(step, revision)

    @property
    def named(self) -> list[str]:
        return [*self.target, *([self.subject.who] if self.subject else ())]

    def run(self, play: Play) -> None:
        who, base = self.attempt.who, self.attempt.base
        require_power(play, who, "spells")
        if base in play.book.roles.never_casts and play.revisions is None:
            raise Refusal(f"{base} resists spells, and never casts one.")
        ability = ability_for(play.state, who, self.attempt.trait, base)
        if (spell := ability.skill) is None or not spell.spell:
            raise Refusal(f"{ability.name} is not a spell.")
        self._vet(play, spell)
        order = self._order(play, spell, ability.level + (LOW_MANA if self.low_mana else 0))
        due = order.due(play)
        energy.require_energy(play, who, order.terms.pool, due)
        subjects, check = self._subjects(order), self._check(play, order, due)
        price = price_of(play, order, due, subjects)
        concentration.count_turns(play, order)
        result, stopped = self._roll(play, order, check, price)
        pay_for(play, order, due, result)
        maneuvers.end(play, who)
        for subject in subjects if result and order.line.heals else ():
            play.log(HealingTried(who, spell.id, subject))
        if result and result.success and (not stopped or order.line.kind == "area"):
            affected = [subject for subject in subjects if subject != stopped]
            outcome.take_effect(play, order, affected, check.secret)

    def _vet(self, play: Play, spell: Skill) -> None:
        who, terms = self.attempt.who, self.terms
        line = play.profile(who).line(spell)
        if is_missile(line) and self.target:
            throw = f"attack {typed_name(who)} {typed_name(self.target[0])} {spell.name}"
            raise Refusal(f"{spell.name} is a missile. Cast it, and then throw it: `{throw}`.")
        if line.kind != "area" and (terms.radius or len(self.named) > 1):
            what = "a radius" if terms.radius else "several subjects"
            raise Refusal(f"Only an area spell has {what}, and {spell.name} is not one.")
        energy.require_pool(play, terms.pool)
        for subject in self.named if line.heals else ():
            if DEAD in play[subject].conditions:
                play.limit(f"{play.name(subject)} is dead")

    def _order(self, play: Play, spell: Skill, level: int) -> Order:
        who = self.attempt.who
        line = play.profile(who).line(spell)
        cost = chosen_energy(play, who, spell, self.cost)
        terms = settled(play, spell, line, self.terms)
        if play.answer("cost").choice or terms != self.terms:
            # What was answered is logged as if it had been typed, for a fix.
            assert play.resolved
            meant = written(replace(self, cost=cost, terms=terms))
            play.resolved = replace(play.resolved, meant=meant)
        order = Order(who, spell, line, terms, level, cost)
        if line.kind == "regular" and not is_missile(line):
            sizes = (play.profile(subject).sheet.sm for subject in self._subjects(order))
            return replace(order, size=1 + max(0, max(sizes, default=0)))
        return order

    def _subjects(self, order: Order) -> list[str]:
        """With no one named, a spell that helps is on its caster."""
        line = order.line
        helps = (line.heals or line.gives) and not line.resisted and line.kind != "area"
        return self.named or ([order.who] if helps else [])

    def _check(self, play: Play, order: Order, due: int) -> Check:
        who, line = order.who, order.line
        on = running(play, who, self.concentrating)
        typed = {modifier.label.lower() for modifier in self.attempt.modifiers}
        own = [
            (-self.yards, "range"),
            (_UNSEEN if order.terms.unseen else 0, "unseen"),
            *(on if self.running is None and "running" not in typed else []),
            (-(self.running or 0), RUNNING),
            (_CONCENTRATING * self.concentrating, "concentrating"),
            (LOW_MANA if self.low_mana else 0, "low mana"),
            (-due if order.terms.pool == "HP" else 0, "HP spent"),
        ]
        if line.heals:
            marks = (repeat_mark(order.spell.id, subject) for subject in self._subjects(order))
            tries = max((play[who].marks.get(mark, 0) for mark in marks), default=0)
            own.append((_REPEAT * int(tries), "repeated"))
        for subject in self.named if line.kind != "area" else ():
            own += [(-level, name) for level, name in _resistance(play, subject)]
        return replace(prepare(play, Step.ROLL, self.attempt, own=own), action="casts")

    def _roll(
        self, play: Play, order: Order, check: Check, price: str
    ) -> tuple[Result | None, str]:
        """The caster's own result, and whoever resisted it."""
        if self.subject is None:
            at = f" on {', '.join(map(play.name, self.target))}" if self.target else ""
            prompt = f"{play.name(order.who)} casts {check.working()}{at}, {price}"
            return play.roll(Step.ROLL, check, prompt=prompt), ""
        doubled = 2 if order.line.kind == "area" else 1
        own = [(doubled * level, name) for level, name in _resistance(play, self.subject.who)]
        own.append((resistance_of(order.line)[1], order.spell.name))
        result, last = resisted(play, check, self.subject, f"; {price}", own), play.events[-1]
        stopped = isinstance(last, Contested) and last.winner != order.who
        return result, self.subject.who if stopped else ""


def _resistance(play: Play, who: str) -> Rows:
    return play.profile(who).bonuses("magic resistance")


def _time(play: Play, order: Order) -> str:
    seconds = order.seconds(play)
    return f", {seconds} s to cast" if seconds and order.line.kind != "blocking" else ""


def price_of(play: Play, order: Order, due: int, subjects: list[str]) -> str:
    """For the preview: what it costs, and what it buys."""
    text = energy.price_text(energy.shares(play, order.who, order.terms.pool, due))
    sums = filter(None, (f"full cost {order.full}" if due != order.full else "", order.why))
    text += f" ({told})" if (told := ", ".join(sums)) else ""
    text += _time(play, order)
    if order.line.heals and subjects:
        text += f", heals {outcome.healed(play, order, subjects[0])}"
    return f"{text}, {outcome.damage_of(order)}" if order.line.damage else text


def pay_for(play: Play, order: Order, due: int, result: Result | None) -> None:
    paid = energy.paid_for(result.outcome, due, order.line.kind == "information") if result else 0
    if not paid:
        play.say(f"No {order.terms.pool or play.book.roles.energy} spent", order.who)
        return
    sums = (order.spell.name, f"full cost {order.full}" if paid != order.full else "", order.why)
    reason = ", ".join(filter(None, sums)) + _time(play, order)
    energy.pay(play, order.who, order.terms.pool, paid, reason)


class Psi(Contest, frozen=True, tag="psi"):
    def run(self, play: Play) -> None:
        require_power(play, self.first.who, "psi")
        check = prepare(play, Step.ROLL, self.first)
        if check.ability.base not in (allowed := play.book.roles.psi):
            play.limit(f"Psi uses {' or '.join(allowed)}, and {check.ability.name} does not")
        resisted(play, replace(check, action="psi"), self.second)
