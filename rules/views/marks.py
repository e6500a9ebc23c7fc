"""What the roster says beside each name, and what the header says of the table."""

from msgspec import Struct

from rules.amounts import counted
from rules.book.conditions import AIM, CONCENTRATE, EVALUATE, FEINT, READY, WAIT
from rules.character.traits import reserves
from rules.gear.describing import rounds
from rules.log.state import Character, State
from rules.play import defences, maneuvers, status
from rules.play.clock import shown_clock, time_left, with_time_left
from rules.play.spells import spell_text, spells_on
from rules.sheet.effect import Effect
from rules.telling.rows import Tone, short_name

# What a stance is called once it has been taken.
_STANCES = {"parry": "parried", "block": "blocked"}
_DOING = {WAIT: "waiting", READY: "readying", CONCENTRATE: "concentrating"}


class Mark(Struct, frozen=True):
    """A few words that are never parted or cut. Whatever hinders has the tone `bad`."""

    text: str
    tone: Tone = "bad"


class Heading(Struct, frozen=True):
    """One part of the header. Where there is no room for all, the least `worth` goes first."""

    text: str
    worth: int


def marks(state: State, who: str) -> list[Mark]:
    """All that bears on someone's next roll, but for their HP, FP, Dodge and Parry."""
    character = state.characters[who]
    found = [Mark("away", "quiet")] if character.presence == "away" else []
    found += _conditions(state, character)
    for one in character.modifiers:
        found.append(Mark(_timed(state, one), "bad" if one.value < 0 else "good"))
    found += _spells(state, character)
    found += [*_maneuver(state, who), *_stances(character), *_ground(state, character)]
    if held := [short_name(state, hold.victim) for hold in state.holds if hold.holder == who]:
        found.append(Mark(f"holds {' and '.join(held)}", "note"))
    if not character.veiled:
        found += _resources(state, character)
        found += [Mark(text, "bad" if empty else "plain") for text, empty in rounds(state, who)]
    return found


def _timed(state: State, effect: Effect) -> str:
    return f"{effect} {time_left(state, effect)}".strip()


def _conditions(state: State, character: Character) -> list[Mark]:
    grip, found = status.held(state, character.id), []
    for condition in status.conditions(state, character.id):
        if grip and condition == grip.name.lower():
            found.append(Mark(f"{grip.name} {grip.dx}"))
        elif condition == "shock":
            found.append(Mark(f"shock -{character.shock}"))
        else:
            found.append(Mark(with_time_left(state, character.id, condition)))
    return found


def _maneuver(state: State, who: str) -> list[Mark]:
    if (taken := maneuvers.taken(state, who)) is None:
        return []
    foe, bonus = short_name(state, taken.against), maneuvers.bonus(state, who)
    if taken.name == AIM:
        text = f"aimed {taken.turns} at {foe}" + (f" {bonus:+}" if bonus else "")
    elif taken.name == EVALUATE:
        text = f"evaluating {foe}" + (f" {bonus:+}" if bonus else "")
    elif taken.name == FEINT:
        text = f"feinted {foe}" + (f" {taken.value}" if taken.value else "")
    else:
        turns = f" {taken.turns}" if taken.turns > 1 and taken.name != WAIT else ""
        text = (
            f"{_DOING.get(taken.name, taken.name)}{turns}{': ' if taken.note else ''}{taken.note}"
        )
    return [Mark(text, "note")]


def _ground(state: State, character: Character) -> list[Mark]:
    """The range that is kept to the foe whom they aim at or last attacked, and their own cover."""
    taken, found = maneuvers.taken(state, character.id), []
    foe = (taken and taken.against) or character.last_attack.target
    distance = state.distance(character.id, foe)
    if foe in state.characters and distance.kept is not None:
        to = "" if taken and taken.against else f" to {short_name(state, foe)}"
        if not state.characters[foe].down:
            found.append(Mark(f"{distance.latest}yd{to}", "plain"))
    penalty, dr = maneuvers.cover(state, character.id)
    if penalty or dr:
        found.append(Mark(f"cover {penalty}{f' DR {dr}' if dr else ''}", "good"))
    return found


def _spells(state: State, character: Character) -> list[Mark]:
    """Those on them, and the penalty for those that they are keeping up."""
    found = []
    for one in character.of_kind("spell"):
        tone: Tone = "bad" if one.value < 0 else "good" if one.value else "note"
        found.append(Mark(spell_text(state, one), tone))
    own = [spell for spell in spells_on(state, character.id) if spell.counts]
    if any(character.id not in spell.bearers for spell in own):
        found.append(Mark(f"{counted(len(own), 'spell')} on", "note"))
    return found


def _stances(character: Character) -> list[Mark]:
    found, taken = [], character.stances
    for stance in dict.fromkeys(taken):
        times = f" {taken.count(stance)} times" if taken.count(stance) > 1 else ""
        raised = (what for x in character.effects if x.name == stance for what in x.alters)
        which = "".join(f" ({what})" for what in raised)
        found.append(Mark(f"{_STANCES.get(stance, stance)}{which}{times}", "note"))
    return found


def _resources(state: State, character: Character) -> list[Mark]:
    """A Block, and energy apart from FP, for those who have a use for them."""
    who, energy, found = character.id, state.book.roles.energy, []
    if state.fight and not character.down and (blocks := defences.checks(state, who, "block")):
        found.append(Mark(f"Block {blocks[0].target}", "plain"))
    # A monster's regeneration is a power, but spends nothing.
    spends = state.profile(who).powers if character.pc else state.profile(who).sheet.spells
    if energy != "FP" and (spends or energy in character.lost):
        left, most = status.pool(state, who, energy)
        found.append(Mark(f"{energy} {left}/{most}", "plain"))
    for reserve in reserves(state.profile(who)):
        left, most = status.pool(state, who, reserve)
        found.append(Mark(f"{reserve} {left}/{most}", "plain"))
    return found


def header(state: State) -> list[Heading]:
    """The campaign, the session, the clock, the round and the scene's modifiers."""
    found = [Heading(state.setup.name if state.setup else "Hashmark", 1)]
    if not state.session:
        found.append(Heading("no session yet", 2))
    else:
        found.append(Heading(f"session {state.session}{'' if state.open else ' (ended)'}", 2))
        found += [Heading(state.title, 0)] if state.title else []
    if clock := shown_clock(state):
        found.append(Heading(clock, 3))
    if state.fight:
        turn = f": {short_name(state, state.turn)}" if state.turn else ""
        found.append(Heading(f"round {state.fight.round}{turn}", 4))
    return found + [Heading(_timed(state, one), 5) for one in state.scene]
