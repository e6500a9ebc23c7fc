"""Which of a file's keys the importer reads, so that the report can name all the others."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import rtoml
from msgspec import Struct, convert

from saves.gcs.node import Node


class Kind(Struct, forbid_unknown_fields=True):
    """One table of fields.toml."""

    like: list[str] = []
    read: list[str] = []
    inside: dict[str, str] = {}
    unused: dict[str, list[str]] = {}
    idle: dict[str, list[str]] = {}


class Unread(Struct):
    """Each as the report words it."""

    unused: list[str] = []
    idle: list[str] = []
    unknown: list[str] = []


@cache
def kinds() -> dict[str, Kind]:
    text = Path(__file__).with_suffix(".toml").read_text("utf-8")
    found = convert(rtoml.loads(text), dict[str, Kind])
    for kind in found.values():
        for other in map(found.__getitem__, kind.like):
            kind.read += other.read
            kind.inside |= other.inside
            for own, more in ((kind.unused, other.unused), (kind.idle, other.idle)):
                own |= {said: own.get(said, []) + names for said, names in more.items()}
    return found


def objects(node: Node, kind: str = "sheet") -> Iterator[tuple[str, Node]]:
    """Each object of the file, with its kind."""
    yield kind, node
    for name, inner in kinds()[kind].inside.items():
        if node.has(name):
            several = isinstance(node.data[name], list | tuple)
            for part in node.rows(name) if several else [node.table(name)]:
                yield from objects(part, inner)


def unread(file: Node) -> Unread:
    present = {
        (kind, name): None for kind, node in objects(file) for name in node.data if node.has(name)
    }
    found = Unread()
    for kind, name in present:
        table = kinds()[kind]
        if name in table.read or name in table.inside:
            continue
        for labels, said in ((table.unused, found.unused), (table.idle, found.idle)):
            if label := next((label for label, names in labels.items() if name in names), None):
                said += [] if label in said else [label]
                break
        else:
            found.unknown.append(f'"{name[:40]}" ({kind})')
    return found
