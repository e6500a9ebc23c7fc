"""Two logs that differ only in secrets look the same to the players."""

import random
import re

import pytest
from msgspec.structs import replace

from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.views.view import View
from tests.rules.pair import sheets
from tests.rules.playing import run
from tests.saves.running import hashmark


def open_line(dice):
    pc, n = dice.choice(("ada", "bo")), dice.randint(1, 5)
    return dice.choice([
        f"{pc} stealth =17", f"{pc} dx ={n + 10}", f"party ht ada=9 bo={n + 12}", f"note Scene {n}",
        f"award {pc} {n}", f"spend {pc} hp", f"hp {pc} -1", f"fp {pc} -1", f"rest {10 * n}",
        f"mod scene -{n} dark", "clear scene", f"mod {pc} +1 blessed", "spawn 1 guard",
        f"hold ogre {pc} {n}", f"attack {pc} ogre =fail", "ogre 12 =9", "back ogre", "end", "start",
        "fight", "next", "fight end", f"react {pc} =10", "condition ogre drunk", "clear ogre drunk",
    ])  # fmt: skip


def secret_line(dice):
    n = dice.randint(1, 5)
    return dice.choice([
        ["gmnote The butler did it"], ["party per secret ada=9 bo=8"], ["ada will secret =9"],
        ["cast bo daze cost 1 secret =9", "hp bo -1 secret"], ["dice 2d secret"],
        [f"hp ogre +{n}"], ["fp ogre -1", "fp ogre +1"], [f"mod ogre -{n} cursed on defences"],
        [f"set ogre stealth {n + 8}"], [f"set ogre dr {n}"], [f"set spy st {n + 9}"],
        ["spy stealth secret"], ["react ada secret"], [f"award ada {n}", "undo"],
        ["contest spy dx secret vs ada per secret =9"], ["spawn 2 thief", "undo"],
        ["mod spy -1 drunk", "posture spy crouching", "away spy"],
    ])  # fmt: skip


def all_that_players_get(campaign):
    view = View(campaign.history, players=True)
    sessions = [view.session(number) for number in view.sessions]
    state = view.state(campaign.files)
    return (
        # The catalogue's entries that the log has pinned are no secret of anyone's.
        replace(state, skills={}, setup=None),
        [[row for place in range(len(one)) for row in one.rows(place)] for one in sessions],
        [one.ledger() for one in sessions],
        [hashmark(campaign.folder, "recap", one.number).out for one in sessions],
        hashmark(campaign.folder, "watch").out,
    )


def twins(table, rules, seed):
    """The second has all that the first has, and secrets besides."""
    pair, dice = [table(rules, **sheets(rules)) for _ in range(2)], random.Random(f"{rules}{seed}")
    for campaign in pair:
        path = campaign.folder / "campaign.toml"
        path.write_text(re.sub("(?m)^name = .*", 'name = "Twin"', path.read_text()))
        campaign.roller = lambda sides: min(sides, 3)
        campaign.do("start")
    # One secret failure for each makes no point, so it must never show.
    run(pair[1], "ada per secret =17", "bo will secret =18")
    for _ in range(45):
        line = open_line(dice)
        try:
            pair[0].do(line)
        except Refusal:
            continue
        pair[1].do(line)
        for hidden in secret_line(dice) if dice.random() < 0.6 else ():
            # Whatever befalls an NPC puts them in play, and so in the next fight, openly.
            if "ogre" in hidden and not pair[1].state.characters["ogre"].seen:
                break
            try:
                pair[1].do(hidden)
            except Refusal:
                break
    return pair


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("rules", RULESETS)
def test_secrets_make_no_difference_to_watch_or_recap(table, rules, seed):
    plain, secretive = twins(table, rules, seed)
    assert plain.state != secretive.state
    for one, other in zip(
        all_that_players_get(plain), all_that_players_get(secretive), strict=True
    ):
        assert one == other
