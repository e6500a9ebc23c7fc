"""ESCARGO's calculators, and the one grammar by which the app and the subcommands call them."""

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.book.catalogue import Skill
from rules.book.ruleset import ruleset
from rules.character.profile import profile_of
from rules.errors import Refusal
from rules.names import listed, suggestion, tidy, words_of
from rules.sheet.sheet import Sheet
from rules.systems.escargo import scale
from rules.systems.escargo.kinship import Kinship
from rules.systems.escargo.terms import (
    MOST_EASE,
    PROPERTIES,
    is_weapon,
    terms_of,
    uses,
    weapon_steps,
)
from rules.workshop.translation import usual_book

# How each line is typed, and what it answers.
USAGES = {
    "combine": (
        "combine EASE EASE... [keep]",
        "The Ease of one skill made of these. 2x7 is seven of Ease 2, and -1@-3 is a part that "
        "defaults from another at -3. With keep, the parts keep their differences.",
    ),
    "split": (
        "split EASE PARTS | split EASE SHARE SHARE...",
        "The Ease of each part, in so many equal parts or in shares such as 1/2 1/4 1/4.",
    ),
    "cross-default": (
        "cross-default EASE_A EASE_B OVERLAP",
        "The two defaults between skills that share this fraction.",
    ),
    "check": (
        "check EASE_A EASE_B B_FROM_A [A_FROM_B]",
        "Whether a pair of defaults can stand, and the base behind it.",
    ),
    "weapon": (
        "weapon KNOWN [PROPERTY...] to HELD [PROPERTY...]",
        "The default from one weapon skill to another, for each use. A property, such as wide, "
        "thrust or semi-balanced, changes the weapon before it.",
    ),
}
_MOST_PARTS = 100
# The words for each property. `close` and the numbers alone would not say which is meant.
_PROPERTY_WORDS = {
    words_of(value): (name, value) for name, values in PROPERTIES.items() for value in values
} | {
    ("close",): ("length", "close"),
    ("close", "grip"): ("grip", "close"),
    ("wide", "grip"): ("grip", "wide"),
    ("one", "hand"): ("hands", "one"),
    ("two", "hands"): ("hands", "two"),
}


class Answer(Struct, frozen=True):
    text: str
    data: dict[str, Any]


def _margin() -> int:
    return ruleset("escargo").settings.options["combining_margin"]


def combine(parts: Sequence[tuple[int, int | None]], keep: bool = False) -> Answer:
    """Each part is its Ease, and its default from another part if it has one."""
    if not 2 <= len(parts) <= _MOST_PARTS:
        raise Refusal(f"a combination has from 2 to {_MOST_PARTS} parts, not {len(parts)}")
    costs = [scale.part_cost(0 if keep else ease, default) for ease, default in parts]
    if not (total := sum(costs, Fraction(0))) or parts[0][1] is not None:
        raise Refusal("the first part has no earlier one to default from")
    ease = scale.combined(costs, _margin())
    rounded = scale.cost(-ease)
    text = (
        f"Ease {ease:+}: the parts cost {_shown(total)} at attribute level, which is "
        f"{_shown(rounded)} on the scale."
    )
    levels = sorted({ease + own for own, _ in parts}) if keep else [ease]
    text += f" Two points give {listed((f'{level:+}' for level in levels), 'and')}."
    return Answer(text, {"ease": ease, "total": _number(total), "cost": _number(rounded)})


def split(ease: int, shares: Sequence[Fraction]) -> Answer:
    if (total := sum(shares)) != 1:
        raise Refusal(f"the shares must add up to 1, not {total}")
    eases = scale.split(ease, shares)
    again = scale.combined(map(scale.part_cost, eases), _margin())
    each = dict.fromkeys(f"{s} is Ease {e:+}" for s, e in zip(shares, eases, strict=True))
    text = f"Of Ease {ease:+}, {listed(each, 'and')}. Combined again, they make Ease {again:+}."
    return Answer(text, {"eases": eases, "recombined": again})


def cross_default(first: int, second: int, overlap: Fraction) -> Answer:
    return _pair(first, second, scale.overlap_base(overlap), "")


def check(first: int, second: int, onward: int, back: int | None = None) -> Answer:
    return _pair(first, second, scale.checked_base(first, second, onward, back), "Sound. ")


def _pair(first: int, second: int, base: int, verdict: str) -> Answer:
    onward, back = scale.cross_defaults(first, second, base)
    text = f"{verdict}B from A {onward:+}, A from B {back:+}, on a base of {base:+}."
    return Answer(text, {"base": base, "b_from_a": onward, "a_from_b": back})


def weapon(known: Skill, held: Skill) -> Answer:
    kin = Kinship(profile_of(usual_book("escargo"), Sheet("")), {})
    gap = kin.ease(held) - kin.ease(known)
    by_use = {
        use: weapon_steps(terms_of(known), terms_of(held), use) for use in uses(terms_of(held))
    }
    defaults = {use: sum(steps.values()) + gap for use, steps in by_use.items()}
    alike, sentences = len(set(defaults.values())) == 1, []
    for use, steps in list(by_use.items())[: 1 if alike else None]:
        why = ", ".join(f"{name} {penalty}" for name, penalty in steps.items()) or "no difference"
        text = f"{held.name}{'' if alike else f', {use},'} from {known.name} {defaults[use]:+}"
        text += f": a base of {sum(steps.values()):+} ({why})"
        sentences.append(f"{text}, and {gap:+} for Ease." if gap else f"{text}.")
    steps = next(iter(by_use.values()))
    base = sum(steps.values())
    data = {"from": known.name, "to": held.name, "steps": steps, "base": base}
    return Answer(" ".join(sentences), data | {"default": base + gap, "uses": defaults})


def _number(amount: Fraction) -> int | float:
    return int(amount) if amount.denominator == 1 else float(amount)


def _shown(amount: Fraction) -> str:
    return str(_number(amount))


def _whole(word: str, what: str = "an Ease") -> int:
    if not re.fullmatch(r"[+-]?\d{1,3}", word, re.ASCII) or abs(int(word)) > MOST_EASE:
        limit = f"from -{MOST_EASE} to {MOST_EASE}"
        raise Refusal(f'{what} is a whole number {limit}, not "{word[:40]}"')
    return int(word)


def _read_combine(words: list[str]) -> Answer | None:
    parts: list[tuple[int, int | None]] = []
    for word in (word for word in words if word != "keep"):
        part, times, count = word.partition("x")
        ease, at, default = part.partition("@")
        one = _whole(ease), _whole(default, "a default") if at else None
        parts += [one] * (_count(count, 1) if times else 1)
    return combine(parts, "keep" in words) if parts else None


def _count(word: str, least: int) -> int:
    if not re.fullmatch(r"\d{1,3}", word, re.ASCII) or not least <= int(word) <= _MOST_PARTS:
        raise Refusal(f'a number of parts is from {least} to {_MOST_PARTS}, not "{word[:40]}"')
    return int(word)


def _read_split(words: list[str]) -> Answer | None:
    if len(words) == 2:
        count = _count(words[1], 2)
        return split(_whole(words[0]), [Fraction(1, count)] * count)
    return split(_whole(words[0]), [*map(scale.read_share, words[1:])]) if words[1:] else None


def _read_cross_default(words: list[str]) -> Answer | None:
    if len(words) != 3:
        return None
    return cross_default(_whole(words[0]), _whole(words[1]), scale.read_share(words[2]))


def _read_check(words: list[str]) -> Answer | None:
    if len(words) not in (3, 4):
        return None
    defaults = [_whole(word, "a default") for word in words[2:]]
    return check(_whole(words[0]), _whole(words[1]), *defaults)


def _read_weapon(words: list[str]) -> Answer | None:
    # Two weapons of one word each need no `to` between them.
    sides = " ".join(words).split(" to ") if "to" in words else words
    return weapon(*map(_weapon_named, sides)) if len(sides) == 2 else None


def _weapon_named(typed: str) -> Skill:
    book = usual_book("escargo")
    weapons = [s for s in map(book.catalogue.find, book.ruleset.skills) if s and is_weapon(s)]
    words, changes = words_of(typed), dict[str, Any]()
    # Properties come off the end, for as long as what is left is not yet a weapon's name.
    while not (found := _starting(words, weapons)):
        size = next((n for n in (2, 1) if len(words) > n and words[-n:] in _PROPERTY_WORDS), 0)
        if not size:
            hint = suggestion(" ".join(words), (skill.name for skill in weapons))
            raise Refusal(f'"{typed}" is not a weapon and its properties.{hint}')
        name, value = _PROPERTY_WORDS[words[-size:]]
        changes.setdefault(name, [value] if name in ("hands", "use") else value)
        words = words[:-size]
    if len(found) > 1:
        raise Refusal(f'"{typed}" could be {listed(skill.name for skill in found)}')
    return replace(found[0], terms=found[0].terms | changes)


def _starting(words: tuple[str, ...], weapons: list[Skill]) -> list[Skill]:
    """`thrown knife` and `axe` are enough."""
    found = [
        skill
        for skill in weapons
        for name in {words_of(skill.name), words_of(skill.name.replace("Weapon", ""))}
        if 0 < len(words) <= len(name) and all(map(str.startswith, name, words))
    ]
    found = list({skill.id: skill for skill in found}.values())
    return [skill for skill in found if words_of(skill.name) == words] or found


_READERS: dict[str, Callable[[list[str]], Answer | None]] = {
    "combine": _read_combine,
    "split": _read_split,
    "cross-default": _read_cross_default,
    "check": _read_check,
    "weapon": _read_weapon,
}


def calculate(line: str) -> Answer:
    """Raises a Refusal that says what is wrong with the line, or with what it proposes."""
    if len(line) > limits.LINE_LENGTH:
        raise Refusal(f"A line holds at most {limits.LINE_LENGTH} characters.")
    verb, *words = tidy(line).lower().translate(str.maketrans("−–×", "--x")).split() or [""]
    names = [name for name in _READERS if verb and name.startswith(verb)]
    if len(names) != 1:
        raise Refusal(f"A calculation starts with {listed(_READERS)}.")
    try:
        answer = _READERS[names[0]](words)
    except Refusal as refusal:
        why = str(refusal)
        raise Refusal(f"{why[0].upper()}{why[1:]}{'' if why[-1] in '.?' else '.'}") from None
    if answer is None:
        raise Refusal(f"Write it as: {USAGES[names[0]][0]}")
    return answer
