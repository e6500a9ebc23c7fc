"""Secret timers: reminders, commands that run when they are due, and cyclic poison."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules import limits
from rules.book.conditions import DEAD
from rules.dice import read_damage
from rules.errors import Refusal
from rules.health.events import Wounded
from rules.language.verbs import Verb
from rules.language.words import Words
from rules.log.clock import reached
from rules.log.rolled import Remarked
from rules.log.state import Dose, State, Timer
from rules.play.play import Play
from rules.time import bleeding
from rules.time.dispatcher import TOPIC, Dispatcher
from rules.time.events import TimeKept, TimerCancelled, TimerRang, TimerSet
from rules.time.passage import Due, Passage

# With the verbs of the topic, these move the clock, set timers or close the night. No timer runs
# one, so none can start a chain.
_ALSO_BARRED = ("study", "next", "start", "end")
_HARMLESS = ("exert", "timers")


def keep_time(play: Play) -> None:
    if not play.state.keeps_time:
        play.log(TimeKept())


def _barred(verb: Verb) -> bool:
    if verb.name in _HARMLESS:
        return False
    return verb.topic in (TOPIC, "Corrections") or verb.name in _ALSO_BARRED


def _is_command(play: Play, text: str) -> bool:
    """One that begins with its verb counts even if it is refused now, as it may not be later."""
    words = Words(text)
    verb = Dispatcher.verb_of(words.fork(), play.state)[0]
    spelled = words.tokens[0].text.lower() == verb.name
    if verb.name == "timer" and words.peek(1) and words.tokens[1].text[:1].isdigit():
        raise Refusal("A timer cannot set a timer. To repeat one, write `timer 10min x6 TEXT`.")
    # Whose turn it is now must not turn a word such as `fire` into a roll.
    state = play.state if spelled else replace(play.state, fight=None)
    if why := _refusal(play, state, text):
        if spelled and not _barred(verb):
            play.log(Remarked(f"As a command, that is refused now: {why}", secret=True))
        return spelled and not _barred(verb)
    if _barred(verb):
        raise Refusal(f"A timer cannot run `{verb.name}`. For a reminder, use other words.")
    return True


def _refusal(play: Play, state: State, text: str) -> str:
    """Why it cannot be read as a command, if it cannot."""
    reading = Play(state, play.roller, "preview")
    reading.shelf = play.shelf
    try:
        Dispatcher.resolve(Words(text), reading)
    except Refusal as refusal:
        return _why(refusal)
    return ""


def _why(refusal: Refusal) -> str:
    """Its first sentence."""
    return str(refusal).partition(". ")[0].removesuffix(".")


def set_timer(
    play: Play, text: str, after: int, every: int, times: int, dose: Dose | None = None
) -> None:
    if len(play.state.timers) >= limits.TIMERS:
        raise Refusal(f"At most {limits.TIMERS} timers run at once. `timer cancel N` ends one.")
    runs = dose is None and _is_command(play, text)
    number = 1 + max((timer.number for timer in play.state.timers), default=0)
    play.log(TimerSet(number, text, after, every, times, runs, dose, secret=True))


def cancel(play: Play, timer: Timer) -> None:
    play.log(TimerCancelled(timer.number, timer.text, secret=True))


def remind(play: Play, before: State) -> None:
    """Tell of the reminders that the clock has passed since then."""
    left = {(x.number, x.text): x.times for x in play.state.timers}
    for timer in sorted(before.timers, key=lambda timer: timer.due):
        times = timer.times - left.get((timer.number, timer.text), 0)
        if times > 0 and not timer.acts:
            ago = max(0, play.state.clock - timer.due)
            play.log(TimerRang(timer.number, timer.text, times, ago, secret=True))


def _obey(passage: Passage, timer: Timer) -> None:
    """A command that is refused, or would move the clock after all, is left out whole."""
    play, first, before = passage.play, len(passage.play.events), passage.play.state
    try:
        with passage.apart("timer", str(timer.number)), play.aside("line") as line:
            line.force = False
            if command := Dispatcher.resolve(Words(timer.text), line):
                command.run(line)
            if line.state.clock != before.clock or len(line.state.timers) > len(before.timers):
                raise Refusal("A timer cannot move the clock or set a timer")
        play.remarks += line.remarks
        play.successes += line.successes
    except Refusal as refusal:
        play.log(Remarked(f"Not run: {_why(refusal)}", secret=True))
    bleeding.start(play, [event for event in play.events[first:] if isinstance(event, Wounded)])


def _bite(passage: Passage, timer: Timer, dose: Dose) -> None:
    play, who, damage = passage.play, dose.who, read_damage(dose.damage)
    if who not in play.state.characters or DEAD in play[who].conditions:
        cancel(play, timer)
        return
    result = passage.roll(
        "poison", who, "resists poison", [(dose.resist, "dose")], counts_as=["poison"]
    )
    if result and result.success:
        if timer.times > 1:
            cancel(play, timer)
    elif result:
        dice = damage.dice
        harm = passage.throw("dose", who, dice, "poison") if dice.count else dice.adds
        passage.change(who, "FP" if damage.type == "fat" else "HP", -max(1, harm), "poison")


def ring(passage: Passage, timer: Timer) -> None:
    play = passage.play
    if timer not in play.state.timers or not reached(play.state, timer.due, timer.turn_of):
        return
    play.log(TimerRang(timer.number, timer.text, ago=play.state.clock - timer.due, secret=True))
    if timer.dose:
        _bite(passage, timer, timer.dose)
    elif why := _refusal(play, play.state, timer.text):
        play.log(Remarked(f"Not run: {why}", secret=True))
    elif passage.offer(f"run {timer.number}", f"Timer: run `{timer.text}`?", secret=True):
        _obey(passage, timer)


def due(passage: Passage) -> Iterator[Due]:
    state = passage.play.state
    for timer in (timer for timer in state.timers if timer.acts):
        ripe = reached(state, timer.due, timer.turn_of)
        at = state.clock if ripe else max(timer.due, state.clock + 1)
        yield Due(at, partial(ring, passage, timer))
