"""Moving the clock: straight from one thing that falls due to the next, however far apart."""

from collections.abc import Callable, Iterable, Iterator

from rules import limits
from rules.book.conditions import SHOCK
from rules.health.events import PostureChanged
from rules.log.clock import Pastime, TimePassed, reached
from rules.log.effects import EffectEnded
from rules.log.rolled import Roll
from rules.log.state import State
from rules.play.clock import clock_text
from rules.play.command import Command
from rules.play.play import Play
from rules.play.spells import SpellOn
from rules.sessions.events import DayBegan
from rules.sheet.effect import Effect
from rules.time import bleeding, crippling, dying, recovery, regaining, sleep, spells, timers
from rules.time.events import Lapsed
from rules.time.passage import ROLLS, Due, Passage, Physician
from rules.units import HOUR, duration_text

# Longer than anyone lies in wait.
_GETTING_UP = 6 * HOUR


def timed_effects(state: State) -> Iterator[tuple[int, str, Effect]]:
    """Each effect that time will end: when, and whom it is on. The scene is the empty id."""
    borne = {"": state.scene} | {who: c.effects for who, c in state.characters.items()}
    for who, effects in borne.items():
        yield from ((one.ends, who, one) for one in effects if one.ends is not None)


# Of things that fall due at once, the earlier here happens first.
_SOURCES: tuple[Callable[[Passage], Iterable[Due]], ...] = (
    crippling.due,
    bleeding.due,
    timers.due,
    dying.due,
    recovery.due,
    sleep.due,
    spells.due,
)


def _tell_what_ran_out(passage: Passage, before: State) -> None:
    play, now = passage.play, passage.play.state
    if not before.timing:
        return
    running = list(timed_effects(now))
    gone = (row for row in timed_effects(before) if row not in running)
    for ends, who, effect in sorted(gone, key=lambda row: row[0]):
        if not reached(now, ends, effect.turn_of):
            continue
        if effect.kind == "spell":
            play.log(SpellOn(effect, (who,)).endings("lapsed")[0])
        else:
            play.log(Lapsed(effect.name, effect.kind, who))
    timers.remind(play, before)


def _move(passage: Passage, to: int) -> None:
    play, before = passage.play, passage.play.state
    if (seconds := to - before.clock) > 0:
        play.log(TimePassed(seconds, passage.spent))
        regaining.regain(passage, before)
        sleep.stay_up(passage, seconds)
        _tell_what_ran_out(passage, before)


def _run(passage: Passage, end: int) -> None:
    play, peace = passage.play, passage.play.state.fight is None
    for _ in range(limits.STOPS):
        due = [one for source in _SOURCES for one in source(passage) if one.at <= end]
        if not due and play.state.clock >= end:
            return
        at = min((one.at for one in due), default=end)
        _move(passage, at)
        for one in due:
            if one.at == at:
                one.act()
        passage.settled = max(passage.settled, at)
        if peace and play.state.fight:
            play.say("The fight cuts that short")
            return
    play.say(f"Time stops here, since one command makes at most {limits.STOPS} stops for dice")


def pass_time(passage: Passage, keeps: bool = True) -> None:
    """`keeps` is false for a line that format 1 had, which leaves the clock unseen."""
    play, end = passage.play, passage.began + passage.seconds
    foretold = play.forecast
    if keeps and not play.state.keeps_time:
        timers.keep_time(play)
    if not play.state.keeps_time:
        dying.note_unrolled(passage)
    try:
        with passage.holding_dice():
            _run(passage, end)
    finally:
        if play.forecast != foretold:
            until = clock_text(play.state, ahead=end - play.state.clock)
            play.forecast = f"{duration_text(passage.seconds)}, to {until}; {play.forecast}"
    sleep.wake(passage)
    shaken = [c.id for c in passage.living if c.shock and keeps and not play.state.fight]
    for who in dict.fromkeys([*passage.resting, *shaken]):
        play.log(EffectEnded(SHOCK, "shock", who))


def after_a_turn(play: Play) -> None:
    """The turn's own fold has moved the clock, if a round is over. This does the rest."""
    passage, seconds = Passage(play), play.state.clock - play.start.clock
    passage.settled, first = play.start.clock, len(play.events)
    if seconds:
        regaining.regenerate(passage, seconds)
    with passage.holding_dice():
        _tell_what_ran_out(passage, play.start)
        if play.state.keeps_time or play.state.timers:
            _run(passage, play.state.clock)
    # This marks the entry as a passage, so that a secret roll in it does not hide the turn too.
    if any(isinstance(event, Roll) and event.secret for event in play.events[first:]):
        play.log(TimePassed(0))


def _get_up(passage: Passage) -> None:
    """Or a fall in last week's fight would still be taken off their defences."""
    play = passage.play
    held = {hold.victim for hold in play.state.holds}
    for one in passage.living:
        parts = (x.removeprefix("crippled ") for x in one.conditions if x.startswith("crippled "))
        lame = any(play.profile(one.id).body.kind(part) in ("leg", "foot") for part in parts)
        if one.pc and one.posture != "standing" and not (one.down or lame or one.id in held):
            play.log(PostureChanged(one.id, "standing"))


class PassTime(Command, frozen=True, tag="time"):
    """`who` are resting, or asleep."""

    seconds: int
    spent: Pastime = "time"
    who: tuple[str, ...] = ()
    physician: Physician | None = None
    keeps: bool = True

    def run(self, play: Play) -> None:
        placed = ("recovery",) if self.spent == "recover" else ROLLS
        passage = Passage(play, self.seconds, self.spent, self.who, self.physician, placed)
        if play.state.fight and self.keeps and self.spent != "time":
            play.remarks.append("The fight is still on; `fight end` ends it")
        recovery.note_care(passage)
        pass_time(passage, self.keeps)
        if self.keeps and not play.state.fight and play.state.clock - passage.began >= _GETTING_UP:
            _get_up(passage)
        if self.spent == "day":
            play.log(DayBegan())
