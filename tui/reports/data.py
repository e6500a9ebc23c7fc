"""The JSON that programs rely on. Keys may be added, but never removed or changed."""

from collections.abc import Sequence
from typing import Any

from rules.amounts import plain
from rules.character import budget
from rules.character.equipment import every_weapon
from rules.character.profile import Profile
from rules.character.traits import applied
from rules.gear import owning
from rules.gear.owning import STASH
from rules.gear.using import uses_left
from rules.log.rolled import Rolled
from rules.log.state import State
from rules.names import key
from rules.play import defences, status
from rules.play.answers import Exchange
from rules.play.clock import clock_json, effects_json
from rules.play.exchanges import addressed
from rules.seats.wording import called_for
from rules.sheet.kit import acts, on_them
from saves.campaign import Receipt


def roll_json(state: State, roll: Rolled) -> dict[str, Any]:
    return {
        "id": roll.who,
        "who": state.name(roll.who),
        "trait": roll.trait,
        "modifiers": [{"value": m.value, "label": m.label} for m in roll.modifiers],
        "target": roll.target,
        "dice": list(roll.dice) or None,
        "total": roll.total,
        "margin": roll.result.margin,
        "outcome": roll.outcome,
        "secret": roll.secret,
    }


def receipt_json(receipt: Receipt) -> dict[str, Any]:
    entry = receipt.entry
    rolls = [event for event in entry.events if isinstance(event, Rolled)]
    return {
        "session": entry.session,
        "entry": entry.number,
        "text": receipt.text,
        "rolls": [roll_json(receipt.state, roll) for roll in rolls],
    }


def _skills(who: Profile, spells: bool) -> dict[str, Any]:
    found, system = {}, who.book.system
    for _, skill in system.outline(who):
        if skill.spell == spells:
            level = who.level(skill)
            points = plain(system.skill_points(who, skill))
            found[skill.name] = {"points": points, "level": level.value if level else None}
    return found


def _gear(state: State, owner: str) -> dict[str, Any]:
    """A weapon that a sheet lists only as a weapon is left out, while it is simply at hand."""
    items, sheet = owning.items(state, owner), owning.sheet_of(state, owner)
    listed = {key(gear.name) for gear in sheet.gear}
    return {
        item.name: {
            "count": item.count,
            "stowed": not on_them(items, item),
            **({"inside": item.gear.inside} if item.gear.inside else {}),
            **({"uses": uses_left(item.gear)} if item.gear.uses else {}),
            **({"dropped": item.dropped} if item.dropped else {}),
            **({"broken": item.broken} if item.broken else {}),
        }
        for name, item in items.items()
        if item.count
        and (name in listed or not item.written or item.count > 1 or not acts(items, item))
    }


def _weapons(state: State, who: str) -> dict[str, Any]:
    profile, magazines, found = state.profile(who), owning.magazines(state, who), {}
    for weapon, item in every_weapon(profile.sheet, profile.items):
        if item is None or item.count:
            row: dict[str, Any] = {"at_hand": weapon in profile.weapons}
            if magazine := magazines.get(key(weapon.name)):
                row |= {"loaded": magazine.loaded, "shots": magazine.shots}
            found[weapon.name] = row
    return found


def character_json(state: State, who: str) -> dict[str, Any]:
    character, profile = state.characters[who], state.profile(who)
    account, allowed = character.account, budget.budget(profile)
    thrust, swing = profile.muscle()
    scores = [n for n, row in profile.attributes.items() if not row.pool and not row.derived]
    pools = {name: status.pool(state, who, name) for name in profile.pools}
    return {
        "id": who,
        "name": character.name,
        "kind": profile.sheet.kind,
        "sm": profile.sheet.sm,
        "body": profile.body.name,
        "presence": character.presence,
        "attributes": {name: plain(profile.exact(name)) for name in scores},
        "derived": {
            "speed": plain(profile.exact("SPEED")),
            "move": status.move(state, who),
            "dodge": defences.dodge(state, who),
            "thrust": str(thrust),
            "swing": str(swing),
            "basic_lift": plain(profile.lift(status.strength(state, who))),
            "load": plain(profile.load),
            "encumbrance": profile.encumbrance,
        },
        "money": plain(profile.money),
        "gear": _gear(state, who),
        "weapons": _weapons(state, who),
        "pools": {name: {"current": left, "max": most} for name, (left, most) in pools.items()},
        "conditions": status.conditions(state, who),
        "modifiers": [{"value": row.value, "label": row.name} for row in character.modifiers],
        "effects": effects_json(state, who),
        "traits": {
            name: {
                "points": plain(trait.points or 0),
                "level": trait.level,
                "applied": applied(profile, name),
            }
            for name, trait in profile.sheet.traits.items()
        },
        "skills": _skills(profile, spells=False),
        "spells": _skills(profile, spells=True),
        "hashes": {account.names[what]: count for what, count in account.hashes.items()},
        "cp": {
            "free": plain(account.free),
            "tied": {account.names[what]: plain(points) for what, points in account.tied.items()},
        },
        "build": {
            "spent": plain(budget.spent(profile)),
            "budget": None if allowed is None else plain(allowed),
            "earned": plain(account.earned),
        },
    }


def state_json(state: State, only: str = "", waiting: Sequence[Exchange] = ()) -> dict[str, Any]:
    fight = state.fight
    order = [fighter.who for fighter in fight.fighters] if fight else []
    return {
        "session": state.session,
        "title": state.title,
        "open": state.open,
        "characters": [
            character_json(state, w) for w in sorted(state.characters) if only in ("", w)
        ],
        "holds": [
            {"holder": hold.holder, "victim": hold.victim, "control": hold.control}
            for hold in state.holds
        ],
        "scene": [{"value": row.value, "label": row.name} for row in state.scene],
        "fight": fight and {"round": fight.round, "turn": fight.turn, "order": order},
        "stash": {"money": plain(owning.money(state, STASH)), "gear": _gear(state, STASH)},
        "clock": clock_json(state),
        "asked": [
            *({"who": x.who or None, "text": addressed(state, x)} for x in waiting),
            *({"who": call.who, "text": called_for(state, call)} for call in state.called),
        ],
    }
