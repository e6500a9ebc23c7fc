"""What waits on a seat, put in the players' words."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice, read_dice
from rules.errors import Refusal
from rules.log.event import Event
from rules.log.rolled import LONG_CONTEST, RULE_OF_16
from rules.log.state import Call, State
from rules.log.steps import Step
from rules.play.answers import Answer, Answers, Exchange, Given, Question
from rules.play.defences import DEFENCES
from rules.play.play import Play
from rules.seats import rights
from rules.seats.calls import check_for
from rules.seats.reading import described
from rules.seats.wording import called_for
from rules.success import dice_for

# Runs an exchange up to its question, rolling nothing. It gives no question if there is none.
Peek = Callable[[Answers], tuple[Question | None, list[Event]]]


_DODGES = {
    "drop": "Dodge and drop, and you end up prone",
    "acrobatic": "Acrobatic Dodge: Acrobatics first, for +2 or -2",
}


class Way(Struct, frozen=True):
    """One way to answer, such as a Parry with a retreat."""

    text: str
    answer: Answer = Answer()


def _choice(answer: Answer) -> object:
    return answer.choice, bool(answer.retreat), answer.options


class Asked(Struct, frozen=True):
    """A question of an exchange, or a call. With no `dice`, none may be typed for it."""

    ways: tuple[Way, ...]
    dice: Dice | None = None
    step: str = Step.ROLL
    so_far: tuple[str, ...] = ()
    exchange: Exchange | None = None
    call: Call | None = None
    # The words that may be typed at it.
    choices: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.ways[0].text

    def require_allowed(self, table: State, answer: Answer) -> None:
        given = answer.given or Given()
        rights.require_fair(Play(table, lambda sides: 1), given)
        if self.dice is None and (given != Given() or answer.modifiers):
            raise Refusal("This one takes no dice or modifier. Enter answers it.")
        if self.dice and (misfit := given.misfit(self.dice)):
            raise Refusal(f"{misfit}.")
        if self.call and answer.modifiers:
            raise Refusal("The GM has given this roll its modifiers.")
        if self.way_of(answer) is None:
            raise Refusal("That is not among the choices just now.")

    def way_of(self, answer: Answer) -> Way | None:
        return next((way for way in self.ways if _choice(way.answer) == _choice(answer)), None)


def of_call(table: State, call: Call) -> Asked:
    try:
        check = check_for(Play(table, lambda sides: 1, "preview"), call)
    except Refusal:
        check = None
    if check is None or call.secret:
        return Asked((Way(called_for(table, call)),), call=call)
    return Asked((Way(described(table, check)),), dice_for(check.ability.die), call=call)


def text_of(table: State, question: Question) -> str:
    """A PC's working is shown once it is rolled, but a prompt may tell of the other side too."""
    if check := question.check:
        telltale = any(m.label in (RULE_OF_16, LONG_CONTEST) for m in check.modifiers)
        return described(table, check, odds=not telltale)
    what = question.prompt.split()[0].strip(",:").lower()
    return f"{table.name(question.who)}: {question.thrown} for {what}"


def _defences(table: State, exchange: Exchange, first: Question, peek: Peek) -> Iterator[Way]:
    """The best comes first. Each is offered with a retreat too, if they can make one."""
    assert first.check
    old = exchange.answers.get(exchange.step, Answer())
    offered = [choice.split()[0] for choice in first.choices]
    best = first.check.ability.name.split()[0].lower()
    for retreat in (False, True) if "retreat" in offered else (bool(old.retreat),):
        for kind in dict.fromkeys(kind for kind in (best, *offered) if kind in DEFENCES):
            answer = replace(old, given=None, choice=kind, retreat=retreat or None)
            question, _ = peek(exchange.answers | {exchange.step: answer})
            if question and question.step == first.step:
                yield Way(text_of(table, question), replace(answer, asked=question.asked))
    for word, text in _DODGES.items():
        if word in offered:
            answer = replace(old, given=None, asked="", choice="dodge", options=(word,))
            question, _ = peek(exchange.answers | {exchange.step: answer})
            odds = f". {text_of(table, question)}" if question and question.check else ""
            yield Way(text + odds.replace(f"{table.name(first.who)}: ", ""), answer)
    for choice in (choice for choice in first.choices if choice.startswith("cast ")):
        spell = choice.removeprefix("cast ").rpartition(" (")[0]
        yield Way(f"C{choice[1:]}", Answer(choice=spell))
    yield Way("No defence", Answer(choice="nodef"))


def of_exchange(
    table: State, exchange: Exchange, peek: Peek, tell: Callable[[list[Event]], list[str]]
) -> Asked:
    question, events = peek(exchange.answers)
    old, dice = exchange.answers.get(exchange.step, Answer()), None
    if question is None or (question.step, question.who) != (exchange.step, exchange.who):
        return Asked(
            (Way("Things have changed; carry on", old),), None, exchange.step, (), exchange
        )
    ways: tuple[Way, ...]
    if question.kind == "confirm":
        words = ("no", "yes") if question.usual == "no" else ("yes", "no")
        ways = tuple(Way(f"{x.title()}: {question.prompt}", Answer(choice=x)) for x in words)
    elif question.stale:
        kept = replace(old, given=question.stale, asked=question.asked)
        ways = (Way(f"{text_of(table, question)}, with the dice that were rolled", kept),)
    else:
        check = question.check
        dice = dice_for(check.ability.die) if check else read_dice(question.thrown)
        ways = (Way(text_of(table, question), replace(old, given=None, asked=question.asked)),)
        if Step.DEFENCE.names(question.step):
            ways = tuple(_defences(table, exchange, question, peek))
    return Asked(ways, dice, exchange.step, tuple(tell(events)), exchange, None, question.choices)
