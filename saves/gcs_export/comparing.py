"""What GCS will show otherwise than Hashmark does."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.amounts import plain
from rules.character.weapons import Arm, arms
from rules.names import key
from saves.gcs.armour import saved_dr
from saves.gcs.body import places
from saves.gcs.damage import saved_damage
from saves.gcs.node import Node
from saves.gcs.weapons import defence
from saves.gcs_export.draft import Draft
from saves.gcs_export.reckoning import Reckoning, Sums
from saves.gcs_export.rows import every_row

# What it is, its figure here, and its figure in GCS.
Figure = tuple[str, object, object]


def _percent(target: int, die: str) -> object:
    return target if die == "3d" else f"{target}%"


def _levels(draft: Draft) -> Iterator[Figure]:
    now = draft.now
    for skill in now.skills.values():
        level = now.level(skill)
        here = (
            _percent(*now.book.system.roll(skill, level.value))
            if level and level.value > 0
            else None
        )
        yield skill.name, here, Node(draft.skills[skill.id]).saved_level


def _weapon(arm: Arm, row: Node) -> Iterator[Figure]:
    if arm.ability and arm.level is not None:
        yield (
            f"{arm.name} to hit",
            _percent(max(0, arm.level), arm.ability.die),
            row.saved_level or 0,
        )
    for name, score in (("Parry", arm.parry), ("Block", arm.block)):
        if score is not None:
            yield f"{arm.name} {name}", score, defence(row.calc.text(name.lower()))
    if arm.damage and (saved := saved_damage(row)):
        yield f"{arm.name} damage", arm.damage.dice, saved.dice


def figures(draft: Draft, there: Reckoning) -> Iterator[Figure]:
    now, gcs, sums = draft.now, there.who, Sums(draft.file)
    for name, own in draft.ids.items():
        if (score := sums.scores.get(own.lower())) and score.saved is not None:
            # GCS adds a bonus to a part of ST only when it comes to use it.
            shown = gcs.score(name) if now.attributes[name].part else score.saved
            exact = now.attributes[name].step != 1
            yield name, plain(now.exact(name) if exact else now.score(name)), plain(shown)
    yield from _levels(draft)
    calc = Node(draft.file).calc
    for name, dice in zip(("Thrust", "Swing"), now.muscle(), strict=True):
        yield name, str(dice), calc.text(name.lower())
    ours, theirs = (f"{plain(who.lift(who.score('LST')))} lb" for who in (now, gcs))
    yield "Basic Lift", ours, theirs
    yield "Encumbrance level", now.encumbrance, gcs.encumbrance
    yield "Dodge", now.dodge + now.db, gcs.dodge + there.db
    weapons = (one for row in every_row(draft.file) for one in row.get("weapons") or ())
    rows = {key(draft.names.get(one["id"], one.get("usage") or "")): Node(one) for one in weapons}
    for arm in arms(now):
        if row := rows.get(key(arm.name)):
            yield from _weapon(_with_db(arm, now.db), row)
    for place in places(sums.converter):
        if (saved := saved_dr(place)) and (part := now.body.find(place.sided)):
            here = now.armour(part).all + now.body.location(part).dr + now.bonus("dr")
            yield f"DR at the {part}", here, saved.get("all", 0)


def _with_db(arm: Arm, db: int) -> Arm:
    """GCS's defences take in a shield's bonus."""
    return replace(arm, parry=arm.parry and arm.parry + db, block=arm.block and arm.block + db)


def differences(found: list[Figure]) -> list[str]:
    def shown(figure: object) -> object:
        return "none" if figure is None else figure

    unlike = dict.fromkeys(figure for figure in found if figure[1] != figure[2])
    lines = [f"  {name}: {shown(here)} here, {shown(there)} in GCS" for name, here, there in unlike]
    if not lines:
        return [f"GCS should work out the same for all {len(found)} figures that were compared."]
    return [f"GCS will work out {len(lines)} of {len(found)} figures differently:", *lines]
