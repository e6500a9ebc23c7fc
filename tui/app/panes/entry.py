"""One entry of the log, opened: every die, and the ways to mend it."""

from functools import partial

from msgspec.structs import replace

from rules.language.phrases import typed_name
from rules.log.drawn import Drawn
from rules.log.rolled import Rolled, Thrown
from rules.sessions.events import Noted
from rules.views.narration import sentences
from rules.views.view import SessionView
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.panes import pickers
from tui.app.panes.picks import bracket_items
from tui.app.scene import Now


def entry_menu(now: Now, session: SessionView, place: int, roll: int) -> Menu:
    """`roll` is the one to mend, counted from 1. Players have only the story."""
    if (night := session.log) is None:
        told = sentences(session.rows(place))
        return Menu("Entry", lambda room: [x for line in told for x in prose(line, room)])
    entry, verdict = night.entries[place], night.verdict(night.entries[place])
    dice = [event for event in night.effect(entry) if isinstance(event, Rolled | Thrown)]
    ref = f"{entry.ref}.{roll}" if roll and len(dice) > 1 else str(entry.ref)

    def choice(label: str, item: Item) -> Item:
        return replace(item, line=((label, "plain"),))

    def fix(words: str) -> Item:
        return Item((), f"fix {ref} {words}")

    def aim(foe: str) -> Item:
        return fix(f"vs {typed_name(foe)}")

    def actions() -> list[Item]:
        if verdict.undone_by:
            return [choice("Bring it back", Item((), f"undo {verdict.undone_by}"))]
        found = [choice("Undo it", Item((), f"undo {entry.ref}"))]
        if verdict.fix:
            found.append(choice("Undo its fix", Item((), f"undo {verdict.fix.ref}")))
        if any(event.secret for event in night.effect(entry)):
            found.append(choice("Reveal it to the players", Item((), f"reveal {entry.ref}")))
        if not dice or (len(dice) > 1 and not roll):
            return found
        one = dice[max(0, roll - 1)]
        if isinstance(one, Rolled):
            skills = Item((), opens=lambda: pickers.traits(now, one.who, fix))
            people = Item((), opens=lambda: pickers.people(now, "Whose roll?", fix, but=one.who))
            found.append(choice("Fix the modifiers…", Item((), fill=f"fix {ref} ")))
            found += [choice("Fix the skill…", skills), choice("Fix the character…", people)]
        if isinstance(one, Rolled) and one.action in ("attacks", "grabs"):
            foes = Item((), opens=lambda: pickers.people(now, "Against whom?", aim, but=one.who))
            found.append(choice("Fix the target…", foes))
            found.append(choice("Fix the hit location…", Item((), fill=f"fix {ref} @")))
        found.append(choice("Fix the dice…", Item((), fill=f"fix {ref} =")))
        return [*found, choice("Reroll, as for Luck", Item((), f"reroll {ref}"))]

    def story(room: Room) -> list[Item]:
        rows, found = session.rows(place), list[Item]()
        for row in [row for row in rows if row.tone != "struck"] or rows:
            first, *more = prose(row.sentence, room) if row.sentence else [None]
            if first and row.roll and len(dice) > 1 and now().live and not roll:
                first = replace(first, opens=partial(entry_menu, now, session, place, row.roll))
            found += filter(None, [first, *more])
        return found

    def sources(room: Room) -> list[Item]:
        found = []
        for event in (event for event in dice if isinstance(event, Rolled)):
            source = "the table's dice" if event.typed else "the app's dice"
            faces = f": {', '.join(map(str, event.dice))}" if event.dice else ""
            told = f"{event.trait}: {event.total} against {event.target}, {source}{faces}"
            found += prose(told, room, "quiet")
        return found

    def items(room: Room) -> list[Item]:
        when = f"{entry.at.astimezone():%Y-%m-%d %H:%M}" if entry.at else ""
        typed = prose(f"{entry.by} typed, {when}: {entry.line}", room, "quiet")
        mending = [*actions(), say("")] if now().live else []
        notes = (x.text for x in night.effect(entry) if isinstance(x, Noted | Drawn))
        if now().live and (picks := bracket_items(now, notes, room)):
            mending = [*picks, say(""), *mending]
        if len(dice) > 1 and not roll:
            return [*typed, *story(room), say(""), *mending, *sources(room)]
        return [*mending, *typed, *story(room), *sources(room)]

    return Menu(f"Entry {ref}", items)
