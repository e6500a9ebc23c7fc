"""What a spell's keys mean: how long it lasts, what resists it, and how it is summed up."""

import re
from math import ceil
from typing import NamedTuple

from rules import limits
from rules.amounts import counted
from rules.character.profile import Profile
from rules.dice import Dice, read_dice
from rules.errors import Refusal
from rules.names import key
from rules.sheet.sheet import SkillLine, Weapon
from rules.units import DAY, SECONDS, duration_text, measure

INSTANT, PERMANENT, LASTING = UNTIMED = ("instant", "permanent", "lasting")
# A missile is thrown with the first of these that its caster has learned.
_THROWN_WITH = ("Innate Attack (Projectile)", "Innate Attack")
# For rules whose skills have no Innate Attack.
_OTHERWISE, _UNTRAINED = "Throwing", -4
_ROLLED = re.compile(r"(\d{1,2}d(?:[-+]\d{1,2})?) ([a-z]+)", re.ASCII)
_RESISTED = re.compile(r"(.*?)\s*(?:([-+−–])\s*(\d{1,3}))?", re.ASCII)


class Span(NamedTuple):
    """So many seconds, times the dice if there are any. With none, `word` says how it lasts."""

    seconds: int = 0
    dice: Dice | None = None
    word: str = ""


def span_of(duration: str) -> Span:
    text = duration.strip().lower()
    if not text or text in UNTIMED:
        return Span(word=text)
    if (rolled := _ROLLED.fullmatch(text)) and rolled[2] in SECONDS:
        return Span(int(SECONDS[rolled[2]]), read_dice(rolled[1]))
    if not (seconds := measure(re.sub(r"(?<=[a-z]) (?=\d)", "", text), SECONDS)):
        raise Refusal(
            f'"{duration[:40]}" is not a duration. '
            "Write one like 1min or 2d days, or else instant, permanent or lasting."
        )
    if seconds > limits.YEARS * 365 * DAY:
        raise Refusal(f"A spell lasts at most {limits.YEARS} years.")
    return Span(ceil(seconds))


def resistance_of(line: SkillLine) -> tuple[str, int]:
    """The attribute's name as it is written, and its modifier."""
    found = _RESISTED.fullmatch(line.resisted or "WILL")
    assert found
    return found[1], int(found[3] or 0) * (1 if found[2] == "+" else -1)


def is_missile(line: SkillLine) -> bool:
    return bool(line.damage) and line.kind in ("missile", "regular")


def missile_weapon(who: Profile, name: str, line: SkillLine) -> Weapon:
    """For a missile that the sheet lists no weapon for."""
    skill = next((s for s in _THROWN_WITH if key(s) in who.skills), _THROWN_WITH[0])
    return Weapon(
        name,
        line.damage,
        skill if who.skill(skill) else _OTHERWISE,
        {} if who.skill(skill) else {who.book.roles.unarmed: _UNTRAINED},
        ranged=True,
        accuracy=line.accuracy,
        half_damage=line.half_damage,
        max_range=line.max_range,
    )


def cost_text(line: SkillLine) -> str:
    """`3`, `1-4` or `2+`; nothing if the sheet gives no cost."""
    if line.cost is None:
        return ""
    if line.radius > 1:
        return f"{line.cost}/{line.radius}"
    if line.most is None:
        return str(line.cost)
    return f"{line.cost}-{line.most}" if isinstance(line.most, int) else f"{line.cost}+"


def summary(line: SkillLine) -> list[str]:
    """All that the sheet says of casting it, but for its cost."""
    each = f" for each {line.per} energy" if (line.per or 1) > 1 else " for each point"
    span, found = span_of(line.duration), list[str]()
    if line.kind not in ("regular", "other"):
        found.append(line.kind)
    if line.time:
        slower = " a point" if line.time_each else ""
        found.append(f"listed time {counted(line.time, 'second')}{slower}")
    if span.seconds:
        found.append(f"lasts {line.duration if span.dice else duration_text(span.seconds)}")
    elif span.word:
        found.append(span.word)
    if line.maintain is not None:
        found.append(f"{line.maintain} to maintain")
    if line.heals:
        found.append(f"heals {line.heals}{each}")
    if line.damage:
        found.append(f"{line.damage}{each}")
    if line.gives:
        gives = ", ".join(f"{amount:+} {what}" for what, amount in line.gives.items())
        found.append(f"gives {gives}{each if line.per else ''}")
    if line.resisted:
        found.append(f"resisted by {line.resisted}")
    stated = (what for what in line.varies if getattr(line, what) in (None, ""))
    return found + [f"{what} {line.varies[what]}" for what in stated]
