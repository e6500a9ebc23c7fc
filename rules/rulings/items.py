"""`set WHO gear ITEM`: any key of something that they have."""

from rules.character.packing import checked_item
from rules.gear.events import GearAmended
from rules.gear.phrases import their_item
from rules.gear.wielding import note_totals
from rules.language.tail import expect
from rules.language.words import Words
from rules.play.play import Play
from rules.rulings.inner import keys_and_table
from rules.rulings.values import settable
from rules.sheet.inner import inner_tables
from rules.sheet.sheet import Gear


def set_item(words: Words, play: Play, who: str) -> None:
    expect(words, [*settable(Gear), *inner_tables(Gear)])
    item = their_item(words, play.state, who)
    keys, inner = keys_and_table(words, play.state, who, "gear", item.name)
    if not (keys or inner):
        words.missing("a key and its value, such as `bonuses Stealth +1`")
    words.end()
    event = GearAmended(who, item.name, keys, inner)
    # Its refusal comes in a file's words, and what is logged is in the rules' spelling.
    checked = checked_item(play.profile(who), event.made_of(item.gear))
    if keys.get("pool"):
        event = GearAmended(who, item.name, keys | {"pool": checked.pool}, inner)
    play.log(event)
    note_totals(play, who)
