"""Characters under any ruleset, written as their files would be."""

from decimal import Decimal

import rtoml

from rules.book.rulebook import rulebook
from rules.character.profile import Profile, profile_of
from rules.character.reading import read_setup, read_sheet
from rules.log.event import FORMAT, fold
from rules.log.files import SetupRead, SheetRead
from rules.log.state import State
from rules.play.answers import Given, Resolved
from rules.play.play import Play
from rules.points.events import Awarded
from rules.sessions.events import Started


def built(rules: str, sheet: str = "", campaign: str = "") -> Profile:
    tables = rtoml.loads(campaign)
    setup = read_setup("Test", rules, *map(tables.get, ("settings", "skills", "talents")))
    book = rulebook(setup)
    return profile_of(book, read_sheet(book, {"name": "Ada"} | rtoml.loads(sheet)))


def level(who: Profile, name: str) -> int | None:
    found = who.level(who.skill(name))
    return found and found.value


def seated(who: Profile, points: int = 0) -> Play:
    """A command in progress for `ada`, in which any die that is not typed is an error."""
    events = [SetupRead(FORMAT, who.book.setup), SheetRead("ada", who.sheet), Started(1)]
    return Play(fold(State(), [*events, Awarded("ada", Decimal(points))]), roller=None)


def typed(play: Play, *totals: int) -> Play:
    """The next command, with these dice."""
    following = Play(play.state, roller=None)
    following.resolved = Resolved({})
    following.supply(map(Given, totals))
    return following
