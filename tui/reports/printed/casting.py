"""What a printed sheet says of a spell, besides its level."""

from rules.character.spellbook import cost_text
from rules.sheet.sheet import SkillLine

COLUMNS = ("Cost", "Time", "Lasts")
_BRIEF = {"instant": "", "permanent": "perm."}


def cells(line: SkillLine) -> tuple[str, str, str]:
    """A cost of `1+` is the least that may be spent."""
    time = "" if line.time is None else _seconds(line.time)
    return cost_text(line), time, _BRIEF.get(line.duration, line.duration)


def _seconds(seconds: int) -> str:
    return f"{seconds // 60}min" if seconds and not seconds % 60 else f"{seconds}s"


def note(line: SkillLine) -> str:
    """A skill has only its own notes."""
    per = f"for each {line.per} energy" if line.per and line.per > 1 else "a point"
    told = [
        "" if line.maintain is None else f"maintain {line.maintain}",
        "time is for each point" if line.time_each else "",
        f"{line.damage} {per}" if line.damage else "",
        f"heals {line.heals} {per}" if line.heals else "",
        *(f"{bonus:+} {what}" for what, bonus in line.gives.items()),
        f"resisted by {line.resisted}" if line.resisted else "",
        *(f"{what} {words}" for what, words in line.varies.items()),
        line.notes,
    ]
    return "; ".join(filter(None, told))
