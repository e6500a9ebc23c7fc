"""DR at each location: GCS's totals less what gear gives, with what traits say of their kind."""

import re
from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.book.bodies import TORSO, Body
from rules.names import key, listed, words_of
from rules.sheet.sheet import Armour
from saves.gcs.body import Place, places
from saves.gcs.converter import Converter, title
from saves.gcs.features import Feature, features_of, levels_of
from saves.gcs.gear import amend
from saves.gcs.kinds import hide_kinds, is_hide, wordings
from saves.gcs.node import Node

_TYPES = {
    "crushing": "cr", "cutting": "cut", "impaling": "imp", "piercing": "pi", "burning": "burn",
    "corrosion": "cor", "fatigue": "fat", "toxic": "tox", "fire": "burn", "heat": "burn",
    "acid": "cor", "poison": "tox",
}  # fmt: skip
_TYPES |= {short: short for short in _TYPES.values()}
_LIMITED = re.compile(r"\blimited\b|\b(?:only )?(?:vs|versus|against)\b", re.IGNORECASE)
_PARTLY = {"only", "partial", "accessibility", "directional", "requires"}
_FILLER = {"and", "or", "attacks", "damage", "only", "common", "very", "occasional", "rare"}


class Layer(Struct, frozen=True):
    """One Damage Resistance trait. `against` is what it is limited to, in the file's words."""

    row: Node
    features: list[Feature]
    against: list[str]
    kinds: dict[str, Any]
    # Its levels, where GCS has no feature for it and so has not counted it.
    unsaved: int = 0

    def at(self, place: Place) -> int:
        if not self.features:
            eyes = re.search("includes eyes|force field", " ".join(wordings(self.row)).lower())
            return self.unsaved if place.kind != "eye" or eyes else 0
        return _given(self.features, place)["all"]


def _given(features: list[Feature], place: Place) -> Counter[str]:
    found = Counter[str]()
    for feature in features:
        where = set(map(str.lower, feature.row.texts("locations", "location")))
        if {"all", place.row.text("id").lower()} & where:
            found[key(feature.row.text("specialization")) or "all"] += int(feature.total)
    return found


def saved_dr(place: Place) -> dict[str, int] | None:
    """By damage type. Each type's figure is added to that for `all`."""
    calc = place.row.calc
    if isinstance(calc.data.get("dr"), dict):
        return {key(kind): calc.table("dr").whole(kind) for kind in calc.table("dr").data}
    return {"all": calc.whole("dr")} if calc.has("dr") else None


def _dr_features(features: list[Feature]) -> list[Feature]:
    """One that names no location is for wherever its item already gives DR."""
    found = [feature for feature in features if feature.kind == "dr_bonus"]
    for number, feature in enumerate(found):
        if not feature.row.texts("locations", "location") and feature.owner.has("description"):
            same = (f.row for f in found if f.owner.where == feature.owner.where)
            where = [name for row in same for name in row.texts("locations", "location")]
            found[number] = replace(feature, row=Node(feature.row.data | {"locations": where}))
    return found


def _layer(converter: Converter, row: Node, in_table: bool) -> Layer:
    features = [f for f in converter.of_kind("dr_bonus") if f.owner.where == row.where]
    # A modifier's notes quote the rules, so only those of a limitation say what it is against.
    limits = (text for text in wordings(row) if _LIMITED.match(text))
    said = " ".join(_LIMITED.sub(" ", text) for text in limits)
    against = [word for word in dict.fromkeys(words_of(said)) if word not in _FILLER]
    partly = _PARTLY.intersection(words_of(" ".join(wordings(row))))
    skipped = features or (partly and partly != {"only"} if against else partly or in_table)
    if not (features or against or partly) and in_table:
        converter.held.add(row.where)
    return Layer(row, features, against, hide_kinds(row), 0 if skipped else int(levels_of(row)))


def convert_armour(converter: Converter) -> None:
    found, features = places(converter), _dr_features(converter.features)
    body = converter.profile().body
    in_table = any(place.kind == TORSO and place.row.whole("dr_bonus") for place in found)
    rows = (row for row in converter.traits if is_hide(row) and not row.container)
    layers = [_layer(converter, row, in_table) for row in rows]
    worn: dict[str, Armour] = {}
    of_gear = [feature for feature in features if feature.owner.where in converter.items]
    strange, twice, unplaced = list[str](), list[str](), list[str]()
    for place in found:
        dr = Counter(saved_dr(place) or _given(features, place))
        dr["all"] += 0 if saved_dr(place) else place.row.whole("dr_bonus")
        for layer in layers:
            amount = layer.at(place)
            dr["all"] += (0 if layer.features else amount) - (amount if layer.against else 0)
            dr.update(dict.fromkeys({_TYPES.get(word, word) for word in layer.against}, amount))
        strange += [kind for kind in dr if dr[kind] and kind != "all" and not _types(kind)]
        if part := next((n for n in (place.sided, place.name) if n in body.names), None):
            dr.subtract(_given(of_gear, place))
            armour = _armour(dr, body.location(part).dr)
            armour = _of_kind(converter, armour, layers, place)
            if _given(of_gear, place)["all"]:
                for layer in (one for one in layers if one.kinds and one.at(place) > 0):
                    converter.layered.setdefault(layer.row.where, []).append(place.name)
            twice += [] if worn.setdefault(part, armour) == armour else [part]
        elif dr["all"]:
            unplaced.append(place.name)
    if TORSO not in worn and converter.sheet.body:
        # Blows that are aimed at nothing must land on something.
        easiest = max(worn, key=lambda part: body.location(part).to_hit)
        worn[TORSO] = worn[easiest]
    under = bool(converter.sheet.gear)
    converter.update(dr={p: replace(x, under=under) for p, x in _shortest(body, worn).items()})
    for item in converter.equipment:
        _cover(converter, body, item, found)
    converter.hold(f for f in features if not is_hide(f.owner) and _reaches_anything(f, found))
    for layer in layers:
        _account_for(converter, layer, found)
    converter.leave_out("DR against", strange)
    converter.leave_out("a second, different DR for", twice)
    converter.leave_out("DR at locations that Hashmark lacks", unplaced)


def _cover(converter: Converter, body: Body, item: Node, found: list[Place]) -> None:
    """The DR that one piece of equipment gives while it is worn."""
    if features := _dr_features(features_of(item)):
        flexible, given = "flexible" in words_of(item.notes), dict[str, Armour]()
        for place in found:
            if part := next((n for n in (place.sided, place.name) if n in body.names), None):
                armour = _armour(_given(features, place), 0)
                given.setdefault(part, replace(armour, flexible=flexible and armour != Armour()))
        amend(converter, item, dr=_shortest(body, given))


def _types(said: str) -> set[str]:
    return {_TYPES[word] for word in words_of(said) if word in _TYPES}


def _armour(dr: Counter[str], own: int) -> Armour:
    """`own` is the location's DR by the rules here, such as the skull's 2."""
    every, adds = dr["all"] - own, Counter[str]()
    for said, add in dr.items():
        adds.update(dict.fromkeys(_types(said), add))
    by_type: dict[str, Any] = {kind: max(0, every + add) for kind, add in adds.items() if add}
    return Armour(max(0, every), **by_type)


def _of_kind(converter: Converter, armour: Armour, layers: list[Layer], place: Place) -> Armour:
    """A location has one kind of DR, so it takes a kind only if all of its DR is of that kind."""
    present = [layer for layer in layers if layer.at(place) > 0 and not layer.against]
    for layer in present:
        for kind, value in layer.kinds.items():
            if sum(one.at(place) for one in present if one.kinds.get(kind) == value) >= armour.all:
                armour = replace(armour, **{kind: value}) if armour.all else armour
            else:
                converter.layered.setdefault(layer.row.where, []).append(place.name)
    return armour


def _reaches_anything(feature: Feature, found: list[Place]) -> bool:
    given = (_given([feature], place).items() for place in found)
    return any(n and (kind == "all" or _types(kind)) for items in given for kind, n in items)


def _account_for(converter: Converter, layer: Layer, found: list[Place]) -> None:
    name = f"{title(layer.row)} {int(levels_of(layer.row)) or ''}".strip()
    general = any(layer.at(place) for place in found)
    if layer.against:
        types = sorted(_types(" ".join(layer.against)))
        if general:
            now = f"counts against {listed(types, 'and')} alone" if types else "is not counted"
            was = ", though GCS counts it against everything" if layer.features else ""
            converter.notes.append(
                f"{name} is limited to {' '.join(layer.against)}, so it {now}{was}."
            )
        general = general and bool(types)
    elif general and layer.unsaved:
        converter.notes.append(f"{name} is added, though GCS's totals lack it.")
    narrow = (f for f in layer.features if key(f.row.text("specialization")) not in ("", "all"))
    if general or any(_reaches_anything(feature, found) for feature in narrow):
        converter.held.add(layer.row.where)
    if where := list(dict.fromkeys(converter.layered.get(layer.row.where, ()))):
        kinds = listed((kind.replace("_", " ") for kind in layer.kinds), "and")
        converter.notes.append(
            f"{name} is {kinds}, but is one total with other DR at {listed(where, 'and', most=4)}. "
            "It counts as ordinary DR there."
        )


def _shortest(body: Body, worn: dict[str, Armour]) -> dict[str, Armour]:
    """The commonest DR as `all`, then each location that differs from its fallback."""
    for name in body.parts:
        left, right = worn.get(f"left {name}"), worn.get(f"right {name}")
        if left is not None and left == right:
            del worn[f"left {name}"], worn[f"right {name}"]
            worn[name] = left
    usual = next((armour for armour, _ in Counter(worn.values()).most_common(1)), Armour())
    dr = {"all": usual} if usual != Armour() else {}
    # Those that others fall back on come first.
    order = sorted(body.names, key=lambda part: len(set(body.covering(part))))
    for part in filter(worn.__contains__, order):
        if worn[part] != next((dr[place] for place in body.covering(part) if place in dr), usual):
            dr[part] = worn[part]
    return dr
