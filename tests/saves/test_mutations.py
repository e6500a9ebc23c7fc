"""Whatever is done to a campaign's files, each subcommand gives a result or a clear refusal."""

import random
import shutil
import tomllib
from datetime import date, datetime

import pytest
import tomli_w

from saves import demo
from tests.saves.running import contents, hashmark

SUBCOMMANDS = [
    ["check"],
    ["show"],
    ["show", "--json"],
    ["show", "vesna"],
    ["show", "ilka", "--at", "1"],
    ["recap", "1"],
    ["recap", "--gm"],
    ["ledger", "--csv"],
    ["replay", "1"],
    ["replay"],
    ["watch"],
    ["compare", "jorun"],
    ["restore"],
    ["do", "party stealth"],
    ["do", "attack vesna tolliver bow =5"],
    ["do", "break jorun tolliver"],
    ["do", "cast ilka daze vs tolliver"],
    ["do", "spend osric lockpicking"],
    ["do", "fix 2.15 -1"],
    ["do", "undo 1.9"],
]
VALUES = [
    0, -1, 1, 7, 100_000, -100_000, 2**62, 0.5, -0.25, 1e300, float("nan"), float("inf"), True,
    False, "", " ", "x", "12", "DX", "HP", "Stealth", "jorun", "npc", "[/]", "\x1b[2J", "a\nb",
    "é" * 300, [], [1], ["x"], [[]], [{}], {}, {"x": 1}, {"x": {}}, date(2024, 1, 2),
    datetime.fromisoformat("0001-01-01T00:00:00+23:00"), datetime(2024, 1, 2),
]  # fmt: skip
KEYS = ["", " ", "x", "ST", "HP", "name", "kind", "level", "base", "Stealth", "terms", "\x07"]
SETTINGS = """
[settings]
session_award = 1
paths = { mundane = 300 }
costs = { DX = 10, HP = 2 }
unusual_background = { 15 = 5 }
strength = "house"
hashes_per_point = 3
power_step = 2
thresholds = [{ name = "Grabbed", at = 0.1, dx = -2, parry = -1, dodge = -1 }]
"""


def places(value):
    """Each table or list within a value, with each of its keys."""
    if isinstance(value, dict | list):
        for name in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, name
            yield from places(value[name])


def mutate_values(data, dice):
    tables = tomllib.loads(data.decode())
    events = tables.get("event")
    # A few events hold most of a log's values, so choosing by kind gives the others a chance.
    within = tables
    if events:
        kind = dice.choice(sorted({event["kind"] for event in events}))
        within = dice.choice([tables, *[dice.choice([x for x in events if x["kind"] == kind])] * 2])
    holder, name = dice.choice(list(places(within)))
    action = dice.choice(["alike", "alike", "alike", "any", "drop", "rename"])
    if action == "drop":
        del holder[name]
    elif action == "rename" and isinstance(holder, dict):
        holder[dice.choice(KEYS)] = holder.pop(name)
    else:
        alike = [value for value in VALUES if type(value) is type(holder[name])]
        holder[name] = dice.choice(alike if action == "alike" and alike else VALUES)
    if events and set(tables) == {"event"} and tables["event"] is events:
        dumped = (tomli_w.dumps({"event": event}) for event in events)
        return "".join(text.replace("[event]", "[[event]]", 1) for text in dumped).encode()
    return tomli_w.dumps(tables).encode()


def mutate_bytes(data, dice):
    start = dice.randrange(len(data))
    end = start + dice.choice([0, 1, 1, 20, 400, len(data)])
    patch = dice.choice([b"", b"9", b"\n", b'"', b"[", b"\0", b"\xff", data[start:end] * 2])
    return data[:start] + patch + data[end:]


def mutate_lines(data, dice):
    lines = data.splitlines(keepends=True)
    line = lines.pop(dice.randrange(len(lines)))
    for _ in range(dice.randrange(3)):
        lines.insert(dice.randrange(len(lines) + 1), line)
    return b"".join(lines)


def survives(folder, subcommands):
    for arguments in subcommands:
        before = contents(folder)
        ran = hashmark(folder, *arguments)
        assert ran.status in (0, 1), arguments
        assert not set(ran.out + ran.err) & set("\x00\x07\x1b"), arguments
        if ran.status:
            assert ran.err.strip(), arguments
            assert contents(folder) == before, arguments


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample") / "campaign"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(folder.parent / "state"))
        demo.build("house", folder)
    with (folder / "campaign.toml").open("a", encoding="utf-8") as file:
        file.write(SETTINGS)
    return folder


def test_every_subcommand_runs_on_the_files_as_they_are(sample, tmp_path):
    for number, words in enumerate(SUBCOMMANDS):
        # A copy for each, since one line's dice can make another impossible.
        ran = hashmark(shutil.copytree(sample, tmp_path / str(number)), *words)
        assert ran.status == 0, (words, ran.err)


@pytest.mark.parametrize("mutate", [mutate_values, mutate_bytes, mutate_lines])
@pytest.mark.parametrize("pattern", ["campaign.toml", "characters/*", "sessions/*"])
def test_a_mutated_file_gives_a_state_or_a_refusal(sample, tmp_path, pattern, mutate):
    for seed in range(20 if mutate is mutate_values else 6):
        dice = random.Random(f"{pattern} {seed}")
        folder = shutil.copytree(sample, tmp_path / str(seed))
        path = dice.choice(sorted(folder.glob(pattern)))
        path.write_bytes(mutate(path.read_bytes(), dice))
        survives(folder, [["check"], *dice.sample(SUBCOMMANDS, 4)])
