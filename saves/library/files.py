"""Open one of GCS's lists, and say on which line something is wrong with it."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from rules.book.library import Kind
from saves.disk import MEGABYTE, BadFile
from saves.gcs.node import Node

FOLDER = "library"
SUFFIXES: dict[str, Kind] = {".adq": "trait", ".skl": "skill", ".spl": "spell", ".eqp": "gear"}
MOST_BYTES = 10 * MEGABYTE
MOST_ROWS = 10_000
_VERSIONS = range(2, 6)
_SPACE = re.compile(r"[\s,:]*")
_DAMAGED = re.compile(r"is damaged: (\S+) (.*)")


def kind_of(path: Path) -> Kind | None:
    return SUFFIXES.get(path.suffix.lower())


def read_list(path: Path, data: bytes) -> Node:
    if not data.strip():
        raise BadFile(path, "is empty. Save it again from GCS.")
    try:
        parsed = json.loads(data)
    except json.JSONDecodeError as error:
        raise BadFile(path, _not_json(error), error.lineno) from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFile(path, "is not UTF-8 text. Save it again from GCS.", line) from None
    except (RecursionError, ValueError):
        raise BadFile(path, "is nested too deeply, or holds too long a number.") from None
    if not isinstance(parsed, dict) or "rows" not in parsed:
        raise BadFile(path, 'has no "rows", so it is not a GCS library.', 1)
    if (version := parsed.get("version")) not in (*_VERSIONS, *map(str, _VERSIONS)):
        said = f"is in GCS format version {str(version)[:20]}" if version else "has no version"
        problem = f"{said}, and Hashmark reads {_VERSIONS[0]} to {_VERSIONS[-1]}."
        raise BadFile(path, problem, line_of(data, "version"))
    return Node(parsed)


def _not_json(error: json.JSONDecodeError) -> str:
    if error.doc.lstrip().startswith("<"):
        return "is XML, which GCS wrote before release 4.20. Save it again from a later GCS."
    return f"is cut short, or is not JSON: it breaks off at column {error.colno}."


def blame(path: Path, data: bytes, problem: str, row: str = "") -> BadFile:
    """`problem` is a reader's refusal, which may name a place. If not, it is `row`'s."""
    if damaged := _DAMAGED.fullmatch(problem):
        name = damaged[1].rpartition(".")[2]
        return BadFile(path, f'"{name}" {damaged[2]}', line_of(data, damaged[1]))
    return BadFile(path, problem, line_of(data, row))


def steps_of(where: str) -> list[str | int]:
    """`rows[3].name` is rows, 3 and name."""
    return [int(n) if n else name for n, name in re.findall(r"\[(\d+)\]|([^.\[]+)", where)]


def line_of(data: bytes, where: str) -> int:
    """As near to the place as the file has."""
    text = data.decode(json.detect_encoding(data), "surrogatepass")
    return text.count("\n", 0, _place(text, _past_space(text, 0), steps_of(where))) + 1


def _past_space(text: str, place: int) -> int:
    space = _SPACE.match(text, place)
    return space.end() if space else place


def _place(text: str, start: int, steps: Sequence[str | int]) -> int:
    if not steps or text[start] not in "[{":
        return start
    decode, place, count = json.JSONDecoder().raw_decode, _past_space(text, start + 1), 0
    while text[place] not in "]}":
        name: object = count
        if text[start] == "{":
            name, place = decode(text, place)
            place = _past_space(text, place)
        if name == steps[0]:
            return _place(text, place, steps[1:])
        place, count = _past_space(text, decode(text, place)[1]), count + 1
    return start
