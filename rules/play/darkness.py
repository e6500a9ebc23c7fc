"""What Night Vision and Dark Vision take off a penalty for darkness."""

from collections.abc import Iterable

from rules.character.profile import Profile
from rules.names import family_of, key, words_of
from rules.sheet.effect import Modifier

_TOTAL = -10
_DARK = frozenset(
    """dark darkness dim dusk gloom gloomy lighting moonlight night starlight torchlight
    twilight""".split()  # noqa: SIM905
)
_POOR_LIGHT = ("bad-light", "low-light", "poor-light")


def _is_darkness(label: str) -> bool:
    return key(label) in _POOR_LIGHT or not _DARK.isdisjoint(words_of(label))


def seen_through(who: Profile, modifiers: Iterable[Modifier]) -> list[Modifier]:
    """The label says which penalties are for darkness. One that names the trait replaces this."""
    if not (eyes := who.bonuses("night vision")):
        return []
    levels, name = max(eyes)
    label, every = family_of(name)[0].rstrip("0123456789 "), list(modifiers)
    if any(key(one.label).startswith(key(label)) for one in every):
        return []
    dark = sum(one.value for one in every if one.value < 0 and _is_darkness(one.label))
    if not dark or (dark <= _TOTAL and not who.has("dark vision")):
        return []
    return [Modifier(min(levels, -dark), label)]
