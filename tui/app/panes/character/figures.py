"""The top of a sheet: attributes, pools, defences and the figures that follow from them."""

from collections.abc import Iterator
from functools import partial

from rules.amounts import counted, plain
from rules.character import budget
from rules.character.profile import profile_of
from rules.language.phrases import typed_name
from rules.log.state import State
from rules.play import defences, status
from rules.play.clock import time_left, with_time_left
from rules.play.spells import bonuses_text, spell_text
from rules.points.ledger import progress
from rules.sheet.build import id_of
from tui.app.panes.character import working
from tui.app.panes.character.armour import plain_dr
from tui.app.panes.character.cells import Cell, Subject
from tui.reports.sheet import attribute_working, combat_lines

_ENCUMBRANCE = ("none", "light", "medium", "heavy", "extra-heavy")
_SHORT = {"Thrust, swing": "Damage", "Basic Lift": "Lift", "Control Maximum": "Control Max"}


def caption(state: State, who: str) -> str:
    """`mundane, 302 of 304 points, 2 free`"""
    character, profile = state.characters[who], state.profile(who)
    facts = [profile.path or "" if character.pc else "NPC"]
    if (allowed := budget.budget(profile)) is not None:
        most = plain(allowed + character.account.earned)
        facts.append(f"{plain(budget.spent(profile))} of {most} points")
    if character.pc:
        facts.append(f"{plain(character.account.free)} free")
    if character.presence in ("away", "retired"):
        facts.append(character.presence)
    return ", ".join(filter(None, facts))


def _attribute(state: State, who: str, name: str) -> Cell:
    profile = state.profile(who)
    row = profile.attributes[name]
    rolled = not row.pool and row.step == 1
    shown = name.title() if row.derived else name.replace("_", " ")
    return Cell(
        row.aliases[0] if row.part and row.aliases else shown,
        str(plain(profile.exact(name))),
        working.progress(state, who, id_of("attribute", name)),
        partial(working.attribute, state, who, name, rolled),
        run=f"roll {typed_name(who)} {name}" if rolled else "",
        subject=Subject("attribute", name),
        also=" ".join((name, *row.aliases)),
    )


def attributes(state: State, who: str) -> Iterator[Cell]:
    for name, row in state.profile(who).attributes.items():
        if not (row.pool or row.part or row.derived):
            yield _attribute(state, who, name)


def _pool(state: State, who: str, name: str) -> Cell:
    profile, (left, most) = state.profile(who), status.pool(state, who, name)

    def told() -> str:
        text = f"{name} {left} of {most}: {attribute_working(profile, name, in_words=True)}."
        return f"{text} {working.next_level(state, who, id_of('attribute', name), name)}"

    verb = f"{name.lower()} {typed_name(who)}"
    return Cell(
        name,
        f"{left}/{most}",
        working=told,
        fill=f"{verb} " if name in ("HP", "FP", "QP") else f"pool {typed_name(who)} {name} ",
        subject=Subject("attribute", name),
        also=" ".join(profile.attributes[name].aliases),
        role="bad" if status.is_low(left, most) else "warning" if left < most else "plain",
    )


def _move(state: State, who: str) -> Cell:
    cell, now = _attribute(state, who, "MOVE"), status.move(state, who)
    character, load = state.characters[who], state.profile(who).encumbrance
    why = status.halvings(state, who) + ([f"{_ENCUMBRANCE[load]} encumbrance"] if load else [])
    why += [character.posture] if character.posture != "standing" else []
    slowed = f" It is {now} now: {', '.join(why)}." if why else ""
    return Cell(
        "Move",
        cell.value if str(now) == cell.value else f"{now} of {cell.value}",
        working=lambda: f"{cell.working().strip()}{slowed}",
        subject=cell.subject,
        also=cell.also,
    )


def _combat(state: State, who: str) -> dict[str, Cell]:
    found = {}
    for name, value, told, rolls in combat_lines(state, who):
        odds = defences.checks(state, who, rolls)[0] if rolls else None
        head = f"{name} {value}" + (f" ({working.odds(odds)})" if odds else "")
        run = f"roll {typed_name(who)} {rolls}" if rolls else ""
        text = f"{head}: {told}."
        found[name] = Cell(_SHORT.get(name, name), value, "", partial(str, text), run, also=name)
    return found


def vitals(state: State, who: str) -> Iterator[Cell]:
    """What a fight asks for."""
    profile, combat = state.profile(who), _combat(state, who)
    yield from (_pool(state, who, name) for name in profile.pools if _uses(state, who, name))
    yield _attribute(state, who, "SPEED")
    yield _move(state, who)
    yield from (cell for cell in combat.values() if cell.run)
    yield from plain_dr(state, who)


def _uses(state: State, who: str, pool: str) -> bool:
    """Energy apart from FP is among the vitals only for those who have a use for it."""
    idle = not state.profile(who).powers and pool not in state.characters[who].lost
    return pool == "FP" or pool != state.book.roles.energy or not idle


def lesser(state: State, who: str) -> Iterator[Cell]:
    """What is looked up now and then."""
    profile, combat = state.profile(who), _combat(state, who)
    yield from (combat[name] for name in _SHORT)
    sheet, whole = profile.sheet, Subject("sheet")
    if profile.db:
        bonus = (
            f"Defense Bonus {profile.db:+}. It is in the defences above, "
            "and not in the Parry or Block beside each weapon."
        )
        yield Cell("DB", f"{profile.db:+}", working=lambda: bonus, also="defense bonus shield")
    if profile.encumbrance:
        told = f"Encumbrance level {profile.encumbrance} takes from Move, Dodge and some skills."
        load = _ENCUMBRANCE[profile.encumbrance]
        yield Cell("Load", load, working=lambda: told, subject=whole, also="encumbrance")
    if sheet.sm:
        size = f"Size Modifier {sheet.sm:+}, which is added to attacks on them."
        yield Cell("SM", f"{sheet.sm:+}", working=lambda: size, subject=whole, also="size")
    if sheet.body:
        body = profile.body
        hit = ", ".join(f"{part} {body.location(part).to_hit:+}" for part in body.parts)
        plan = body.name if isinstance(sheet.body, str) else "its own"
        yield Cell("Body", plan, working=lambda: f"To hit: {hit}.", subject=whole, also=hit)
    for name, row in profile.attributes.items():
        above = row.pool or name in ("SPEED", "MOVE")
        if (row.part or row.derived) and not above and not _follows(state, who, name):
            yield _attribute(state, who, name)


def _follows(state: State, who: str, name: str) -> bool:
    """Whether it is a part of an attribute, such as Striking ST, and no different from it."""
    profile = state.profile(who)
    row = profile.attributes[name]
    return row.part and [profile.exact(name)] == [profile.exact(whole) for whole in row.of]


def other(state: State, who: str) -> Iterator[Cell]:
    """What says nothing new of this character, and is here to be found and changed."""
    profile = state.profile(who)
    yield from (_attribute(state, who, n) for n in profile.attributes if _follows(state, who, n))
    yield from (_pool(state, who, name) for name in profile.pools if not _uses(state, who, name))


def standing(state: State, who: str) -> Iterator[Cell]:
    """Whatever bears on their next roll."""
    character, typed = state.characters[who], typed_name(who)
    for name in status.conditions(state, who):
        if name in (*character.conditions, character.posture, "shock"):
            timed = with_time_left(state, who, name)
            shown = f"shock -{character.shock}" if name == "shock" else timed
            told = f"{shown.capitalize()}. Enter offers to clear it."
            fill = f"clear {typed} {name}"
            yield Cell(shown, working=partial(str, told), fill=fill, role="warning")
        else:
            told = f"{name.capitalize()}, which follows from their pools or the holds on them."
            yield Cell(name, working=partial(str, told), role="warning")
    for effect in character.modifiers:
        told = f"{effect} on {', '.join(effect.alters)}. Enter offers to clear it."
        fill = f"clear {typed} {effect.name}"
        left = time_left(state, effect)
        yield Cell(str(effect), "", left, partial(str, told), fill=fill, role="warning")
    for spell in character.of_kind("spell"):
        by = f", cast by {state.name(spell.caster)}" if spell.caster in state.characters else ""
        gives = f": {bonuses_text(spell)}" if spell.alters else ""
        told = f"{spell.name}{by}{gives}. Enter offers to end it."
        fill = f"clear {typed} {spell.name}"
        yield Cell(spell_text(state, spell), working=partial(str, told), fill=fill, role="note")
    for hold in state.holds:
        if who in (hold.holder, hold.victim):
            holds = hold.holder == who
            other = state.name(hold.victim if holds else hold.holder)
            text = f"{'holds' if holds else 'held by'} {other}"
            control = f", with {counted(hold.control, 'point')} of control" if hold.control else ""
            told = f"{state.name(hold.holder)} holds {state.name(hold.victim)}{control}."
            yield Cell(text, working=partial(str, told), role="warning")


def notes(state: State, who: str) -> Iterator[Cell]:
    profile, whole = state.profile(who), Subject("sheet")
    if text := profile.sheet.notes:
        yield Cell(text, working=lambda: "The sheet's notes.", subject=whole)
    if player := profile.sheet.player:
        yield Cell(f"Played by {player}", subject=whole)
    if earned := progress(state, who):
        told = f"{state.book.settings.hashes_per_point} hashes make a point, tied to that skill."
        yield Cell(f"Towards a level: {', '.join(earned)}", working=lambda: told, role="points")
    if budget.budget(profile) is not None:
        for warning in budget.warnings(profile_of(state.book, profile.build.joined)):
            yield Cell(f"Warning: {warning}", role="warning")
