"""The rulings that a GM can change in campaign.toml, and the setup that the log records."""

from decimal import Decimal
from math import ceil
from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules.book.criticals import Tables
from rules.limits import Count, Number, Positive
from rules.sheet.sheet import Part, Record, SkillFacts, SkillLine
from rules.strength import StrengthTable


class Threshold(Record, frozen=True):
    """What being held does once total control reaches `at` times the victim's maximum."""

    name: str
    at: Decimal
    dx: Number
    parry: Number
    dodge: Number

    def least(self, control_maximum: int) -> int:
        """The control that reaches it."""
        return ceil(self.at * control_maximum)


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Every value is written to the log, so a later release's defaults cannot alter the past."""

    budget: Decimal
    # The budget of each path; with none, there are no paths.
    paths: dict[str, Decimal]
    costs: dict[str, Decimal]
    disadvantages_refund: bool
    low_attributes_refund: bool
    human_st_limit: Count
    unusual_background: dict[str, Decimal]
    strength: StrengthTable
    session_award: Decimal
    disad_limit: Count
    disad_required: bool
    hashes: bool
    hashes_per_point: Annotated[int, Meta(ge=1, le=100)]
    check_hashes: bool
    untrained_penalty: Count
    dice_adds: Literal["always", "unarmoured", "never"]
    magery_discount: Count
    cast_on_credit: bool
    grapple_power: bool
    power_step: Positive
    hold_cap: bool
    held_may_retreat: bool
    lock_control: Positive
    takedown_penalty: Count
    trained_control: bool
    starts: str
    tech_level: Annotated[int, Meta(ge=0, le=12)]
    bleeding: bool
    missed_sleep: bool
    critical_tables: bool
    stated_levels_follow_load: bool
    seat_dice: Literal["any", "app"]
    thresholds: tuple[Threshold, ...]
    # The skill system's own settings, written beside the others.
    options: dict[str, bool | Number]


class Setup(Record, frozen=True):
    """All of campaign.toml that bears on play."""

    name: str
    ruleset: str
    settings: Settings
    spells: dict[str, SkillLine] = {}
    skills: dict[str, SkillFacts] = {}
    talents: dict[str, tuple[str, ...]] = {}
    conditions: dict[str, dict[str, Number]] = {}
    bodies: dict[str, dict[str, Part]] = {}
    # In full, the usual rows too, so that a fix reads them as they were.
    criticals: Tables = {}
