"""The labelled numbers at the head of a block: `ST 12; DX: 11 Basic Speed 5.75 [0]`."""

import re
from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from rules.names import key
from rules.statblock.text import COST, STOP, masked, split, trimmed

CORE = ("ST", "DX", "IQ", "HT")
_LABELS = {
    "ST": ("ST", "Strength"), "DX": ("DX", "Dexterity"), "IQ": ("IQ", "Intelligence"),
    "HT": ("HT", "Health"), "HP": ("HP", "Hit Points"), "FP": ("FP", "Fatigue Points", "Fatigue"),
    "WILL": ("Will",), "PER": ("Per", "Perception"), "SPEED": ("Basic Speed", "Speed"),
    "Basic Move": ("Basic Move",), "MOVE": ("Ground Move", "Move"),
    "SST": ("Striking ST",), "LST": ("Lifting ST",),
    "KN": ("KN",), "IN": ("IN",), "CH": ("CH",), "PR": ("PR",), "QN": ("QN",), "QP": ("QP",),
    "SM": ("SM", "Size Modifier"), "Dodge": ("Dodge",), "Parry": ("Parry",), "Block": ("Block",),
    "DR": ("DR", "Damage Resistance"), "PD": ("PD",),
    "Damage": ("Damage", "Dmg"), "BL": ("BL", "Basic Lift"),
}  # fmt: skip
_MEANINGS = {key(word): label for label, words in _LABELS.items() for word in words}
_WORDS = sorted((word for words in _LABELS.values() for word in words), key=len, reverse=True)
# `in` and `per` are ordinary words too.
_ONE = "|".join(word if word == "IN" else f"(?i:{word})" for word in _WORDS).replace(
    "(?i:Per)", "Per|PER|per(?=:? ?\\d+(?:[;,.]|$| [a-z]+:? ?\\d))"
)
_OTHER_KINDS = "".join(
    f"(?<!{word} )" for word in ("Air", "Water", "Enhanced", "Arm", "Tunneling", "Space", "Top")
)
LABEL = rf"(?<![\w/]){_OTHER_KINDS}(?:{_ONE})(?:/(?:{_ONE}))?"
_NONE = r"(?i:n/?a\b|none\b|no\b|-+(?= |;|$))"
_NUMBER = r"[-+]?\d{1,3}(?:,\d{3})+(?!\d)|[-+]?\d+(?:\.\d+|,(?:25|50?|75|00)(?![\d,]))?"
FIGURE = re.compile(rf"(?P<label>{LABEL}) ?:? ?(?=[-+]?\d|{_NONE})")
_VALUE = re.compile(rf"(?P<number>{_NUMBER})|{_NONE}")


class Figure(Struct, frozen=True):
    """`value` is None for `N/A`. `rest` is what follows the number, and `text` is all of it."""

    label: str
    value: Decimal | None
    rest: str
    text: str


def labels_in(line: str) -> list[str]:
    found = FIGURE.finditer(masked(line))
    return [_MEANINGS[key(word)] for one in found for word in one["label"].split("/")]


def read_figures(text: str) -> tuple[list[Figure], list[str]]:
    """The figures, and whatever stands among them that is none."""
    found = list(FIGURE.finditer(masked(text)))
    starts = [one.start() for one in found] + [len(text)]
    figures, unread = [], split(text[: starts[0]], ";")
    for one, end in zip(found, starts[1:], strict=True):
        said, *others = split(COST.sub("", text[one.end() : end]), rf";|{STOP}| (?=[A-Z]\w+:)") or [
            ""
        ]
        unread += others
        words = one["label"].split("/")
        values = said.split("/", 1) if len(words) > 1 and re.match(r"\d+/", said) else [said] * 2
        for word, value in zip(words, values, strict=False):
            figures.append(_figure(word, value))
    return figures, unread


def _figure(word: str, said: str) -> Figure:
    label, text = _MEANINGS[key(word)], f"{word} {said}"
    if not (found := _VALUE.match(said)) or not found["number"]:
        return Figure(label, None, trimmed(said[found.end() :] if found else said), text)
    digits = re.sub(r",(?=\d{3})", "", found["number"]).replace(",", ".")
    return Figure(label, Decimal(digits), trimmed(said[found.end() :]), text)


def unstacked(lines: list[str]) -> list[str]:
    """A row of labels over a row of numbers, as one line of figures."""
    lines = list(lines)
    filled = [place for place, line in enumerate(lines) if line]
    for upper, lower in pairwise(filled):
        labels, numbers = re.findall(rf"{LABEL}\b", lines[upper]), lines[lower].split()
        only_labels = " ".join(labels) == lines[upper] and len(labels) == len(numbers) > 1
        if only_labels and all(map(_VALUE.match, numbers)):
            lines[upper] = "; ".join(map(" ".join, zip(labels, numbers, strict=True)))
            lines[lower] = ""
    return lines
