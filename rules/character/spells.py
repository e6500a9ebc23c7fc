"""The spells that campaign.toml describes, and how they reach a sheet."""

from msgspec.structs import asdict, replace

from rules.book.rulebook import rulebook
from rules.book.settings import Setup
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
    return replace(setup, spells=spells) if spells else setup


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
            stated = {k: v for k, v in asdict(spells[own]).items() if v != _UNSTATED[k]}
            spells[own] = replace(usual, **stated)
        elif usual.defaults or not (usual.default is None or usual.default is False):
            spells[name] = usual
    return replace(sheet, spells=spells)
