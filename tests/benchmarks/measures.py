"""The measurements. Each takes turns with its baseline, so that both meet the same noise.

A time ends when the bytes that show the result reach the pseudo-terminal.
"""

import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import count
from statistics import mean, median

from tests.benchmarks import campaigns, seats
from tests.benchmarks.figures import Figure
from tests.benchmarks.memory import peak_megabytes
from tests.terminal import BACKSPACE, ENTER, ESCAPE, F6, HASHMARK, LEFT, RIGHT, Terminal

ROLL = "osric stealth -2 dark"
# Seconds of silence after which an answer counts as complete.
QUIET = 0.1
# How often the whole replays are run.
LONG_RUNS = 3


def _module(name, *arguments):
    return [sys.executable, "-m", f"tests.benchmarks.{name}", *map(str, arguments)]


def _run(command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _replayed(command):
    """Milliseconds of replaying, megabytes, and milliseconds for the whole process."""
    began = time.perf_counter()
    seconds, megabytes = map(float, _run(command).split())
    return seconds * 1000, megabytes, (time.perf_counter() - began) * 1000


def _medians(rounds, *trials):
    """Each trial gives a tuple of numbers, and gets back the median of each."""
    results = [[trial() for trial in trials] for _ in range(rounds)]
    by_trial = zip(*results, strict=True)
    return [[median(column) for column in zip(*rows, strict=True)] for rows in by_trial]


def _paint(command, *texts):
    """Milliseconds from starting the process to the first paint, and megabytes after it."""
    with Terminal(command) as terminal:
        shown = terminal.wait_for(*texts)
        terminal.settle(QUIET)
        return (shown - terminal.sent_at) * 1000, peak_megabytes(terminal.process.pid)


def _bare_paint():
    return _paint(_module("bare", "label"), "Ready")


def _answer(terminal, keys, pattern):
    """Milliseconds until the pattern is on the screen, and the bytes of the whole answer."""
    terminal.settle(QUIET)
    before = len(terminal.raw)
    terminal.send(keys)
    shown = terminal.wait_until(re.compile(pattern).search)
    terminal.settle(QUIET)
    assert shown > terminal.sent_at, f"{pattern} was on the screen already:\n{terminal.text}"
    return (shown - terminal.sent_at) * 1000, len(terminal.raw) - before


def _enter(terminal, line, pattern):
    """The line is typed and previewed first; only Enter is timed."""
    terminal.send(line)
    terminal.wait_for(f"> {line}")
    return _answer(terminal, ENTER, pattern)


def _leave_replay(terminal):
    terminal.send(ESCAPE)
    terminal.wait_for_no("REPLAY")


class Bench:
    PAINTED = ("Osric", "Rolls", "quit")

    def __init__(self, scratch, entries, runs):
        self.scratch, self.entries, self.runs = scratch, entries, runs
        self.sessions = entries // campaigns.SESSION
        self.played = campaigns.play(scratch / "played")
        self.folder = scratch / "long"
        self.events = campaigns.generate(self.folder, self.played, entries)
        self.command = [*HASHMARK, "-C", str(self.folder)]
        self.checked = _run([*self.command, "check"]).strip()
        self._rolls = count(1)

    def rewind(self):
        """Take out the rolls that a measurement made, and warm the cache."""
        for name in ("long", "state"):
            shutil.rmtree(self.scratch / name, ignore_errors=True)
        campaigns.generate(self.folder, self.played, self.entries)
        _run([*self.command, "show"])

    @contextmanager
    def app(self, folder):
        with Terminal([*HASHMARK, "-C", str(folder)]) as terminal:
            terminal.wait_for(*self.PAINTED)
            yield terminal

    def _paint(self):
        return _paint(self.command, *self.PAINTED)

    def roll(self, terminal):
        # The label tells this roll's result from the others on the screen.
        label = self.label = f"fog{next(self._rolls)}"
        return _enter(terminal, f"osric stealth -2 {label}", rf"{label}\b.*(success|failure)")

    def paint(self):
        def uncached():
            shutil.rmtree(self.scratch / "cache")
            with Terminal(self.command) as terminal:
                first = terminal.wait_until(re.compile("catching up|Osric").search)
                whole = terminal.wait_for(*self.PAINTED)
                terminal.settle(QUIET)
                times = ((shown - terminal.sent_at) * 1000 for shown in (first, whole))
                return *times, peak_megabytes(terminal.process.pid)

        (warm, memory), (bare, _) = _medians(self.runs, self._paint, _bare_paint)
        yield Figure("First paint", warm, "ms", "bare Textual app", bare, 1.6)
        yield Figure("Memory at first paint", memory, "MB", most=60)
        (first, whole, memory), (bare, _) = _medians(self.runs, uncached, _bare_paint)
        yield Figure("First paint with no cache", first, "ms", "bare Textual app", bare, 6)
        yield Figure("The table, once it has caught up", whole, "ms", "bare Textual app", bare)
        yield Figure("Memory once it has caught up", memory, "MB")

    def enter(self):
        new = campaigns.new_campaign(self.scratch / "new")
        with (
            self.app(self.folder) as long,
            self.app(new) as empty,
            Terminal(_module("bare", "echo")) as bare,
        ):

            def echo():
                figures = _answer(bare, "Z", "Z")
                _answer(bare, BACKSPACE, "Ready")
                return figures

            bare.wait_for("Ready")
            trials = (lambda: self.roll(long), lambda: self.roll(empty), echo)
            (first, _), *_ = _medians(1, *trials)
            # Until its pane is full, the new campaign has fewer rows to draw.
            _medians(8, trials[1])
            (roll, _), (fresh, _), (key, _) = _medians(4 * self.runs, *trials)
        yield Figure("Enter to the result", roll, "ms", "in a new campaign", fresh, 1.1)
        yield Figure("Enter to the result", roll, "ms", "bare Input's echo", key, 12)
        yield Figure("The first Enter (one run)", first, "ms", "the later ones", roll)

    def traffic(self):
        with self.app(self.folder) as app:
            keys = []
            for typed, letter in enumerate(ROLL, 1):
                app.settle(QUIET)
                before = len(app.raw)
                app.send(letter)
                app.wait_for(f"> {ROLL[:typed].rstrip()}")
                app.settle(QUIET)
                keys.append(len(app.raw) - before)
            app.send(BACKSPACE * len(ROLL))
            app.wait_for_no("> o")
            rolls = [self.roll(app)[1] for _ in range(3 * self.runs)]
            before = len(app.raw)
            time.sleep(3)
            idle = len(app.raw) - before
        yield Figure("Sent for a roll", median(rolls), "B", most=3_000)
        yield Figure("Sent for a roll, at most", max(rolls), "B", most=3_000)
        yield Figure("Sent for a key and its preview", median(keys), "B", most=600)
        yield Figure("Sent for a key and its preview, at most", max(keys), "B", most=600)
        yield Figure("Sent in three idle seconds", idle, "B", most=0)

    def seats(self):
        return seats.measure(self)

    def step(self):
        session, times = max(1, self.sessions // 2), defaultdict(list)
        with self.app(self.folder) as app:
            for turn in range(self.runs):
                times["roll"] += [self.roll(app)[0] for _ in range(3)]
                entry = 50 + turn * 400 // self.runs
                _enter(app, f"replay {session}.{entry}", rf"{session}\.{entry} of")
                for key, step in [(RIGHT, 1)] * 4 + [(LEFT, -1)] * 4:
                    entry += step
                    times[key].append(_answer(app, key, rf"{session}\.{entry} of")[0])
                _leave_replay(app)
        roll = median(times["roll"])
        yield Figure("A step forward in replay", median(times[RIGHT]), "ms", "a roll", roll, 1)
        yield Figure("A step back in replay", median(times[LEFT]), "ms", "a roll", roll, 1)
        yield Figure("The slowest step", max(times[RIGHT] + times[LEFT]), "ms", "a roll", roll)

    def open(self):
        # Session 9 is corrected by session 10, so the table saw it otherwise than it now stands.
        wanted = {1, 9, 10, self.sessions // 2, self.sessions - 1, self.sessions}
        sessions = sorted(n for n in wanted if 1 <= n <= self.sessions)
        times = defaultdict(list)
        for _ in range(self.runs):
            with self.app(self.folder) as app:
                times["paint"].append((app.wait_for(*self.PAINTED) - app.sent_at) * 1000)
                for n in sessions:
                    times[n].append(_enter(app, f"replay {n}", rf"{n}\.1 of")[0])
                    _leave_replay(app)
                times["list"].append(_answer(app, F6, "Sessions")[0])
        paint, slowest = median(times["paint"]), max(sessions, key=lambda n: median(times[n]))
        name = f"Opening a session ({slowest}, the slowest of {len(sessions)})"
        yield Figure(name, median(times[slowest]), "ms", "first paint", paint, 1)
        yield Figure("Listing the sessions", median(times["list"]), "ms", "first paint", paint, 1)

    def do(self):
        def roll():
            with Terminal([*self.command, "do", ROLL]) as terminal:
                # Without a time-out, `wait` returns at the exit rather than at its next look.
                assert terminal.process.wait() == 0, terminal.text
                return ((time.perf_counter() - terminal.sent_at) * 1000,)

        (done,), (bare, _) = _medians(self.runs, roll, _bare_paint)
        yield Figure("`hashmark do` with one roll", done, "ms", "bare Textual app", bare, 0.9)

    def replay(self):
        store = (self.scratch / "peer.sqlite", self.events)
        _run(_module("peer", "write", *store))
        (own, _, own_whole), (peer, _, peer_whole) = _medians(
            min(LONG_RUNS, self.runs),
            lambda: _replayed(_module("uncached", self.folder)),
            lambda: _replayed(_module("peer", "replay", *store)),
        )
        name = f"Uncached replay of {self.events:,} events"
        yield Figure(name, own, "ms", "eventsourcing on SQLite", peer, 0.5)
        yield Figure("As whole processes", own_whole, "ms", "eventsourcing", peer_whole, 0.5)

    def scale(self):
        longer = self.scratch / "longer"
        campaigns.generate(longer, self.played, 10 * self.entries)

        def ten_short():
            # One short run may fall in a fast or slow spell, which the long one averages out.
            runs = [_replayed(_module("uncached", self.folder)) for _ in range(10)]
            return [mean(column) for column in zip(*runs, strict=True)]

        (took, memory, _), (small_took, small_memory, _) = _medians(
            min(LONG_RUNS, self.runs), lambda: _replayed(_module("uncached", longer)), ten_short
        )
        name, small = f"replay of {10 * self.entries:,} entries", f"{self.entries:,} entries"
        yield Figure(f"Uncached {name}", took, "ms", small, small_took, 12)
        # A name and a key for each session do stay in memory, hence the allowance.
        yield Figure("Its peak memory", memory, "MB", small, small_memory, 1.2)


NAMES = ("paint", "enter", "traffic", "seats", "step", "open", "do", "replay", "scale")
