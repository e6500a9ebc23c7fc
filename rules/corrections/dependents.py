"""Later entries that were worked out from what a correction would change.

Dice stand as they were judged. But a price, an import's whole values and a spawned copy were read
off a sheet, and the HP that fatigue cost off a pool. Had those been otherwise, so would they.
"""

from collections.abc import Iterator
from contextlib import suppress

from rules.errors import Refusal
from rules.fights.events import Spawned
from rules.fights.spawning import template_of
from rules.health.events import PoolChanged, Wounded
from rules.log.event import Event, Ref
from rules.log.folding import Contradiction
from rules.log.history import History
from rules.log.rolled import Rolled, Ruled
from rules.log.session import SessionLog
from rules.log.spells import SpellKept
from rules.log.state import State
from rules.names import key
from rules.play import status
from rules.points.events import Bought
from rules.points.spending import offer
from rules.rulings.events import Changed
from rules.sheet.build import id_of


def _price(event: Bought, state: State) -> object:
    who, gain = state.profile(event.who), event.gain
    if gain.section == "trait":
        return next((t for n, t in who.sheet.traits.items() if key(n) == key(gain.name)), None)
    what = gain.id if gain.section == "spell" else gain.name
    try:
        return offer(
            who, what, None if event.level or gain.section == "attribute" else gain.points or None
        )[0]
    except Refusal:
        return None


def _overwritten(event: Changed, state: State) -> object:
    """The rows that it replaces whole, as they were before it."""
    who, patch = state.profile(event.who), event.patch
    sheet, named = who.sheet, patch.ids()
    return (
        {name: levels for name, levels in who.levels.items() if name in patch.levels},
        {what: who.line(skill) for what, skill in who.skills.items() if what in named},
        {name: trait for name, trait in sheet.traits.items() if id_of("trait", name) in named},
        sheet.weapons if patch.weapons is not None else None,
        sheet.dr if patch.dr else None,
    )


def _overflow(event: PoolChanged, state: State) -> object:
    left, most = status.pool(state, event.who, event.pool)
    if event.pool == "FP":
        return min(0, left + event.amount) - min(0, left), left + event.amount <= -most
    return [left + event.amount <= -times * max(1, most) for times in (5, 10)]


def _ground(event: Event, state: State) -> tuple[object, str] | None:
    """What an event was worked out from, and how to say so."""
    if not all(
        who in state.characters for who in event.people if who and not isinstance(event, Spawned)
    ):
        return None
    match event:
        case Bought():
            return _price(event, state), "would have had another price"
        case Changed():
            return _overwritten(event, state), "has that in the values that it set"
        case Spawned() if event.source in state.characters:
            return template_of(state, event.source), "copied that sheet"
        case SpellKept():
            return event.kept(state) is None, f"kept up {event.name}"
        case PoolChanged() if event.amount <= 0 and event.pool in ("HP", "FP"):
            return _overflow(event, state), f"went by the {event.pool} that were left"
    return None


def _differ(old: State, new: State) -> bool:
    if old is new:
        return False
    pairs = ((c, new.characters.get(who, c)) for who, c in old.characters.items())
    return any(
        (was.lost, was.of_kind("spell")) != (now.lost, now.of_kind("spell"))
        or was.build != now.build
        for was, now in pairs
    )


def _resting(old: SessionLog, new: SessionLog) -> Iterator[tuple[Ref, str]]:
    for place, entry in enumerate(old.entries):
        events = new.effect(entry)
        if not any(
            isinstance(x, Bought | Changed | Spawned | SpellKept | PoolChanged) for x in events
        ):
            continue
        was, now = old.states[place], new.states[place]
        if events != old.effect(entry) or not _differ(was, now):
            continue
        rolled = any(isinstance(event, Rolled | Ruled | Wounded) for event in events)
        for event in events:
            grounds = _ground(event, was), _ground(event, now)
            judged = rolled and isinstance(event, PoolChanged)
            if grounds[0] and grounds[1] and grounds[0] != grounds[1] and not judged:
                yield entry.ref, grounds[0][1]
                break
            was, now = event.fold(was), event.fold(now)


def resting_on(history: History, after: History) -> dict[Ref, str]:
    """`after` is the log with the correction, and has no fault that `history` lacks."""
    found: dict[Ref, str] = {}
    corrected, differs = after.corrected_since(history), False
    for session in history.sessions:
        # While the sheets and pools agree, nothing can rest on a difference in them.
        if not differs and session not in corrected:
            continue
        old, new = history.session_log(session), after.session_log(session)
        with suppress(Contradiction):
            found |= _resting(old, new)
        differs = _differ(old.state, new.state)
    return found


def unsupported(history: History, after: History) -> dict[Ref, str]:
    """Purchases that the skill system would not have allowed without what is taken away."""
    for pc in after.state.pcs:
        was = history.state.characters.get(pc.id)
        if was is None or was.build == pc.build:
            continue
        system = after.state.book.system
        faults = system.faults(after.state.profile(pc.id))
        if faults and not system.faults(history.state.profile(pc.id)):
            lines = (line for s in after.sessions for line in after.summary(s).ledger)
            bought = [line for line in lines if line.who == pc.id and line.kind == "purchase"]
            named = [line for line in bought if line.what in faults[0]] or bought[-1:]
            if not named:
                raise Refusal(f"That would leave {pc.name} with a broken sheet: {faults[0]}")
            return {named[-1].ref: f"would break a rule: {faults[0].removesuffix('.')}"}
    return {}
