"""A path is chosen once, even when a later release knows more supernatural traits."""

from msgspec.structs import replace

from rules.character.profile import Profile
from rules.names import key
from rules.sheet.sheet import Sheet


def on_logged_path(sheet: Sheet, logged: Profile) -> Sheet:
    """A sheet that names no path stays mundane, unless it has gained a power since."""
    if sheet.path or sheet.spells or logged.path != "mundane":
        return sheet
    powers = {key(name) for name, trait in sheet.traits.items() if trait.supernatural}
    if not powers or not powers <= set(map(key, logged.build.joined.traits)):
        return sheet
    kept = replace(sheet, path="mundane")
    return logged.build.joined if kept == logged.build.joined else kept
