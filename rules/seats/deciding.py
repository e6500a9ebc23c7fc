"""Carrying out at the true table what a seat was allowed. No refusal from here reaches it."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from rules import dispatch
from rules.corrections.undoing import Undo
from rules.dice import Dice
from rules.errors import Refusal
from rules.language.words import Words
from rules.log.event import Ref
from rules.log.rolled import Remarked
from rules.log.state import Call, State
from rules.play.answers import Answer, Answers, Exchange, Given, Question
from rules.play.exchanges import Settled, take_up
from rules.play.play import Play
from rules.seats import rights
from rules.seats.calls import CalledRolls
from rules.seats.reading import Intent, for_reading
from rules.seats.users import seat_of
from rules.success import Result


class SeatPlay(Play):
    """A command in a seat's hands. `user` says whose seat it is."""

    # The PCs whose players are there to be asked.
    seated: Collection[str] = ()
    # Whether the line's limits were judged on what the players know, and whether it names no other.
    judged = True
    alone = False
    _begun = False

    @property
    def seat(self) -> str:
        """Whose line this is. It is no one's while they answer a question of the GM's."""
        return seat_of(self.exchange.by if self.exchange else self.user)

    def limit(self, rule: str) -> None:
        """A limit that only a secret breaks cannot be refused without telling it."""
        if self.seat and self.judged:
            self.log(Remarked(f"Allowed at the seat, though {rule}", private=True))
        else:
            super().limit(rule)

    def _waits_for(self, who: str) -> bool:
        """With no window of the GM's to go back to, a seat's command waits only for players."""
        return not self.seat or who == self.seat or who in self.seated

    def confirm(self, step: str, prompt: str, who: str = "") -> bool:
        if not self._waits_for(who):
            self.answers.setdefault(step, Answer(choice="yes"))
        return super().confirm(step, prompt, who)

    def roll(self, *args: Any, **options: Any) -> Result | None:
        result = super().roll(*args, **options)
        if self.unasked:
            self.successes.clear()
        return result

    def _dice(
        self, question: Question, dice: Dice, asks: bool, given: Given | None = None
    ) -> Given:
        typed = self.named.get(question.step, given) or next(iter(self.places), Given())
        if self.seat and typed != Given():
            own = question.who == self.seat or (self.alone and not question.who)
            if typed.misfit(dice) or not own:
                self.answers.setdefault(question.step, Answer(Given()))
                self.log(Remarked(f"{typed} did not fit its step, and was not used"))
        # The first roll is made at Enter. To ask would show its true target, free of any risk.
        first, self._begun = not (self._begun or self.exchange), True
        first = first and question.who == self.seat
        waits = asks and not first and self._waits_for(question.who)
        return super()._dice(question, dice, waits, given)


def _among_the_seen(play: SeatPlay, table: State) -> SeatPlay:
    """For reading a line in which a name must not mean, or clash with, someone hidden."""
    seen = {who: play[who] for who in table.characters if who in play.state.characters}
    state = for_reading(replace(play.state, characters=seen), play.seat)
    reading = SeatPlay(state, play.roller, play.manner, user=play.user)
    reading.shelf, reading.judged = play.shelf, play.judged
    return reading


def _refer(play: SeatPlay, typed: str, refusal: Refusal) -> None:
    """The attempt is logged in the open, so that no one can probe for a secret unseen."""
    dice = [str(answer.given) for answer in play.answers.values() if answer.given]
    play.events, play.state, play.resolved, play.changes = [], play.start, None, []
    play.say(f"{play.name(play.seat)} tries `{typed}`, which the GM must rule on")
    rolled = f" Dice so far: {' '.join(dice)}" if dice else ""
    play.log(Remarked(f"{refusal}{rolled}".removesuffix("."), private=True))


def carry_out_line(play: SeatPlay, intent: Intent, typed: str, table: State) -> None:
    who, play.judged = play.seat, intent.judged
    try:
        reading = _among_the_seen(play, table)
        command = dispatch.resolve(Words(intent.line), reading)
        rights.require_right(who, intent.verb, intent.line, command, reading)
        play.alone = not rights.others_named(who, command, reading)
        play.places, play.named, play.remarks = reading.places, reading.named, reading.remarks
        play.for_checks = reading.for_checks
        for event in reading.events:
            play.log(event)
        if command and table.turn != who:
            command = replace(command, unasked=who)
        if command and hasattr(command, "meanwhile"):
            # The clock is the GM's.
            command = replace(command, meanwhile=True)
        dispatch.complete(command, play)
    except Refusal as refusal:
        _refer(play, typed, refusal)


def carry_on(play: SeatPlay, exchange: Exchange, answers: Answers) -> None:
    """A command of the GM's that can no longer go on is left for the GM, with its refusal."""
    try:
        dispatch.complete(take_up(play, exchange, answers), play)
    except Settled:
        raise
    except Refusal as refusal:
        if exchange.by != play.user or play.exchange is None:
            raise
        _refer(play, exchange.line, refusal)


def take_back(play: SeatPlay, ref: Ref) -> None:
    try:
        dispatch.complete(Undo((ref,)), play)
    except Refusal as refusal:
        _refer(play, "undo", refusal)


def answer_call(play: SeatPlay, known: Call, given: Given) -> None:
    """`known` is the call as the players know it."""
    call = next(call for call in play.state.called if call.open == known)
    play.supply([given])
    try:
        dispatch.complete(CalledRolls((call,)), play)
    except Refusal as refusal:
        _refer(play, "answer", refusal)
