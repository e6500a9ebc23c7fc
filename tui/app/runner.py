"""The GM's side of the table: lines go in, and come out as entries, questions or refusals."""

from collections.abc import Callable
from datetime import timedelta

from msgspec import Struct

from rules import interpreter
from rules.errors import Entangled, Refusal
from rules.fights.clearing import anything_left
from rules.language.phrases import characters
from rules.language.verbs import VERBS
from rules.language.words import Words
from rules.log.steps import Step
from rules.play.answers import Exchange, Question, seen
from rules.play.exchanges import Settled
from rules.play.play import Play
from rules.sessions.numbering import next_session
from saves.campaign import Campaign, Receipt
from saves.seated import seated
from tui.app.review import FightReview, Review, SessionReview

IDLE = timedelta(hours=8)


class Asking(Struct):
    """A command that has stopped at a question in this window."""

    exchange: Exchange
    question: Question

    @property
    def line(self) -> str:
        return self.exchange.line


class Choice(Struct):
    """A question of the app's own. `then` is a line that runs whatever the answer."""

    prompt: str
    yes: Callable[[], object]
    no: Callable[[], object]
    default: bool
    then: str = ""


class LineRunner:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.waiting: Asking | Choice | Review | None = None
        self.receipt: Receipt | None = None
        # A refused line, or a better one, to put back for mending.
        self.mend = ""
        self._idle_asked: object = None
        self._downtime = 0
        # The PCs whose players are at their seats, and the questions last left to them.
        self.seated = seated(campaign.folder)
        self.handed: Asking | None = None
        # The exchange, and the PC in it, whose steps the GM has taken over.
        self._taken = "", ""

    def seats_changed(self) -> bool:
        was, self.seated = self.seated, seated(self.campaign.folder)
        return was != self.seated

    def is_at_a_seat(self, exchange: Exchange) -> bool:
        return exchange.who in self.seated and not exchange.secret

    def greet(self) -> None:
        """Offer what this user left half done."""
        own = (x for x in self.campaign.waiting if x.by == self.campaign.user and x.dice)
        if (left := next((x for x in own if not self.is_at_a_seat(x)), None)) is None:
            self.check_idle()
            return
        self.waiting = Choice(
            f"Carry on with `{left.line}`, rolled so far {' '.join(map(str, left.dice))}?",
            lambda: self._decide(lambda: self.campaign.answer(left, left.answers)),
            lambda: self.campaign.withdraw(left),
            default=True,
        )

    @property
    def elsewhere(self) -> list[Exchange]:
        """The questions that wait in other windows."""
        own = self.waiting.exchange.id if isinstance(self.waiting, Asking) else ""
        return [exchange for exchange in self.campaign.waiting if exchange.id != own]

    def overtaken(self) -> bool:
        """Let go of a question that another window has answered. True if there was one."""
        if not isinstance(self.waiting, Asking):
            return False
        own = self.waiting.exchange
        if any((x.id, x.answers) == (own.id, own.answers) for x in self.campaign.waiting):
            return False
        self.waiting = None
        return True

    def check_idle(self) -> bool:
        night, state = self.campaign.history.latest, self.campaign.state
        last = night.entries[-1].at if night and night.entries else None
        if self.waiting or not state.open or last is None or last == self._idle_asked:
            return False
        if (idle := self.campaign.clock() - last) < IDLE:
            return False
        self._idle_asked, hours = last, idle // timedelta(hours=1)
        prompt = f"Session {state.session} has been idle for {hours} hours. Is it over?"
        self.waiting = Choice(prompt, lambda: self._begin("end"), lambda: None, default=False)
        return True

    def submit(self, text: str, previewed: str = "") -> None:
        """Take a line as an answer if it is one, and otherwise as a command.

        `previewed` is what the screen said of it when Enter was pressed.
        """
        self.mend, self.receipt = text, None
        if self.waiting is None:
            self._begin(text, previewed)
        elif not self._answer(text):
            if not self.is_command(text):
                raise Refusal(f'"{text}" is neither an answer nor a command. `cancel` drops this.')
            self.settle()
            self.mend = text
            self._begin(text)

    def is_command(self, text: str) -> bool:
        words = Words(text)
        first = words.tokens[0].text.lower() if words.tokens else ""
        if first in ("party", *VERBS) or any(verb.short == first for verb in VERBS.values()):
            return True
        try:
            return words.maybe(characters(self.campaign.state)) is not None and not words.done
        except Refusal:
            return False

    def answers(self, text: str) -> bool:
        """An answer comes before a command, and `drop -1` could begin either."""
        try:
            asked = self.waiting
            return isinstance(asked, Asking) and interpreter.reply(text, asked.question) is not None
        except Refusal:
            return False

    def settle(self) -> None:
        """Accept the default of whatever is being asked, to its end. Nothing is cleared unseen."""
        while self.waiting:
            self._answer("n" if isinstance(self.waiting, FightReview) else "")

    def cancel(self) -> None:
        if isinstance(self.waiting, Asking):
            self.campaign.withdraw(self.waiting.exchange)
        self.waiting = None

    def _answer(self, text: str) -> bool:
        waiting = self.waiting
        if isinstance(waiting, Asking):
            question = waiting.question
            if (answer := interpreter.reply(text, question)) is None:
                return False
            if answer.choice == "no" and question.step == Step.CONFIRM:
                self.cancel()
            else:
                answers = question.answers | {question.step: answer}
                self._decide(lambda: self.campaign.answer(waiting.exchange, answers))
            return True
        yes = {"": None, "y": True, "yes": True, "n": False, "no": False}
        if text.strip().lower() not in yes:
            return False
        said, self.waiting, self.mend = yes[text.strip().lower()], None, ""
        if isinstance(waiting, Review) and said is not False:
            for line in waiting.lines():
                self._attempt(line)
        elif isinstance(waiting, FightReview):
            self._attempt("fight end")
        elif isinstance(waiting, Choice):
            (waiting.yes if (waiting.default if said is None else said) else waiting.no)()
            if waiting.then:
                self.mend = waiting.then
                self._attempt(waiting.then)
        return True

    def _begin(self, line: str, previewed: str = "") -> None:
        campaign, state = self.campaign, self.campaign.state
        if interpreter.is_verb(line, "end") and state.open:
            self.waiting = SessionReview(campaign, line)
        elif line.lower().split() == ["fight", "end"] and state.fight and anything_left(state):
            self.waiting = FightReview(campaign)
        elif line.lower().split() in (["next"], ["n"]) and (begun := self._turn_begun()):
            self._decide(lambda: campaign.answer(begun, begun.answers), taking=True)
        elif self._needs_session(line):
            number = next_session(Play(state, campaign.roller, history=campaign.history))
            self.waiting = Choice(
                f"No session is open. Start session {number}? If not, this is downtime.",
                lambda: self._attempt("start"),
                lambda: setattr(self, "_downtime", state.session),
                default=True,
                then=line,
            )
        else:
            self._attempt(line, previewed)

    def _turn_begun(self) -> Exchange | None:
        """The next turn may be waiting already, on a roll at a seat. It begins only once."""
        turns = (x for x in self.elsewhere if x.resolved.meant.get("verb") == "next")
        return next(filter(self.is_at_a_seat, turns), None)

    def _needs_session(self, line: str) -> bool:
        """Rolls and fights do. Learning and shopping are what downtime is for."""
        state = self.campaign.state
        if state.open or state.session in (0, self._downtime):
            return False
        if any(
            interpreter.is_verb(line, verb, state)
            for verb in ("spend", "study", "dice", "hp", "fp", "qp", "pool", "award", "spawn")
        ):
            return False
        preview = self.campaign.preview(line)
        return preview.rolls or (interpreter.is_verb(line, "fight") and not preview.refused)

    def _attempt(self, line: str, previewed: str = "") -> None:
        answers = seen(previewed) if previewed else None
        taking = interpreter.is_verb(line, "answer", self.campaign.state)
        self._decide(lambda: self.campaign.ask(line, answers), taking)

    def _decide(self, step: Callable[[], Receipt], taking: bool = False) -> None:
        """A refused answer leaves its question standing, and a refused line changes nothing."""
        try:
            self.receipt, self.waiting = step(), None
        except Question as question:
            exchange = question.exchange
            assert exchange
            self.waiting = Asking(exchange, question)
            self._taken = (exchange.id, exchange.who) if taking else self._taken
            # A seated player's step is left to them, and the GM's line is free meanwhile.
            if self.is_at_a_seat(exchange) and self._taken != (exchange.id, exchange.who):
                self.handed, self.waiting = self.waiting, None
        except Settled:
            self.waiting, self.mend = None, ""
            raise
        except Entangled as entangled:
            self.cancel()
            self.mend = entangled.together
            raise Refusal(f"{entangled.reason} Enter offers to undo them together.") from None
