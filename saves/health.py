"""What is wrong with a campaign that still opens."""

import os
import stat
from collections.abc import Collection, Iterator
from itertools import pairwise
from pathlib import Path

from rules.character import budget
from rules.names import key, listed
from rules.points import counted
from saves.campaign import Campaign
from saves.locking import LOCK_FILE, may_write


def alarms(campaign: Campaign) -> list[str]:
    """What puts the totals in doubt, and so is told whenever the campaign is opened."""
    found = []
    if erased := [entry for entry in campaign.erased if entry.number]:
        refs = listed((str(entry.ref) for entry in erased), "and", 5)
        found.append(
            f"{counted(len(erased), 'entry', 'entries')} ({refs}) erased from the log, perhaps by "
            "an editor saving an old copy. `hashmark restore` puts them back."
        )
    return found + faults(campaign)


def faults(campaign: Campaign) -> list[str]:
    return [
        f"sessions/{campaign.log.path(fault.ref.session).name}: "
        f"{f'entry {fault.ref}' if fault.ref.entry else 'an event'} {fault.problem}; left out."
        for fault in campaign.history.faults
    ]


def sheet_warnings(campaign: Campaign, only: Collection[str] | None = None) -> list[str]:
    found, names = list(campaign.sheets.warnings), dict[str, str]()
    for who, sheet in campaign.files.sheets.items():
        if only is not None and who not in only:
            continue
        told = budget.warnings(campaign.book.profile(sheet))
        if (twin := names.setdefault(key(sheet.name), who)) != who:
            told.append(f"has the same name as {twin}.toml, so commands need the id")
        found += [f"characters/{who}.toml: {sheet.name}: {warning}" for warning in told]
    return found


def log_warnings(campaign: Campaign) -> Iterator[str]:
    log = campaign.log
    for name in log.strays:
        yield f"sessions/{name} is not named like 0001.toml, so it is not read"
    for before, after in pairwise(log.sessions()):
        if after != before + 1:
            yield f"sessions/{before + 1:04}.toml is missing"
    for session, gap in sorted(log.gaps.items()):
        yield f"sessions/{log.path(session).name} lacks entry {gap}"


def permission_warnings(folder: Path) -> Iterator[str]:
    """What would lock someone out. A folder is taken as shared if its group may write in it."""
    if not may_write(folder):
        yield "you may read this campaign but not write to it"
    top = folder.stat()
    if not top.st_mode & (stat.S_IWGRP | stat.S_ISGID):
        return
    subfolders = [folder / "characters", folder / "sessions"]
    files = [folder / "campaign.toml", folder / LOCK_FILE]
    files += [path for subfolder in subfolders for path in sorted(subfolder.glob("*.toml"))]
    for path in (path for path in (folder, *subfolders, *files) if os.path.exists(path)):
        status, name = path.stat(), path.relative_to(folder)
        needed = 0o070 if path.is_dir() else 0o060
        if status.st_gid != top.st_gid:
            yield f"{name} is not in the folder's group, so may lock it out: chgrp {top.st_gid} it"
        elif status.st_mode & needed != needed:
            mode = "g+rwx" if path.is_dir() else "g+rw"
            yield f"{name} lacks the group's permission to read or write it: chmod {mode} it"
        elif path.is_dir() and top.st_mode & stat.S_ISGID and not status.st_mode & stat.S_ISGID:
            yield f"{name} is not setgid, so new files in it will miss the group: chmod g+s it"
        elif path.is_dir() and status.st_mode & stat.S_ISVTX:
            yield f"{name} is sticky, so users cannot replace each other's files: chmod -t it"
