"""Making a campaign folder, for one user or for a Unix group."""

import grp
import os
import struct
import textwrap
from pathlib import Path

from rules.book.ruleset import flat_settings, ruleset, ruleset_name
from rules.errors import Refusal
from rules.log.event import FORMAT
from rules.names import tidy
from rules.schema import packaged
from saves.disk import UNFINISHED, BadFile, Overtaken, blaming, make_folder, write_file
from saves.locking import LOCK_FILE
from saves.private import Private
from saves.sheets import CAMPAIGN_FILE
from saves.writing import inline

# A default ACL as Linux stores it: version 2, then a tag, permissions and an unused id for the
# owner, the group and others. With it, new files are group-writable whatever the umask.
_GROUP_ACL = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHI", tag, permissions, 0xFFFFFFFF)
    for tag, permissions in ((0x01, 7), (0x04, 7), (0x20, 0))
)

_EXAMPLES = """
# Skills that the catalogue lacks or gets wrong, for every sheet in the campaign. Each
# ruleset has keys of its own for them, which the manual lists.
# [skills]
# "Dockside Lore" = { base = "PER", difficulty = "average", default = -5 }

# Talents: each adds its level to these skills or groups of skills.
# [talents]
# Wharf-Rat = ["Climbing", "Swimming", "Streetwise"]
"""


def setting_help(rules: str) -> dict[str, str]:
    return packaged("settings") | ruleset(rules).help


def _campaign_text(name: str, rules: str) -> str:
    lines = [
        "# A Hashmark campaign. Sheets go in characters/, one TOML file each.",
        f"format = {FORMAT}",
        inline("name", name),
        inline("ruleset", rules),
        "",
        "# For a campaign that has run on paper: the number of its next session.",
        "# first_session = 1",
        "",
        "# Each setting is shown with its usual value. An edit applies from then on.",
        "[settings]",
    ]
    for setting, value in flat_settings(ruleset(rules).settings).items():
        told = textwrap.wrap(setting_help(rules).get(setting, ""), 96)
        written = inline(setting, value).replace("[{", "[\n#   {").replace("}, {", "},\n#   {")
        lines += [*(f"# {line}" for line in told), f"# {written}", ""]
    return "\n".join(lines) + _EXAMPLES


def _group_id(group: str) -> int:
    """By name or by number, as chgrp takes it."""
    try:
        return grp.getgrnam(group).gr_gid
    except (KeyError, ValueError):
        if group.isdecimal() and len(group) < 10:
            return int(group)
        raise Refusal(f'There is no Unix group "{group}" on this machine.') from None


def create(folder: str | os.PathLike[str], rules: str = "house", group: str | None = None) -> None:
    """A campaign with no characters. An existing folder is used, but never an existing campaign."""
    folder, rules = Path(folder), ruleset_name(rules)
    gid = None if group is None else _group_id(group)
    if gid is not None and os.geteuid() and gid not in (os.getegid(), *os.getgroups()):
        raise Refusal(f'You are not in the group "{group}". Join it and log in again.')
    exists = Refusal(f"There is a campaign in {folder} already; nothing was changed.")
    if os.path.lexists(folder / CAMPAIGN_FILE):
        raise exists
    subfolders = (folder / "characters", folder / "sessions")
    if link := next(filter(os.path.islink, subfolders), None):
        raise BadFile(link, "is a link, and nothing is written through one. Remove it.")
    with blaming(folder, "made"):
        folder.mkdir(parents=True, exist_ok=True)
        folder = folder.resolve()
        for path in (folder, *subfolders):
            make_folder(path)
            if not path.is_dir():
                raise BadFile(path, "is in the way: it must be a folder.")
            if gid is not None:
                _share(path, gid)
    name = tidy(folder.name) or "Campaign"
    try:
        write_file(folder / CAMPAIGN_FILE, _campaign_text(name, rules).encode("utf-8"))
        if not os.path.lexists(folder / ".gitignore"):
            write_file(folder / ".gitignore", f"{LOCK_FILE}\n{UNFINISHED}*\n".encode())
    except Overtaken:
        raise exists from None
    # An earlier campaign at this path must not be mistaken for entries erased from this one.
    Private.state(folder).remove("*")


def _share(path: Path, gid: int) -> None:
    os.chown(path, -1, gid)
    path.chmod(0o2770)
    try:
        os.setxattr(path, "system.posix_acl_default", _GROUP_ACL)
    except (OSError, AttributeError):
        # Hashmark sets its own files' modes, and `check` names any that another program drops.
        return
