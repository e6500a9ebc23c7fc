"""An open campaign: the state that its files fold to, and the one way to add to them."""

import os
import pwd
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from rules import interpreter
from rules.book.rulebook import Rulebook, rulebook
from rules.dice import Roller
from rules.errors import Refusal
from rules.interpreter import Preview, Procedure
from rules.log.edits import Files, edits, edits_ahead
from rules.log.entries import Entry, stamped
from rules.log.event import Event, Ref, fold
from rules.log.history import History, seen_at
from rules.log.state import State
from rules.names import printable
from rules.play.answers import Answers, Exchange, Question
from rules.play.play import Manner, Play
from rules.seats.users import seat_of
from rules.sessions.events import Started
from rules.sessions.numbering import next_session
from rules.sheet.sheet import Sheet
from saves.disk import BadFile, Overtaken, stamp_of
from saves.doubts import bought_twice, doubts
from saves.freshness import Freshness
from saves.garbage import seldom_collected
from saves.library.folder import FolderLibrary
from saves.locking import locked, require_folder
from saves.log import Log, Progress
from saves.private import Private
from saves.recent import Recent
from saves.session_file import render
from saves.sheets import CAMPAIGN_FILE, Sheets
from saves.shelf import FileShelf
from saves.waiting import Waiting

# How often a commit starts again because an editor saved the file under it.
_TRIES = 5
# For players, in place of a reason that could name a path or quote a secret.
UNAVAILABLE = "The campaign's files need the GM's attention; `hashmark check` will say why."


class Receipt(Struct, frozen=True):
    """An entry that is safely on disk. `state` is the table after it."""

    entry: Entry
    text: str
    state: State


class NoCampaign(Refusal):
    """The folder has no campaign.toml."""


def require_campaign(folder: Path) -> None:
    if not os.path.lexists(folder / CAMPAIGN_FILE):
        if os.path.isdir(folder) and not os.access(folder, os.R_OK | os.X_OK):
            raise Refusal(f"You have no permission to read {folder}.")
        raise NoCampaign(
            f"There is no {CAMPAIGN_FILE} in {folder}. Name a campaign with -C DIR, "
            "make one with `hashmark new DIR`, or try `hashmark demo`."
        )


def unix_user() -> str:
    try:
        return printable(pwd.getpwuid(os.geteuid()).pw_name)
    except KeyError:
        return str(os.geteuid())


def _fair_die(sides: int) -> int:
    return random.SystemRandom().randint(1, sides)


class Campaign:
    """`state` is the log with every correction, and then whatever the files have changed since."""

    def __init__(self, folder: Path, cache: bool, progress: Progress | None) -> None:
        self.folder = folder
        self.user = unix_user()
        # Seconds to wait for another writer. The app waits in its own time.
        self.patience: float | None = None
        self.roller: Roller = _fair_die
        self.clock: Callable[[], datetime] = lambda: datetime.now(UTC)
        self.private = Private.state(folder)
        self.recent = Recent(self.private)
        kept = Private.cache(folder) if cache else None
        self.log = Log(folder, kept)
        self.log.progress = progress
        self.sheets = Sheets(folder, kept)
        self.shelf = FileShelf(folder, FolderLibrary(folder, lambda: self.book, kept))
        self.history = History(self.log)
        self._waiting = Waiting(folder)
        self.erased: list[Entry] = []
        # What puts the totals in doubt, and what merely may.
        self.doubts: list[str] = []
        self.cautions: list[str] = []
        self._freshness = Freshness()
        self.files: Files
        self.state: State

    @classmethod
    def open(
        cls, folder: str | os.PathLike[str], cache: bool = True, progress: Progress | None = None
    ) -> "Campaign":
        folder = Path(folder)
        require_campaign(folder)
        campaign = cls(folder, cache, progress)
        campaign.refresh()
        campaign.log.progress = None
        return campaign

    @property
    def book(self) -> Rulebook:
        """Today's rules, as the files have them."""
        return rulebook(self.files.setup)

    def at(self, session: int, entry: int | None = None) -> State:
        """The state as the table saw it at an entry, or at the end of a session."""
        return seen_at(self.log, session, entry).state

    def poll(self) -> bool:
        """A cheap `refresh` for a timer, which looks at old sessions only now and then."""
        if self._freshness.full_look_due() or self.log.files.latest_changed():
            return self.refresh()
        if self.sheets.look() != self._freshness.sheets:
            return self.refresh()
        return self._waiting.look()

    def pulse(self) -> object:
        """Far cheaper than `poll`. It differs once an entry lands, or a question comes or goes."""
        files, found = self.log.files, []
        latest = files.paths(self.history.sessions[-1]) if self.history.sessions else []
        for path in (*latest, files.folder, self._waiting.folder):
            with suppress(OSError):
                found.append(stamp_of(os.stat(path)))
        return found

    @property
    def waiting(self) -> list[Exchange]:
        """The questions that wait for an answer, from any window."""
        return self._waiting.exchanges(self.history.latest, self.clock())

    def refresh(self, thorough: bool = False) -> bool:
        """Catch up with the files; true if they changed. A bad file leaves the last good state.

        So does a session's file that goes missing, until it is back or a `thorough` look is taken.
        """
        fresh = self._freshness
        afresh, before, strays = fresh.stale or thorough, fresh.sheets, self.log.files.strays
        fresh.distrust()
        if thorough:
            self.recent.read()
            fresh.filled = set()
        try:
            require_folder(self.folder)
            changed, sheets = self.log.scan(), self.sheets.look()
            afresh = afresh or self.log.files.strays != strays
            news = bool(changed) or afresh or sheets != before
            if news:
                filled = self._require_files()
                self._take_in(changed, afresh)
                fresh.filled = filled
        except Refusal:
            self.log.keeping = False
            raise
        fresh.sheets = sheets
        return self._waiting.look() or news

    def _require_files(self) -> set[str]:
        """An entry made while an editor is saving would land in the wrong session."""
        filled = self.log.files.filled()
        if gone := self._freshness.filled - filled:
            self.erased = self.recent.erased(self.log)
            advice = "Put it back, run `hashmark restore`, or open the campaign again without it."
            raise BadFile(self.log.files.folder / min(gone), f"is missing or empty. {advice}")
        return filled

    @seldom_collected()
    def _take_in(self, changed: set[int], afresh: bool) -> None:
        history = self.history
        if afresh or not self._caught_up(changed):
            self.log.keeping = True
            history = History(self.log)
        logged = history.state
        files = self.sheets.load(logged)
        if changed or afresh:
            self.erased = self.recent.erased(self.log)
            self.recent.note(self.log.as_written(history.sessions[-1]) if history.sessions else ())
            self._examine(history, files)
            self.log.remember()
        self.state = fold(logged, edits(logged, files))
        self.history, self.files = history, files

    def _examine(self, history: History, files: Files) -> None:
        self.doubts = doubts(self.log, history, files.first_session)
        self.cautions = list(bought_twice(history.latest, {})) if history.latest else []

    def _caught_up(self, changed: set[int]) -> bool:
        """Fold only what is new, if the latest session has merely grown by ordinary entries."""
        if not changed:
            return True
        night = self.history.latest
        if night is None or changed != {night.session} or night.session not in self.log.sessions():
            return False
        entries, held = self.log.entries(night.session), len(night.entries)
        if list(entries[:held]) != night.entries or any(x.corrects for x in entries[held:]):
            return False
        for entry in entries[held:]:
            night.add(entry)
        return True

    def play(self, manner: Manner, answers: Answers | None = None, kind: type[Play] = Play) -> Play:
        """A command about to begin, at the table as it stands."""
        first = self.files.first_session
        play = kind(self.state, self.roller, manner, answers, self.history, self.user, first)
        play.waiting, play.shelf = self.waiting, self.shelf
        return play

    def _opened(self, play: Play, line: str) -> list[Event]:
        """A campaign's first entry opens its first session."""
        if play.state.session or any(
            interpreter.is_verb(line, v) for v in ("start", "undo", "redo", "reveal")
        ):
            return []
        opening: list[Event] = [Started(next_session(play), unannounced=True)]
        play.start = play.state = fold(play.state, opening)
        return opening

    def preview(self, line: str) -> Preview:
        play = self.play("preview")
        # A line that cannot be read opens nothing, and the preview says why.
        with suppress(Refusal):
            self._opened(play, interpreter.cleaned(line))
        return interpreter.preview(line, play)

    def do(self, line: str) -> Receipt:
        """Run one command, taking the default at every step. Raises a Refusal, or commits."""
        return self.perform(interpreter.command(line), line)

    def ask(self, line: str, answers: Answers | None = None) -> Receipt:
        """As `do`, but raise a Question at the first step that waits and is not among `answers`."""
        return self.perform(interpreter.command(line), line, "asking", answers)

    def answer(self, exchange: Exchange, answers: Answers) -> Receipt:
        """Carry on to the next Question or to the end, unless another window got there first."""
        return self.perform(interpreter.answering(exchange, answers), exchange.line, "asking")

    def withdraw(self, exchange: Exchange) -> None:
        """Drop a question, unless another window has carried it on."""
        with locked(self.folder):
            self._waiting.look()
            self._waiting.keep_only(x for x in self.waiting if x != exchange)

    def perform(
        self,
        procedure: Procedure,
        line: str,
        manner: Manner = "defaults",
        answers: Answers | None = None,
        kind: type[Play] = Play,
    ) -> Receipt:
        """Decide against the log as it is under the lock, and commit the events as one entry."""
        line, answers = interpreter.cleaned(line).strip(), dict(answers or {})
        with locked(self.folder, self.patience):
            for _ in range(_TRIES):
                self.refresh()
                play = self.play(manner, answers, kind)
                opening = self._opened(play, line)
                try:
                    self._decide(procedure, play, line)
                    receipt = self._commit(
                        play, opening, play.exchange.line if play.exchange else line
                    )
                except Overtaken:
                    continue
                self._waiting.keep_only(self.waiting)
                return receipt
        raise Refusal("The session file keeps changing. Close it in your editor and try again.")

    def _decide(self, procedure: Procedure, play: Play, line: str) -> None:
        try:
            interpreter.decide(procedure, play)
        except Question as question:
            assert question.resolved, "only a command asks"
            old = play.exchange
            stamp = (
                (old.id, old.line, old.by, old.at)
                if old
                else (os.urandom(6).hex(), line, self.user, self.clock())
            )
            asked = dict(question.answers), str(question.step), question.prompt, question.who
            question.exchange = Exchange(*stamp, question.resolved, *asked, question.secret)
            self._waiting.keep(question.exchange)
            raise

    def _commit(self, play: Play, opening: Sequence[Event], line: str) -> Receipt:
        """Write what was decided, behind any edits that it rests on. The lock must be held."""
        history, logged, events = self.history, self.history.state, play.events
        before = [*edits_ahead(events, play.state, logged, self.files), *opening]
        starts = [x.session for x in (*opening, *events) if isinstance(x, Started)]
        session = starts[0] if starts else history.sessions[-1]
        night = history.latest if history.sessions[-1:] == [session] else None
        ref = Ref(session, night.last_number + 1 if night else 1)
        # Between a seat and the GM, an entry belongs to the one who began it, whoever rolled last.
        began = play.exchange.by if play.exchange else self.user
        by = began if seat_of(began) or seat_of(self.user) else self.user
        entry = stamped(ref, events, self.clock(), by, line)
        entries = [Entry(session, 0, tuple(before)), entry] if before else [entry]
        text = interpreter.told(play)
        written = [render(entries[0], "From the sheets and settings")] if before else []
        written.append(render(entry, f"{entry.ref} {text}"))
        with self.shelf.saving(events):
            path = self.log.append(session, entries, b"".join(written))
        self._freshness.filled.add(path.name)
        self.recent.note(entries)
        try:
            if night is None or entry.corrects:
                self.history = History(self.log)
                self._examine(self.history, self.files)
            else:
                for new in entries:
                    night.add(new)
            logged = self.history.state
            self.state = fold(logged, edits(logged, self.files))
        except Refusal:
            # The entry has landed. A file that broke just now is for the next look to report.
            self.history, self.log.keeping = history, False
            self._freshness.distrust()
            return Receipt(entry, text, play.state)
        return Receipt(entry, text, self.state)

    def add_sheet(self, sheet: Sheet, wanted: str = "") -> str:
        """Write a new character's file, never over another, and give their id."""
        with locked(self.folder, self.patience):
            self.refresh()
            who = self.sheets.add(self.book, sheet, set(self.state.characters), wanted)
            self.refresh()
        return who

    def withdraw_sheets(self, people: Sequence[str]) -> None:
        """Remove files that `add_sheet` has just written, unless they have been used or edited."""
        with locked(self.folder, self.patience):
            self.refresh()
            for who in people:
                if who in self.history.state.characters:
                    raise Refusal(f"{self.state.name(who)} is in the log already. Use `retire`.")
            self.sheets.withdraw(people)
            self.refresh()
