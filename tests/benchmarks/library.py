"""One campaign with a large library and without, in turns, by the app's own processor time."""

import json
import random
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.benchmarks.figures import Figure
from tests.terminal import BACKSPACE, HASHMARK, Terminal

QUIET = 0.1
# The rows and bytes of GCS's lists for the Basic Set and Magic. A trait's kinds count as rows.
SIZES = {".eqp": (467, 430_315), ".adq": (929, 718_118), ".spl": (877, 998_172)}
SIZES[".skl"] = (752, 468_258)
FACTS = {
    ".eqp": {"base_value": "10", "base_weight": "1 lb"},
    ".adq": {"base_points": 5},
    ".spl": {"difficulty": "iq/h", "casting_cost": "2", "duration": "1 min"},
    ".skl": {"difficulty": "iq/a"},
}
LINES = {
    "a roll": "osric stealth -2 dark",
    "`spend` on a skill": "spend osric stealth",
    "`spend` on a spell": "spend ilka spell shape fire",
    "`give`": "give osric broadsword",
}
# So that the lines above find a row, as they would in the real lists.
NAMED = {".eqp": "Broadsword", ".spl": "Shape Fire"}


def _name(dice):
    def word():
        syllables = (dice.choice("bcdfglmprsst") + dice.choice("aeiou") for _ in range(3))
        return "".join(syllables).title()

    return " ".join(word() for _ in range(dice.randint(1, 3)))


def generate(folder):
    folder.mkdir()
    dice = random.Random(1)
    for suffix, (count, size) in SIZES.items():
        names = [NAMED.get(suffix) or _name(dice), *(_name(dice) for _ in range(count - 1))]
        field = "description" if suffix == ".eqp" else "name"
        rows = [{field: name, **FACTS[suffix], "reference": ""} for name in names]
        padding = (size - len(json.dumps(rows))) // count
        rows = [row | {"reference": "B" * padding} for row in rows]
        (folder / f"generated{suffix}").write_text(
            json.dumps({"version": 5, "rows": rows}), "utf-8"
        )
    return folder


def _busy(app):
    """Milliseconds on a processor so far, in all its threads, once it has fallen quiet."""
    app.settle(QUIET)
    threads = Path(f"/proc/{app.process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text("ascii").split()[0]) for path in threads) / 1e6


def _typing(app, line):
    """What each key costs. The line is then rubbed out."""
    costs, before = [], _busy(app)
    for typed, letter in enumerate(line, 1):
        app.send(letter)
        app.wait_for(f"> {line[:typed].rstrip()}")
        costs.append((after := _busy(app)) - before)
        before = after
    app.send(BACKSPACE * len(line))
    app.wait_for_no(f"> {line[0]}")
    return costs


def figures(bench):
    stocked = bench.scratch / "stocked"
    shutil.copytree(bench.folder, stocked)
    command = [*HASHMARK, "-C", str(stocked)]
    lists = generate(bench.scratch / "lists")
    subprocess.run([*command, "import", lists], check=True, capture_output=True)
    paints, keys, firsts = defaultdict(list), defaultdict(list), defaultdict(list)
    sides = [("with", command), ("without", bench.command)]
    for turn in range(bench.runs):
        for side, program in sides[:: -1 if turn % 2 else 1]:
            with Terminal(program) as app:
                app.wait_for(*bench.PAINTED)
                paints[side].append(_busy(app))
                for name, line in LINES.items():
                    costs = _typing(app, line)
                    keys[name, side] += costs
                    firsts[name, side].append(max(costs))

    def figure(name, times, *key, most=None):
        both = (median(times[(*key, side) if key else side]) for side, _ in sides)
        return Figure(name, next(both), "ms", "without a library", next(both), most)

    yield figure("First paint with a library", paints, most=1.1)
    for name in LINES:
        yield figure(f"A key of {name}", keys, name, most=1.1)
    for name in LINES:
        yield figure(f"The slowest key of {name}", firsts, name)
