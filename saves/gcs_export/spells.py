"""What a sheet says of casting a spell, in the words that GCS's libraries use."""

import re

from rules.character.prerequisites import BOTH, EITHER
from rules.dice import read_damage
from rules.names import key
from rules.sheet.sheet import SkillLine
from rules.units import HOUR, MINUTE
from saves.gcs_export.arms import damage_row
from saves.gcs_export.draft import Draft
from saves.gcs_export.rows import Row, exactly, put

_CLASSES = {"information": "Info", "other": "Special"}
_LEAST = re.compile(r"(.+) (\d{1,3})", re.ASCII)
_SO_MANY = re.compile(r'(\d{1,3}) (?:"(.+)" |(.+) )?(spell|college)s?', re.ASCII)


def _cost(line: SkillLine) -> str:
    if line.cost is None:
        return ""
    if line.radius > 1:
        return f"{line.cost}/{line.radius}"
    if line.most == "magery":
        return "1-Magery" if line.cost == 1 else f"{line.cost}-{line.cost}xMagery"
    if line.most == "any":
        return f"{line.cost} or more"
    return f"{line.cost}-{line.most}" if line.most else str(line.cost)


def _time(line: SkillLine) -> str:
    if line.time is None:
        return "1-3 sec" if line.kind == "missile" else "1 sec"
    units = ((HOUR, "hr"), (MINUTE, "min"), (1, "sec"))
    size, unit = next((size, unit) for size, unit in units if line.time % size == 0)
    said = f"{line.time // size} {unit}" if line.time else "Instant"
    return f"{said}/cost" if line.time_each else said


def spell_facts(draft: Draft, name: str, line: SkillLine) -> Row:
    duration = "Indefinite" if line.duration == "lasting" else line.duration.capitalize()
    upkeep = "-" if line.maintain is None else str(line.maintain).capitalize()
    row = put(
        {},
        college=list(line.colleges),
        spell_class=_CLASSES.get(line.kind, line.kind.title()),
        resist=line.resisted,
        casting_cost=line.varies.get("cost", _cost(line)),
        maintenance_cost=line.varies.get("maintain", upkeep),
        casting_time=line.varies.get("time", _time(line)),
        duration=line.varies.get("duration", duration),
    )
    if line.needs:
        row["prereqs"] = _all([_need(draft, phrase) for phrase in line.needs], True)
    return row


def spell_weapon(line: SkillLine) -> Row:
    """A missile or a jet, whose dice are for each point of energy."""
    damage = damage_row(read_damage(line.damage))
    damage["type"] += f"/{line.per} points" if line.per and line.per > 1 else "/point"
    row: Row = {"sv": 1, "damage": damage}
    if line.kind != "missile":
        return row | {"usage": "Jet"}
    reach = (
        f"{line.half_damage}/{line.max_range}" if line.half_damage else str(line.max_range or "")
    )
    return put(row, accuracy=str(line.accuracy), range=reach)


def _all(needs: list[Row], every: bool) -> Row:
    return {"type": "prereq_list", "all": every, "prereqs": needs}


def _at_least(number: int | str) -> Row:
    return {"compare": "at_least", "qualifier": int(number)}


def _need(draft: Draft, phrase: str) -> Row:
    for joint, every in ((EITHER, False), (BOTH, True)):
        if joint in phrase:
            return _all([_need(draft, part) for part in phrase.split(joint)], every)
    row: Row = {"type": "spell_prereq", "has": not phrase.startswith("not ")}
    phrase = phrase.removeprefix("not ")
    if many := _SO_MANY.fullmatch(phrase):
        count, word, college, unit = many.groups()
        kind = (
            "college_count"
            if unit == "college"
            else "name"
            if word
            else "college"
            if college
            else "any"
        )
        named = (word or college) and {"compare": "contains", "qualifier": word or college}
        return put(row, sub_type=kind, qualifier=named, quantity=_at_least(count))
    name, level = least.groups() if (least := _LEAST.fullmatch(phrase)) else (phrase, "")
    now = draft.now
    if level and (attribute := draft.ids.get(now.attribute(name) or "")):
        return row | {"type": "attribute_prereq", "which": attribute, "qualifier": _at_least(level)}
    spell = f"spell:{key(name)}" in now.skills
    if not spell and (level or now.trait_level(name) or now.skill(name)):
        kind = "skill_prereq" if now.skill(name) else "trait_prereq"
        return put(row, type=kind, name=exactly(name), level=level and _at_least(level))
    return put(row, sub_type="name", qualifier=exactly(name), quantity=_at_least(1))
