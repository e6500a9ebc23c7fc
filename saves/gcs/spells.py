"""A spell's free text, read where it is plain. The rest is kept word for word, to be asked for."""

import re
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from rules.book.rulebook import Rulebook
from rules.character.spellbook import INSTANT, LASTING, PERMANENT, span_of
from rules.character.traits import RESERVE, is_reserve, reserves
from rules.dice import read_damage
from rules.errors import Refusal
from rules.limits import NUMBER
from rules.names import key, listed
from rules.sheet.sheet import Custom, SkillLine, SpellClass
from saves.gcs.converter import Converter, remarks
from saves.gcs.needs import needs_of
from saves.gcs.node import Node, leading_number

Facts = dict[str, Any]

_TEXTS = {
    "cost": "casting_cost", "maintain": "maintenance_cost",
    "time": "casting_time", "duration": "duration",
}  # fmt: skip
# In these, a `#` sends the reader to the book for exceptions.
_MARKABLE = {
    "casting_cost": "cost", "maintenance_cost": "upkeep", "casting_time": "time",
    "duration": "duration", "resist": "resistance",
}  # fmt: skip
# Of a spell in two classes, the earlier here counts.
_CLASSES: dict[str, SpellClass] = {
    "missile": "missile", "melee": "melee", "blocking": "blocking", "area": "area",
    "info": "information", "regular": "regular",
}  # fmt: skip
_UNITS = {"sec": 1, "min": 60, "hr": 3600, "hour": 3600}
_UNIT = rf"({'|'.join(_UNITS)})(?:ond|ute)?s?\.?"
# What GCS's files leave to the book: by the spell's name, and the cost that they give for it.
_KNOWN: dict[tuple[str, str], Facts] = {
    ("minor-healing", "1-3"): {"heals": 1},
    ("major-healing", "1-4"): {"heals": 2},
    ("shield", "2 per db"): {"cost": 2, "per": 2, "most": "any", "gives": {"defences": 1}},
    ("armor", "2 per dr"): {"cost": 2, "per": 2, "most": "any", "gives": {"dr": 1}},
    ("haste", "2/pt"): {"cost": 2, "per": 2, "most": "any", "gives": {"move": 1, "dodge": 1}},
}


def _unmarked(text: str) -> str:
    """A mark that stands alone still says that there is something to ask for."""
    return re.sub(r" ?#", "", text).strip() or ("special" if "#" in text else "")


def _kind(row: Node) -> SpellClass:
    written = row.text("spell_class").lower() or "regular"
    named = [kind for word, kind in _CLASSES.items() if word in written]
    return named[0] if named else "other"


def _cost(text: str, kind: SpellClass) -> Facts | None:
    if text == "none":
        return {"cost": 0}
    if re.fullmatch(r"\d{1,4}", text, re.ASCII):
        return {"cost": int(text)}
    span = re.fullmatch(r"(\d{1,4}) ?(?:-|to) ?(\d{1,4})", text, re.ASCII)
    if span and int(span[1]) < int(span[2]):
        return {"cost": int(span[1]), "most": int(span[2])}
    if magery := re.fullmatch(r"([1-9]) ?(?:-|to) ?(?:([1-9]) ?x ?)?magery", text):
        least, times = int(magery[1]), int(magery[2] or 1)
        # A missile's most is given for one second, or for all three.
        if times == least or (kind == "missile" and times == 3 * least):
            return {"cost": least, "most": "magery"}
    if kind == "area" and (part := re.fullmatch(r"1/([1-9]\d{0,2})", text, re.ASCII)):
        return {"cost": 1, "radius": int(part[1])}
    return None


def _maintain(text: str, cost: str) -> Facts | None:
    if text in ("-", "_", "n/a"):
        return {}
    if text in ("same", "half"):
        return {"maintain": text}
    if re.fullmatch(r"\d{1,4}", text, re.ASCII):
        return {"maintain": int(text)}
    return {"maintain": "same"} if text == cost and re.fullmatch(r"\d+-\d+", text) else None


def _time(text: str, kind: SpellClass) -> Facts | None:
    if text == "instant":
        return {"time": 0}
    if found := re.fullmatch(rf"(\d{{1,2}}) ?{_UNIT}", text, re.ASCII):
        seconds = int(found[1]) * _UNITS[found[2]]
        return {"time": seconds} if seconds <= NUMBER else None
    each = (rf"{_UNIT} ?= ?cost", rf"cost ?= ?{_UNIT}", rf"1 ?{_UNIT}/cost")
    if found := next(filter(None, (re.fullmatch(form, text) for form in each)), None):
        return {"time": _UNITS[found[1]], "time_each": True}
    # A missile's time follows from its energy.
    return {} if kind == "missile" and re.fullmatch(rf"1 ?(?:-|to) ?3 ?{_UNIT}", text) else None


def _duration(text: str) -> Facts | None:
    if text in (INSTANT, "instantaneous", PERMANENT):
        return {"duration": PERMANENT if text == PERMANENT else INSTANT}
    if text == "indefinite" or text.startswith("until "):
        return {"duration": LASTING}
    try:
        return {"duration": text.removesuffix(".")} if span_of(text.removesuffix(".")) else None
    except Refusal:
        return None


def damage_by_energy(row: Node) -> Facts:
    """For a missile, a jet or a breath whose dice go by the energy."""
    weapons, kind = row.rows("weapons"), _kind(row)
    if len(weapons) != 1:
        return {}
    weapon, damage = weapons[0], weapons[0].table("damage")
    jet = kind == "regular" and weapon.text("usage") in ("Jet", "Breath", "Gaze")
    each = re.fullmatch(r"([a-z+ -]+)/(?:point|([1-9]) points)", damage.text("type").lower())
    if not each or damage.has("st") or not (jet or kind == "missile"):
        return {}
    try:
        facts: Facts = {"damage": str(read_damage(f"{damage.text('base')} {each[1]}"))}
    except Refusal:
        return {}
    facts["per"] = int(each[2]) if each[2] else None
    if jet:
        return facts | {"kind": "other"}
    if reach := re.fullmatch(r"(?:(\d{1,4})/)?(\d{1,4})", weapon.text("range"), re.ASCII):
        facts |= {"half_damage": int(reach[1] or 0), "max_range": int(reach[2])}
    return facts | {"accuracy": max(0, min(99, leading_number(weapon.text("accuracy"))))}


def _resisted(text: str, book: Rulebook) -> str:
    """Nothing under rules that keep one attribute for resisting every spell."""
    found = re.fullmatch(r"(st|dx|iq|ht|will)([-+]\d)?", text.lower().replace(" ", ""), re.ASCII)
    name = book.ruleset.attribute(found[1]) if found else None
    if not (found and name) or (book.roles.never_casts and name not in book.roles.never_casts):
        return ""
    return name + (found[2] or "")


def with_facts(line: SkillLine, row: Node, book: Rulebook) -> SkillLine:
    """The line with all that a GCS row says of casting the spell, and of learning it."""
    kind = _kind(row)
    texts = {what: _unmarked(row.text(field)) for what, field in _TEXTS.items()}
    plain = {what: text.lower().replace("–", "-") for what, text in texts.items()}
    known = _KNOWN.get((key(row.text("name")), plain["cost"]), {})
    read = {
        "cost": known if "cost" in known else _cost(plain["cost"], kind),
        "maintain": _maintain(plain["maintain"], plain["cost"]),
        "time": _time(plain["time"], kind),
        "duration": _duration(plain["duration"]),
    }
    facts: Facts = {"kind": kind, **known, **damage_by_energy(row)}
    for found in filter(None, read.values()):
        facts |= found
    if kind == "missile" and "damage" not in facts and read["time"] == {}:
        read["time"] = None
    marked = [name for field, name in _MARKABLE.items() if "#" in row.text(field)]
    notes = [f"see the book for exceptions to its {listed(marked, 'and')}"] if marked else []
    if facts.get("duration") == LASTING:
        notes.append(f"duration {texts['duration']}")
    resist = _unmarked(row.text("resist"))
    resisted, (needs, unread) = _resisted(resist, book), needs_of(row, book)
    if resist and not resisted:
        notes.append(f"resisted by {resist}")
    if unread:
        notes.append("not all of its prerequisites are checked")
    varies = {what: text[:200] for what, text in texts.items() if text and read[what] is None}
    return replace(
        line,
        **facts,
        resisted=resisted,
        colleges=tuple(filter(key, row.texts("college"))),
        needs=needs,
        varies=varies,
        notes=remarks(line.notes, *notes),
    )


def add_reserve(converter: Converter) -> None:
    """Many files have an Energy Reserve as a trait alone. Its price stays with the trait."""
    rows = (row for row in converter.traits if is_reserve(row.text("name")))
    size, who = min(NUMBER, sum(row.whole("levels") for row in rows)), converter.profile()
    if size > 0 and not reserves(who) and not who.attribute(RESERVE):
        converter.update(
            custom=converter.sheet.custom | {RESERVE: Custom(Decimal(size), pool=True)}
        )
