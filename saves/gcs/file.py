"""Open a GCS file, or say what it is instead and what to do about it."""

import json

from rules.errors import Refusal
from saves.gcs.node import Node

# A portrait is most of a large sheet.
MOST_BYTES = 20 * 2**20
_VERSIONS = range(2, 6)
_CONVERT = (
    "Open it in an older GCS that still reads it, such as 4.37, save it, and import the saved file."
)
_XML = f"is XML, which GCS wrote before release 4.20. {_CONVERT}"


def read_gcs(data: bytes) -> Node:
    """The character in a file. A Refusal's words follow the file's name."""
    if not data.strip():
        raise Refusal("is empty. Save the character again from GCS.")
    try:
        parsed = json.loads(data)
    except json.JSONDecodeError as error:
        raise Refusal(_not_json(error)) from None
    except ValueError:
        other = "is not UTF-8 JSON, or is cut short. Save it again from GCS."
        raise Refusal(_XML if data.startswith(b"<") else other) from None
    if not isinstance(parsed, dict):
        raise Refusal("is JSON, but not a GCS character sheet. Choose a .gcs file saved by GCS.")
    file = Node(parsed)
    if problem := _not_a_sheet(file):
        raise Refusal(problem)
    return file


def _not_json(error: json.JSONDecodeError) -> str:
    start = error.doc.lstrip()[:1]
    if start == "<":
        return _XML
    if start != "{":
        return "is not JSON, as a GCS sheet is. Choose a .gcs file saved by GCS."
    return (
        f"is cut short or damaged: its JSON breaks off at line {error.lineno}, column "
        f"{error.colno}. Copy it again, or save it again from GCS."
    )


def _not_a_sheet(file: Node) -> str:
    kind, version = file.text("type"), file.whole("version")
    if kind == "template" or (not kind and file.text("id").startswith("B")):
        return "is a GCS template, not a character. Apply it to a sheet in GCS and import that."
    if "rows" in file.data or kind.endswith("_list"):
        return "is a GCS library, not a character. Add its rows to a sheet in GCS and import that."
    if version == 1 or (file.has("DX") and not file.has("attributes")):
        return f"is a version 1 sheet, from GCS 4.20 to 4.29. {_CONVERT}"
    if version > _VERSIONS[-1]:
        return (
            f"is in GCS format version {version}, and Hashmark reads {_VERSIONS[0]} to "
            f"{_VERSIONS[-1]}. Look for a newer Hashmark."
        )
    rows = file.data.get("attributes")
    valued = isinstance(rows, list) and any(row.has("attr_id") for row in file.rows("attributes"))
    if version not in _VERSIONS or kind not in ("", "character") or not valued:
        lack = "attributes" if version in _VERSIONS else "format version"
        what = (
            f'a GCS "{kind[:40]}" file' if kind not in ("", "character") else f"missing its {lack}"
        )
        return f"is {what}, so it is not a GCS character sheet. Choose a .gcs file saved by GCS."
    return ""
