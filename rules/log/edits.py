"""What the files say that the log does not yet, as the events that bring it up to date."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec import Struct

from rules.book.catalogue import Skill
from rules.book.rulebook import rulebook
from rules.book.settings import Setup
from rules.character.profile import profile_of
from rules.log.entries import Entry, people
from rules.log.event import FORMAT, Event, fold
from rules.log.files import SetupRead, SheetRead, SkillsRead
from rules.log.history import History
from rules.log.state import State
from rules.sheet.sheet import Sheet


class Files(Struct, frozen=True):
    """campaign.toml and the sheets, as they are now."""

    setup: Setup
    sheets: Mapping[str, Sheet]
    first_session: int = 1


def edits(logged: State, files: Files, used: Collection[str] | None = None) -> list[Event]:
    """With `used`, an NPC is left out until the log or these ids need them."""
    events: list[Event] = [] if logged.setup == files.setup else [SetupRead(FORMAT, files.setup)]
    for who, sheet in files.sheets.items():
        known = logged.characters.get(who)
        wanted = used is None or known or sheet.kind == "pc" or who in used
        if wanted and not (known and known.build.joined == sheet):
            events.append(SheetRead(who, sheet))
    return events + new_skills(fold(logged, events), logged, files.setup)


def with_edits(history: History, files: Files) -> History:
    """The log as the next commit will bring it up to date."""
    if not (events := tuple(edits(history.state, files))):
        return history
    session = history.sessions[-1] if history.sessions else files.first_session
    return History(history.archive, extra=[Entry(session, 0, events)])


def new_skills(state: State, logged: State, setup: Setup) -> list[Event]:
    """The catalogue entries that `state` uses and `logged` lacks, or has in an older form."""
    today = rulebook(setup)
    names = {skill.name for skill in logged.skills.values()}
    for character in state.characters.values():
        who = profile_of(today, character.build)
        if "uses" not in who.memo:
            weapons = (
                name for w in (*who.sheet.weapons, *who.weapons) for name in (w.skill, *w.defaults)
            )
            own = [*who.skills.values(), *filter(None, map(who.skill, weapons))]
            kin = (other for skill in own for other in today.system.relatives(who, skill))
            who.memo["uses"] = {skill.name for skill in (*own, *kin) if not skill.spell}
        names |= who.memo["uses"]
    found: Iterable[Skill] = filter(None, map(today.catalogue.find, sorted(names)))
    changed = tuple({s.id: s for s in found if logged.skills.get(s.id) != s}.values())
    return [SkillsRead(changed)] if changed else []


def edits_ahead(events: Sequence[Event], after: State, logged: State, files: Files) -> list[Event]:
    """The edits to log ahead of an entry. `after` is the table once its events have happened."""
    used = set(people(events))
    ahead = edits(logged, files, used)
    if any(event.ALTERS_SHEET for event in events):
        present = {who: c for who, c in after.characters.items() if who in used}
        ahead += new_skills(State(characters=present), fold(logged, ahead), files.setup)
    return ahead
