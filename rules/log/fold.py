"""The fold from events to state. It reads nothing but the log, so the past never moves."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.character.build import Build
from rules.errors import Refusal
from rules.log import events as e
from rules.log import purse
from rules.log.state import Character, Fight, Hold, Lasting, Purse, Seat, State
from rules.names import key
from rules.points import ZERO

E = TypeVar("E", bound=e.Event)
_FOLDS: dict[type[e.Event], Callable[[State, Any], State]] = {}


class Contradiction(Refusal):
    """An event cannot follow from the state before it, as when a correction took its ground."""


def apply(state: State, event: e.Event) -> State:
    handler = _FOLDS.get(type(event))
    return handler(state, event) if handler else state


def fold(state: State, events: Iterable[e.Event]) -> State:
    for event in events:
        if handler := _FOLDS.get(type(event)):
            state = handler(state, event)
    return state


def _folds(kind: type[E]) -> Callable[[Callable[[State, E], State]], Callable[[State, E], State]]:
    def register(handler: Callable[[State, E], State]) -> Callable[[State, E], State]:
        _FOLDS[kind] = handler
        return handler

    return register


def _one(state: State, who: str) -> Character:
    if who not in state.characters:
        raise Contradiction(f"uses {who}, who is not there")
    return state.characters[who]


def _with(state: State, who: str, **changes: Any) -> State:
    """Change a character. Whatever an NPC does or suffers also brings them into play."""
    character = _one(state, who)
    if character.presence in ("off", "away") and not character.pc:
        changes.setdefault("presence", "in")
    if not changes:
        return state
    return replace(state, characters=state.characters | {who: replace(character, **changes)})


def _everyone(state: State, change: Callable[[Character], Character]) -> State:
    return replace(state, characters={who: change(c) for who, c in state.characters.items()})


def _paid(state: State, who: str, new: Purse, **changes: Any) -> State:
    old = _one(state, who).purse
    if new.free != old.free or new.tied is not old.tied:
        if new.free < 0 or any(points < 0 for points in new.tied.values()):
            raise Contradiction(f"spends points that {state.name(who)} would not have")
        state = replace(state, payments=state.payments + 1)
    character = replace(state.characters[who], purse=new, **changes)
    return replace(state, characters=state.characters | {who: character})


def _per_point(state: State) -> int:
    return state.setup.settings.hashes_per_point if state.setup else 3


@_folds(e.SetupRead)
def _setup(state: State, event: e.SetupRead) -> State:
    return replace(state, setup=event.setup)


@_folds(e.SkillsRead)
def _skills(state: State, event: e.SkillsRead) -> State:
    return replace(state, skills=state.skills | {skill.id: skill for skill in event.skills})


@_folds(e.SheetRead)
def _sheet(state: State, event: e.SheetRead) -> State:
    if state.setup is None:
        raise Contradiction("has a sheet before the campaign's setup")
    sheet, old = event.sheet, state.characters.get(event.who)
    pc = sheet.kind == "pc"
    new = Character(event.who, Build(sheet), "in" if pc else "off")
    if old:
        presence = "in" if pc and old.presence == "off" else old.presence
        new = replace(old, build=replace(old.build, joined=sheet), presence=presence, origin="file")
    state = replace(state, characters=state.characters | {event.who: new})
    was = old.build.joined if old else None
    return _paid(state, event.who, purse.carried(new.purse, was, sheet))


@_folds(e.Started)
def _started(state: State, event: e.Started) -> State:
    """A new night clears the stage, but for those still in a fight or a hold."""
    busy = {who for hold in state.holds for who in (hold.holder, hold.victim)}
    busy |= {seat.who for seat in state.fight.seats} if state.fight else set()
    characters = {}
    for who, character in state.characters.items():
        if character.pc:
            characters[who] = replace(character, purse=replace(character.purse, disad=ZERO))
        elif who in busy or not state.session:
            characters[who] = character
        elif character.origin != "spawned":
            off = character.presence == "in"
            characters[who] = replace(character, presence="off") if off else character
    return replace(
        state, session=event.session, title=event.title, open=True, characters=characters
    )


@_folds(e.Titled)
def _titled(state: State, event: e.Titled) -> State:
    return replace(state, title=event.title)


@_folds(e.Ended)
def _ended(state: State, event: e.Ended) -> State:
    if not state.open:
        raise Contradiction("ends a session that is not open")
    for who in event.paid:
        character = _one(state, who)
        marks = {mark: n for mark, n in character.marks.items() if not mark.startswith("award:")}
        state = _paid(state, who, purse.awarded(character.purse, event.points), marks=marks)
    state = replace(state, open=False)
    return state if state.fight else _everyone(state, _steadied)


def _steadied(character: Character) -> Character:
    shaken = character.shock or character.stances
    return replace(character, shock=0, fresh_shock=0, stances=()) if shaken else character


@_folds(e.DayBegan)
def _day(state: State, event: e.DayBegan) -> State:
    def rested(character: Character) -> Character:
        marks = {mark: n for mark, n in character.marks.items() if not mark.startswith("day:")}
        return replace(character, marks=marks)

    return replace(_everyone(state, rested), day=state.day + 1)


@_folds(e.Marked)
def _marked(state: State, event: e.Marked) -> State:
    marks, mark = _one(state, event.who).marks, f"{event.until}:{event.mark}"
    return _with(state, event.who, marks=marks | {mark: marks.get(mark, ZERO) + event.amount})


@_folds(e.Rolled)
def _rolled(state: State, event: e.Rolled) -> State:
    character = _one(state, event.who)
    if event.against:
        state = _with(state, event.against)
    if event.hash:
        name = event.hash_name or event.trait
        hashed = purse.hashed(character.purse, event.hash, name, 1, _per_point(state))
        return _paid(state, event.who, hashed)
    # A secret roll must not put its NPC on a roster that players may see.
    return state if character.presence == "in" or event.secret else _with(state, event.who)


@_folds(e.HashesChanged)
def _hashes(state: State, event: e.HashesChanged) -> State:
    old = _one(state, event.who).purse
    new = purse.hashed(old, event.hash, event.hash_name, event.amount, _per_point(state))
    return _paid(state, event.who, new)


@_folds(e.Awarded)
def _awarded(state: State, event: e.Awarded) -> State:
    new = purse.awarded(_one(state, event.who).purse, event.points, event.to, event.to_name)
    if event.disad:
        new = replace(new, disad=new.disad + event.points)
    return _paid(state, event.who, new)


@_folds(e.Bought)
def _bought(state: State, event: e.Bought) -> State:
    character = _one(state, event.who)
    new = purse.spent(character.purse, event.gain.id, event.cost)
    return _paid(state, event.who, new, build=character.build.gaining(event.gain, event.cost))


@_folds(e.Changed)
def _changed(state: State, event: e.Changed) -> State:
    character = _one(state, event.who)
    build = character.build.patched(event.patch, event.cost)
    build = replace(build, imported=event.imported) if event.imported else build
    return _with(state, event.who, build=build, presence=character.presence)


def _losing(character: Character, pool: str, amount: int) -> dict[str, int]:
    lost = character.lost | {pool: character.lost.get(pool, 0) + amount}
    return {name: short for name, short in lost.items() if short > 0}


@_folds(e.PoolChanged)
def _pool(state: State, event: e.PoolChanged) -> State:
    return _with(state, event.who, lost=_losing(_one(state, event.who), event.pool, -event.amount))


@_folds(e.Wounded)
def _wounded(state: State, event: e.Wounded) -> State:
    character = _one(state, event.who)
    own_turn = state.fight is not None and state.fight.turn == event.who

    def added(shock: int) -> int:
        return max(shock, min(event.most_shock, shock + event.shock))

    return _with(
        state,
        event.who,
        lost=_losing(character, "HP", event.injury),
        shock=added(character.shock),
        fresh_shock=added(character.fresh_shock) if own_turn else 0,
    )


@_folds(e.ShockPassed)
def _shock_passed(state: State, event: e.ShockPassed) -> State:
    return _with(state, event.who, shock=0, fresh_shock=0)


@_folds(e.ConditionChanged)
def _condition(state: State, event: e.ConditionChanged) -> State:
    others = tuple(c for c in _one(state, event.who).conditions if key(c) != key(event.condition))
    state = _with(state, event.who, conditions=(*others, event.condition) if event.on else others)
    if state.characters[event.who].down:
        state = replace(state, holds=tuple(h for h in state.holds if h.holder != event.who))
    return state


@_folds(e.PostureChanged)
def _posture(state: State, event: e.PostureChanged) -> State:
    return _with(state, event.who, posture=event.posture)


@_folds(e.ModifierSet)
def _modifier(state: State, event: e.ModifierSet) -> State:
    old = _one(state, event.who).modifiers if event.who else state.scene
    new = tuple(lasting for lasting in old if key(lasting.label) != key(event.label))
    new += (Lasting(event.label, event.value, event.scope),) if event.value else ()
    return _with(state, event.who, modifiers=new) if event.who else replace(state, scene=new)


@_folds(e.HoldChanged)
def _hold(state: State, event: e.HoldChanged) -> State:
    state = _with(_with(state, event.holder), event.victim)
    pair, old = (event.holder, event.victim), state.control(event.holder, event.victim)
    control = event.amount if event.outright else old + event.amount
    if event.most is not None:
        control = min(control, max(old, event.most))
    holder = state.characters[event.holder]
    if holder.down or holder.presence != "in":
        control = 0
    holds = {(hold.holder, hold.victim): hold for hold in state.holds}
    holds[pair] = Hold(*pair, control)
    return replace(state, holds=tuple(hold for hold in holds.values() if hold.control > 0))


@_folds(e.Spawned)
def _spawned(state: State, event: e.Spawned) -> State:
    if state.setup is None or event.who in state.characters:
        raise Contradiction(f"spawns {event.sheet.name}, who cannot be there twice")
    character = Character(event.who, Build(event.sheet), "in", origin="spawned")
    return replace(state, characters=state.characters | {event.who: character})


@_folds(e.Kept)
def _kept(state: State, event: e.Kept) -> State:
    build = _one(state, event.who).build
    build = replace(build, joined=replace(build.joined, name=event.name))
    return _with(state, event.who, build=build, origin="kept")


@_folds(e.PresenceChanged)
def _presence(state: State, event: e.PresenceChanged) -> State:
    state = _with(state, event.who, presence=event.presence)
    if event.presence == "in":
        return state
    holds = tuple(hold for hold in state.holds if event.who not in (hold.holder, hold.victim))
    return replace(state, holds=holds)


def _fight(state: State) -> Fight:
    if state.fight is None:
        raise Contradiction("belongs to a fight that did not begin")
    return state.fight


@_folds(e.FightBegan)
def _fight_began(state: State, event: e.FightBegan) -> State:
    return replace(state, fight=Fight())


@_folds(e.FightEnded)
def _fight_ended(state: State, event: e.FightEnded) -> State:
    _fight(state)
    return replace(_everyone(state, _steadied), fight=None)


@_folds(e.Joined)
def _joined(state: State, event: e.Joined) -> State:
    if state.fight is None:
        return state  # joining is a side effect of an entry that stands without the fight
    seats = [seat for seat in state.fight.seats if seat.who != event.who]
    seats.append(Seat(event.who, event.speed, event.dx, event.tiebreak))
    seats.sort(key=lambda seat: (-seat.speed, -seat.dx, -seat.tiebreak, seat.who))
    return replace(_with(state, event.who), fight=replace(state.fight, seats=tuple(seats)))


@_folds(e.TurnBegan)
def _turn(state: State, event: e.TurnBegan) -> State:
    fight = _fight(state)
    if (last := state.characters.get(fight.turn)) and last.shock:
        state = _with(state, last.id, shock=last.fresh_shock, fresh_shock=0, presence=last.presence)
    if _one(state, event.who).stances:
        state = _with(state, event.who, stances=())
    return replace(state, fight=replace(fight, round=event.round, turn=event.who))


@_folds(e.Attacked)
def _attacked(state: State, event: e.Attacked) -> State:
    return _with(_with(state, event.target), event.who, usual=(event.weapon, event.target))


@_folds(e.Committed)
def _committed(state: State, event: e.Committed) -> State:
    stances = _one(state, event.who).stances
    return _with(state, event.who, stances=(*stances, event.stance)) if state.fight else state
