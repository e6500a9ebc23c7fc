"""Gear, money and shots."""

from msgspec.structs import replace

from rules.amounts import counted, dollars, plain
from rules.character.equipment import LOADS
from rules.gear import owning
from rules.gear.events import (
    Fired,
    GearAmended,
    GearMoved,
    GearPlaced,
    GearUsed,
    MoneyChanged,
    Reloaded,
)
from rules.gear.owning import STASH
from rules.gear.using import uses_left
from rules.names import key
from rules.sheet.saying import inner_said, keys_said
from rules.telling.narrator import Narrator, tells
from rules.telling.rows import Row

_PARTS = {"given": "loses", "lost": "loses", "sold": "sells"}
_PLACED = {
    "stowed": "stows", "carried": "takes up", "packed": "packs away", "dropped": "drops",
    "thrown": "throws", "broken": "breaks", "mended": "mends",
}  # fmt: skip


def _known(narrator: Narrator, who: str) -> bool:
    """Whether their totals can be given."""
    sides = (narrator.before.characters.get(who), narrator.state.characters.get(who))
    return narrator.folding and (who == STASH or all(c and not c.veiled for c in sides))


def _name(narrator: Narrator, who: str) -> str:
    return "the stash" if who == STASH else narrator.name(who)


def _add(narrator: Narrator, who: str, text: str, *notes: str) -> None:
    note = ", ".join(filter(None, notes))
    if who == STASH:
        sentence = f"The stash{text}{f': {note}' if note else ''}."
        narrator.rows.append(Row(f"The stash{text}", sentence, note=note))
    else:
        narrator.add(text, who, note)


def _so_many(count: int, name: str) -> str:
    return name if count == 1 else f"{count} × {name}"


def _burden(narrator: Narrator, who: str) -> str:
    """Their encumbrance, if it has just changed."""
    if who == STASH or not _known(narrator, who):
        return ""
    was, now = (state.profile(who) for state in (narrator.before, narrator.state))
    if was.encumbrance == now.encumbrance:
        return ""
    return f"{plain(round(now.load, 2))} lb, {LOADS[now.encumbrance]} encumbrance"


def _held(narrator: Narrator, who: str, name: str) -> int | None:
    item = owning.items(narrator.state, who).get(key(name)) if _known(narrator, who) else None
    return item.count if item else None


def _looted(narrator: Narrator, who: str, what: str, whence: str) -> None:
    """All that came from one of the fallen shares a line."""
    last, told = narrator.rows[-1] if narrator.rows else None, _burden(narrator, who)
    if last and last.subject == f"Loot{whence}":
        narrator.rows.pop()
        before = last.what.removesuffix(whence).partition(" gets ")[2]
        what, told = f"{before}, {what}", told or last.note
    _add(narrator, who, f" gets {what}{whence}", told)
    narrator.rows[-1] = replace(narrator.rows[-1], subject=f"Loot{whence}")


@tells(GearMoved)
def _moved(narrator: Narrator, event: GearMoved) -> None:
    gear, who, source = event.gear, event.who, event.source
    what = _so_many(gear.count, gear.name)
    if event.why == "imported":
        return  # the import's own line has the counts
    if not who:
        left = _held(narrator, source, gear.name)
        verb = _PARTS.get(event.why, "loses")
        told = f"{left} left" if left else ""
        _add(narrator, source, f" {verb} {what}", told, _burden(narrator, source))
        return
    has = _held(narrator, who, gear.name) or 0
    verb = "buys" if event.why == "bought" else "gets"
    whence = f" from {_name(narrator, source)}" if source else ""
    if event.why == "looted":
        # In a list, a gun and its calibre would read as two things.
        _looted(narrator, who, f'"{what}"' if ", " in what else what, whence)
        return
    lighter = _burden(narrator, source) if source else ""
    lighter = lighter and f"{narrator.short(source)} {lighter}"
    total = f"{has} in all" if has > gear.count else ""
    _add(narrator, who, f" {verb} {what}{whence}", total, _burden(narrator, who), lighter)


@tells(GearUsed)
def _used(narrator: Narrator, event: GearUsed) -> None:
    who, left = event.who, ""
    if _known(narrator, who):
        gear = owning.items(narrator.state, who)[key(event.name)].gear
        left = f"{counted(uses_left(gear), 'use') if gear.uses else gear.count or 'none'} left"
    on = f" on {narrator.name(event.target)}" if event.target else ""
    text = f" uses {_so_many(event.count, event.name)}{on}"
    _add(narrator, who, text, left, _burden(narrator, who))


@tells(GearPlaced)
def _placed(narrator: Narrator, event: GearPlaced) -> None:
    who, left = event.who, ""
    if event.place == "thrown" and _known(narrator, who):
        left = f"{owning.items(narrator.state, who)[key(event.name)].ready or 'none'} at hand"
    what = _so_many(event.count, event.name)
    _add(narrator, who, f" {_PLACED[event.place]} {what}", left, _burden(narrator, who))


@tells(GearAmended)
def _amended(narrator: Narrator, event: GearAmended) -> None:
    def said(name: str, value: object) -> str:
        if name == "inside":
            return f"in {value}" if value else "in no container"
        if name == "dr" and isinstance(value, dict):
            return ", ".join(f"DR {dr} ({part})" for part, dr in value.items()) or "no DR"
        return keys_said({name: value})[0]

    # New `uses` start a full one, which goes without saying.
    unsaid = "used" if "uses" in event.keys and not event.keys.get("used") else ""
    changes = [said(name, value) for name, value in event.keys.items() if name != unsaid]
    changes += [inner_said(event.inner)] if event.inner else []
    _add(narrator, event.who, f"'s {event.name}", *changes, _burden(narrator, event.who))


@tells(MoneyChanged)
def _money(narrator: Narrator, event: MoneyChanged) -> None:
    who, amount = event.who, event.amount
    has = f"has {dollars(owning.money(narrator.state, who))}" if _known(narrator, who) else ""
    reason = f" ({event.reason})" if event.reason else ""
    whence = f" from {_name(narrator, event.source)}" if event.source else ""
    if whence and narrator.rows and narrator.rows[-1].subject == f"Loot{whence}":
        _looted(narrator, who, dollars(amount), whence)
        return
    verb = "gets" if amount > 0 else "pays"
    _add(narrator, who, f" {verb} {dollars(abs(amount))}{whence}{reason}", has)


@tells(Fired)
def _fired(narrator: Narrator, event: Fired) -> None:
    """The roster has the count, so only an empty weapon is worth a line."""
    if _known(narrator, event.who):
        magazine = owning.magazines(narrator.state, event.who)[key(event.weapon)]
        if not magazine.loaded and magazine.shots > 1:
            narrator.add(f" empties {event.weapon}", event.who)
            narrator.rows[-1] = replace(narrator.rows[-1], tone="note")


@tells(Reloaded)
def _reloaded(narrator: Narrator, event: Reloaded) -> None:
    who, notes = event.who, []
    if _known(narrator, who):
        magazine = owning.magazines(narrator.state, who)[key(event.weapon)]
        notes.append(f"{magazine.loaded}/{magazine.shots}")
        if event.ammo:
            notes.append(f"{_held(narrator, who, event.ammo) or 'none'} spare")
    time = f" in {counted(event.seconds, 'second')}" if event.seconds else ""
    why = f" ({event.why})" if event.why else ""
    _add(narrator, who, f" reloads {event.weapon}{time}{why}", *notes)
