"""From the bytes of a GCS file to a sheet for a campaign's rules, and a report on it."""

from decimal import Decimal
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.amounts import ZERO, plain
from rules.book.rulebook import Rulebook
from rules.book.ruleset import ruleset
from rules.book.settings import Setup
from rules.character import budget
from rules.character.profile import profile_of
from rules.character.reading import read_sheet, sheet_tables
from rules.errors import BadValue, Refusal
from rules.names import key, tidy
from rules.sheet.sheet import Sheet, StartingPoints
from rules.strength import StrengthTable
from saves.gcs import gear, omissions, report
from saves.gcs.armour import convert_armour
from saves.gcs.attributes import Attributes
from saves.gcs.body import convert_body, convert_size
from saves.gcs.converter import Converter
from saves.gcs.entries import gather_entries
from saves.gcs.file import read_gcs
from saves.gcs.keeping import keep_skills
from saves.gcs.node import Node
from saves.gcs.skills import convert_skills
from saves.gcs.traits import convert_traits, mark_held
from saves.gcs.tree import Transplant
from saves.gcs.weapons import convert_weapons

_SEXES: dict[str, Literal["male", "female"]] = {"male": "male", "female": "female"}
_PROGRESSIONS: dict[str, StrengthTable] = {
    "knowing_your_own_strength": "kyos",
    "use_know_your_own_strength": "kyos",
    "no_school_grognard_damage": "reduced swing",
    "use_reduced_swing": "reduced swing",
}


class Origins(Struct, frozen=True):
    """The rows of the file that the sheet's parts came from."""

    converter: Converter
    attributes: Attributes
    weapons: dict[str, Node]
    # By a skill's id in the file, its name on a tree.
    moved: dict[str, str] = {}


class Conversion(Struct, frozen=True):
    """`written` is the short form for the file, and `sheet` is what that reads back as."""

    written: Sheet
    sheet: Sheet
    figures: list[report.Figure]
    comparison: list[str]
    points: list[str]
    creature: list[str]
    origins: Origins

    @property
    def lines(self) -> list[str]:
        return self.creature + self.comparison + self.points


def convert(book: Rulebook, data: bytes, file_name: str, npc: bool = False) -> Conversion:
    """A sheet with no name takes `file_name`. A Refusal's words follow the file's name."""
    try:
        if book.ruleset.catalogue == "skills":
            return _convert(book, read_gcs(data), file_name, npc)
        return _onto_tree(book, read_gcs(data), file_name, npc)
    except RecursionError:
        raise Refusal("is nested too deeply to be a GCS sheet. Save it again from GCS.") from None
    except BadValue as error:
        raise Refusal(
            f"does not fit this campaign's rules ({error}). Change that in GCS."
        ) from None


@cache
def _basic_set(strength: StrengthTable) -> Rulebook:
    settings = replace(ruleset("gurps4e").settings, strength=strength)
    return Rulebook(Setup("GCS", "gurps4e", settings))


def _onto_tree(book: Rulebook, file: Node, file_name: str, npc: bool) -> Conversion:
    """By way of the Basic Set. GCS's totals mean nothing beside the prices of a tree."""
    basic = _basic_set(book.settings.strength)
    first = _convert(basic, file, file_name, npc, priced=False)
    moved = Transplant(profile_of(basic, first.sheet), first.written, book)
    who = profile_of(book, read_sheet(book, sheet_tables(moved.sheet)))
    comparison = ["Read first under the Basic Set, and then moved to the tree."]
    comparison += [*first.comparison, *moved.lines]
    return Conversion(
        moved.sheet,
        who.sheet,
        first.figures,
        comparison,
        report.points(who),
        omissions.creature(who),
        replace(first.origins, moved={old: new.name for old, new in moved.mapped.items()}),
    )


def _convert(
    book: Rulebook, file: Node, file_name: str, npc: bool, priced: bool = True
) -> Conversion:
    profile = file.table("profile")
    name = next(filter(key, (profile.text("name"), tidy(file_name), "Unnamed")))
    sheet = Sheet(
        name[: limits.NAME_LENGTH].strip(),
        "npc" if npc else "pc",
        player="" if npc else profile.text("player_name"),
        sex=_SEXES.get(profile.text("gender").lower()),
    )
    converter = Converter(book, file, sheet)
    _choose_strength(converter)
    convert_size(converter)
    convert_body(converter)
    gear.convert_gear(converter)
    convert_armour(converter)
    attributes = Attributes(converter)
    gather_entries(converter, attributes)
    convert_traits(converter, attributes)
    attributes.settle()
    gear.settle_load(converter)
    convert_skills(
        converter, attributes, gear.encumbrance(converter) - gear.encumbrance(converter, True)
    )
    keep_skills(converter)
    fresh = all(figure.agrees for figure in report.level_figures(converter, converter.profile()))
    weapons = convert_weapons(converter, attributes, trusted=converter.alike and fresh)
    mark_held(converter)
    gear.report_gear(converter)
    if priced and not npc:
        _count_points(converter, attributes)
    if lost := attributes.lost():
        converter.update(carried=replace(converter.sheet.carried, lost=lost))
    who = profile_of(book, read_sheet(book, sheet_tables(converter.sheet)))
    figures = [
        *report.attribute_figures(attributes, who),
        *report.level_figures(converter, who),
        *report.combat_figures(converter, who, weapons),
        *report.dr_figures(converter, who),
    ]
    comparison = report.comparison(converter, figures) + omissions.left_out(converter)
    return Conversion(
        converter.sheet,
        who.sheet,
        figures,
        comparison,
        report.points(who),
        omissions.creature(who),
        Origins(converter, attributes, weapons),
    )


def _choose_strength(converter: Converter) -> None:
    """The file's table holds unless the campaign has chosen one over the Basic Set's."""
    settings = converter.settings
    chosen = [settings.text("damage_progression"), *filter(settings.flag, _PROGRESSIONS)]
    if converter.book.settings.strength == "basic":
        converter.update(strength=next(filter(None, map(_PROGRESSIONS.get, chosen)), None))


def _count_points(converter: Converter, attributes: Attributes) -> None:
    """GCS saves the points granted; what is unspent is that less the cost of each row."""
    settings, granted = converter.book.settings, converter.file.number("total_points")
    traits = list(converter.costs.values())
    scores = [score.points for score in attributes.scores.values()]
    costs = [
        *traits,
        *scores,
        *(row.number("points") for row in (*converter.skills, *converter.spells)),
    ]
    refunds: list[Decimal] = [] if settings.disadvantages_refund else traits
    refunds = refunds if settings.low_attributes_refund else refunds + scores
    in_gcs = granted - sum(costs, ZERO)
    unspent = max(ZERO, in_gcs + sum((cost for cost in refunds if cost < 0), ZERO))
    if settings.paths:
        # What GCS has left over still stands as far as the path's budget has room for it.
        who = converter.profile()
        unspent = max(unspent, min(in_gcs, (budget.budget(who) or ZERO) - budget.sheet_cost(who)))
    if in_gcs > unspent:
        converter.notes.append(
            f"GCS has {plain(in_gcs)} unspent; without what disadvantages gave back, "
            f"that is {plain(unspent)}."
        )
    converter.update(carried=StartingPoints(free=unspent or ZERO))
    if not settings.paths and converter.file.has("total_points") and granted >= 0:
        converter.update(budget=granted)
