"""The importer reads each key that GCS can write, or reports it."""

import json

import pytest

from rules.errors import Refusal
from saves.gcs.fields import kinds, objects
from saves.gcs.node import Node
from tests.saves.gcs.building import Imported, gcs, trait
from tests.saves.gcs.every_key import sheets

# As a file would give them, so that no two rows are one object.
SHEETS = json.loads(json.dumps(sheets()))
PLACES = [(data, kind, node) for data in SHEETS for kind, node in objects(Node(data))]
KINDS = sorted({"sheet", *(inner for kind in kinds().values() for inner in kind.inside.values())})


def outcome(data):
    try:
        imported = Imported(data)
    except Refusal as refusal:
        return str(refusal)
    # Taking a table away also takes its unread keys out of the report, which proves nothing.
    lines = [line for line in imported.conversion.lines if not line.startswith("Not read")]
    return imported.written, lines


@pytest.fixture(scope="module")
def whole():
    return {id(data): outcome(data) for data in SHEETS}


def matters(data, node, name, before):
    value = node.data.pop(name)
    try:
        return outcome(data) != before
    finally:
        node.data[name] = value


@pytest.mark.parametrize("kind", KINDS)
def test_each_key_that_is_read_changes_the_sheet_or_the_report(kind, whole):
    places = [(data, node) for data, its_kind, node in PLACES if its_kind == kind]
    ignored = [
        name
        for name in (*kinds()[kind].read, *kinds()[kind].inside)
        if not any(name in n.data and matters(d, n, name, whole[id(d)]) for d, n in places)
    ]
    assert ignored == []


def holding(kind, name):
    """A sheet whose only unread key, but for its id, is this one."""
    routes, found = [("sheet", ())], {}
    for at, route in routes:
        if found.setdefault(at, route) is route:
            routes += [(inner, (*route, key)) for key, inner in kinds()[at].inside.items()]
    data = inner = gcs()
    del data["id"]
    for step in found[kind]:
        lone = step in ("profile", "settings", "calc", "body_type", "damage")
        inner = inner.setdefault(step, {}) if lone else inner.setdefault(step, [{}])[0]
    inner[name] = [{}] if name in ("notes", "other_equipment") and kind == "sheet" else "1"
    inner |= {name: {"all": True}} if name == "prereqs" else {}
    return data


@pytest.mark.parametrize("kind", KINDS)
def test_each_other_key_is_named_in_the_report(kind):
    table = kinds()[kind]
    words = {"rune": f'"rune" ({kind})'}
    for groups in (table.unused, table.idle):
        words |= {name: said for said, names in groups.items() for name in names}
    assert not set(words) & {*table.read, *table.inside}
    for name, said in words.items():
        assert f": {said}." in Imported(holding(kind, name)).report, name


def test_a_kind_of_feature_that_is_not_worked_out_is_named():
    reach, sight = {"type": "weapon_max_reach_bonus"}, {"type": "weapon_acc_bonus"}
    data = gcs(traits=[trait("Long Arms", 5, reach, sight)])
    assert "the weapon max reach bonus of: Long Arms" in Imported(data).report
    assert "the weapon acc bonus of: Long Arms" in Imported(data).report
    assert "weapon acc bonus" not in Imported(data | {"calc": {"swing": "1d"}}).report
