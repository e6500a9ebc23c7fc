"""Verbs that mend the past."""

import re
from typing import Any

from msgspec.structs import replace

from rules.corrections.fixing import Fix, Reopened, Reroll
from rules.corrections.undoing import Undo, latest_own, latest_undo, now, own_standing, reveal
from rules.errors import Refusal
from rules.fights.critical_rolls import NAMED_STEPS
from rules.language import phrases
from rules.language.tail import RANDOM, expect, read_tail
from rules.language.verbs import verb
from rules.language.words import Words
from rules.log.corrections import Revision
from rules.log.event import Ref
from rules.log.rolled import Roll, Thrown
from rules.log.state import State
from rules.log.steps import Step
from rules.play.command import Command
from rules.play.defences import DEFENCES
from rules.play.play import Play

_ENTRY = re.compile(r"#?(?:(\d{1,7})\.)?(\d{1,7})(?:\.(\d{1,3}))?,?", re.ASCII)
_FLAGS = ("on", "secret", "public", "nohash", "hash")
_CHANGEABLE: dict[str, set[str]] = {
    Step.REACTION: {"modifiers", "secret"},
    Step.DICE: {"secret"},
    Step.DRAW: {"modifiers", "secret"},
}
_KEEPS = ("best", "worst", "last")


def _at_entry(words: Words) -> bool:
    return words.at("word") and bool(_ENTRY.fullmatch(words.tokens[words.place].text))


def _entry(words: Words, play: Play) -> tuple[Ref, int | None]:
    """`41` in this session, `3.41`, or `3.41.2` for its second roll."""
    found = _ENTRY.fullmatch(words.take().text) if _at_entry(words) else None
    if found is None:
        words.missing("an entry, such as 41 or 3.41")
    session = now(play) if found[1] is None else int(found[1])
    if found[3] is None and now(play) < session and len(found[2]) == 1:
        meant = f"{now(play)}.{session}.{found[2]}"
        raise Refusal(f"There is no session {session}. One roll of an entry is written {meant}.")
    return Ref(session, int(found[2])), None if found[3] is None else int(found[3])


def _entries(words: Words, play: Play) -> list[Ref]:
    refs = []
    while not words.done:
        ref, part = _entry(words, play)
        if part is not None:
            raise Refusal(f"An entry is undone whole: `undo {ref}`. `fix` can mend one roll of it.")
        refs.append(ref)
    return refs


@verb(
    "Corrections",
    "undo [ENTRY]…",
    "Take back entries: `41` of this session, or `3.41`. With none, your own latest.",
    short="u",
)
def undo(words: Words, play: Play) -> Command:
    named = _entries(words, play)
    return Undo(tuple(named or [latest_own(play)]), asks=bool(named))


@verb("Corrections", "redo", "Take back your latest undo.")
def redo(words: Words, play: Play) -> Command:
    words.end()
    return Undo((latest_undo(play),))


@verb(
    "Corrections",
    "reveal ENTRY…",
    "Show the players a secret entry, with its hash and all that came of it.",
    since=2,
)
def show_secret(words: Words, play: Play) -> None:
    reveal(play, _entries(words, play) or words.missing("an entry, such as 41 or 3.41"))


def _cast(old: Reopened) -> State:
    """The table now, with those who were there then and have since left."""
    state = old.play.state
    return replace(state, characters=old.before.characters | state.characters)


def _names(words: Words, state: State, who: str) -> tuple[str, str]:
    """Another character, another trait, or both."""
    start = words.place
    tiers = phrases.trait_tiers(state, who) if who in state.characters else []
    if words.at_name() and not words.at_number():
        everyone = phrases.characters(state)
        found = words.name("a character, skill or attribute", *tiers[:2], everyone, *tiers[2:])
        if found not in everyone.names:
            words.place = start
        elif not words.at_name():
            return found.value, ""
        else:
            return found.value, phrases.subject(words, state, found.value)
    return "", phrases.subject(words, state, who) if words.at_name() and tiers else ""


def _picked(old: Reopened, part: int | None, who: str) -> tuple[list[Roll], str]:
    """The rolls to change, and whom to give them to. In a party roll a name picks a roll."""
    party = old.party
    if part is not None or not party:
        return [old.roll(1 if part is None else part)], who
    if who and not (party := [roll for roll in party if roll.who == who]):
        raise Refusal(f"Say which roll of the party's is theirs, as in {old.ref}.2.")
    return party, ""


@verb(
    "Corrections",
    "fix ENTRY [WHO] [TRAIT] [vs WHO] [@LOCATION] [±N [label]]… [=DICE]… [undoing ENTRY…]",
    "Judge an entry's dice again. Modifiers replace the typed ones (`+0` for none). The first "
    "dice replace a mistyped sum (`=?` keeps it); others are for steps that are new. `3.41.2` "
    "picks one roll. WHO is the roller, and `vs` names another target. Also: on ATTR, secret, "
    "public, nohash, hash, crit=DICE, or another defence.",
)
def fix(words: Words, play: Play) -> Command:
    expect(words, _FLAGS, stop=["undoing"])
    ref, part = _entry(words, play)
    old = Reopened(play, ref)
    if words.done:
        words.missing("the change: a modifier, =DICE, a skill or a character")
    first = old.roll(1 if part is None else part)
    flags: tuple[str, ...] = _FLAGS if first.who else _FLAGS[1:]
    if any(Step.ATTACK.names(getattr(event, "step", "")) for event in old.events):
        flags += (*DEFENCES, "nodef")
    expect(words, flags, stop=["undoing", "vs"])
    state = _cast(old)
    if first.who and first.who not in state.characters:
        raise Refusal(f"Entry {old.ref} is about {first.who}, who is not there.")
    after = words.peek(1)
    names_dice = after and after.kind == "dice" and words.fork().keyword(*NAMED_STEPS)
    who, trait = ("", "") if names_dice else _names(words, state, first.who)
    rolls, who = _picked(old, part, who)
    tail = read_tail(words, state, who or first.who, flags, located=True, steps=NAMED_STEPS)
    against = phrases.person(words, state) if words.keyword("vs") else ""
    read_tail(words, state, who or first.who, flags, located=True, into=tail, steps=NAMED_STEPS)
    undoing = _entries(words, play) if words.keyword("undoing") else []
    words.end()
    if Step.DEFENCE.names(first.step):
        tail.modifiers, tail.defence_modifiers = tail.modifiers + tail.defence_modifiers, []
    changed: dict[str, Any] = {"who": who, "trait": trait, "base": tail.base}
    changed |= {"against": against, "part": tail.part}
    changed = {name: value for name, value in changed.items() if value}
    if tail.modifiers:
        changed["modifiers"] = tuple(m for m in tail.modifiers if m.value or m.label)
    for name, yes, no in (("secret", "secret", "public"), ("nohash", "nohash", "hash")):
        changed |= {name: yes in tail.flags} if tail.flags & {yes, no} else {}
    changes = {}
    for roll in rolls:
        _require_changeable(roll, changed)
        if changed:
            changes[roll.step] = Revision(**changed)
    if tail.defence or tail.defence_modifiers:
        step = _defence_step(old, first)
        guard = changes.get(step, Revision())
        modifiers = tuple(tail.defence_modifiers) or guard.modifiers
        changes[step] = replace(guard, trait=tail.defence, modifiers=modifiers)
    if tail.dice and len(rolls) > 1:
        raise Refusal(f"Say whose dice they are: `fix {ref} {rolls[0].who} {tail.dice[0]}`.")
    mended = {rolls[0].step: tail.dice[0]} if tail.dice else {}
    whose = _defence_step(old, first).removeprefix(Step.DEFENCE)
    named = {f"{step}{whose}": given for step, given in tail.named.items()}
    more = tuple(tail.dice[1:])
    return Fix(old.ref, words.line.strip(), changes, mended, more, tuple(undoing), named)


def _defence_step(old: Reopened, roll: Roll) -> str:
    """Of several attacks in an entry, the defence against the one that this roll belongs to."""
    earlier = old.rolls[: old.rolls.index(roll) + 1]
    attack = next((x.step for x in reversed(earlier) if Step.ATTACK.names(x.step)), Step.ATTACK)
    return attack.replace(Step.ATTACK, Step.DEFENCE, 1)


def _require_changeable(roll: Roll, changed: dict[str, object]) -> None:
    if isinstance(roll, Thrown):
        allowed = _CHANGEABLE.get(roll.step.partition(":")[0], set())
        if set(changed) - allowed:
            raise Refusal(f"Only the dice can be fixed in the roll for {roll.label}.")
        return
    aimed = roll.action in ("attacks", "slams") or (
        roll.action == "grabs" and changed.get("part") != RANDOM
    )
    if not aimed and set(changed) & {"against", "part"}:
        raise Refusal("Only an attack or a grab can be given another target or hit location.")
    chosen = any(step.names(roll.step) for step in (Step.ROLL, Step.VERSUS, Step.ATTACK))
    if not chosen and set(changed) & {"who", "trait", "base"}:
        raise Refusal(
            "That roll was called for by the rules; only its dice and modifiers can change."
        )


@verb(
    "Corrections",
    "reroll [ENTRY] [best|worst|last] [=DICE]…",
    "As for Luck: roll twice more, or take the dice given, and keep the best. All are logged.",
)
def reroll(words: Words, play: Play) -> Command:
    expect(words, _KEEPS, stop=["undoing"])
    ref, part = _entry(words, play) if _at_entry(words) else (_latest_roll(play), None)
    old = Reopened(play, ref)
    rolls, who = _picked(old, part, phrases.person(words, _cast(old)) if words.at_name() else "")
    if who:
        among = old.rolls if part is None else rolls
        if not (rolls := [roll for roll in among if roll.who == who][:1]):
            raise Refusal(f"{_cast(old).name(who)} made no such roll in entry {old.ref}.")
    if len(rolls) > 1:
        raise Refusal(f"Say whose roll: `reroll {ref} {old.rolls[0].who}`, or `reroll {ref}.2`.")
    tail = read_tail(words, play.state, "", _KEEPS)
    undoing = _entries(words, play) if words.keyword("undoing") else []
    words.end()
    if tail.modifiers or len(tail.flags) > 1:
        raise Refusal("A reroll takes dice and one of best, worst or last. `fix` takes modifiers.")
    keep = next(iter(tail.flags), "best")
    return Reroll(old.ref, rolls[0].step, keep, tuple(tail.dice), tuple(undoing))  # type: ignore[arg-type]


def _latest_roll(play: Play) -> Ref:
    for night, entry in own_standing(play):
        if any(isinstance(event, Roll) for event in night.effect(entry)):
            return entry.ref
    raise Refusal("You have no roll to make again.")
