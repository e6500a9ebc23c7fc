"""An attack's line: `Bite (14): 1d+2 cutting + follow-up 1d toxic. Reach C.`"""

import re
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import read_damage
from rules.errors import Refusal
from rules.names import tidy
from rules.sheet.sheet import Weapon
from rules.statblock.text import masked, split, trimmed

_TYPES = {
    "huge piercing": "pi++", "large piercing": "pi+", "small piercing": "pi-", "piercing": "pi",
    "pi++": "pi++", "pi+": "pi+", "pi-": "pi-", "pi": "pi", "crushing": "cr", "crush": "cr",
    "cr": "cr", "cutting": "cut", "cut": "cut", "impaling": "imp", "impale": "imp", "imp": "imp",
    "burning": "burn", "burn": "burn", "corrosion": "cor", "corrosive": "cor", "cor": "cor",
    "fatigue": "fat", "fat": "fat", "toxic": "tox", "tox": "tox", "control": "ctrl", "ctrl": "ctrl",
}  # fmt: skip
_TYPE = "|".join(map(re.escape, _TYPES))
_ADDS = r"(?: ?[-+] ?\d{1,4}(?![\dd]))?"
_AMOUNT = rf"\d{{1,4}}d6?{_ADDS}(?: ?x ?\d{{1,4}})?|(?:sw(?:ing)?|thr(?:ust)?){_ADDS}(?! \d)"
_FRAGMENTS = r"\[\d{1,2}d(?:[-+]\d)?\]"
_DAMAGE = re.compile(
    rf"(?<![\w.])(?:(?P<amount>{_AMOUNT})|(?P<flat>\d{{1,4}})(?: points?(?: of)?)?(?= ?[(a-z]))"
    rf"(?: ?(?P<divisor>\((?:\d{{0,3}}\.?\d{{1,2}}|∞|inf)\)))?(?: ?(?P<before>{_FRAGMENTS}))?"
    rf"(?: ?(?P<type>{_TYPE})(?![a-z])(?: damage)?)?(?(flat)(?(type)|(?!))|(?![a-z]))"
    rf"(?P<marks>(?: (?:dkb|nkb|ex|explosion|explosive)\b)*)(?: ?(?P<after>{_FRAGMENTS}))?",
    re.IGNORECASE,
)
_NAME = r"(?P<name>[^\W_](?:[^:;.]|\.(?! )){0,70}?)"
ATTACK = re.compile(
    rf"{_NAME}(?: ?\((?i:skill )?(?P<level>\d{{1,2}})(?P<more>[ ,;/][^()]{{0,40}})?\)"
    rf"|-(?P<dashed>\d{{1,2}}))(?: ?:|,? (?:- )?(?=(?:{_AMOUNT})))"
)
# One that gives no level.
LOOSE_ATTACK = re.compile(
    rf"(?P<name>[A-Z][\w' /-]{{1,40}}?)(?::|,? [Dd]amage:?| -) "
    rf"(?=(?:{_AMOUNT})(?: ?\([\d.]+\))? ?(?:{_TYPE})(?![a-z]))"
)
_CARRIED = re.compile(r"(?P<name>[^()]{1,70}) \((?P<body>.*)\)")
_YARDS = r"\d{1,3}(?:,\d{3})+|\d{1,6}"
_RANGED = {
    "accuracy": r"Acc(?:uracy)?:? (\d{1,2})(?!\d)",
    "scope": r"(?<=\x01)\+(\d{1,2})",
    "half_damage": rf"1/2D:? ({_YARDS})|Range:? ({_YARDS})(?= ?/ ?\d)",
    "max_range": rf"(?:Max(?: Range)?:? |Range:? |(?<=\x01) ?/ ?)({_YARDS})(?: ?(?:yards|yds?)\b)?",
    "rate_of_fire": r"RoF:? ([1-9]\d{0,2})(?!\d)",
    "projectiles": r"(?<=\x01) ?[x×] ?([1-9]\d{0,2})",
    "recoil": r"(?:Rcl|Recoil):? ([1-9]\d?)",
    "bulk": r"Bulk:? (0|-[12]?\d)(?!\d)",
    "malfunction": r"Malf\.?:? (1\d)(?!\d)",
    "shots": r"Shots:? ([1-9]\d{0,3})(?=(?:\+1)?(?: ?\(\d{1,3}i?\)| ?[,;.]|$))",
    "chambered": r"(?<=\x01)\+(1)",
    "reload": r"(?<=\x01) ?\((\d{1,3})\)",
    "reload_each": r"(?<=\x01) ?\((\d{1,3})i\)",
}
_REACH = r"C\b|\d\d?(?![\dd])\*?"
# Figures that are kept as notes: Reach, and Shots that are thrown.
_IDLE = re.compile(
    rf"Reach:? (?:{_REACH})(?:(?:, ?|-)(?:{_REACH}))*|Shots:? T(?: ?\(\w+\))?",
    re.IGNORECASE,
)
_FOLLOWS = re.compile(
    r"(?:(?:\+|plus|and|with) )?(?:an? )?follow[- ]?up:?(?: of)? $", re.IGNORECASE
)
_RESIST = re.compile(r"\(?(?:HT ?([-+] ?\d\d?)?(?: roll)? to (?:resist|avoid))\)?")
_FILLER = re.compile(r"(?i)\b(?:or|and|with|swing|swung|thrust|ranged(?: attack)?|damage)\b|[\W_]")


class Attack(Struct, frozen=True):
    """Each way to use it is a weapon, as yet with no skill. `idle` has its Reach and the like."""

    weapons: list[Weapon]
    idle: str
    unread: list[str]


def read_attack(text: str) -> Attack | None:
    if found := ATTACK.match(text):
        level = int(found["level"] or found["dashed"])
        name, body = trimmed(found["name"]), text[found.end() :]
        attack = _attack(name, level, body)
        if not attack.weapons[0].damage:
            attack = _choice(name, level, body) or attack
        if found["more"]:
            attack.unread.append(f"{found['name']} ({level}{found['more']}), read as {level}")
        return attack
    found = LOOSE_ATTACK.match(text)
    return _attack(trimmed(found["name"]), None, text[found.end() :]) if found else None


def _choice(name: str, level: int, body: str) -> Attack | None:
    """`Weapon (13): Axe (2d cutting), spear (1d+1 impaling)` is one weapon for each."""
    items = split(_IDLE.sub("", body), r"[,;.] | or ")
    found = {item: carried_weapon(item.removeprefix("or "), level) for item in items}
    if not (weapons := [weapon for one in found.values() if one for weapon in one.weapons]):
        return None
    unread = [f"{name}: {item}" for item, one in found.items() if not one and item != "etc"]
    unread += [text for one in found.values() if one for text in one.unread]
    return Attack(weapons, _idle(name, body), unread)


def _idle(name: str, body: str) -> str:
    figures = ", ".join(dict.fromkeys(_IDLE.findall(body)))
    return f"{name}: {figures}" if figures else ""


def carried_weapon(item: str, level: int | None = None) -> Attack | None:
    """An item of equipment that has damage in its brackets."""
    found = _CARRIED.fullmatch(item)
    if not found or not any(one["type"] for one in _DAMAGE.finditer(found["body"])):
        return None
    name = trimmed(found["name"])
    return _attack(name[:1].upper() + name[1:], level, found["body"])


def _attack(name: str, level: int | None, body: str) -> Attack:
    weapons: list[Weapon] = []
    left = []
    # `1d cut, Reach 1; or 1d imp, Range 10` is two uses, each with its own figures.
    for clause in _clauses(body):
        uses, rest = _uses(Weapon(name, level=level), clause)
        weapons += uses
        left += [rest] if _FILLER.sub("", rest) else []
    notes, named = "; ".join(left), list[Weapon]()
    for weapon in weapons:
        kind = "ranged" if weapon.ranged and not weapons[0].ranged else _type_of(weapon)
        named.append(replace(weapon, name=f"{name} ({kind})" if named else name, notes=notes))
    return Attack(named, _idle(name, body), [f"{name}: {notes}"] if notes else [])


def _type_of(weapon: Weapon) -> str:
    return read_damage(weapon.damage).type if weapon.damage else "other"


def _clauses(body: str) -> list[str]:
    clauses: list[str] = []
    for piece in split(body, "; | / ") or [""]:
        first = _DAMAGE.search(piece)
        lead = _figures(_IDLE.sub("", piece[: first.start()]))[1] if first else piece
        if not clauses or (first and first["type"] and not _FILLER.sub("", lead)):
            clauses.append(piece)
        else:
            clauses[-1] += f"; {piece}"
    return clauses


def _written(found: re.Match[str]) -> str | None:
    amount = (found["amount"] or found["flat"]).replace(" ", "") + (found["divisor"] or "")
    marks = re.sub("explos\\w+", "ex", found["marks"].lower())
    kind = _TYPES[(found["type"] or "cr").lower()]
    try:
        return str(read_damage(f"{amount} {found['before'] or found['after'] or ''} {kind}{marks}"))
    except Refusal:
        return None


def _uses(weapon: Weapon, clause: str) -> tuple[list[Weapon], str]:
    """The damages that it offers as choices, and the words that are left."""
    close = "reach" in clause.lower()
    figures, text = _figures(_IDLE.sub("", clause))
    if figures.keys() - {"bulk"} or (not close and re.search(r"(?i)\branged\b", text)):
        weapon = replace(weapon, ranged=True, **figures)
    elif close:
        weapon = replace(weapon, ranged=False)
    uses: list[Weapon] = []
    outside, rest, start = masked(text), "", 0
    for found in _DAMAGE.finditer(text):
        gap, damage = text[start : found.start()], _written(found)
        if not damage or outside[found.start()] != text[found.start()]:
            continue
        if uses and (follows := _FOLLOWS.search(gap)) and found["type"] and not uses[-1].follow_up:
            gap, resist = gap[: follows.start()], _RESIST.match(text, found.end() + 1)
            against = int((resist[1] or "0").replace(" ", "")) if resist else None
            uses = [replace(use, follow_up=damage, resist=against) for use in uses]
            rest, start = rest + gap, resist.end() if resist else found.end()
        elif _is_a_use(found, gap, first=not uses):
            uses.append(replace(weapon, damage=damage))
            rest += gap if _FILLER.sub("", gap) else ""
            rest += "" if found["type"] else "(no type is given, so crushing)"
            start = found.end()
    rest = re.sub(r"\( ?[,; ]*\)|\bRanged(?:,? with|(?=[.,]))", "", tidy(rest + " " + text[start:]))
    return uses or [weapon], trimmed(re.sub(r"(?: ?([,.;]))(?: ?[,.;])*", r"\1", rest))


def _is_a_use(found: re.Match[str], gap: str, first: bool) -> bool:
    """Dice further on in the prose are a duration or a side effect."""
    if first and found["type"]:
        return not (found["flat"] and re.search(r"(?i)costs? $", gap))
    if first:
        after = found.string[found.end() :]
        return not _FILLER.sub("", gap) and bool(re.match(r"(?: damage)? ?(?:[.,;(]|$)", after))
    between = re.sub(r"\([^()]*\)", "", gap)
    return bool(found["type"] and re.search(r"or\b|[,/]", between)) and not _FILLER.sub("", between)


def _figures(text: str) -> tuple[dict[str, Any], str]:
    """A ranged weapon's figures, and the text without them."""
    figures = {}
    for field, pattern in _RANGED.items():
        if found := re.search(rf"(?<![a-z])(?:{pattern})", text, re.IGNORECASE):
            figures[field] = int(next(filter(None, found.groups())).replace(",", ""))
            text = f"{text[: found.start()]}\x01{text[found.end() :]}"
    if figures.pop("chambered", 0) and "shots" in figures:
        figures["shots"] += 1
    if "reload_each" in figures:
        figures |= {"reload": figures["reload_each"], "reload_each": True}
    return figures, text.replace("\x01", "")
