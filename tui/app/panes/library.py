"""Finding things in the library. Only the row under the cursor is read."""

from collections.abc import Iterator

from rules.amounts import counted, plain
from rules.book.catalogue import Skill
from rules.book.library import KINDS, Found, Kind, Library, blank_in
from rules.book.rulebook import Rulebook
from rules.character import copying
from rules.errors import Refusal
from rules.language.library import tier
from rules.language.matching import Typed
from rules.names import listed, words_of
from rules.sheet.sheet import Gear, SkillLine, Weapon


def search(library: Library, query: str) -> list[tuple[Kind, str]]:
    """The closest first. A skill may also be the catalogue's, or a trait one known by name."""
    typed = [Typed(words_of(query))]
    ranked = {
        (not match.exact, not match.anchored, match.name.value.casefold(), kind, match.name.value)
        for kind in KINDS
        for match in tier(library, kind).matches(typed)
    }
    return list(dict.fromkeys((kind, name) for *_, kind, name in sorted(ranked)))


def described(library: Library, book: Rulebook, kind: Kind, name: str) -> str:
    if blank_in(name):
        return f"{name}: your own words go in place of the angle brackets."
    try:
        found = library.find(kind, name)
    except Refusal as refusal:
        return str(refusal)
    return f"{name}: {'; '.join(filter(None, _facts(book, found)))}" if found else ""


def _facts(book: Rulebook, found: Found) -> Iterator[str]:
    if found.gear:
        yield from _of_gear(found.gear)
    elif found.kind == "trait":
        price = copying.price_of(book, found)
        each = " for the first level" if found.prices else ""
        yield f"{counted(price, 'point')}{each}" if price else "no price"
        yield from map(_of_weapon, found.weapons)
        yield found.trait.notes
    elif found.kind == "spell":
        yield from _of_spell(copying.line_of(book, found))
    else:
        skill = book.catalogue.find(found.name) or Skill(found.name).amended(found.line)
        yield f"a technique of {skill.technique_of}" if skill.technique_of else skill.base
        yield from (skill.difficulty, found.line.notes)


def _of_weapon(weapon: Weapon) -> str:
    return ", ".join(filter(None, (weapon.damage, weapon.skill)))


def _of_gear(gear: Gear) -> Iterator[str]:
    yield f"${plain(gear.cost):,}, {plain(gear.weight)} lb"
    yield from map(_of_weapon, gear.weapons)
    if gear.dr:
        yield f"DR {max(x.all for x in gear.dr.values())} on {listed(gear.dr, 'and', 4)}"
    yield from (f"DB {gear.db}" if gear.db else "", gear.notes)


def _of_spell(line: SkillLine) -> Iterator[str]:
    cost = line.varies.get("cost", line.cost)
    yield "" if cost is None else f"costs {cost}{' or more' if line.most else ''}"
    yield from (line.difficulty or "", line.damage, line.varies.get("duration", line.duration))
    yield f"needs {', '.join(line.needs)}" if line.needs else ""
    yield line.notes
