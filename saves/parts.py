"""A session that is in two files, read as one."""

from collections.abc import Iterator, Sequence
from heapq import merge

from rules.log.entries import Entry
from saves.disk import BadFile
from saves.session_file import Part


class Clash(BadFile):
    """Both parts have grown, each unaware of the other."""


def joined(parts: Sequence[Part]) -> list[Entry]:
    """In the order of their numbers, since an entry restored to the first goes in the second."""
    if len(parts) < 2:
        return parts[0].entries if parts else []
    first, second = parts
    times = {entry.number: entry.at for entry in first.entries if entry.number}
    runs = []
    for run in _runs(second.entries):
        last = run[-1]
        if last.number not in times:
            runs.append(run)
        elif times[last.number] != last.at:
            problem = f"and {first.path.name} each have an entry {last.number} of their own."
            raise Clash(second.path, f"{problem} Run `hashmark restore --merge`.")
    begun, number = [], 0
    for entry in first.entries:
        number = entry.number or number
        begun.append((number, [entry]))
    continued = ((run[-1].number or float("inf"), run) for run in runs)
    return [x for _, run in merge(begun, continued, key=lambda row: row[0]) for x in run]


def _runs(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Each entry behind the sheets and settings that were logged for it."""
    run = []
    for entry in entries:
        run.append(entry)
        if entry.number:
            yield run
            run = []
    if run:
        yield run
