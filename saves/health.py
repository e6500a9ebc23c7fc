"""What is wrong with a campaign that still opens."""

import os
import shlex
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from rules.amounts import counted, plain
from rules.character import budget, repricing
from rules.character.profile import profile_of
from rules.errors import Refusal
from rules.names import key, listed
from rules.play.shelf import PREPARED
from saves.campaign import Campaign
from saves.disk import BadFile, listing
from saves.doubts import Purchases, bought_twice, holds_more
from saves.locking import LOCK_FILE, may_write
from saves.sheets import CAMPAIGN_FILE


def alarms(campaign: Campaign) -> list[str]:
    """What puts the totals in doubt, and so is told whenever the campaign is opened."""
    found = []
    if erased := [entry for entry in campaign.erased if entry.number]:
        refs = listed((str(entry.ref) for entry in erased), "and", 5)
        found.append(
            f"{counted(len(erased), 'entry', 'entries')} ({refs}) erased from the log, perhaps by "
            "an editor saving an old copy. `hashmark restore` puts them back."
        )
    return found + faults(campaign) + campaign.sheets.copies + campaign.cautions


def faults(campaign: Campaign) -> list[str]:
    """What `check` fails on."""
    return campaign.doubts + [
        f"sessions/{campaign.log.path(fault.ref).name}: "
        f"{f'entry {fault.ref}' if fault.ref.entry else 'an event'} {fault.problem}; left out."
        for fault in campaign.history.faults
    ]


def sheet_warnings(campaign: Campaign, only: Collection[str] | None = None) -> list[str]:
    found, names = list(campaign.sheets.warnings), dict[str, str]()
    sessions = campaign.log.sessions()
    began_in_format_1 = bool(sessions) and campaign.log.format(sessions[0]) == 1
    for who, sheet in campaign.files.sheets.items():
        if only is not None and who not in only:
            continue
        told = budget.warnings(profile := profile_of(campaign.book, sheet))
        if who in (logged := campaign.history.state).characters:
            told += budget.changed_path(logged.profile(who), profile)
            if began_in_format_1:
                # A changed level is news only until the log has taken in the corrected rules.
                news = logged.book.settings.options != campaign.book.settings.options
                corrections = repricing.corrections(campaign.state.profile(who), levels=news)
                told += [correction for correction in corrections if correction not in told]
        for what, owed in campaign.state.characters[who].account.owed.items():
            told.append(f"[carried] is {plain(owed)} {what} short of what has been used")
        if (twin := names.setdefault(key(sheet.name), who)) != who:
            told.append(f"has the same name as {twin}.toml, so commands need the id")
        found += [f"characters/{who}.toml: {sheet.name}: {warning}" for warning in told]
    return found


def shelf_faults(campaign: Campaign) -> Iterator[str]:
    """The encounters and tables that cannot be read."""
    shelf = campaign.shelf
    for kind in PREPARED:
        read = shelf.table if kind == "tables" else shelf.encounter
        try:
            names = shelf.names(kind)
        except BadFile as bad:
            yield str(bad)
            continue
        for name in names:
            try:
                read(name)
            except BadFile as bad:
                yield str(bad)


def encounter_refusals(campaign: Campaign) -> Iterator[str]:
    """Each that can be read is tried against the table as it stands."""
    from rules.preparing.rehearsal import rehearsed  # only `check` needs it

    with suppress(BadFile):
        for name in campaign.shelf.names("encounters"):
            try:
                rehearsed(campaign.state, campaign.shelf, name)
            except BadFile:
                continue
            except Refusal as refusal:
                yield str(refusal)


def log_warnings(campaign: Campaign) -> Iterator[str]:
    """This reads every session."""
    log, history, purchases = campaign.log, campaign.history, Purchases()
    for name in log.files.strays:
        if not holds_more(log, name):
            yield f"sessions/{name} is not named like 0001.toml, so it is not read"
    for session in history.sessions:
        yield from bought_twice(history.session_log(session), purchases)
    for session, gap in sorted(log.gaps.items()):
        yield f"sessions/{log.files.first(session).name} lacks entry {gap}"


def permission_warnings(folder: Path) -> Iterator[str]:
    """What would lock someone out. A folder is taken as shared if its group may write in it."""
    if not may_write(folder):
        yield "you may read this campaign but not write to it"
    subfolders = [folder / "characters", folder / "sessions"]
    for path in filter(os.path.islink, subfolders):
        yield f"{path.name} is a link, so it is read but never written to"
    subfolders += [folder / "encounters", folder / "tables", folder / "library"]
    paths = [folder, *subfolders, folder / CAMPAIGN_FILE, folder / LOCK_FILE]
    for subfolder in subfolders:
        with suppress(BadFile):
            paths += [subfolder / name for name in sorted(listing(subfolder))]
    found = {path: path.stat() for path in paths if os.path.exists(path)}
    top = found.get(folder)
    if not top or not (top.st_mode | found.get(subfolders[1], top).st_mode) & stat.S_IWGRP:
        return
    for path, status in found.items():
        for problem, command in _barriers(status, top):
            yield f"{path.relative_to(folder)} {problem}: {command} {shlex.quote(str(path))}"
    for above in folder.resolve().parents if top.st_mode & stat.S_ISGID else ():
        status = above.stat()
        if not status.st_mode & (stat.S_IXGRP if status.st_gid == top.st_gid else stat.S_IXOTH):
            yield f"the group may not be able to enter {above}, which holds the campaign"


def _barriers(status: os.stat_result, top: os.stat_result) -> Iterator[tuple[str, str]]:
    """What keeps the folder's group from a file, and the command that mends it."""
    mode, is_folder = status.st_mode, stat.S_ISDIR(status.st_mode)
    if status.st_gid != top.st_gid:
        yield "is not in the folder's group, so may lock it out", f"chgrp {top.st_gid}"
    needed, letters = (0o070, "rwx") if is_folder else (0o060, "rw")
    if mode & needed != needed:
        yield "lacks the group's permission to read or write it", f"chmod g+{letters}"
    if is_folder and top.st_mode & stat.S_ISGID and not mode & stat.S_ISGID:
        yield "is not setgid, so new files in it will miss the group", "chmod g+s"
    if is_folder and mode & stat.S_ISVTX:
        yield "is sticky, so users cannot replace each other's files", "chmod -t"
