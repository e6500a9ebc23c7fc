"""Size, and the file's table of hit locations as a body plan."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from rules.book.bodies import HUMANOID, RANDOM, TORSO, Body, Plan, body_of, known_plans, plan_named
from rules.dice import THREE_D, Dice, read_dice
from rules.errors import Refusal
from rules.names import listed, words_of
from rules.sheet.sheet import Part
from rules.tables import KINDS_OF_PART, LOCATIONS
from saves.gcs.converter import Converter, title
from saves.gcs.features import summed
from saves.gcs.node import Node

_TOTALS = range(3, 19)
_SIDES = {"left": "left", "l": "left", "right": "right", "r": "right"}
_LIKE = {
    "chest": TORSO, "body": TORSO, "abdomen": TORSO, "head": "skull", "feet": "foot",
    "tentacle": "arm", "extremity": "hand", "foreleg": "leg", "midleg": "leg", "hindleg": "leg",
}  # fmt: skip
# The odds of a table's own dice are worked out only for dice with a total up to this.
_HIGHEST_TOTAL = 200
_MOST_ROWS = 100


class Place(Struct, frozen=True):
    """A row of the file's table. `name` has no side, and `kind` is empty if it is unknown."""

    row: Node
    name: str
    kind: str
    side: str = ""
    # It is in a table within another location.
    inner: bool = False

    @property
    def sided(self) -> str:
        return f"{self.side} {self.name}".strip()


def _kind(word: str) -> str:
    word = re.sub("^(left|right)", "", word)
    forms = (_LIKE.get(form, form) for form in (word, word.removesuffix("s")))
    return next((form for form in forms if form in KINDS_OF_PART), "")


def _places(table: Node, outer: Place | None = None) -> Iterator[Place]:
    for row in table.rows("locations"):
        words = [w for w in words_of(row.text("table_name", "id")[:40]) if not w.isdigit()]
        side = _SIDES.get(words[0], "") if len(words) > 1 else ""
        name = " ".join(words[1:] if side else words)
        kind = _kind("".join(words_of(row.text("id")))) or _kind(name.rpartition(" ")[2])
        kind = kind or (outer.kind if outer else "")
        if kind in (TORSO, "") and not row.whole("hit_penalty"):
            name, kind, side = TORSO, TORSO, ""
        elif name.removesuffix("s") == kind or name in ("", "all", RANDOM):
            name = kind or "other"
        place = Place(row, name, kind, side, outer is not None)
        yield place
        yield from _places(row.table("sub_table"), place)


def _table(converter: Converter) -> Node:
    return converter.settings.table("body_type", "hit_locations")


def places(converter: Converter) -> list[Place]:
    """A file without a table has a human's."""
    usual = (Place(Node({"id": n, "dr_bonus": row.dr}), n, n) for n, row in LOCATIONS.items())
    if len(found := list(_places(_table(converter)))) > _MOST_ROWS:
        raise Refusal(f"has more than {_MOST_ROWS} hit locations. Trim them in GCS.")
    return found or list(usual)


def convert_size(converter: Converter) -> None:
    bonuses = converter.of_kind("attribute_bonus")
    grown = [f for f in bonuses if f.row.text("attribute").lower() == "sm"]
    converter.hold(grown)
    converter.update(sm=converter.file.table("profile").whole("SM") + summed(grown))


def convert_body(converter: Converter) -> None:
    table, own = _table(converter), converter.book.setup.bodies
    if not (table.has("roll") and table.has("locations")):
        return
    found = places(converter)
    plan = _plan(found, _rolls(converter, table, [place for place in found if not place.inner]))
    names = [*filter(None, [plan_named(table.text("name"), own)]), *own, *known_plans()]
    name = next((n for n in names if _same(Body("", plan), body_of(n, own))), None)
    shape = body_of(name, own) if name else Body("", plan)
    tails = [part for part in shape.parts if shape.kind(part) == "tail"]
    if tails and _tail_is_a_limb(converter, shape):
        limbs = {
            part: replace(shape.parts[part], like="leg", to_hit=shape.location(part).to_hit)
            for part in tails
        }
        converter.update(body=shape.parts | limbs)
        converter.notes.append(
            "The tail strikes, grasps or swims, and so is crippled as a limb is."
        )
    else:
        converter.update(body="" if name == HUMANOID else name or plan)
    if strange := list(dict.fromkeys(place.name for place in found if not place.kind)):
        converter.notes.append(f"Wounded as the torso is: {listed(strange, 'and', most=12)}.")
    if any(place.inner for place in found):
        converter.notes.append("A location within another can be aimed at, but is not rolled.")


def _tail_is_a_limb(converter: Converter, shape: Body) -> bool:
    armed = [row for row in converter.traits if row.has("weapons") or "Extra Arm" in title(row)]
    said = [
        f"{title(row)} {row.notes}" if "Extra Arm" in title(row) else title(row) for row in armed
    ]
    said += [weapon.text("usage") for row in armed for weapon in row.rows("weapons")]
    return "tail" in words_of(" ".join(said)) or "fin" in map(shape.kind, shape.parts)


def _rolls(converter: Converter, table: Node, outer: list[Place]) -> dict[int, Place]:
    """Where each total of 3d lands."""
    try:
        dice = read_dice(table.text("roll"))
    except Refusal:
        dice = THREE_D
    slots = [p for p in outer for _ in range(min(_HIGHEST_TOTAL, p.row.whole("slots")))]
    if len({place.name for place in outer}) == 1:
        return dict.fromkeys(_TOTALS, outer[0])
    if (dice.count, dice.sides) != (3, 6) and dice.count * dice.sides <= _HIGHEST_TOTAL:
        converter.notes.append(f"Hit locations are rolled on 3d, at the nearest odds to {dice}.")
        return _on_3d(dice, slots)
    if len(slots) >= len(_TOTALS):
        return dict(zip(_TOTALS, slots, strict=False))
    whole = plan_named(table.text("name"), {})
    if whole and (kept := _with_gaps(body_of(whole, {}), slots)):
        converter.notes.append(f"A random blow to a part of the {whole} that it lacks is torso.")
        return kept
    converter.notes.append(f"The file has no hit location past {len(slots) + 2}; those are torso.")
    return dict(zip(_TOTALS, slots, strict=False))


def _with_gaps(whole: Body, slots: list[Place]) -> dict[int, Place] | None:
    """A usual table with rows deleted, which GCS closes up, and so shifts all the odds."""
    left, found = list(slots), dict[int, Place]()
    for total in _TOTALS:
        if left and whole.rolled(total).rpartition(" ")[2] == left[0].name:
            found[total] = left.pop(0)
    return None if left else found


def _on_3d(dice: Dice, slots: list[Place]) -> dict[int, Place]:
    shares = list(accumulate(chance for _, chance in sorted(dice.odds().items())))
    found, below = dict[int, Place](), Fraction(0)
    for total, chance in sorted(THREE_D.odds().items()):
        slot = sum(share <= below + chance / 2 for share in shares)
        found |= {total: slots[slot]} if slot < len(slots) else {}
        below += chance
    return found


def _plan(found: list[Place], rolls: dict[int, Place]) -> Plan:
    plan = {TORSO: Part()}
    for place in reversed(found):
        alike = [other for other in found if other.name == place.name]
        name = place.name if _paired(alike, rolls) else place.sided
        usual = KINDS_OF_PART[kind := place.kind or TORSO]
        to_hit, dr = place.row.whole("hit_penalty"), max(0, place.row.whole("dr_bonus"))
        plan.pop(name, None)
        plan[name] = Part(
            tuple(total for total, hit in rolls.items() if name in (hit.name, hit.sided)),
            "" if name.rpartition(" ")[2] == kind else kind,
            None if to_hit == usual.to_hit else to_hit,
            # More than the usual is written under `[dr]`.
            dr if dr < usual.dr else None,
        )
    return dict(reversed(plan.items()))


def _paired(alike: list[Place], rolls: dict[int, Place]) -> bool:
    """Whether one row can stand for both sides, as it can if the right's totals come first."""
    sides = [place.side for place in rolls.values() if place in alike]
    half = len(sides) // 2
    even = sides == ["right"] * half + ["left"] * half
    named = {place.side for place in alike}
    return "" in named or (even and len(named) == 2)


def _same(one: Body, other: Body) -> bool:
    """The file cannot say whether a tail is a limb, so the known plan decides."""

    def facts(body: Body) -> object:
        rules = {name: body.location(name) for name in body.parts}
        rules = {n: replace(row, cripple=0) if n == "tail" else row for n, row in rules.items()}
        rules = {n: replace(row, rolls=()) for n, row in rules.items()}
        return rules, [body.rolled(total) for total in _TOTALS]

    return facts(one) == facts(other)
