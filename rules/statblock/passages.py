"""Where each part of a block begins and ends, however its lines were broken."""

import re
from dataclasses import dataclass
from typing import Literal

from rules.errors import Refusal
from rules.statblock.attacks import ATTACK, LOOSE_ATTACK
from rules.statblock.figures import CORE, FIGURE, LABEL, labels_in, unstacked
from rules.statblock.text import BULLET, STOP, is_open, joined, masked, plain_lines

Kind = Literal["figures", "attack", "traits", "skills", "spells", "gear", "notes", "other"]

_TRAITS = r"(?:traits|(?:dis)?advantages|(?:dis)?ads|perks|quirks|features|languages)"
_HEADINGS: dict[Kind, str] = {
    "figures": r"(?:primary |basic )?attributes|secondary (?:characteristics|attributes)"
    r"|(?:typical )?stat(?:istic)?s|defen[cs]es",
    "attack": r"(?:melee |ranged )?(?:attacks|weapons)",
    "traits": rf"{_TRAITS}(?:(?: ?/ ?|,? and | & |, ){_TRAITS})*",
    "skills": r"(?:primary |secondary |background |combat |wildcard )?skills"
    r"(?:(?:/| and )techniques)?|techniques",
    "spells": r"spells",
    "gear": r"equipment|gear|possessions|loadout",
    "notes": r"notes?|class|description|tactics(?=:)",
}
_ANY = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _HEADINGS.items())
_HEADING = re.compile(rf"(?:{_ANY})(?: \[-?\d+[a-z ]*\])? ?(?::\*? ?|$)", re.IGNORECASE)
# A heading or an attack that follows something else on its line.
_MIDWAY = re.compile(
    rf"(?:(?<=[.;\d)\]+])|(?<=N/A)) (?=(?=[A-Z])(?i:{'|'.join(_HEADINGS.values())}):)"
    rf"|(?:(?<=[.;\d)+])|(?<=N/A)|(?<=Reach C)) "
    rf"(?=(?:[A-Z][\w'-]* (?:or |of |and )?){{1,4}}\(\x00\x00?\):)"
)
_LISTS = ("traits", "skills", "spells", "gear")
_FIRST = re.compile(r"(?i:ST|Strength):? ?\d")


@dataclass
class Passage:
    kind: Kind
    lines: list[str]
    heading: str = ""

    @property
    def text(self) -> str:
        """A list with nothing between its items has one on each line."""
        lines = [line.removeprefix(BULLET) for line in self.lines]
        whole = masked(" ".join(lines))
        unpunctuated = self.kind in _LISTS and not re.search("[;,]", whole)
        text = ""
        for line, printed in zip(lines, self.lines, strict=True):
            apart = unpunctuated and line[:1].isupper() and not text.endswith(("-", "/"))
            if text and (apart or printed != line) and not is_open(text):
                text += ";"
            text = joined(text, line)
        return text

    @property
    def finished(self) -> bool:
        last = self.lines[-1] if self.lines else ""
        return bool(re.search(rf"{STOP}$", last)) and not is_open(" ".join(self.lines))


def _pieces(line: str) -> list[str]:
    """A whole block may come as one line, with its name before it."""
    own = ATTACK.match(line)
    cuts = [x.end() for x in _MIDWAY.finditer(masked(line)) if not own or x.end() > own.end()]
    pieces = [line[a:b].strip() for a, b in zip([0, *cuts], [*cuts, len(line)], strict=True)]
    first = next(
        (x for x in FIGURE.finditer(masked(pieces[0])) if _FIRST.match(x.string, x.start())), None
    )
    named = first and first.start() and not (FIGURE.match(line) or _HEADING.match(line))
    if first and named and len({*labels_in(pieces[0])} & {*CORE}) >= 3:
        pieces[:1] = pieces[0][: first.start()].strip(), pieces[0][first.start() :]
    return pieces


def passages(text: str) -> list[Passage]:
    lines = [piece for line in unstacked(plain_lines(text)) for piece in _pieces(line)]
    found: list[Passage] = []
    seen = set[str]()
    for place, line in enumerate(lines):
        if not (bare := line.removeprefix(BULLET)):
            continue
        last = found[-1] if found else Passage("other", [])
        if seen.issuperset(CORE[:2]) and _begins_another(lines[place : place + 30], last):
            raise Refusal(
                f'There is more than one stat block here: a second begins at "{bare[:30]}". '
                "Give one at a time."
            )
        gap = not place or not lines[place - 1]
        if heading := _heading(bare, last):
            rest = bare[heading.end() :]
            kind: Kind = next(kind for kind in _HEADINGS if heading[kind])
            found.append(Passage(kind, [rest] if rest else [], heading[kind]))
        elif begun := _begun(bare, last, gap, seen):
            found.append(Passage(begun, [bare]))
        else:
            last.lines.append(line)
        if found[-1].kind == "figures":
            seen.update(labels_in(" ".join(found[-1].lines[-2:])))
    return [passage for passage in found if passage.lines]


def _heading(line: str, last: Passage) -> re.Match[str] | None:
    """A word alone on its line may also be the end of a broken sentence."""
    found = _HEADING.match(line)
    broken = last.lines and not last.finished and line[0].islower() and ":" not in line
    return None if broken or (last.lines and is_open(last.lines[-1]) and ":" not in line) else found


def _begins_another(lines: list[str], last: Passage) -> bool:
    if not _FIRST.match(" ".join(lines[:2])):
        return False
    # Notes may speak of a variant's attributes, but do not go on to its Speed and Dodge.
    labels = {*labels_in(" ".join(lines))}
    return labels.issuperset(CORE) and (last.kind != "notes" or bool(labels & {"SPEED", "Dodge"}))


def _is_attack(line: str, in_prose: bool) -> bool:
    found = ATTACK.match(line)
    if not found or FIGURE.match(line) or is_open(found["name"]):
        return False
    return not in_prose or (found[0].endswith(":") and line[0].isupper())


def _begun(line: str, last: Passage, gap: bool, seen: set[str]) -> Kind | None:
    """What a line begins; None if it goes on with the last passage."""
    figure = FIGURE.match(masked(line)) or re.fullmatch(rf"{LABEL}:?|Basic", line)
    dangling = bool(last.lines) and (
        last.lines[-1].endswith((";", ",", "-", "/", "+", ":")) or is_open(" ".join(last.lines))
    )
    if _is_attack(line, in_prose=last.kind == "notes"):
        return "attack"
    if last.heading and not last.lines:
        return None
    # The attributes are no less so for a slip in the first of them.
    if not seen and last.kind != "figures" and len({*labels_in(line)} & {*CORE}) >= 3:
        return "figures"
    if last.kind == "figures":
        if figure or is_open(last.lines[-1]) or re.match(r"[-+(\[\d]|(?i:n/a|lbs?)\b", line):
            return None
        if not gap and (last.lines[-1].endswith("-") or line[0].islower()):
            return None
    elif figure:
        fresh = not seen.intersection(labels_in(line)) and (not dangling or not seen)
        alone = last.kind != "notes" and ";" not in " ".join(last.lines) + line
        if fresh and (last.kind == "other" or last.finished or gap or alone or ":" in line):
            return "figures"
    if last.kind == "notes":
        return None
    ended = last.finished or gap or last.kind in ("figures", "other")
    if LOOSE_ATTACK.match(line) and not dangling and (ended or last.kind == "attack"):
        return "attack"
    if last.kind in ("figures", "attack") and re.fullmatch(
        r"[A-Z][\w ]{1,30} DR:? \d.{0,40}", line
    ):
        return "figures"
    if re.match(r"[A-Z][\w ]{0,24}: ", line) and not dangling and last.kind not in _LISTS:
        return "other"
    if last.kind in ("skills", "spells") and re.match(r"[A-Z][\w ]{0,24}: [A-Z]\D*$", line):
        return None if dangling else "other"
    if last.kind == "attack":
        return "other" if gap and not dangling and line[0].isupper() and last.finished else None
    if last.kind in _LISTS:
        goes_on = dangling or not line[0].isupper() or (";" in line and not last.finished)
        return "other" if ended and not goes_on else None
    # Prose runs on from line to line, and a title does not.
    runs_on = last.kind == "other" and last.lines and not gap and not last.finished
    return None if runs_on and (len(last.lines[-1]) > 45 or line[0].islower()) else "other"


def is_block(text: str) -> bool:
    """Whether text gives most of the four attributes as a stat block would."""
    if len(re.findall(r"(?i)\b(?:ST|DX|IQ|HT|Strength|Dexterity|Health)(?![a-z])", text)) < 3:
        return False
    try:
        figures = " ".join(one.text for one in passages(text) if one.kind == "figures")
    except Refusal:
        # Too long, or several at once: the review is the place to say so.
        return bool(re.search(r"(?m)^\W*ST\W+\d+\W+(?:DX|HP)\W+\d", text))
    # `ST +2` is a roll with a modifier.
    return len({*labels_in(re.sub(r"[-+]\d+", "", figures))} & {*CORE}) >= 3
