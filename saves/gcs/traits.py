"""Traits, with GCS's features as bonuses that follow the trait's level."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from math import ceil

from msgspec.structs import replace

from rules.amounts import ONE, ZERO
from rules.names import family_of, key, listed
from rules.sheet.sheet import Trait
from saves.gcs.attributes import FRIGHT, Attributes
from saves.gcs.converter import Converter, qualified, remarks, title, unused
from saves.gcs.entries import plain_name
from saves.gcs.features import Feature, criterion, levels_of, names_skill
from saves.gcs.node import Node, enabled, walk

WEAPON_MASTER = "weapon master"
_DEFENCES = ("dodge", "parry", "block")
_LIMITED = {"striking_only": ["SST"], "lifting_only": ["LST"], "throwing_only": []}
# Fewer skills than this read better one by one than as a talent.
_TALENT = 3


def trait_costs(rows: list[Node]) -> Iterator[tuple[Node, Decimal]]:
    """Each enabled trait's points. Alternative abilities pay a fifth, but for the dearest."""
    for row in filter(enabled, rows):
        if not row.container:
            listed_cost = row.number("base_points") + row.number("points_per_level") * levels_of(
                row
            )
            yield row, row.calc.number("points") if row.calc.data else round(listed_cost, 4)
            continue
        groups = [list(trait_costs([child])) for child in row.rows("children")]
        dearest = max(groups, key=lambda group: sum(cost for _, cost in group), default=None)
        for group in groups:
            full = group is dearest or row.text("container_type") != "alternative_abilities"
            yield from ((leaf, cost if full else Decimal(ceil(cost / 5))) for leaf, cost in group)


def convert_traits(converter: Converter, attributes: Attributes) -> None:
    costs = {
        row.where: cost for row, cost in trait_costs(converter.file.rows("traits", "advantages"))
    }
    owned = defaultdict(list)
    for feature in converter.features:
        owned[feature.owner.where].append(feature)
    traits: dict[str, Trait] = {}
    for row in (*converter.traits, *converter.gear, *converter.skills, *converter.spells):
        effects = [(t, f) for f in owned[row.where] for t in _targets(converter, attributes, f)]
        bought = row.where in costs and (costs[row.where] or title(row) != "Natural Attacks")
        if bought or effects:
            # Gear that gives a bonus is a trait at no cost, which `set` can take away.
            trait = _trait(converter, row, costs[row.where]) if bought else Trait(ZERO)
            name = unused(traits, title(row), trait.notes[:40])
            trait = _with_effects(converter, name, trait, effects)
            traits[name] = _mastery(converter, name, trait, owned[row.where])
    if (fright := attributes.scores.get(FRIGHT)) and (levels := fright.row.number("adj")):
        traits[unused(traits, "Fright Check")] = Trait(fright.points, bonuses={"fright": levels})
    converter.update(traits=traits)
    off = (row for row in walk(converter.file.rows("traits", "advantages")) if not enabled(row))
    converter.leave_out("traits that are switched off", map(title, off))
    reminders = (*converter.of_kind("conditional_modifier"), *converter.of_kind("reaction_bonus"))
    plain = (
        f.owner for f in reminders if not _is_general(f) and not _known(converter, title(f.owner))
    )
    converter.leave_out("modifiers that depend on the situation, from", map(title, plain))


def _known(converter: Converter, name: str) -> bool:
    usual = converter.book.traits.complete(name, Trait())[1]
    return bool(usual.bonuses or usual.per_level)


def _trait(converter: Converter, row: Node, points: Decimal) -> Trait:
    levelled = row.flag("can_level") or row.number("levels") or row.number("points_per_level")
    modifiers = (m for m in walk(row.rows("modifiers"), enabled) if not m.container)
    notes = remarks(
        row.notes, *(qualified(title(m), m.notes) for m in modifiers), row.text("userdesc")
    )
    control = row.whole("cr") if 3 <= row.whole("cr") <= 18 else None
    trait = Trait(points, int(levels_of(row)) if levelled else None, control, notes=notes)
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
    if _is_general(feature):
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
    row, named = feature.row, []
    family = criterion(row, "name")
    if criterion(row, "tags", "category").open and "(" not in family.qualifier:
        named = list(filter(None, [plain_name(converter, row)]))
        if family.compare == "starts_with" and criterion(row, "specialization").open:
            known = converter.book.catalogue.names.values()
            named = [name for name in known if "(" not in name and family.accepts(name)]
    own = (e.name for e in converter.entries if not e.spell and feature.reaches_skill(e.row))
    return named + [name for name in own if name not in named and family_of(name)[0] not in named]


def _is_general(feature: Feature) -> bool:
    return feature.kind == "reaction_bonus" and key(feature.row.text("situation")) == "from-others"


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
    for target in usual.bonuses | usual.per_level:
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
