"""A session as the story of its night. It is built from a view alone, so it can serve players."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.amounts import counted, plain, signed
from rules.book.conditions import DEAD, MORTAL, UNCONSCIOUS
from rules.errors import Refusal
from rules.fights.events import CriticalRead
from rules.gear.events import GearMoved, MoneyChanged
from rules.gear.owning import STASH
from rules.log.event import Ref
from rules.log.history import require_session
from rules.log.rolled import Contested, Rolled, RollSeen, Thrown
from rules.log.state import Character, State
from rules.names import listed
from rules.play import status
from rules.points.events import Awarded, Bought
from rules.points.ledger import described, progress
from rules.sessions.events import DayBegan, Noted
from rules.telling.narrator import Moment
from rules.telling.rows import short_name
from rules.time.events import Routine, TimerRang
from rules.views.narration import narrated, sentences
from rules.views.view import SessionView

# The worst first.
_FALLEN = (DEAD, MORTAL, UNCONSCIOUS)
_MOST_NAMED = 20

Kind = Literal["note", "roll", "fight", "points", "event", "entry", "struck"]


class Beat(Struct, frozen=True):
    """One line of the story. Players have no `ref`, which would count the secrets between."""

    kind: Kind
    text: str
    ref: Ref | None
    # It happened in the fight that was last told of.
    within: bool = False


class Standing(Struct, frozen=True):
    """A PC's points at the end of the night, and each change with its reason."""

    name: str
    standing: str
    changes: list[tuple[str, str]]


def session_named(typed: str, sessions: Sequence[int]) -> int:
    """With nothing typed, the latest."""
    if typed and not (typed.isascii() and typed.isdecimal() and len(typed) < 8):
        raise Refusal("Name a session by its number, as in `recap 3`.")
    if not sessions:
        raise Refusal("No session has been played yet.")
    require_session(sessions, number := int(typed) if typed else sessions[-1])
    return number


def title_of(session: SessionView) -> str:
    state = session.state_at(len(session))
    return state.title if state.session == session.number else ""


def _ref(session: SessionView, place: int) -> Ref | None:
    return session.log.entries[place].ref if session.log else None


def _fallen(character: Character | None) -> str:
    return next((how for how in _FALLEN if character and how in character.conditions), "")


class _Fight:
    """A fight as it goes. Each fighter is remembered as last seen, since some leave early."""

    def __init__(self, before: State) -> None:
        self._before = before
        self._last: dict[str, State] = {}
        self._rounds = 1

    def see(self, state: State) -> None:
        if state.fight:
            self._rounds = state.fight.round
            everyone = (*self._last, *(fighter.who for fighter in state.fight.fighters))
            self._last |= {who: state for who in everyone if who in state.characters}

    def told(self, going: bool) -> str:
        people = [state.characters[who] for who, state in self._last.items()]
        short = {one.id: short_name(self._last[one.id], one.id) for one in people}
        sides = ([short[one.id] for one in people if one.pc == pc] for pc in (True, False))
        first, *others = [listed(x, "and", _MOST_NAMED) for x in sides if x] or ["Someone"]
        names = " ".join([first, "fought", *others])
        rounds = counted(self._rounds, "round") + (", still going" if going else "")
        was = self._before.characters
        fell = (one for one in people if _fallen(one) not in ("", _fallen(was.get(one.id))))
        down = [f"{one.name} {_fallen(one)}" for one in fell]
        hurt = [
            "{} HP {}/{}".format(short[one.id], *status.pool(self._last[one.id], one.id, "HP"))
            for one in people
            if one.pc and one.lost.get("HP", 0) > self._lost_before(one.id)
        ]
        lists = (f"{what}: {', '.join(x)}." for what, x in (("Down", down), ("Hurt", hurt)) if x)
        return " ".join([f"{names} for {rounds}.", *lists])

    def _lost_before(self, who: str) -> int:
        old = self._before.characters.get(who)
        return old.lost.get("HP", 0) if old else 0


def _turning(moment: Moment) -> bool:
    """Criticals, secrets, and the failures that earned a point."""
    event = moment.event
    if isinstance(event, Rolled | RollSeen) and not isinstance(event, Routine):
        old, new = (state.characters.get(event.who) for state in (moment.before, moment.after))
        earned = bool(old and new and old.account.earned != new.account.earned)
        return event.outcome.startswith("critical") or event.secret or earned
    return isinstance(event, CriticalRead) or (isinstance(event, Thrown) and event.secret)


def _said(moments: list[Moment]) -> str:
    return " ".join(sentences(narrated(moments)))


def _falls(moment: Moment) -> bool:
    """Someone is felled. In a fight, the fight's own line says so."""
    before, after = moment.before.characters, moment.after.characters
    people = (who for who in moment.event.people if who in before and not moment.after.fight)
    return any(_fallen(after.get(who)) not in ("", _fallen(before[who])) for who in people)


def _changes_hands(moment: Moment) -> bool:
    """The party gains or loses money or gear, as opposed to passing it among themselves."""
    event, everyone = moment.event, moment.after.characters
    if not isinstance(event, GearMoved | MoneyChanged):
        return False
    ours = [x == STASH or (x in everyone and everyone[x].pc) for x in (event.who, event.source)]
    return ours[0] != ours[1]


def _beats(happened: list[Moment]) -> Iterator[tuple[Kind, str]]:
    """What the story tells of one entry."""
    # A contest is a turn in the story whoever wins, and neither half means much alone.
    if any(isinstance(x.event, Contested) and not x.before.fight for x in happened):
        yield "roll", _said(happened)
        return
    for moment in happened:
        event = moment.event
        if isinstance(event, Noted):
            yield "note", f"(secret) {event.text}" if event.secret else event.text
        elif _turning(moment):
            yield "roll", _said([moment])
        elif isinstance(event, TimerRang) or _falls(moment):
            yield "event", _said([moment])
    if days := [moment for moment in happened if isinstance(moment.event, DayBegan)]:
        yield "event", _said(days[-1:])
    if gains := [moment for moment in happened if _changes_hands(moment)]:
        yield "event", _said(gains)
    if paid := [moment for moment in happened if isinstance(moment.event, Awarded | Bought)]:
        yield "points", _said(paid)


def story(session: SessionView) -> list[Beat]:
    """Notes, turning rolls and points in order, with each fight told where it began."""
    beats, fight, opening = list[Beat](), None, 0

    def close(going: bool) -> None:
        assert fight
        beats[opening] = replace(beats[opening], text=fight.told(going))

    for place in range(len(session)):
        happened, ref = session.moments(place), _ref(session, place)
        for moment in happened:
            if fight is None and (moment.before.fight or moment.after.fight):
                fight, opening = _Fight(moment.before), len(beats)
                fight.see(moment.before)
                beats.append(Beat("fight", "", ref))
            if fight:
                fight.see(moment.after)
                if not moment.after.fight:
                    close(going=False)
                    fight = None
        beats += (Beat(kind, text, ref, bool(fight)) for kind, text in _beats(happened) if text)
    if fight:
        close(going=True)
    return beats


def entry_beat(session: SessionView, place: int) -> Beat:
    """An entry in sentences, with what corrections have said of it."""
    rows = session.rows(place)
    struck = [row for row in rows if row.tone == "struck"]
    mark = [f"[{struck[0].note}]"] if struck else []
    text = " ".join([*sentences(struck), *mark, *sentences(x for x in rows if x.tone != "struck")])
    return Beat("struck" if struck == rows else "entry", text, _ref(session, place))


def every_entry(session: SessionView, numbered: bool = False) -> list[Beat]:
    """`numbered` puts each entry's number in its text, for those who may know it."""
    beats = (entry_beat(session, place) for place in range(len(session)))
    return [
        replace(beat, text=f"{beat.ref} {beat.text}") if numbered and beat.ref else beat
        for beat in beats
        if beat.text
    ]


def standings(session: SessionView) -> list[Standing]:
    lines, state = session.ledger(), session.state_at(len(session))
    # Downtime logs the edits made since the night, and they are no part of it.
    played = next(
        (past for past in map(session.state_at, range(len(session), -1, -1)) if past.open), state
    )
    there = {*played.characters, *(line.who for line in lines if line.kind != "carried")}
    state = replace(state, setup=played.setup)
    return [
        Standing(
            pc.name,
            ", ".join([f"{plain(pc.account.free)} free CP", *progress(state, pc.id)]),
            [(signed(line.points), described(line)) for line in lines if line.who == pc.id],
        )
        for pc in state.pcs
        if pc.id in there
    ]
