"""Pasted text made plain, and the means to cut it up without cutting into brackets."""

import re
import unicodedata

from rules.errors import Refusal
from rules.names import tidy

MOST_CHARACTERS, MOST_LINES = 20_000, 600
TOO_LONG = f"A stat block may have at most {MOST_CHARACTERS:,} characters, on {MOST_LINES} lines."
BULLET = "• "

_PLAIN = str.maketrans(
    dict.fromkeys("‐‑‒–—―−﹘﹣", "-")
    | dict.fromkeys("\u200b\u200e\u200f\u2060\ufeff\x1a", "")
    | {"×": "x", "⁄": "/", "|": " ", "’": "'", "‘": "'", "“": '"', "”": '"'}
)
# Ligatures, full-width forms and the half of ½D.
_TYPESET = re.compile("[\\ufb00-\\ufb06\\uff01-\\uff5e]|½(?=D)")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_MARKUP = (
    (r"\[/?(?:b|i|u|quote|code)\]|</?(?:b|i|em|strong)>|^```\w*$|^[-=_*: ]{3,}$", ""),
    (r"^(?:> ?)+|^#{1,6} |\*\*+|__+|`", ""),
    (r"^ ?(?:[-*+] (?=\D)|[•◦▪●■·] ?)", BULLET),
    (r"(?<![\w*\\)])([*_])(?=\w)([^*_]{1,200}?)(?<=[^\s\\])\1(?![^\W_])", r"\2"),
    (r"\[([^\[\]]{1,200})\]\(https?://[^\s()]*\)", r"\1"),
    (r"\\([-\[\]()*+._])", r"\1"),
)
# A full stop that ends no sentence.
_SHORTENED = r"(?<!\bvs)(?<!\bp)(?<!\bpp)(?<!\be\.g)(?<!\bi\.e)(?<!\bincl)(?<!\bSt)"
STOP = rf"{_SHORTENED}\.(?= [^\[(a-z]|$)"
COST = re.compile(r" ?\[([-+]?\d{1,4}(?:\.\d)?)\*?(?: ?(?:points?|pts?\.?))?\]")
_HIDDEN = "\x00"


def plain_lines(text: str) -> list[str]:
    """Without ligatures, odd dashes and spaces, or markup. Blank lines stay."""
    if len(text) > MOST_CHARACTERS or len(text.splitlines()) > MOST_LINES:
        raise Refusal(TOO_LONG)
    text = _COLOURS.sub("", text)
    text = _TYPESET.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = re.sub(r"\xad\s*", "", unicodedata.normalize("NFC", text)).translate(_PLAIN)
    lines = []
    for line in map(tidy, text.splitlines()):
        for pattern, plain in _MARKUP:
            line = re.sub(pattern, plain, line)
        lines.append(tidy(line))
    return lines


def joined(first: str, second: str) -> str:
    """Two lines of print as one, with a word that was broken between them made whole."""
    if re.search(r"[^\W\d_]{2}-$", first) and second[:1].islower() and not first.endswith("pi-"):
        return first[:-1] + second
    if re.search(r"[^\s][-/]$|\dd\+$", first) and not first.endswith(" pi-"):
        return first + second
    return f"{first} {second}".strip()


def masked(text: str) -> str:
    """The text at the same length, with all that stands inside brackets blotted out."""
    opened, outermost = [], list[tuple[int, int]]()
    for found in re.finditer(r"[][()]", text):
        if found[0] in "([":
            opened.append(found.end())
        elif opened:
            start = opened.pop()
            while outermost and outermost[-1][0] > start:
                outermost.pop()
            outermost.append((start, found.start()))
    letters = list(text)
    for start, end in outermost:
        letters[start:end] = _HIDDEN * (end - start)
    return "".join(letters)


def is_open(text: str) -> bool:
    return text.count("(") + text.count("[") > text.count(")") + text.count("]")


def trimmed(text: str) -> str:
    return tidy(text).strip(" ;,.:")


def split(text: str, separator: str) -> list[str]:
    """The pieces between the matches of a pattern that stand outside brackets."""
    pieces, start = [], 0
    for found in re.finditer(separator, masked(text)):
        pieces.append(text[start : found.start()])
        start = found.end()
    return list(filter(None, map(trimmed, (*pieces, text[start:]))))
