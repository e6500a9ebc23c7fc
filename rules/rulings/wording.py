"""Lasting effects, and changes to a sheet."""

from decimal import Decimal

from rules.amounts import counted, plain
from rules.book.conditions import ALL_OUT_DEFENCE, DOUBLE_DEFENCE
from rules.character.profile import Profile
from rules.character.ruling import SheetRuling
from rules.log.effects import EffectBegan, EffectEnded
from rules.names import key, listed
from rules.rulings.events import Changed, SheetSet
from rules.sheet.build import id_of
from rules.sheet.saying import inner_said, keys_said
from rules.telling.narrator import Narrator, tells
from rules.units import duration_text

_UNTIL = {"healed": " until HP are full", "never": " for good"}


@tells(EffectBegan)
def _began(narrator: Narrator, event: EffectBegan) -> None:
    new = event.effect
    if new.until == "fight end":
        return  # whatever they are busy with has said how long it takes
    if new.kind == "stance":
        # The other stances are plain from the rolls that took them.
        if new.name == ALL_OUT_DEFENCE:
            raised = "".join(f", +2 to {what.title()}" for what in new.alters)
            narrator.add(f" makes an {new.name}{raised}", event.who)
        elif new.name == DOUBLE_DEFENCE:
            narrator.add(f" makes an {ALL_OUT_DEFENCE}, with a second try", event.who)
        return
    span = f" for {duration_text(event.lasts)}" if event.lasts else _UNTIL.get(new.until, "")
    if new.kind == "condition":
        _condition(narrator, event.who, new.name, span)
        return
    scope = "".join(f" on {what}" for what in new.alters if what != "actions")
    narrator.add(f"{'' if event.who else 'The scene'}: {new}{scope}{span}", event.who)


def _condition(narrator: Narrator, who: str, name: str, span: str) -> None:
    """It takes the place of the bare statement that they have it, if that has just been made."""
    if name.startswith("crippled "):
        says = f"'s {name.removeprefix('crippled ')} is crippled"
    else:
        says = f" is {name}"
    narrator.rows[:] = [row for row in narrator.rows if row.what != narrator.short(who) + says]
    narrator.add(says + span, who)


@tells(EffectEnded)
def _ended(narrator: Narrator, event: EffectEnded) -> None:
    who, before = event.who, narrator.before
    had = before.characters[who].effects if who in before.characters else before.scene
    names = [x.name for x in had if x.kind == event.sort and key(event.name) in ("", key(x.name))]
    if event.sort == "shock":
        # After a roll or a rest it goes without saying.
        if names and not any(row.dice or row.tone == "quiet" for row in narrator.rows):
            narrator.add(" is over the shock", who)
        return
    for name in names or filter(None, [event.name]):
        if event.sort == "condition" and name.startswith("crippled "):
            narrator.add(f"'s {name.removeprefix('crippled ')} is no longer crippled", who)
        elif event.sort == "condition":
            narrator.state_of(who, f"is no longer {name}")
        else:
            narrator.add(f"{'' if who else 'The scene'}: no {name}", who)


@tells(Changed)
def _changed(narrator: Narrator, event: Changed) -> None:
    narrator.add(f": {event.summary}", event.who)


@tells(SheetSet)
def _set(narrator: Narrator, event: SheetSet) -> None:
    sides = (narrator.before, narrator.state)
    known = narrator.folding and event.who in narrator.before.characters
    before, after = (state.profile(event.who) if known else None for state in sides)
    narrator.add(f": {_ruled(event.ruling, before, after)}", event.who)


def _ruled(ruling: SheetRuling, before: Profile | None, after: Profile | None) -> str:
    name, values, section = ruling.name, ruling.ruled, ruling.section
    if section in ("trait", "weapon") and before and after:
        sheets = (before.sheet, after.sheet)
        spellings = (n for s in sheets for n in (*s.traits, *(w.name for w in s.weapons)))
        name = next((spelled for spelled in spellings if key(spelled) == key(name)), name)
    if not values and not ruling.inner:
        return f"DR of its own removed from the {name}" if section == "dr" else f"{name} removed"
    if section == "attribute":
        return f"{name}{f' {plain(before.exact(name))}' if before else ''} to {values['score']}"
    first = name
    if "name" in values:
        old_name = name or (before.name if before else "")
        first, name = f"{old_name} is now called {values['name']}".strip(), values.pop("name")
    elif section == "custom":
        first = f"{name} to {values.pop('value')}" if "value" in values else name
    elif section in ("skill", "spell") and values.get("level") is not None:
        skill = before and before.skill(id_of(section, name) if section == "spell" else name)
        old = before.level(skill) if before and skill else None
        first = f"{name}{f' {old.value}' if old else ''} to {values.pop('level')}"
    elif section == "trait" and values.get("level") is not None:
        first = f"{name} at level {values.pop('level')}"
    elif values.get("points") is not None:
        points = counted(Decimal(str(values.pop("points"))), "point")
        first = f"{name} {'at' if section == 'trait' else 'to'} {points}"
    elif section == "dr":
        where = {"": "", "all": " where no location has its own"}.get(name, f" on the {name}")
        first = f"DR {values.pop('all', 0)}{where}"
    elif section == "weapon":
        weapon = next((w for w in after.sheet.weapons if w.name == name), None) if after else None
        damage, skill_name = values.pop("damage", ""), values.pop("skill", "")
        facts = (weapon.damage, weapon.skill) if weapon else (damage, skill_name)
        first = ", ".join(filter(None, (f"weapon {name}", *facts)))
    rest = keys_said(values)
    if inner := ruling.inner:
        rest.append(inner_said(inner))
        if inner.key == "body" and before and after:
            rest += _rolls_taken(before, after, inner.row)
    return ", ".join(filter(None, (first, *rest)))


def _rolls_taken(before: Profile, after: Profile, taker: str) -> list[str]:
    was, now = before.body.parts, after.body.parts
    losers = [n for n in was if n in now and n != taker and was[n].rolls != now[n].rolls]
    return [f"taking its rolls from the {listed(losers, 'and')}"] if losers else []
