"""Traits: the file's own rows with their new levels and prices, and rows for those that are new."""

from collections import defaultdict
from decimal import Decimal

from rules.amounts import ONE, ZERO, plain
from rules.book.qualities import limited
from rules.names import key
from rules.sheet.sheet import Trait
from saves.gcs.kinds import is_hide
from saves.gcs.node import Node, walk
from saves.gcs.pricing import trait_costs
from saves.gcs_export import bonuses
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, add, new_id, put, remove, set_notes, table

_NO_ROLL = 1
_CONTROLS = range(6, 16)


def write_traits(draft: Draft) -> None:
    converter = draft.origins.converter
    rows = {converter.names[r.where]: r for r in converter.traits if r.where in converter.names}
    for old, was, name, now in draft.pairs("trait", draft.was.sheet.traits, draft.now.sheet.traits):
        found = rows.get(old)
        if was and not found:
            _borrowed(draft, old, was, now)
        elif found and not now:
            _drop(draft, found)
        elif now:
            row = found.data if found else {"id": new_id("t"), "name": name}
            draft.traits[key(name)], draft.names[row["id"]] = row, name
            if not found:
                add(draft.file, "traits", row)
            if now != was:
                _write(draft, row, was, now)


def _drop(draft: Draft, row: Node) -> None:
    if row.container:
        put(row.data, modifiers=None)
    else:
        remove(draft.file["traits"], row.data)


def _borrowed(draft: Draft, name: str, was: Trait, now: Trait | None) -> None:
    """A trait that stands for the bonuses of a skill or an item, whose row must stay."""
    if now is not None:
        draft.rulings += bonuses.features(draft, _gap(_totals(was), _totals(now)))


def _totals(trait: Trait) -> dict[str, Decimal]:
    totals = defaultdict(Decimal, trait.bonuses)
    for what, amount in _each(trait).items():
        totals[what] += amount * trait.levels
    return totals


def _each(trait: Trait) -> dict[str, Decimal]:
    return dict.fromkeys(trait.talent, ONE) | trait.per_level


def _gap(was: dict[str, Decimal], now: dict[str, Decimal]) -> dict[str, Decimal]:
    return {what: now.get(what, ZERO) - was.get(what, ZERO) for what in was | now}


def _write(draft: Draft, row: Row, old: Trait | None, now: Trait) -> None:
    was, points = old or Trait(), now.points or ZERO
    levelled = now.level is not None
    if now.level != was.level:
        # The file may give some of the levels as a bonus, which its saved level includes.
        given = (was.level or 0) - Node(row).number("levels")
        put(row, can_level=levelled, levels=max(ZERO, (now.level or 0) - max(ZERO, given)))
        put(table(row, "calc"), current_level=now.level)
    if (now.self_control, now.irresistible) != (was.self_control, was.irresistible):
        number = now.self_control
        put(row, cr=_NO_ROLL if now.irresistible else number if number in _CONTROLS else 0)
        if number and number not in _CONTROLS:
            draft.cannot_say("GCS has no such self-control number", [f"{row['name']} ({number})"])
    if now.notes != was.notes:
        # An import adds the modifiers' names to the notes, and they are still on the row.
        added = now.notes.removeprefix(was.notes).strip("; ")
        kept = Node(row).notes if now.notes.startswith(was.notes) else ""
        set_notes(row, "; ".join(filter(None, (kept, added))))
    if old is None:
        kind = "Disadvantage" if now.disadvantage or points < 0 else "Advantage"
        row["tags"] = [kind, "Supernatural"] if now.supernatural else [kind]
        hide = is_hide(Node(row)) and not limited(row["name"], now)
        if hide and "natural DR" not in now.per_level:
            add(row, "features", *bonuses.features(draft, {"natural DR": ONE}, levelled))
        if now.level and points % now.level == 0 and not row.get("cr"):
            put(row, points_per_level=points / now.level)
    add(
        row, "features", *bonuses.features(draft, _gap(was.bonuses, now.bonuses), False, now.covers)
    )
    each = _gap(_each(was), _each(now))
    add(row, "features", *bonuses.features(draft, each, levelled, now.covers))
    situations = (one for one in now.situations if one not in was.situations)
    add(row, "features", *bonuses.reminders(situations, now.levels))
    if old is None or (points, now.level, now.self_control) != (
        was.points,
        was.level,
        was.self_control,
    ):
        _price(draft, row, points)


def _costs(draft: Draft) -> dict[str, Decimal]:
    file = Node(draft.file)
    multiplied = file.table("settings").flag("use_multiplicative_modifiers")
    return {row.text("id"): cost for row, cost in trait_costs(file.rows("traits"), multiplied)}


def _price(draft: Draft, row: Row, points: Decimal) -> None:
    """Move its base cost until GCS, with the row's modifiers, arrives at what was paid here."""
    calc, base = table(row, "calc"), Node(row).number("base_points")
    calc.pop("points", None)

    def cost(at: Decimal) -> Decimal:
        put(row, base_points=at)
        return _costs(draft).get(row["id"], ZERO)

    if (start := cost(base)) != points and (slope := (cost(base + 1000) - start) / 1000):
        guess = base + (points - start) / slope
        # GCS rounds, so the cost that gives these points is near the guess.
        near = [round(guess + step / slope / 4, 2) for step in (0, -1, 1, -2, 2, -3, 3)]
        base = min([Decimal(round(guess)), *near], key=lambda at: abs(cost(at) - points))
    if (priced := cost(base)) != points:
        draft.cannot_say("GCS prices these otherwise", [f"{row['name']} at {plain(priced)}"])
    # A row's own figure is before the discount for alternative abilities.
    multiplied = bool(draft.file["settings"].get("use_multiplicative_modifiers"))
    alone = next((cost for _, cost in trait_costs([Node(row)], multiplied)), ZERO)
    calc["points"] = plain(alone if _is_alternative(draft, row) else priced)


def _is_alternative(draft: Draft, row: Row) -> bool:
    groups = walk(Node(draft.file).rows("traits"))
    chosen = (group for group in groups if group.text("container_type") == "alternative_abilities")
    return any(one.data is row for group in chosen for one in walk(group.rows("children")))


def total_containers(draft: Draft) -> None:
    """A container's saved cost covers all that is in it."""
    costs = _costs(draft)
    for row in walk(Node(draft.file).rows("traits")):
        if row.container and row.has("calc"):
            inside = (costs.get(one.text("id"), ZERO) for one in walk(row.rows("children")))
            row.data["calc"]["points"] = plain(sum(inside, ZERO))
