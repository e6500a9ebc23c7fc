"""From the bytes of a GCS file to a sheet for a campaign's rules, and a report on it."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from rules import limits
from rules.book.rulebook import Rulebook
from rules.character import budget
from rules.character.reading import read_sheet, sheet_tables
from rules.character.sheet import Carried, Sheet
from rules.errors import BadValue, Refusal
from rules.names import key, tidy
from rules.points import ZERO, plain
from rules.strength import StrengthTable
from saves.gcs import gear, report
from saves.gcs.attributes import Attributes
from saves.gcs.draft import Draft
from saves.gcs.entries import gather_entries
from saves.gcs.file import read_gcs
from saves.gcs.node import Node
from saves.gcs.skills import convert_skills
from saves.gcs.traits import convert_traits, trait_costs
from saves.gcs.weapons import convert_weapons

_SEXES: dict[str, Literal["male", "female"]] = {"male": "male", "female": "female"}
_PROGRESSIONS: dict[str, StrengthTable] = {
    "knowing_your_own_strength": "kyos",
    "use_know_your_own_strength": "kyos",
    "no_school_grognard_damage": "reduced swing",
    "use_reduced_swing": "reduced swing",
}


class Conversion(Struct, frozen=True):
    """`written` is the short form for the file, and `sheet` is what that reads back as."""

    written: Sheet
    sheet: Sheet
    figures: list[report.Figure]
    comparison: list[str]
    points: list[str]

    @property
    def lines(self) -> list[str]:
        return self.comparison + self.points


def convert(book: Rulebook, data: bytes, file_name: str, npc: bool = False) -> Conversion:
    """A sheet with no name takes `file_name`. A Refusal's words follow the file's name."""
    try:
        return _convert(book, read_gcs(data), file_name, npc)
    except RecursionError:
        raise Refusal("is nested too deeply to be a GCS sheet. Save it again from GCS.") from None
    except BadValue as error:
        raise Refusal(
            f"does not fit this campaign's rules ({error}). Change that in GCS."
        ) from None


def _convert(book: Rulebook, file: Node, file_name: str, npc: bool) -> Conversion:
    profile = file.table("profile")
    name = next(filter(key, (profile.text("name"), tidy(file_name), "Unnamed")))
    sheet = Sheet(
        name[: limits.NAME_LENGTH].strip(),
        "npc" if npc else "pc",
        player="" if npc else profile.text("player_name"),
        sex=_SEXES.get(profile.text("gender").lower()),
    )
    draft = Draft(book, file, sheet)
    _choose_strength(draft)
    attributes = Attributes(draft)
    gather_entries(draft, attributes)
    convert_traits(draft, attributes)
    attributes.settle()
    draft.update(encumbrance=gear.encumbrance(draft))
    convert_skills(draft, attributes, draft.sheet.encumbrance - gear.encumbrance(draft, True))
    fresh = all(figure.agrees for figure in report.level_figures(draft, draft.profile()))
    weapons = convert_weapons(draft, attributes, trusted=draft.alike and fresh)
    gear.convert_armour(draft)
    if not npc and not draft.foreign:
        _count_points(draft, attributes)
    if file.has("notes"):
        draft.left_out.append("the pages of notes")
    who = book.profile(read_sheet(book, sheet_tables(draft.sheet)))
    figures = [
        *report.attribute_figures(attributes, who),
        *report.level_figures(draft, who),
        *report.combat_figures(draft, who, weapons),
    ]
    comparison = report.comparison(draft, figures)
    return Conversion(draft.sheet, who.sheet, figures, comparison, report.points(who))


def _choose_strength(draft: Draft) -> None:
    """The file's table holds unless the campaign has chosen one over the Basic Set's."""
    settings = draft.settings
    chosen = [settings.text("damage_progression"), *filter(settings.flag, _PROGRESSIONS)]
    if draft.book.settings.strength == "basic":
        draft.update(strength=next(filter(None, map(_PROGRESSIONS.get, chosen)), None))


def _count_points(draft: Draft, attributes: Attributes) -> None:
    """GCS saves the points granted; what is unspent is that less the cost of each row."""
    settings, granted = draft.book.settings, draft.file.number("total_points")
    traits = [cost for _, cost in trait_costs(draft.file.rows("traits", "advantages"))]
    scores = [score.points for score in attributes.scores.values()]
    costs = [*traits, *scores, *(row.number("points") for row in (*draft.skills, *draft.spells))]
    refunds: list[Decimal] = [] if settings.disadvantages_refund else traits
    refunds = refunds if settings.low_attributes_refund else refunds + scores
    in_gcs = granted - sum(costs, ZERO)
    unspent = max(ZERO, in_gcs + sum((cost for cost in refunds if cost < 0), ZERO))
    if settings.paths:
        # What GCS has left over still stands as far as the path's budget has room for it.
        who = draft.profile()
        unspent = max(unspent, min(in_gcs, (budget.budget(who) or ZERO) - budget.sheet_cost(who)))
    if in_gcs > unspent:
        draft.notes.append(
            f"GCS has {plain(in_gcs)} unspent; without what disadvantages gave back, "
            f"that is {plain(unspent)}."
        )
    draft.update(carried=Carried(free=unspent or ZERO))
    if not settings.paths and granted >= 0:
        draft.update(budget=granted)
