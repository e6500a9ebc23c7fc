"""Traits, with GCS's features as bonuses that follow the trait's level."""

import re
from collections import defaultdict
from decimal import Decimal

from msgspec.structs import replace

from rules.amounts import ONE, ZERO
from rules.book.qualities import qualities_of
from rules.book.traits import UNARMED
from rules.names import family_of, key, listed
from rules.sheet.sheet import Trait
from saves.gcs.attributes import FRIGHT, Attributes
from saves.gcs.converter import Converter, title, unused
from saves.gcs.entries import plain_name
from saves.gcs.features import Feature, criterion, features_of, levels_of, names_skill
from saves.gcs.gear import give_bonuses
from saves.gcs.kinds import named
from saves.gcs.node import Node, enabled, walk
from saves.gcs.situations import is_general, situations_of

WEAPON_MASTER = "weapon master"
_HIDE = "natural DR"
_CONTROL = re.compile(r"\b(?:CR|[Ss]elf-[Cc]ontrol):? ?(\d{1,2})\b", re.ASCII)
_FIGHTING = ("melee combat", "ranged combat")
_DEFENCES = ("dodge", "parry", "block")
_LIMITED = {"striking_only": ["SST"], "lifting_only": ["LST"], "throwing_only": []}
# Fewer skills than this read better one by one than as a talent.
_TALENT = 3


def convert_traits(converter: Converter, attributes: Attributes) -> None:
    costs = converter.costs
    owned = defaultdict(list)
    for feature in converter.features:
        owned[feature.owner.where].append(feature)
    traits: dict[str, Trait] = {}
    for row in (*converter.traits, *converter.skills, *converter.spells):
        features = owned[row.where]
        effects = [(t, f) for f in features for t in _targets(converter, attributes, f)]
        bought = row.where in costs and (costs[row.where] or title(row) != "Natural Attacks")
        name, notes = named(row, row.where in converter.layered) if bought else (title(row), "")
        if bought or effects or any(f.row.has("situation") for f in features):
            # A skill or spell that gives a bonus is a trait at no cost, which `set` can take away.
            trait = _trait(converter, row, costs[row.where], notes) if bought else Trait(ZERO)
            name = unused(traits, _turned(converter, name), notes[:40])
            converter.names[row.where] = name
            trait = _parrying(converter, name, trait, features, effects)
            trait = _mastery(converter, name, trait, features)
            traits[name] = replace(
                trait, situations=situations_of(converter, name, trait, features)
            )
    if (fright := attributes.scores.get(FRIGHT)) and (levels := fright.row.number("adj")):
        traits[unused(traits, "Fright Check")] = Trait(fright.points, bonuses={"fright": levels})
    converter.update(traits=traits)
    for row in converter.equipment:
        _equip(converter, attributes, row)
    off = (row for row in walk(converter.file.rows("traits", "advantages")) if not enabled(row))
    converter.leave_out("traits that are switched off", map(title, off))


def _equip(converter: Converter, attributes: Attributes, row: Node) -> None:
    if features := features_of(row):
        bonuses = defaultdict[str, Decimal](Decimal)
        for feature in features:
            for target in _targets(converter, attributes, feature):
                bonuses[target] += Decimal(f"{feature.total:.4f}")
        situations = situations_of(converter, "gear", Trait(ZERO), features)
        if row.where in converter.items:
            give_bonuses(converter, row, Trait(bonuses=dict(bonuses), situations=situations))


def _turned(converter: Converter, name: str) -> str:
    """`Fit, Very` is Very Fit."""
    turned = " ".join(reversed(name.split(", ")))
    known = converter.book.traits.lists(turned) or qualities_of(turned, Trait()).gives
    return turned if name.count(", ") == 1 and "(" not in name and known else name


def mark_held(converter: Converter) -> None:
    """A trait that the sheet's size, DR or weapons already include says so."""
    traits = dict(converter.sheet.traits)
    for name in (converter.names[where] for where in converter.held & converter.names.keys()):
        usual = converter.book.traits.complete(name, Trait())[1]
        if not (usual.bonuses or usual.talent or usual.per_level.keys() - {_HIDE}):
            own = {what: n for what, n in traits[name].per_level.items() if what != _HIDE}
            traits[name] = replace(traits[name], counted=True, per_level=own)
    converter.update(traits=traits)


def _trait(converter: Converter, row: Node, points: Decimal, notes: str) -> Trait:
    levelled = row.flag("can_level") or row.number("levels") or row.number("points_per_level")
    said = _CONTROL.search(f"{title(row)} {row.notes}")
    number = row.whole("cr") or (int(said[1]) if said else 0)
    control = number if 3 <= number <= 18 else None
    trait = Trait(points, int(levels_of(row)) if levelled else None, control, notes=notes)
    trait = replace(trait, irresistible=row.whole("cr") == 1)
    usual = converter.book.traits.complete(title(row), replace(trait, self_control=None))[1]
    tags = {key(tag) for tag in row.tags}
    if control == usual.self_control:
        trait = replace(trait, self_control=None)
    if not usual.supernatural and (row.flag("supernatural") or "supernatural" in tags):
        trait = replace(trait, supernatural=points > 0)
    # Where disadvantages are worth nothing, the points alone cannot tell one from a free trait.
    if not points and not control and not usual.disadvantage:
        harmful = bool(tags & {"disadvantage", "quirk"})
        if harmful or not converter.book.settings.disadvantages_refund:
            trait = replace(trait, disadvantage=harmful)
    return trait


def _targets(converter: Converter, attributes: Attributes, feature: Feature) -> list[str]:
    """What the feature adds to, in the words of a sheet."""
    row = feature.row
    if feature.kind == "attribute_bonus":
        name = row.text("attribute").lower()
        if name in _DEFENCES or name == FRIGHT:
            return [name.removesuffix("_check")]
        whole = attributes.targets(name) or list(
            filter(None, [converter.book.ruleset.attribute(name)])
        )
        return _LIMITED.get(row.text("limitation"), whole) if name == "st" else whole
    if is_general(feature):
        return ["reaction"]
    if feature.kind == "spell_bonus":
        spells = [entry for entry in converter.entries if entry.spell]
        reached = [entry.name for entry in spells if feature.reaches_spell(entry.row)]
        narrow = row.text("match") in ("college_name", "spell_name")
        return ["spells"] if len(reached) == len(spells) and not narrow else reached
    if feature.kind != "skill_bonus" or feature.selection != "skills_with_name":
        return []
    return [
        name for name in _skills(converter, feature) if not converter.book.ruleset.attribute(name)
    ]


def _skills(converter: Converter, feature: Feature) -> list[str]:
    """A name from the catalogue also reaches the skill when it is untrained, or learnt later."""
    row, listing = feature.row, []
    family = criterion(row, "name")
    if criterion(row, "tags", "category").open and "(" not in family.qualifier:
        listing = list(filter(None, [plain_name(converter, row)]))
        if family.compare == "starts_with" and criterion(row, "specialization").open:
            known = converter.book.catalogue.names.values()
            listing = [name for name in known if "(" not in name and family.accepts(name)]
    own = [e.name for e in converter.entries if not e.spell and feature.reaches_skill(e.row)]
    tags = criterion(row, "tags", "category")
    if tags.compare in ("is", "contains") and family.open and criterion(row, "specialization").open:
        groups = (group for group in _FIGHTING if key(group) in converter.book.groups)
        listing = [group for group in groups if tags.accepts(group, listed=True)]
        find, reached = converter.book.catalogue.find, set(map(key, listing))
        own = [name for name in own if not ((skill := find(name)) and skill.labels & reached)]
    return listing + [
        name for name in own if name not in listing and family_of(name)[0] not in listing
    ]


def _parrying(
    converter: Converter,
    name: str,
    trait: Trait,
    features: list[Feature],
    effects: list[tuple[str, Feature]],
) -> Trait:
    """Enhanced Parry follows its skill to any weapon. GCS may only remind the player of it."""
    usual = converter.book.traits.complete(name, trait)[1]
    if "parry" not in usual.per_level or any(target == "parry" for target, _ in effects):
        return _with_effects(converter, name, trait, effects)
    own = [f for f in features if f.kind == "weapon_parry_bonus" and f.selection.endswith("skill")]
    if own and (skills := [plain_name(converter, feature.row) for feature in own]) and all(skills):
        covers = tuple(dict.fromkeys(filter(None, skills)))
        converter.features = [f for f in converter.features if not any(f is one for one in own)]
        trait = replace(trait, covers=usual.covers if UNARMED in usual.covers else covers)
        return _with_effects(converter, name, trait, [*effects, ("parry", own[0])])
    if usual.covers and not any(f.kind == "weapon_parry_bonus" for f in features):
        converter.reminded.append(name)
        return trait
    return _with_effects(converter, name, trait, effects)


def _with_effects(
    converter: Converter, name: str, trait: Trait, effects: list[tuple[str, Feature]]
) -> Trait:
    """The file's bonuses, stated only where they are not what the trait's name already gives."""
    usual = converter.book.traits.complete(name, trait)[1]
    flat, each = defaultdict[str, Decimal](Decimal), defaultdict[str, Decimal](Decimal)
    spelled: dict[str, str] = {}
    for target, feature in effects:
        target = spelled.setdefault(key(target), target)
        if trait.level is not None and feature.levels == trait.level:
            each[target] += feature.amount
        else:
            flat[target] += Decimal(f"{feature.total:.4f}")
    gifted = tuple(
        target for target, amount in each.items() if amount == ONE and converter.known(target)
    )
    talent: tuple[str, ...] = ()
    if len(gifted) >= _TALENT or (gifted and usual.talent):
        talent = () if set(map(key, gifted)) == set(map(key, usual.talent)) else gifted
        for target in gifted:
            del each[target]
    lacking = []
    recent = converter.book.traits.is_recent(name)
    for target in usual.bonuses | usual.per_level:
        if recent:
            # What the sheet states replaces the known bonus whole, so all of it is stated.
            if key(target) not in spelled:
                each[target] = ZERO
                lacking += [] if target == _HIDE else [target]
            continue
        known = usual.bonuses.get(target, ZERO), usual.per_level.get(target, ZERO)
        own = spelled.get(key(target), target)
        given = flat.pop(own, ZERO) + each.get(own, ZERO) * usual.levels
        per_level = each.pop(own, ZERO)
        # GCS has no word for the likes of knockdown, so the file's silence means nothing.
        spoken = target in (*_DEFENCES, "fright", "spells") or converter.known(target)
        if given == known[0] + known[1] * usual.levels or not (spoken or given):
            continue
        lacking += [] if given else [target]
        if (rest := given - per_level * usual.levels) != known[0]:
            flat[target] = rest
        if per_level != known[1]:
            each[target] = per_level
    if lacking:
        converter.notes.append(f"{name} adds nothing to {listed(lacking)}, as in the file.")
    return replace(trait, bonuses=dict(flat), per_level=dict(each), talent=talent)


def _mastery(converter: Converter, name: str, trait: Trait, features: list[Feature]) -> Trait:
    """Weapon Master's damage is a rule here, so the file only says which skills it covers."""
    if WEAPON_MASTER not in converter.book.traits.complete(name, trait)[1].bonuses:
        return trait
    tests = [f.row for f in features if f.kind == "weapon_bonus" and f.selection.endswith("skill")]
    skills = (entry for entry in converter.entries if not entry.spell)
    if covers := tuple(e.name for e in skills if any(names_skill(t, e.row) for t in tests)):
        return replace(trait, covers=covers)
    converter.notes.append(f"{name} names no skill in the file, so it adds no damage by training.")
    return replace(trait, bonuses=trait.bonuses | {WEAPON_MASTER: ZERO})
