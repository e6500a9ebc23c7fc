"""The `calc` objects, in which GCS saves its results. The Game Aid and an import read them.

A figure that GCS saved moves by as much as the reckoning does, so it keeps whatever GCS knows
and the reckoning does not.
"""

from decimal import Decimal
from math import ceil

from msgspec.structs import replace

from rules.amounts import ZERO, plain
from rules.character.weapons import Arm
from rules.dice import IGNORES_DR
from saves.gcs.damage import as_gcs_shows
from saves.gcs.node import Node, leading_number
from saves.gcs.weapons import untaught
from saves.gcs_export.reckoning import Reckoning, Sums
from saves.gcs_export.rows import Row, every_row, put, table

_MOVES = (10, 8, 6, 4, 2)


def save_sums(file: Row, old: Sums) -> None:
    """Attributes and DR. `old` is the file as it was when they were last saved."""
    new = Sums(file)
    for name, score in new.scores.items():
        was, value = old.scores.get(name), new.value(name)
        same = was is not None and was.formula == score.formula
        if was and was.saved is not None and (same or name in new.opaque):
            value += was.saved - old.value(name)
        elif name in new.opaque:
            continue
        calc = table(score.row.data, "calc")
        calc["value"] = plain(value)
        prices = [s and (s.row.number("adj"), s.definition.data, s.discount) for s in (was, score)]
        if prices[0] != prices[1] or "points" not in calc:
            calc["points"] = plain(new.cost(name))
        if score.definition.text("type").startswith("pool"):
            calc["current"] = plain(value - score.row.number("damage"))
    before = {place.where: place for place in old.places}
    for place in new.places:
        dr, calc = new.dr(place), table(place.data, "calc")
        if "dr" in calc and (twin := before.get(place.where)):
            dr.subtract(old.dr(twin))
            dr.update(calc["dr"] if isinstance(calc["dr"], dict) else {"all": calc["dr"]})
        calc["dr"] = {kind: amount for kind, amount in dr.items() if amount or kind == "all"}


def _moved(saved: int | None, old: int | None, new: int | None) -> int | None:
    if old == new:
        return saved or new
    return saved + new - old if saved and old is not None and new is not None else new


def save_figures(file: Row, old: Reckoning, new: Reckoning) -> None:
    for row in every_row(file):
        if row["id"] in new.skills:
            _save_level(row, old, new)
        for weapon in row.get("weapons") or ():
            if arm := new.arms.get(weapon["id"]):
                _save_arm(weapon, old, new, arm)
    before, after, calc = _totals(old), _totals(new), table(file, "calc")
    for name, figure in after.items():
        saved = calc.get(name)
        if isinstance(figure, list) and isinstance(saved, list) and len(saved) == len(figure):
            calc[name] = [
                _moved(*each) or 0 for each in zip(saved, before[name], figure, strict=True)
            ]
        elif figure != before[name] or saved is None:
            put(calc, **{name: figure})


def _save_level(row: Row, old: Reckoning, new: Reckoning) -> None:
    saved = Node(row).saved_level
    level = _moved(saved, old.level(row["id"]), new.level(row["id"]))
    skill, who = new.skills[row["id"]], new.who
    if not level or level <= 0:
        put(row.get("calc") or {}, level=0, rsl="")
    elif level != saved or skill != old.skills.get(row["id"]) or who.levels != old.who.levels:
        if skill.technique_of:
            relative = f"{level - (who.rests_on(skill.technique_of) or level):+}"
        else:
            source = new.attributes.sources.get(skill.base)
            start = who.book.system.footing(who, skill, skill.base, False)
            unburdened = level + who.encumbrance * skill.encumbrance
            relative = f"{source.label if source else skill.base}{unburdened - start:+}"
        put(table(row, "calc"), level=level, rsl=relative)


def _unskilled(arm: Arm) -> Arm:
    return replace(arm, ability=None, parry=None, block=None)


def _save_arm(row: Row, old: Reckoning, new: Reckoning, arm: Arm) -> None:
    was, saved, calc = old.arms.get(row["id"]), Node(row).calc, table(row, "calc")
    if not row.get("defaults"):
        # GCS gives it no level, where an import would take it for a blow of the hand.
        arm, was = _unskilled(arm), _unskilled(was) if was else None
    level = untaught(old.who, was) if was else None
    put(calc, level=max(0, _moved(Node(row).saved_level, level, untaught(new.who, arm)) or 0))
    for name in ("parry", "block"):
        before, after = getattr(was, name, None), getattr(arm, name)
        before, after = before and before + old.db, after and after + new.db
        if after is not None and (after != before or not saved.has(name)):
            score = _moved(leading_number(saved.text(name)), before, after)
            calc[name] = f"{score}{Node(row).text(name).lstrip('+-0123456789')}"
    if arm.damage and not (was and was.damage == arm.damage and saved.has("damage")):
        damage = replace(arm.damage, dice=as_gcs_shows(new.converter, arm.damage.dice))
        damage = replace(damage, divisor=1) if damage.divisor == IGNORES_DR else damage
        pieces = f" [{damage.fragments} cut]" if damage.fragments else ""
        calc["damage"] = (
            f"{str(damage).split()[0]} {Node(row).table('damage').text('type')}{pieces}"
        )


def _totals(file: Reckoning) -> Row:
    """GCS saves Move, Dodge and lift as they are for someone who is reeling or tired."""
    who, sums = file.who, Sums(file.converter.file.data)
    low = [
        name
        for name in ("hp", "fp")
        if (pool := sums.scores.get(name)) and pool.definition.has("thresholds")
        if 3 * ((pool.saved or ZERO) - pool.row.number("damage")) < (pool.saved or ZERO)
    ]
    move = ceil(who.score("MOVE") / 2 ** len(low))
    dodge = ceil((who.score("SPEED") + 3 + sums.bonus("dodge")) / 2 ** len(low))
    strength = ceil(Decimal(who.score("LST")) / (2 if "fp" in low else 1))
    thrust, swing = who.muscle()
    return {
        "swing": str(swing),
        "thrust": str(thrust),
        "basic_lift": f"{plain(who.lift(strength))} lb",
        **{f"{n}_st_bonus": sums.bonus("st", f"{n}_only") for n in ("lifting", "striking")},
        **{f"{name}_bonus": sums.bonus(name) for name in ("dodge", "parry", "block")},
        "move": [max(min(1, move), move * tenths // 10) for tenths in _MOVES],
        "dodge": [max(1, dodge - level) for level in range(len(_MOVES))],
    }
