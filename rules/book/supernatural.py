"""Whether a trait's name is that of psi, magic or another supernatural trait."""

import re
from functools import cache

from rules.names import key, words_of
from rules.schema import packaged

# What begins a specialty or a note: `Warp (Blink)`, `Warp, Blink`, `Warp: Blink`, `Warp - Blink`.
_NOTE = re.compile(r"[(\[,:;]|\s[-–—]\s")
_LEVEL = re.compile(r"(-(level|lvl|tl|x|\d+|i{1,3}|iv|v))+$")


@cache
def _lists() -> dict[str, frozenset[str]]:
    tables = packaged("supernatural")
    texts = tables["signs"] | {"barred": ",".join(tables["barred"].values())}
    return {name: frozenset(map(key, text.split(","))) for name, text in texts.items()}


def _bare(name: str) -> str:
    return _LEVEL.sub("", key(name))


def _is_power(name: str) -> bool:
    barred = _lists()["barred"]
    return (
        _bare(name) in barred
        or _bare(name).removesuffix("-talent") in barred
        or any(x in _lists()["words"] or x.endswith(("kinesis", "kinetic")) for x in words_of(name))
    )


def is_supernatural(name: str) -> bool:
    family, *notes = _NOTE.split(name)
    if _is_power(family):
        return True
    # A phobia of magic is no magic, so only a trait that could be a power goes by its brackets.
    return _bare(family) in _lists()["sourced"] and any(
        _is_power(note) or _bare(note) in _lists()["sources"] for note in notes
    )
