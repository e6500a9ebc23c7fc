"""Dropping and breaking a weapon, which stops it acting."""

from rules.character.equipment import LIFTS, encumbrance_of, every_weapon
from rules.errors import Refusal
from rules.gear.events import GearPlaced, Place
from rules.language.matching import Name, Names
from rules.language.phrases import typed_name
from rules.language.words import Words
from rules.log.state import State
from rules.names import key
from rules.play.play import Play
from rules.sheet.kit import Item


def item_for(state: State, who: str, weapon: str) -> Item | None:
    """The thing that a weapon is a use of. A fist, a claw or a spell has none."""
    profile = state.profile(who)
    rows = every_weapon(profile.sheet, profile.items)
    return next((item for one, item in rows if key(one.name) == key(weapon)), None)


def why_not_at_hand(state: State, who: str, weapon: str) -> str:
    """For a weapon that they cannot attack with, though they know it."""
    if (item := item_for(state, who, weapon)) is None:
        return ""
    whose = f"{state.name(who)}'s {item.name}"
    if not item.count:
        return f"{state.name(who)} no longer has {item.name}."
    if item.broken == item.count:
        return f"{whose} is broken. `mend` repairs it."
    return f"{whose} is {'not at hand' if item.ready else 'on the ground'}. `carry` takes it up."


def require_at_hand(words: Words, state: State, who: str, at_hand: Names) -> None:
    """Say what has become of the weapon at the cursor, if it is theirs but cannot be used."""
    if not words.knows(at_hand):
        profile = state.profile(who)
        rows = every_weapon(profile.sheet, profile.items)
        every = Names(Name(x.name, x.name) for x, _ in rows)
        for match in words.matches(every):
            raise Refusal(why_not_at_hand(state, who, match.name.value))
        plain = Names(Name(x.name, x.name) for x in profile.items.values() if x.count)
        for match in words.matches(plain):
            name = match.name.value
            if all(item is None or item.name != name for _, item in rows):
                raise Refusal(
                    f'{name} is no weapon until the GM types `set {typed_name(who)} weapon "{name}"'
                    " skill SKILL damage DAMAGE`, and `thrown yes` if it is thrown."
                )


def _place(play: Play, who: str, weapon: str, place: Place) -> bool:
    item = item_for(play.state, who, weapon) or play.profile(who).items.get(key(weapon))
    if item is None or not item.ready:
        return False
    play.log(GearPlaced(who, item.name, place))
    return True


def drop(play: Play, who: str, weapon: str) -> bool:
    """It lies there until `carry`. False for what cannot be dropped, such as a fist."""
    return _place(play, who, weapon, "dropped")


def shatter(play: Play, who: str, weapon: str) -> bool:
    """It is useless until `mend`. False for what cannot be broken."""
    return _place(play, who, weapon, "broken")


def note_totals(play: Play, *people: str) -> None:
    """Say so where gear has just changed, and a total that the sheet states has not."""
    for who in dict.fromkeys(filter(play.start.characters.get, people)):
        was, now = play.start.profile(who), play.profile(who)
        follows = [encumbrance_of(p.load, p.lift(p.score("LST"))) for p in (was, now)]
        if follows[0] != follows[1] != now.encumbrance:
            play.say(
                f"{now.name}'s encumbrance stays as stated. It follows the load after "
                f"`set {typed_name(who)} encumbrance usual`",
                who,
            )
        changed = (part for part in now.body.names if was.layers(part) != now.layers(part))
        stated = (now.sheet.dr.get(now.armour_place(part)) for part in changed)
        if any(armour and not armour.under for armour in stated):
            play.say(f"{now.name}'s DR stays as stated, since that is the total", who)
        if now.load > LIFTS[-1] * now.lift(now.score("LST")) >= was.load:
            play.say(f"That is more than {now.name} can carry and still walk", who)
