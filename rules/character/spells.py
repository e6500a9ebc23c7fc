"""The spells that campaign.toml describes, and how they reach a sheet."""

from msgspec.structs import asdict, replace

from rules.book.rulebook import rulebook
from rules.book.settings import Setup
from rules.character.profile import profile_of
from rules.character.references import check_spell
from rules.errors import BadValue
from rules.names import key, words_of
from rules.schema import read
from rules.sheet.sheet import Sheet, SkillLine

_UNSTATED = asdict(SkillLine())


def with_spells(setup: Setup, table: object) -> Setup:
    """`table` is campaign.toml's `[spells]`, as parsed."""
    spells = read(dict[str, SkillLine], table or {}, ("spells",))
    for name, line in spells.items():
        path = ("spells", name)
        if line.points or line.credit or line.level is not None:
            raise BadValue(path, "points and levels belong on a character's sheet")
        if line.default is True or (line.default or 0) > 0:
            raise BadValue((*path, "default"), "must be a penalty such as -5, or false for none")
        if line.base and not rulebook(setup).ruleset.attribute(line.base):
            raise BadValue((*path, "base"), f'there is no attribute "{line.base}"')
    if spells:
        # A bonus may name any of them, so they are checked as one caster's.
        anyone = profile_of(rulebook(setup), Sheet("Anyone", spells=spells))
        for name, line in spells.items():
            check_spell(anyone, ("spells", name), line)
    return replace(setup, spells=spells) if spells else setup


def over(usual: SkillLine, own: SkillLine) -> SkillLine:
    """Whatever `own` states, and the rest as usual."""
    return replace(usual, **{k: v for k, v in asdict(own).items() if v != _UNSTATED[k]})


def as_described(setup: Setup, name: str, own: SkillLine) -> SkillLine:
    """A spell that is being learned, with what the campaign says of it."""
    usual = next((line for n, line in setup.spells.items() if key(n) == key(name)), None)
    return over(usual, own) if usual else own


def _casts(sheet: Sheet) -> bool:
    magery = any("magery" in words_of(name) for name in sheet.traits)
    return magery or bool(sheet.spells) or sheet.path == "supernatural"


def with_campaign_spells(setup: Setup, sheet: Sheet) -> Sheet:
    """The sheet's own words win, and a caster has every spell that has a default."""
    if not setup.spells or not _casts(sheet):
        return sheet
    spells, names = dict(sheet.spells), {key(name): name for name in sheet.spells}
    for name, usual in setup.spells.items():
        if own := names.get(key(name)):
            spells[own] = over(usual, spells[own])
        elif usual.defaults or not (usual.default is None or usual.default is False):
            spells[name] = usual
    return replace(sheet, spells=spells)
