"""How a sheet has changed, in words."""

from collections.abc import Iterator

from rules.amounts import ZERO, counted, plain
from rules.character import budget
from rules.character.profile import Profile
from rules.names import key


def differences(before: Profile, after: Profile, renamed: dict[str, str]) -> Iterator[str]:
    """`renamed` has the new name of each trait that has one, by the old."""
    was, now = _described(before), _described(after)
    spelled = {(kind, key(name)): (kind, name) for kind, name in now}
    was = {spelled.get((kind, key(name)), (kind, name)): row for (kind, name), row in was.items()}
    for old, new in renamed.items():
        if ("trait", old) in was and ("trait", new) in now:
            del was["trait", old], now["trait", new]
            yield f"{old} is now {new}"
    for name in was | now:
        label = name[1]
        if name not in now:
            yield f"{label} removed"
        elif name not in was:
            yield f"{label} {now[name][0]} added".replace("  ", " ")
        elif was[name][0] != now[name][0]:
            yield f"{label} {was[name][0]} to {now[name][0]}"
        elif was[name][1] != now[name][1]:
            yield f"{label} changed"


def _described(who: Profile) -> dict[tuple[str, str], tuple[str, object]]:
    """Each part of a sheet: its figure, and whatever else can change in it."""
    sheet = who.sheet
    parts: dict[tuple[str, str], tuple[str, object]] = {
        ("attribute", name): (str(plain(who.exact(name))), None) for name in who.attributes
    }
    for name, trait in sheet.traits.items():
        level = "" if trait.level is None else f"{trait.level} "
        parts["trait", name] = f"{level}({counted(trait.points or ZERO, 'point')})", trait
    for skill in who.skills.values():
        line, found = who.line(skill), who.level(skill)
        figure = f"{found.value if found else 'unusable'} ({counted(line.points, 'point')})"
        parts["spell" if skill.spell else "skill", skill.name] = figure, line
    parts |= {("weapon", weapon.name): ("", weapon) for weapon in sheet.weapons}
    parts["sheet", "Size Modifier"] = f"{sheet.sm:+}" if sheet.sm else "0", None
    parts["sheet", "body"] = who.body.name, sheet.body
    parts["sheet", "strength table"] = sheet.strength or who.book.settings.strength, None
    parts["sheet", "DR"] = "", sheet.dr
    parts["sheet", "encumbrance level"] = str(who.encumbrance), None
    parts["sheet", "budget"] = str(plain(budget.budget(who) or 0)), None
    return parts
