"""A ruleset: attributes, a skill system and settings, composed in a data file."""

from datetime import date, time
from decimal import Decimal
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from rules.book.calendar import read_start
from rules.book.settings import Settings
from rules.errors import BadValue, Refusal
from rules.names import key, listed, suggestion
from rules.schema import packaged, read, written

RULESETS = ("house", "gurps4e", "racial-average", "escargo", "yaugs")
Defence = Literal["dodge", "parry", "block"]


class Attribute(Struct, frozen=True, forbid_unknown_fields=True):
    of: tuple[str, ...] = ()
    divide: int = 1
    step: Decimal = Decimal(1)
    aliases: tuple[str, ...] = ()
    pool: bool = False
    part: bool = False
    derived: bool = False


class Roles(Struct, frozen=True, forbid_unknown_fields=True):
    """Which attributes play the parts that the shared rules speak of."""

    mind: str
    spells: str
    energy: str
    magic_sense: str
    psi: tuple[str, ...]
    unarmed: str
    bodily: tuple[str, ...]
    shocked: tuple[str, ...]
    tired: tuple[str, ...]
    defences: tuple[Defence, ...]
    # What a reaction may be rolled on, and what never casts a spell.
    social: tuple[str, ...] = ()
    never_casts: tuple[str, ...] = ()


class Ruleset(Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    about: str
    system: str
    attributes: dict[str, Attribute]
    roles: Roles
    stand_ins: dict[str, str]
    settings: Settings
    # The data file of skills that it starts from, and its own changes to them.
    catalogue: str = "skills"
    skills: dict[str, dict[str, Any]] = {}
    skill_base: Literal["attribute", "base"] = "attribute"
    second_defaults: bool = True
    # Known traits of its own, in the form of traits.toml, and what its options mean.
    traits: dict[str, dict[str, Any]] = {}
    help: dict[str, str] = {}
    # For each setting that format 1 lacked, the value that it played by.
    format_1: dict[str, Any] = {}

    def attribute(self, name: str) -> str | None:
        """The attribute that a name or an alias means."""
        for known, attribute in self.attributes.items():
            if key(name) in map(key, (known, *attribute.aliases)):
                return known
        return None


def _data(name: str) -> dict[str, Any]:
    own = packaged(f"rulesets/{name}")
    if "extends" not in own:
        return own
    parent = _data(own.pop("extends"))
    parts = ("roles", "settings", "format_1")
    merged = {part: parent.get(part, {}) | own.get(part, {}) for part in parts}
    return parent | own | merged


def ruleset_name(typed: str) -> str:
    for name in RULESETS:
        if key(name) == key(typed):
            return name
    raise Refusal(f'There is no ruleset "{typed}". They are {listed(RULESETS, "and")}.')


@cache
def ruleset(name: str) -> Ruleset:
    return msgspec.convert(_data(ruleset_name(name)), Ruleset)


def flat_settings(settings: Settings) -> dict[str, Any]:
    """The settings as campaign.toml spells them."""
    flat: dict[str, Any] = written(settings)
    del flat["options"]
    return flat | settings.options


def read_settings(rules: Ruleset, typed: object) -> Settings:
    """The ruleset's settings with a campaign's changes laid over them."""
    path = ("settings",)
    usual = rules.settings
    values, options = written(usual), dict(usual.options)
    known = {key(name): name for name in flat_settings(usual)}
    for spelled, value in read(dict[str, Any], typed, path).items():
        if (name := known.get(key(spelled))) is None:
            raise BadValue(path, f'unknown key "{spelled}".{suggestion(spelled, known.values())}')
        if name in options:
            options[name] = read(type(options[name]), value, (*path, name))
        elif name in ("costs", "paths"):
            values[name] |= _prices(rules, name, value)
        elif name == "starts" and isinstance(value, date | time):
            values[name] = value.isoformat()
        else:
            values[name] = value
    settings = read(Settings, values | {"options": options}, path)
    _check(settings)
    return settings


def _prices(rules: Ruleset, setting: str, typed: object) -> dict[str, Any]:
    path = ("settings", setting)
    known = [*rules.settings.costs] if setting == "costs" else ["mundane", "supernatural"]
    prices = {}
    for spelled, price in read(dict[str, Decimal], typed, path).items():
        name = rules.attribute(spelled) or key(spelled)
        if name not in known:
            raise BadValue(path, f'unknown key "{spelled}".{suggestion(spelled, known)}')
        prices[name] = str(price)
    return prices


def _check(settings: Settings) -> None:
    try:
        read_start(settings.starts)
    except Refusal as refusal:
        raise BadValue(("settings", "starts"), str(refusal)) from None
    amounts = [settings.budget, settings.session_award, *settings.costs.values()]
    if min(*amounts, *settings.paths.values()) < 0:
        raise BadValue(("settings",), "budgets, costs and the session award cannot be negative")
    if not all(st.isascii() and st.isdigit() for st in settings.unusual_background):
        raise BadValue(("settings", "unusual_background"), "each key must be a ST, such as 15")
    shares = [threshold.at for threshold in settings.thresholds]
    if not shares or shares[0] <= 0 or shares != sorted(set(shares)):
        raise BadValue(("settings", "thresholds"), '"at" must be above 0 and rise from row to row')
