"""A GM with eight seats, against the same GM alone."""

import os
import re
import shutil
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.benchmarks.figures import Figure
from tests.benchmarks.memory import peak_megabytes
from tests.terminal import HASHMARK, Terminal

PCS = ("osric", "jorun", "vesna", "ilka") * 2
IDLE_SECONDS = 10


def _busy_seconds(pid):
    """Of all its threads, to the nanosecond. /proc/PID/stat counts only hundredths."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text("utf-8").split()[0]) for thread in threads) / 1e9


def _idle(seats):
    """For the worst seat of each: the bytes that it sends, and its share of a core."""

    def totals():
        return [(len(seat.raw), _busy_seconds(seat.process.pid)) for seat in seats]

    before = totals()
    time.sleep(IDLE_SECONDS)
    pairs = list(zip(before, totals(), strict=True))
    sent = max(after[0] - start[0] for start, after in pairs)
    return sent, 100 * max(after[1] - start[1] for start, after in pairs) / IDLE_SECONDS


def measure(bench):
    """The GM who is alone has a copy of the campaign, so that the two can take turns."""
    copy = shutil.copytree(bench.folder, bench.scratch / "alone", dirs_exist_ok=True)
    # The first look at each folds the whole campaign, which is not what is measured here.
    for folder, *seat in ([copy], [bench.folder, "--seat", PCS[0]]):
        subprocess.run([*HASHMARK, "-C", folder, "show", *seat], check=True, capture_output=True)
    with ExitStack() as windows:
        alone, gm = (windows.enter_context(bench.app(folder)) for folder in (copy, bench.folder))
        seats = []
        for who in PCS:
            command = [*HASHMARK, "-C", os.fspath(bench.folder), "seat", who]
            seats.append(windows.enter_context(Terminal(command)))
            seats[-1].wait_for("'s seat")
        rounds = []
        for turn in range(1 + 2 * bench.runs):
            by_itself = bench.roll(alone)[0]
            in_company = bench.roll(gm)[0]
            painted = re.compile(rf"{bench.label}\b.*(success|failure)").search
            # Reading a screen is slow, so none is read until all have been sent.
            time.sleep(0.3)
            last = max(seat.wait_until(painted) for seat in seats)
            rounds += [(by_itself, in_company, (last - gm.sent_at) * 1000)] if turn else []
        for seat in seats:
            seat.settle()
        sent, share = _idle(seats)
        memory = max(peak_megabytes(seat.process.pid) for seat in seats)
    by_itself, in_company, everywhere = map(median, zip(*rounds, strict=True))
    yield Figure("An entry painted in all 8 seats", everywhere, "ms", "GM's Enter", in_company, 8)
    yield Figure("The GM's Enter with 8 seats", in_company, "ms", "alone", by_itself, 1.5)
    yield Figure(f"Sent by a seat in {IDLE_SECONDS} idle seconds", sent, "B", most=0)
    yield Figure("An idle seat's share of a core, at most", share, "%", most=1)
    yield Figure("A seat's memory, at most", memory, "MB", most=70)
