"""Whatever a file holds, the result is a sheet or a message, and never a traceback."""

import json
import random

import pytest

from rules.errors import Refusal
from tests.saves.gcs.building import FIXTURES, Imported, fixture, gcs, skill

SHEET = (FIXTURES / "version-5.gcs").read_bytes()
ODDITIES = [
    None, True, 0, -1, 2.5, 1e300, -(10**30), float("nan"), "", " ", "x", "-7", "@", "\x1b[2J",
    "\ud800", "(", "é" * 500, "dx/w", "st", "skill", "Karate", "9999999d", [], [None], [{}], ["x"],
    {}, {"compare": "is"},
]  # fmt: skip


@pytest.mark.parametrize(
    ("data", "wanted"),
    [
        (b"", "is empty"),
        (b'<?xml version="1.0"?><character version="5"/>', "is XML"),
        (b'\xef\xbb\xbf\n<character version="5"/>', "is XML"),
        (b"<character>Ren\xe9e</character>", "is XML"),
        (b"name = 'Tess'", "is not JSON"),
        (b"\x89PNG\r\n\x1a\n\xff", "is not UTF-8"),
        (SHEET[:900], "is cut short"),
        (b"[" * 100_000, "nested too deeply"),
        ([1], "not a GCS character sheet"),
        ({"name": "Tess"}, "missing its format version"),
        ({"version": 5}, "missing its attributes"),
        ({"type": "character", "version": 1, "DX": 10}, "version 1 sheet"),
        ({"type": "template", "version": 4}, "is a GCS template"),
        (gcs(id="Btest"), "is a GCS template"),
        ({"version": 5, "rows": []}, "is a GCS library"),
        ({"type": "skill_list", "version": 2}, "is a GCS library"),
        (gcs(version=6), "format version 6"),
        (gcs(skills=[skill("Judo", "dx/h", "many")]), r"skills\[0\].points should be a number"),
        (gcs(skills="Judo"), "skills should be a list"),
        (gcs(skills=[skill("Judo", "dx/h", 1)] * 1001), "more than 1000 rows"),
        (gcs({"st": 10**7}), r"attributes.ST: must be a number"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_says_what_the_file_is(data, wanted):
    with pytest.raises(Refusal, match=wanted):
        Imported(data)


def test_a_byte_order_mark_and_windows_line_ends_change_nothing():
    saved_again = b"\xef\xbb\xbf" + SHEET.replace(b"\n", b"\r\n")
    assert Imported(saved_again).sheet == Imported(SHEET).sheet


def places(value):
    for name in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, name
        if isinstance(value[name], dict | list):
            yield from places(value[name])


def mutated(data, dice):
    for _ in range(dice.randint(1, 3)):
        spots = list(places(data))
        holder, name = dice.choice(spots)
        other, other_name = dice.choice(spots)
        if dice.random() < 0.2:
            del holder[name]
        else:
            odd = other[other_name] if dice.random() < 0.3 else dice.choice(ODDITIES)
            holder[name] = json.loads(json.dumps(odd))
    return data


@pytest.mark.parametrize("rules", ["gurps4e", "house"])
@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("*.gcs")))
def test_a_damaged_sheet_gives_a_report_or_a_refusal(name, rules):
    for seed in range(40):
        try:
            said = Imported(mutated(fixture(name), random.Random(seed)), rules).report
        except Refusal as refusal:
            said = str(refusal)
        assert said.replace("\n", "").isprintable(), seed
