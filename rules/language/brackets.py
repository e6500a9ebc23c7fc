"""The GURPS Game Aid's brackets, such as `[S:Stealth-2 dark]`: finding them, and their parts.

Nothing here knows a character. Every word of a bracket ends up in some part, or it is refused.
"""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.errors import Refusal
from rules.names import tidy
from rules.sheet.effect import Modifier

Kind = Literal[
    "roll", "fright", "control", "attack", "weapon damage", "dice", "modifier", "pool", "table"
]
# One may hold another, as `[8d [2d] cr ex]` does.
BRACKET = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_PLAIN = str.maketrans({"−": "-", "–": "-", "—": "-", "“": '"', "”": '"', "‘": "'", "’": "'"})
_QUOTED = r""""[^"]*"|'[^']*'(?!\w)"""
_SIGNED = r"([-+]) ?(\d+)(?![\w/]|\.\d)"
_KINDS: dict[str, Kind] = {"m": "attack", "r": "attack", "a": "attack", "d": "weapon damage"}
_NOT_ROLLED = (
    (r"^pdf ?:", "is a page of a book, with nothing to roll"),
    (r"^https?:", "is a link, with nothing to roll"),
    (r"^(journalentry|journalentrypage|actor|rolltable|item)\[", "is a link inside Foundry"),
    (r"^\?", "asks whether someone has a trait, with nothing to roll"),
    (r"@margin|^@iscrit", "goes by an earlier roll's margin; write the number in its place"),
    (r"[-+]a:", "adds a trait's level; write the number in its place"),
    (r"^/", "is a chat command of Foundry's. Of those, /r, /hp, /fp and /rolltable are read"),
)


class Choice(Struct, frozen=True):
    """One thing to roll. `name` may run on into a description, unless it was `quoted`."""

    prefix: str
    name: str
    quoted: bool = False
    modifiers: tuple[Modifier, ...] = ()
    # Whether the first modifier touches the name, as in `Per-2`.
    touching: bool = False
    base: str = ""
    # The score to use, whatever the sheet says.
    level: int | None = None


class Bracket(Struct, frozen=True):
    """Of several `choices`, the best is rolled. `remarks` are words that change no number."""

    kind: Kind
    choices: tuple[Choice, ...]
    secret: bool = False
    # What the note shows in its place.
    caption: str = ""
    cost: tuple[int, str] | None = None
    remarks: tuple[str, ...] = ()


def found_in(text: str) -> Iterator[str]:
    """The brackets of a note, each once."""
    yield from dict.fromkeys(map(tidy, re.findall(BRACKET, text)))


def read_bracket(written: str) -> Bracket:
    """`written` has its square brackets."""
    try:
        if len(written) > limits.LINE_LENGTH:
            raise Refusal("is longer than a line may be")
        return _read(tidy(written[1:-1]).translate(_PLAIN))
    except Refusal as refusal:
        raise Refusal(f"{written[:60]} {refusal}.") from None


def _read(text: str) -> Bracket:
    secret, caption = text.startswith("!"), ""
    text = text.removeprefix("!").strip()
    if shown := re.match(rf"({_QUOTED}) ?(?=\S)", text):
        caption, text = shown[1][1:-1], text[shown.end() :]
    secret, text = secret or text.startswith("!"), text.removeprefix("!").strip()
    if chat := re.fullmatch(r"/(r|roll|sr|selfroll|pr|private) ?(\[.*\]| .*)", text, re.IGNORECASE):
        inner = _read(re.sub(r"^\[(.*)\]$", r"\1", chat[2].strip()))
        hidden = secret or inner.secret or chat[1].lower() not in ("r", "roll")
        return replace(inner, secret=hidden, caption=caption or inner.caption)
    return replace(_formula(text), secret=secret, caption=caption)


def _formula(text: str) -> Bracket:
    if table := re.fullmatch(r"(?:table|/rolltable) (.+)", text, re.IGNORECASE):
        return Bracket("table", (_choice("", table[1]),))
    if pool := re.fullmatch(r"/([hf]p) ?([-+]\d+(?:d\d*(?:[-+]\d+)?)?)", text, re.IGNORECASE):
        return Bracket("pool", (Choice(pool[1].lower(), pool[2]),))
    for pattern, why in _NOT_ROLLED:
        if re.search(pattern, text, re.IGNORECASE):
            raise Refusal(why)
    if not text:
        raise Refusal("is empty")
    if re.match(r"\d|d\d|(?:sw(?:ing)?|thr(?:ust)?)\b", text, re.IGNORECASE):
        return _dice(text)
    if text[0] in "+-":
        return Bracket("modifier", (Choice("", "", modifiers=_modifiers(text)),))
    text, remarks = _outcomes(text)
    text, cost = _cost(text)
    kinds, choices = zip(*map(_alternative, _parted(text)), strict=True)
    if len(choices) > 1 and set(kinds) != {"roll"}:
        raise Refusal("can take the best only of skills, spells and attributes")
    return Bracket(kinds[0], choices, cost=cost, remarks=remarks)


def _dice(text: str) -> Bracket:
    if not re.search(r"\dd|d\d|[a-z]{2}", text, re.IGNORECASE):
        raise Refusal("is a bare number, with nothing to roll")
    for mark, why in (
        (r"[\dd]!", "sets a least result with `!`, which is not read. Leave that out"),
        (r"[,|&]", "holds more than one roll. Give each a bracket of its own"),
        (r"\* ?(costs?|per)", "has a cost, which only a spell pays. Leave that out, and use `fp`"),
    ):
        if re.search(mark, text, re.IGNORECASE):
            raise Refusal(why)
    return Bracket("dice", (Choice("", text),))


def _outcomes(text: str) -> tuple[str, tuple[str, ...]]:
    """`HT ? "Awake" : "Asleep"` says what each result means."""
    found = re.search(r' ?\? ?"([^"]*)"(?: ?[:,] ?"([^"]*)")?$', text)
    if found is None:
        return text, ()
    failure = f"; on a failure: {found[2]}" if found[2] else ""
    return text[: found.start()], (f"On a success: {found[1]}{failure}",)


def _cost(text: str) -> tuple[str, tuple[int, str] | None]:
    found = re.search(r" ?\* ?(costs?|per)(?![a-z])(.*)", text, re.IGNORECASE)
    if found is None:
        return text, None
    amount = re.fullmatch(r" ?(\d{1,5}) ?([a-z]+)", found[2], re.IGNORECASE)
    if amount is None or found[1].lower() == "per":
        raise Refusal("has a cost that is not read. One is written last, as *Costs 2 FP")
    return text[: found.start()], (int(amount[1]), amount[2].upper())


def _parted(text: str) -> list[str]:
    parts = [part.strip() for part in re.split(r'\|(?=(?:[^"]*"[^"]*")*[^"]*$)', text)]
    if not all(parts):
        raise Refusal("has nothing on one side of its `|`")
    return parts


def _alternative(text: str) -> tuple[Kind, Choice]:
    if control := re.fullmatch(r"cr ?: ?(\d{1,4})(?!\d) ?(.*)", text, re.IGNORECASE):
        return "control", replace(_choice("", control[2]), level=int(control[1]))
    if fright := re.fullmatch(r"fright ?(?:check)?(?![a-z])(.*)", text, re.IGNORECASE):
        if re.match(r":? ?\d", fright[1]):
            raise Refusal("gives a fright check its own score. Give a modifier to WILL instead")
        return "fright", _choice("", fright[1].strip())
    if named := re.fullmatch(r"(s|sk|sp|m|r|a|d|p|b|parry|block) ?: ?(\D.*)", text, re.IGNORECASE):
        return _KINDS.get(named[1].lower(), "roll"), _choice(named[1].lower(), named[2])
    if unknown := re.match(r"(\w+) ?:(?! ?\d)", text):
        if unknown[1].lower() == "cr":
            raise Refusal("needs its number, as in [CR: 12 Greed]")
        raise Refusal(f"needs a name after one of S: Sk: Sp: M: R: A: D: P: B:, not {unknown[0]}")
    return "roll", _choice("", text)


def _choice(prefix: str, text: str) -> Choice:
    base, level = "", None
    if based := re.search(r" ?\(based ?: ?([^)]*?) ?\)", text, re.IGNORECASE):
        base, text = based[1] or "?", text[: based.start()] + text[based.end() :]
    quoted = re.match(_QUOTED, text)
    first = re.compile(_SIGNED).search(text, quoted.end() if quoted else 0)
    head, rest = (text[: first.start()], text[first.start() :]) if first else (text, "")
    touching = bool(first) and not head.endswith(" ")
    if fixed := re.search(r" ?= ?(\d{1,3})(?= |$)", head):
        level, head = int(fixed[1]), head[: fixed.start()] + head[fixed.end() :]
    _require_words(head[quoted.end() :] if quoted else head)
    if quoted and (said := head[quoted.end() :].strip()):
        head = f'"{quoted[0][1:-1]}" {said}'
    elif quoted:
        head = quoted[0][1:-1]
    name = tidy(re.sub(r"/TL\d*\^?", "", head.replace("*", " "), flags=re.IGNORECASE))
    whole = bool(quoted) and not name.startswith('"')
    return Choice(prefix, name, whole, _modifiers(rest), touching, base, level)


def _modifiers(text: str) -> tuple[Modifier, ...]:
    """`-2 dark & +1 aim`, with or without the `&`."""
    before, *parts = re.split(rf"(?:^|[ &,]+){_SIGNED}", text)
    _require_words(before)
    found = []
    for sign, number, label in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if int(number) > limits.NUMBER:
            raise Refusal(f"has a modifier past the limit of {limits.NUMBER}")
        _require_words(label)
        found.append(Modifier(int(sign + number), label.strip(" ,;"), typed=True))
    return tuple(found)


def _require_words(text: str) -> None:
    """What is passed on as words must hold nothing that was meant to count."""
    if odd := re.search(r"(?:^| )[-+]\S*|[&|?=\[\]]|\(based\b|\b\d+d\d*\b", text, re.IGNORECASE):
        raise Refusal(f'has "{odd[0].strip()}", which is not understood there')
