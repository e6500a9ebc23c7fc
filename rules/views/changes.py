"""What differs between two states, in words: for a correction, and for a step of replay."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import dollars, plain
from rules.gear import owning
from rules.log.state import Character, State
from rules.play import status
from rules.play.clock import clock_text
from rules.play.spells import spell_text
from rules.sheet.effect import Effect


def _moved(what: str, old: object, new: object) -> list[str]:
    return [f"{what} {old} to {new}"] if old != new else []


def _tallies(
    what: str, names: Mapping[str, str], *sides: Mapping[str, int] | Mapping[str, Decimal]
) -> Iterator[str]:
    old, new = sides
    for key in dict.fromkeys([*old, *new]):
        yield from _moved(f"{names[key]} {what}", plain(old.get(key, 0)), plain(new.get(key, 0)))


def _lasting(old: Sequence[Effect], new: Sequence[Effect]) -> Iterator[str]:
    had, has = ([replace(x, ends=None, turn_of="") for x in side] for side in (old, new))
    yield from (f"no longer {row}" for row in had if row not in has)
    yield from (f"now {row}" for row in has if row not in had)


def _clock(before: State, after: State) -> Iterator[str]:
    if before.clock != after.clock and (before.keeps_time or after.keeps_time):
        yield f"It is {clock_text(after)}."
    had, has = ({(x.number, x.text) for x in state.timers} for state in (before, after))
    yield from (f"Timer {number} is gone: {text}." for number, text in sorted(had - has))
    yield from (f"Timer {number} is running: {text}." for number, text in sorted(has - had))


def _turn(state: State) -> str:
    if state.fight is None:
        return "There is no fight."
    return f"It is {state.name(state.fight.turn)}'s turn, in round {state.fight.round}."


def _character(before: State, after: State, old: Character, new: Character) -> Iterator[str]:
    names = old.account.names | new.account.names
    yield from _tallies("hashes", names, old.account.hashes, new.account.hashes)
    yield from _tallies("tied CP", names, old.account.tied, new.account.tied)
    yield from _moved("free CP", plain(old.account.free), plain(new.account.free))
    was, now = before.profile(old.id), after.profile(new.id)
    for pool in now.pools:
        yield from _moved(pool, *(status.pool(state, new.id, pool)[0] for state in (before, after)))
    if old.build != new.build:
        for name in now.attributes:
            if name in was.attributes and was.levels[name] != now.levels[name]:
                yield from _moved(name, plain(was.exact(name)), plain(now.exact(name)))
        for skill in (was.skills | now.skills).values():
            if was.line(skill) != now.line(skill):
                levels = (level.value if (level := p.level(skill)) else "none" for p in (was, now))
                points = (plain(profile.line(skill).points) for profile in (was, now))
                yield from _moved(skill.name, *levels) or _moved(f"{skill.name} points", *points)
        yield from (f"loses {name}" for name in was.sheet.traits if name not in now.sheet.traits)
        yield from (f"gains {name}" for name in now.sheet.traits if name not in was.sheet.traits)
        if (was.sheet.dr, was.encumbrance) != (now.sheet.dr, now.encumbrance):
            yield "armour or load changes"
        yield from _moved("money", dollars(was.money), dollars(now.money))
        for name, item in (was.items | now.items).items():
            counts = (p.items[name].count if name in p.items else 0 for p in (was, now))
            yield from _moved(item.name, *counts)
        yield from _moved("Size Modifier", was.sheet.sm, now.sheet.sm)
        had_arms, has_arms = ({w.name: w for w in p.sheet.weapons} for p in (was, now))
        yield from (f"loses {name}" for name in had_arms if name not in has_arms)
        for name, weapon in has_arms.items():
            if weapon != had_arms.get(name):
                yield f"{name} changes" if name in had_arms else f"gains {name}"
    loaded = owning.magazines(before, old.id) if old.spent != new.spent else {}
    for name, magazine in owning.magazines(after, new.id).items() if loaded else ():
        if name in loaded:
            yield from _moved(f"{magazine.weapon.name} shots", loaded[name].loaded, magazine.loaded)
    yield from _lasting(old.modifiers, new.modifiers)
    bore, bears = ([spell_text(before, x) for x in c.of_kind("spell")] for c in (old, new))
    yield from (f"no longer {spell}" for spell in bore if spell not in bears)
    yield from (f"now {spell}" for spell in bears if spell not in bore)
    had, has = status.conditions(before, old.id), status.conditions(after, new.id)
    yield from (f"no longer {condition}" for condition in had if condition not in has)
    yield from (f"now {condition}" for condition in has if condition not in had)
    if old.presence != new.presence and (old.pc or "retired" in (old.presence, new.presence)):
        yield "back" if new.presence in ("in", "off") else new.presence


def changes(before: State, after: State) -> list[str]:
    found = []
    for who in dict.fromkeys([*before.characters, *after.characters]):
        old, new = before.characters.get(who), after.characters.get(who)
        if old and new:
            differs = old != new or before.holds != after.holds
            if told := differs and ", ".join(_character(before, after, old, new)):
                found.append(f"{new.name}: {told}.")
        else:
            found.append(f"{new.name} is there." if new else f"{before.name(who)} is gone.")
    for pair in dict.fromkeys((h.holder, h.victim) for h in (*before.holds, *after.holds)):
        what = f"{after.name(pair[0])}'s hold on {after.name(pair[1])}:"
        found += [f"{m}." for m in _moved(what, before.control(*pair), after.control(*pair))]
    if scene := ", ".join(_lasting(before.scene, after.scene)):
        found.append(f"The scene: {scene}.")
    found += _clock(before, after)
    if _turn(before) != _turn(after):
        found.append(_turn(after))
    if (before.session, before.open) != (after.session, after.open):
        state = "open" if after.open else "closed"
        found.append(f"Session {after.session} is {state}." if after.session else "No session yet.")
    return found
