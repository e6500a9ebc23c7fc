"""Compare what Hashmark works out for an imported sheet with what GCS saved."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from rules.amounts import counted, plain
from rules.character import budget
from rules.character.profile import Profile
from rules.character.weapons import arms
from rules.names import key, listed
from saves.gcs import damage
from saves.gcs.armour import saved_dr
from saves.gcs.attributes import Attributes
from saves.gcs.body import places
from saves.gcs.converter import Converter
from saves.gcs.gear import pounds, saved_load
from saves.gcs.node import Node
from saves.gcs.weapons import defence, same_muscle, untaught

_DR, _AT = "DR total", "DR at the "
_STALE = "the saved figure is out of date, or rests on a rule that Hashmark lacks"
_HURT = ", or GCS halved Dodge or lift because the character was saved hurt or tired"
_NO_FP = ", or GCS halved Dodge or lift because it takes a creature with no FP for tired"
_OTHER_RULES = "this campaign's rules work them out differently"


class Figure(Struct, frozen=True):
    """One number, as it is here and as GCS saved it."""

    kind: str
    name: str
    here: str
    saved: str
    why: str = ""

    @property
    def agrees(self) -> bool:
        return self.here == self.saved


def _shown(number: int | None) -> str:
    return "none" if number is None else str(number)


def level_figures(converter: Converter, who: Profile) -> Iterator[Figure]:
    for entry in converter.entries:
        if (saved := entry.row.saved_level) is not None:
            level = who.level(who.skills[entry.id])
            yield Figure("level", entry.name, _shown(level.value if level else None), str(saved))


def attribute_figures(attributes: Attributes, who: Profile) -> Iterator[Figure]:
    for name, score in attributes.sources.items():
        if score.saved is not None:
            here = who.score(name) if who.attributes[name].step == 1 else who.exact(name)
            yield Figure("attribute", name, str(plain(here)), str(plain(score.saved)))


def combat_figures(converter: Converter, who: Profile, rows: dict[str, Node]) -> Iterator[Figure]:
    calc, table = converter.file.calc, ""
    if not same_muscle(converter, who):
        progression = converter.settings.text("damage_progression").replace("_", " ") or "basic set"
        own = who.sheet.strength or who.book.settings.strength
        table = f"Striking ST {who.score('SST')} on the {own} table; the file uses {progression}"
    for name, dice in zip(("thrust", "swing"), who.muscle(), strict=True):
        if calc.has(name):
            yield Figure("combat figure", name.title(), str(dice), calc.text(name), table)
    if calc.has("basic_lift"):
        lift = (who.lift(who.score("LST")), pounds(calc.text("basic_lift")))
        yield Figure("combat figure", "Basic Lift", *(f"{plain(n)} lb" for n in lift))
    if converter.file.rows("equipment"):
        load = (round(weight, 2) for weight in (who.load, saved_load(converter)))
        yield Figure("combat figure", "Load", *(f"{plain(n)} lb" for n in load))
    if len(dodges := calc.texts("dodge")) > who.encumbrance:
        own_dodge = any(row.text("attr_id") == "dodge" for row in converter.file.rows("attributes"))
        why = (
            "the file has an attribute for Dodge, which is Basic Speed + 3 here"
            if own_dodge
            else ""
        )
        yield Figure(
            "combat figure", "Dodge", str(who.dodge + who.db), dodges[who.encumbrance], why
        )
    held = {key(arm.name): arm for arm in arms(who)}
    for name, row in rows.items():
        if (arm := held.get(key(name))) is None:
            continue
        gifted = (
            f"GCS adds nothing for {listed(converter.reminded, 'and')}"
            if converter.reminded
            else ""
        )
        if row.saved_level:
            yield Figure("combat figure", name, _shown(untaught(who, arm)), str(row.saved_level))
        for label, score in (("Parry", arm.parry), ("Block", arm.block)):
            if saved := defence(row.calc.text(label.lower())):
                why = gifted if label == "Parry" else ""
                yield Figure(
                    "combat figure",
                    f"{name} {label}",
                    _shown(score and score + who.db),
                    str(saved),
                    why,
                )
        if arm.damage and (harm := damage.saved_damage(row)):
            traded = damage.as_gcs_shows(converter, arm.damage.dice) == harm.dice
            why = "the file trades adds for dice" if traded else table
            here, there = (f"{one.dice} {one.type}" for one in (arm.damage, harm))
            yield Figure("combat figure", f"{name} damage", here, there, why)


def dr_figures(converter: Converter, who: Profile) -> Iterator[Figure]:
    """Against damage of no particular type."""
    found: dict[str, int] = {}
    for place in places(converter):
        if (saved := saved_dr(place)) and (part := who.body.find(place.sided)):
            found.setdefault(part, saved.get("all", 0))
    for part, there in found.items():
        here = who.armour(part).all + who.body.location(part).dr
        yield Figure(_DR, f"{_AT}{part}", str(here), str(there), "see the notes on DR")


def _reason(converter: Converter) -> str:
    if converter.standard and converter.settings.flag("use_half_stat_defaults"):
        return "the file uses half-stat defaults, and this campaign does not"
    if not converter.alike:
        return _OTHER_RULES
    rows = converter.file.rows("attributes")
    if any(r.text("attr_id") == "fp" and r.calc.data and not r.calc.whole("value") for r in rows):
        return _STALE + _NO_FP
    return _STALE + _HURT if any(row.number("damage") for row in rows) else _STALE


def comparison(converter: Converter, figures: list[Figure]) -> list[str]:
    tallies = []
    checked = [f for f in figures if not (f.agrees and f.name in converter.copied)]
    for kind in ("attribute", "level", "combat figure", _DR):
        if own := [figure for figure in checked if figure.kind == kind]:
            tallies.append(f"{sum(f.agrees for f in own)} of {counted(len(own), kind)}")
    if tallies:
        copied = f"; {len(figures) - len(checked)} more copied" if checked != figures else ""
        lines = [
            f"Equal to the figures that GCS saved: {', '.join(tallies)}{copied}. "
            "Nothing else was compared."
        ]
    else:
        lines = ["The file has no saved figures, so nothing was compared."]
    different = [figure for figure in figures if not figure.agrees]
    for why in dict.fromkeys(figure.why for figure in different):
        lines.append(f"Different ({why or _reason(converter)}):")
        alike = defaultdict(list)
        for f in (figure for figure in different if figure.why == why):
            alike[f.kind if f.kind == _DR else f.name, f.here, f.saved].append(f.name)
        for (_, here, saved), (first, *rest) in alike.items():
            names = listed([first, *(name.removeprefix(_AT) for name in rest)], "and", most=4)
            lines.append(f"  {names}: {here} here, {saved} in GCS")
    if converter.kept:
        lines += ["Kept as GCS had them:", *(f"  {kept}" for kept in converter.kept)]
    return lines + converter.notes


def points(who: Profile) -> list[str]:
    """How a new PC stands against the budget."""
    if (allowed := budget.budget(who)) is None:
        return []
    warnings = budget.warnings(who) or [f"all {plain(allowed)} points are accounted for"]
    lines = [f"Budget: {warning}." for warning in warnings]
    if unspent := who.sheet.carried.free:
        lines.append(f"{counted(unspent, 'unspent point')} to spend.")
    return lines
