"""The table as the players may know it. Only what is named here gets through."""

from collections.abc import Collection
from functools import lru_cache

from msgspec.structs import replace

from rules.amounts import ZERO
from rules.book.conditions import SHOT_AT
from rules.log.event import Sight
from rules.log.spells import as_felt
from rules.log.state import Character, Distance, Fight, Fighter, Hold, State
from rules.play import status
from rules.sheet.build import Build
from rules.sheet.effect import Effect
from rules.sheet.sheet import Sheet
from rules.telling.narrator import Moment


@lru_cache(maxsize=256)
def _blank(name: str) -> Build:
    """One object for each name, so that its profile is worked out once."""
    return Build(Sheet(name, "npc"))


def _untimed(condition: Effect) -> Effect:
    """How long an NPC's condition will last is not for the players to see."""
    return Effect(condition.name, condition.kind, condition.alters)


def _look(one: Effect) -> Effect | None:
    """As much of an NPC's effect as can be seen. What they wait for, or feinted by, cannot."""
    if one.kind == "maneuver":
        return Effect(one.name, one.kind, against=one.against, turns=one.turns)
    if one.kind == "cover":
        return Effect(one.name, one.kind, {SHOT_AT: one.alters[SHOT_AT]}) if one.value else None
    if one.kind == "condition":
        return _untimed(one)
    return one if one.kind in ("stance", "spell") else None


def _spells_as_known(character: Character, pcs: Collection[str]) -> Character:
    """They know their own spells wherever those are, and of an NPC's only what they feel."""
    if all(one.caster in ("", *pcs) for one in character.effects):
        return character
    own = (x for x in character.effects if character.pc or x.caster in ("", *pcs))
    effects = (x if x.caster in ("", *pcs) else as_felt(x) for x in own)
    return replace(character, effects=tuple(effects))


def _character(character: Character) -> Character:
    if character.pc:
        account = character.account
        if not account.unseen:
            return character
        earning = {*account.tied, *account.hashes}
        names = {what: name for what, name in account.names.items() if what in earning}
        return replace(character, account=replace(account, unseen={}, names=names))
    looks = tuple(filter(None, map(_look, character.effects)))
    return Character(
        character.id,
        _blank(character.name),
        "in",
        posture=character.posture,
        effects=looks,
        origin=character.origin,
        seen=True,
        veiled=True,
    )


def _hold(state: State, hold: Hold) -> Hold:
    grip = status.held(state, hold.victim)
    return Hold(hold.holder, hold.victim, 0, grip.name if grip else "", hold.parts)


def veiled(state: State) -> State:
    """`state` is folded from the log without its secrets. This takes out the NPCs' numbers."""
    pcs = [who for who, c in state.characters.items() if c.pc]
    known = (c for c in state.characters.values() if c.pc or c.seen)
    seen = {c.id: _character(_spells_as_known(c, pcs)) for c in known}
    # The order in which sheets were first logged may follow from a secret.
    seen = dict(sorted(seen.items(), key=lambda row: _place(row[1])))
    fight = state.fight
    if fight:
        order = tuple(Fighter(x.who, ZERO, 0, 0) for x in fight.fighters if x.who in seen)
        fight = Fight(order, fight.round, fight.turn if fight.turn in seen else "")
    return State(
        state.setup,
        state.skills,
        state.session,
        state.title,
        state.open,
        clock=state.clock,
        timed=state.timed,
        characters=seen,
        holds=tuple(_hold(state, hold) for hold in state.holds),
        scene=state.scene,
        fight=fight,
        distances=tuple(
            Distance(x.pair, x.kept)
            for x in state.distances
            if x.kept is not None and all(who in seen for who in x.pair)
        ),
        calls=tuple((when, call.open) for when, call in state.calls),
        stash=state.stash,
    )


def _place(character: Character) -> tuple[bool, bool, str]:
    filed_npc = not character.pc and character.origin == "file"
    return not character.pc, not filed_npc, character.id if filed_npc else ""


def shown(moment: Moment) -> Moment | None:
    """One event of the log without its secrets, as the players see it."""
    event = moment.event.shown(Sight(moment.before, moment.after))
    if event is None:
        return None
    return Moment(event.unstamped(), veiled(moment.before), veiled(moment.after), moment.folded)
