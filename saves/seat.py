"""One player's way to the campaign. All that comes out of it is from the players' view."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from rules import interpreter, limits
from rules.book.library import Unlisted
from rules.errors import Refusal
from rules.interpreter import Preview
from rules.language.words import Incomplete
from rules.log.corrections import Undone
from rules.log.entries import Entry
from rules.log.event import Event, Ref
from rules.log.rolled import Roll, Rolled, Ruled
from rules.log.state import State
from rules.play.answers import Answer, Answers, Exchange, Given, Question
from rules.play.exchanges import Settled
from rules.play.play import Manner, Play
from rules.play.shelf import Shelf
from rules.seats import asking, deciding
from rules.seats.asking import Asked, Way
from rules.seats.deciding import SeatPlay
from rules.seats.reading import Intent, Reader, cleaned, unforced
from rules.seats.users import user_of
from rules.views.narration import sentences
from rules.views.view import View
from saves.campaign import UNAVAILABLE, Campaign
from saves.locking import Busy
from saves.seated import seated


class Done(Struct, frozen=True):
    """An entry, as much of it as the players know."""

    ref: Ref
    text: str
    rolls: list[Rolled]
    # False if the players' log has no line for it.
    logged: bool


class _Tellable(Refusal):
    """Its words are from the players' view."""


class _WouldRoll(Exception):
    pass


def _no_dice(sides: int) -> int:
    raise _WouldRoll


@contextmanager
def discreetly() -> Iterator[None]:
    """Any other refusal could name a path, or quote a sheet or a secret."""
    try:
        yield
    except (_Tellable, Busy, Settled):
        raise
    except Refusal:
        raise Refusal(UNAVAILABLE) from None


class Seat:
    """It takes over the campaign that it is given, whose entries then bear the seat's name."""

    def __init__(self, campaign: Campaign, name: str) -> None:
        self._campaign = campaign
        self.table: State
        with discreetly():
            self.view = View(campaign.history, players=True)
        self.look()
        pcs = {pc.id: pc for pc in self.table.characters.values() if pc.pc}
        self.who = (
            name if name in pcs else interpreter.who_is(name, replace(self.table, characters=pcs))
        )
        campaign.user = user_of(self.who)
        campaign.shelf.library = Unlisted(campaign.shelf.library)

    def look(self) -> None:
        """Catch up with what the campaign has read."""
        campaign = self._campaign
        with discreetly():
            self.view = self.view.following(campaign.history)
            self.table = self.view.state(campaign.files)

    def refresh(self) -> None:
        with discreetly():
            self._campaign.refresh()
            self.look()

    # What waits

    def _questions(self) -> list[Exchange]:
        return [x for x in self._campaign.waiting if x.who == self.who and not x.secret]

    def asked(self) -> list[Asked]:
        """Whatever is this player's to answer: the questions of a fight, and then the calls."""
        tell = partial(self.view.foretold, files=self._campaign.files)
        found = [
            asking.of_exchange(self.table, x, partial(self._peek, x), tell)
            for x in self._questions()
            if x.by == self._campaign.user or not self._is_stuck(x)
        ]
        calls = (call for call in self.table.called if call.who == self.who)
        return [*found, *(asking.of_call(self.table, call) for call in calls)]

    def waits(self) -> list[str]:
        """Their own commands that wait on someone else."""
        found = []
        for exchange in self._campaign.waiting:
            if exchange.by == self._campaign.user and exchange not in self._questions():
                one = None if exchange.secret else self.table.characters.get(exchange.who)
                found.append(
                    f"`{exchange.line}` waits on {one.name if one and one.pc else 'the GM'}."
                )
        return found

    def _without_dice(self) -> SeatPlay:
        play = self._campaign.play("asking", kind=SeatPlay)
        assert isinstance(play, SeatPlay)
        play.roller, play.seated = _no_dice, {self.who}
        return play

    def _is_stuck(self, exchange: Exchange) -> bool:
        """Whether the table has so changed that it cannot go on. It is then the GM's to drop."""
        try:
            with suppress(Question, _WouldRoll):
                interpreter.answering(exchange, exchange.answers)(self._without_dice())
        except Refusal:
            return True
        return False

    def _peek(self, exchange: Exchange, answers: Answers) -> tuple[Question | None, list[Event]]:
        play = self._without_dice()
        try:
            interpreter.decide(interpreter.answering(exchange, answers), play)
        except Question as question:
            return (None, []) if question.secret else (question, play.events)
        except (Refusal, _WouldRoll):
            pass
        return None, []

    def roll_with(self, asked: Asked, answer: Answer) -> str:
        """The working and the odds, with the answer's modifiers. Nothing, if there are none."""
        if not (asked.exchange and answer.modifiers):
            return ""
        answers = asked.exchange.answers | {asked.step: replace(answer, given=None)}
        question, _ = self._peek(asked.exchange, answers)
        same = question and question.step == asked.step
        return asking.text_of(self.table, question) if question and same else ""

    # Reading a line

    def _reader(self) -> Reader:
        if self.who not in self.table.characters:
            raise Refusal("This seat's character is no longer in the campaign.")
        return Reader(self.table, self.who, Shelf(self._campaign.shelf.library))

    def read(self, line: str, reader: Reader | None = None) -> Intent:
        try:
            intent = (reader or self._reader()).read(line)
        except Refusal as refusal:
            raise type(refusal)(unforced(str(refusal))) from None
        if intent.verb == "undo":
            return replace(intent, told=f"Undo `{self._to_undo().line}`")
        if intent.verb == "answer":
            if not (asked := self.asked()):
                raise Refusal("Nothing has been asked of you.")
            return replace(intent, told=asked[0].text)
        if intent.rolls and any(x.by == self._campaign.user for x in self._questions()):
            raise Refusal("First finish the roll that you have begun.")
        if intent.rolls and len(self.waits()) >= limits.SEAT_WAITING:
            raise Refusal(f"You have {limits.SEAT_WAITING} commands waiting on others already.")
        return intent

    def preview(self, line: str) -> Preview:
        reader = None
        try:
            intent = self.read(line, reader := self._reader())
            found = Preview(intent.told, rolls=intent.rolls)
        except Refusal as refusal:
            short = isinstance(refusal, Incomplete)
            # A verb's usage is written for the GM, and F1 has the seat's.
            told = str(refusal).partition(" Usage: ")[0]
            found = Preview(told, refused=not short, unfinished=short)
        return replace(
            found, completions=tuple(dict.fromkeys(reader.completions if reader else ()))
        )

    def _own(self) -> list[Entry]:
        night = self._campaign.history.latest
        return [x for x in night.entries if x.by == self._campaign.user] if night else []

    def _to_undo(self) -> Entry:
        night = self._campaign.history.latest
        own = (x for x in reversed(self._own()) if night and not night.verdict(x).undone_by)
        if (entry := next((x for x in own if not isinstance(x.events[0], Undone)), None)) is None:
            raise Refusal("You have no entry to undo in this session.")
        if any(isinstance(event, Roll | Ruled) for event in entry.events):
            raise Refusal("Your latest entry had dice, so only the GM can undo it.")
        return entry

    def _require_pace(self) -> None:
        own, since = self._own(), self._campaign.clock() - timedelta(minutes=1)
        if len(own) >= limits.SEAT_SESSION:
            raise Refusal(f"A seat makes at most {limits.SEAT_SESSION} entries in a session.")
        if sum(bool(x.at and x.at > since) for x in own) >= limits.SEAT_MINUTE:
            raise Refusal(
                f"A seat makes at most {limits.SEAT_MINUTE} entries a minute. Wait a little."
            )

    # Acting

    def do(self, line: str, manner: Manner = "defaults") -> Done | None:
        """None if it has stopped at a question, which then waits for whoever owns it."""
        self.refresh()
        self._require_pace()
        # A line that is refused never takes the lock.
        intent = self.read(line)
        if intent.verb == "answer":
            asked = self.asked()[0]
            return self.answer(asked, replace(asked.ways[0].answer, given=intent.given), manner)

        def decide(play: SeatPlay) -> None:
            try:
                self.look()
                self._require_pace()
                intent = self.read(line)
            except Refusal as refusal:
                raise _Tellable(str(refusal)) from None
            if intent.verb == "undo":
                deciding.take_back(play, self._to_undo().ref)
            else:
                deciding.carry_out_line(play, intent, line.strip(), self.table)
            if not play.events:
                raise _Tellable("That would change nothing.")

        return self._perform(decide, line, manner)

    def reply(self, text: str, asked: Asked, way: Way) -> Answer | None:
        """What was typed at a question, with `way` chosen. None if it is a command."""
        if not cleaned(text).strip():
            return replace(way.answer, given=None)
        confirms = way.answer.choice in ("yes", "no")
        question = Question(asked.step, "", asked=way.answer.asked, choices=asked.choices)
        question.kind = "confirm" if confirms else "roll"
        question.answers = {asked.step: way.answer}
        if answer := interpreter.reply(text, question):
            asked.require_allowed(self.table, answer)
        return answer

    def answer(self, asked: Asked, answer: Answer, manner: Manner = "asking") -> Done | None:
        asked.require_allowed(self.table, answer)
        way = asked.way_of(answer)
        assert way
        # Dice that were rolled before the target changed are kept.
        given: Given | None = answer.given or way.answer.given or Given()
        if "acrobatic" in answer.options and given == Given():
            # The Acrobatics roll comes first, and the Dodge is asked for after it.
            given = None

        def decide(play: SeatPlay) -> None:
            if exchange := asked.exchange:
                answers = exchange.answers | {asked.step: replace(answer, given=given)}
                try:
                    deciding.carry_on(play, exchange, answers)
                except Settled:
                    raise
                except Refusal:
                    raise _Tellable("That cannot go on as it is. The GM can see to it.") from None
            elif any(call.open == asked.call for call in play.state.called):
                assert asked.call
                deciding.answer_call(play, asked.call, given or Given())
            else:
                raise Settled("That roll has been made or withdrawn.")

        line = f"answer {self.who}{'' if given in (None, Given()) else f' {given}'}"
        return self._perform(decide, line, manner)

    def _perform(
        self, decide: Callable[[SeatPlay], None], line: str, manner: Manner
    ) -> Done | None:
        campaign = self._campaign

        def procedure(play: Play) -> None:
            assert isinstance(play, SeatPlay)
            play.seated = seated(campaign.folder) | {self.who}
            decide(play)

        with discreetly():
            try:
                entry = campaign.perform(procedure, line, manner, kind=SeatPlay).entry
            except Question:
                return None
            finally:
                self.look()
            session = self.view.session(entry.session)
            place = len(session) - 1
            events = [moment.event for moment in session.moments(place)]
            text = " ".join(sentences(session.rows(place)))
        rolls = [event for event in events if isinstance(event, Rolled)]
        return Done(entry.ref, text or ("Undone." if entry.undoes else "Done."), rolls, bool(text))
