"""Encounters: running one as an entry, and saving the stage as one."""

import shutil

import pytest

from rules.book.ruleset import RULESETS
from rules.log.rolled import Rolled
from rules.play.answers import Answer, Given, Question
from saves import health
from saves.campaign import Campaign
from saves.demo import build
from saves.disk import BadFile
from tests.rules.playing import left, of, refused, run
from tests.rules.shelved import encounter, random_table, seen, shelve


def npcs(campaign):
    return [one.name for one in campaign.state.roster if not one.pc]


def test_it_is_one_entry_with_secret_notes_and_one_undo(table):
    campaign = table()
    top = 'title = "The trap"\nnotes = "The back door is unlocked."'
    encounter(campaign, "warehouse", "spawn 2 thug", "mod scene -3 dark", "fight", top=top)
    before = campaign.do("start").state
    assert "spawn 2 thug; mod scene -3 dark; fight" in campaign.preview("encounter ware").text
    receipt = campaign.do("encounter warehouse")
    assert "back door" in receipt.text and str(receipt.entry.ref) == "1.2"
    assert sorted(npcs(campaign)) == ["Alley Thug 1", "Alley Thug 2"] and campaign.state.fight
    assert (
        "dark" in seen(campaign) and "door" not in seen(campaign) and "trap" not in seen(campaign)
    )
    assert Campaign.open(campaign.folder, cache=False).state == campaign.state
    assert campaign.do("undo").state == before


@pytest.mark.parametrize(
    ("line", "why"),
    [("hp nobody -3", "not a character"), ("undo", "correction"), ("u", "correction"),
     ("fix 1 +1", "correction"), ("reveal 1", "correction"), ("start", "starts a session"),
     ("END", "ends a session"), ("answer", "answers"), ("encounter save x", "saves one"),
     ("encounter bad", "bad > bad"), ("encounter nope", "not an encounter")],
)  # fmt: skip
def test_one_bad_line_refuses_it_whole_with_the_place(table, line, why):
    campaign = table()
    campaign.do("rook dx secret")
    encounter(campaign, "bad", "spawn 2 thug", "rook stealth", line)
    refusal = refused(campaign, "encounter bad")
    assert refusal.startswith(f"encounters/bad.toml, line 4: `{line}`") and why in refusal
    assert list(health.encounter_refusals(campaign)) == [refusal]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('title = "x"\nline = ["fight"]', 'line 2: unknown key "line". Did you mean lines'),
        ('lines = [\n"fight", # "x"\n[]]', "line 1: lines.2"),
        ('title = "x"', "needs lines or notes"),
        ('lines = ["fight"\n"next"]', "line 2"),
        ('notes = "lines = x"\nlines = """\nspawn thug\n\n  nobody dx\n"""', "line 5: `nobody dx`"),
        ('lines = ["spawn rat"]\n[sheets.rat]\nattributes = { STR0 = 3 }', "line 3: attributes"),
    ],
)
def test_a_bad_file_is_named_and_stops_nothing_else(table, text, why):
    campaign = table()
    shelve(campaign, "encounters/bad", text)
    refusal = refused(campaign, "encounter bad")
    assert refusal.startswith("encounters/bad.toml") and why in refusal
    assert [*health.shelf_faults(campaign), *health.encounter_refusals(campaign)] == [refusal]
    assert Campaign.open(campaign.folder).do("rook dx")


def test_one_may_run_another_but_never_in_a_ring_or_without_end(table):
    campaign = table()
    encounter(campaign, "a", "encounter b", "encounter b")
    encounter(campaign, "b", "spawn thug", "dice 1d")
    assert campaign.do("encounter a").text.count("rolled") == 2 and len(npcs(campaign)) == 2
    encounter(campaign, "b", "encounter a")
    assert "b.toml, line 2: `encounter a`: An encounter cannot lead back to itself: a > b > a" in (
        refused(campaign, "encounter a")
    )
    encounter(campaign, "a", *["encounter b"] * 40)
    encounter(campaign, "b", *["note x"] * 40)
    assert "at most 1000 lines" in refused(campaign, "encounter a")
    encounter(campaign, "a", "timer 1min encounter a", "time +2min")
    assert "cannot lead back to itself" in campaign.do("encounter a").text


def test_a_number_means_those_whom_it_spawned_and_a_fight_is_joined(table):
    campaign = table()
    lines = (
        "spawn 2 thug",
        "hp thug1 -1",
        "hp alley thug 2 -2",
        'hp "thug1" -4',
        "enter thug",
        "fight",
    )
    encounter(campaign, "more", *lines)
    run(campaign, "spawn thug", "fight", "encounter more")
    assert [left(campaign, f"alley-thug{n}") for n in (1, 2, 3)] == [13 - 4, 13 - 1, 13 - 2]
    assert len(campaign.state.fight.fighters) == 6


def test_each_line_has_its_own_dice_and_secrets(table):
    campaign = table()
    random_table(campaign, "mood", "1d", {"1-6": "Sleepy"})
    lines = "party per secret rook=17 zoe=5", "spawn 1d thug =2", "rook dx =9", "table mood secret"
    encounter(campaign, "gate", *lines, "hit zoe 2 cr")
    rolls = of(campaign.do("encounter gate"), Rolled)
    assert [(roll.who, roll.total) for roll in rolls] == [("rook", 17), ("zoe", 5), ("rook", 9)]
    told = seen(campaign)
    assert "Alley Thug 2" in told and "DX 14" in told and "2 injury" in told
    assert "PER" not in told and "Sleepy" not in told


def test_a_fix_mends_one_roll_and_runs_the_lines_as_they_were(table):
    campaign = table()
    encounter(campaign, "gate", "spawn 1d thug =2", "rook dx -2 dark =13", "zoe dx =9", "fight")
    order = campaign.do("encounter gate").state.fight
    (campaign.folder / "encounters/gate.toml").unlink()
    rolls = of(campaign.do("fix 1.1.2 -1 dark"), Rolled)
    assert [(x.target, x.total, x.outcome) for x in rolls] == [
        (13, 13, "success"),
        (11, 9, "success"),
    ]
    assert campaign.state.fight == order
    campaign.do("fix 1.1.1 =3")
    assert left(campaign, "alley-thug3") == 13
    assert of(campaign.do("reroll 1 zoe =4"), Rolled)[1].total == 4
    assert "only its dice and modifiers" in refused(campaign, "fix 1.1.2 stealth")


def test_the_app_asks_for_a_players_dice_part_way_through(table):
    campaign = table()
    encounter(campaign, "ambush", "spawn thug", "attack thug1 rook =8", "mod scene -1 smoke")
    with pytest.raises(Question) as asked:
        campaign.ask("encounter ambush")
    question = asked.value
    assert question.who == "rook" and not npcs(campaign) and "enters" in " ".join(question.so_far)
    answers = question.answers | {question.step: Answer(Given(5))}
    rolls = of(campaign.answer(question.exchange, answers), Rolled)
    assert [roll.total for roll in rolls] == [8, 5] and campaign.state.scene


def stage(campaign):
    """By name, all that saving promises to keep."""
    state = campaign.state

    def lasting(effects):
        return sorted((x.name, str(x.alters), x.ends and x.ends - state.clock) for x in effects)

    cast = {
        c.name: (c.lost, c.posture, lasting(c.effects), c.seen, state.profile(c.id).score("ST"))
        for c in state.roster
        if not c.pc
    }
    holds = {(state.name(h.holder), state.name(h.victim), h.control, h.parts) for h in state.holds}
    return cast, holds, lasting(state.scene), bool(state.fight)


def test_a_saved_stage_comes_back_as_it_was(table):
    campaign = table()
    run(
        campaign, "spawn 3 thug", 'spawn 2 "R2 800"', "set thug2 st 17", "hp thug1 -15",
        "fp thug2 -14", "condition thug1 stunned", "condition thug3 dead",
        "condition r-2-800-2 on fire for 2min",
        "posture thug2 kneeling", 'mod scene -3 "dark on 2 sides"',
        "mod thug2 +1 cover on defences",
        "mod scene -1 smoke for 10min", "hold thug2 rook 5 @arm", 'hp "thug" -3', "spawn rat",
        "keep rat1 Old Tom", "spawn rat",
    )  # fmt: skip
    wanted = stage(campaign)
    text = campaign.do("encounter save The Docks").text
    assert "encounters/the-docks.toml" in text and "No line" not in text
    run(campaign, "fight", "fight end clear", 'hp "thug" -2', "posture tom lying", "end", "start")
    campaign.do("encounter docks")
    assert stage(campaign) == wanted


@pytest.mark.parametrize("rules", RULESETS)
def test_a_fight_is_saved_under_every_ruleset(tmp_path, rules):
    build(rules, tmp_path / "one")
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    one, two = (Campaign.open(tmp_path / name) for name in ("one", "two"))
    for campaign in (one, two):
        run(campaign, "fight", "fight end clear")
    pc = one.state.party[0].id
    run(one, "spawn 2 guard", "set guard2 st 15", "fight", "hp guard1 -40", f"hold guard2 {pc} 4")
    assert "No line" not in one.do("encounter save gate").text
    shutil.copytree(one.folder / "encounters", two.folder / "encounters", dirs_exist_ok=True)
    two.do("encounter gate")
    assert (
        stage(two) == stage(one) and "[sheets." in (two.folder / "encounters/gate.toml").read_text()
    )


def test_what_no_line_can_restore_is_named(table):
    campaign = table()
    run(campaign, "hold thug rook 3 @arm", "grab thug rook @neck nodef =5 =2")
    assert (
        "No line can restore Alley Thug's hold on Rook Adair's"
        in campaign.do("encounter save x").text
    )


def test_saving_never_overwrites_or_leaves_its_folder(table, monkeypatch):
    campaign = table()
    assert "stage is empty" in refused(campaign, "encounter save gate")
    campaign.do("spawn thug")
    assert "spawn 1 thug" in campaign.preview("encounter save gate").text
    assert not (campaign.folder / "encounters").exists()
    shelve(campaign, "encounters/Gate", "not even TOML")
    assert "already" in refused(campaign, "encounter save GATE")
    for name in ("../x", "/tmp/x", "..", "save", "x" * 300):
        refused(campaign, f"encounter save {name}")

    def full(*_):
        raise BadFile(campaign.folder, "cannot be written.")

    monkeypatch.setattr(campaign.log, "append", full)
    refused(campaign, "encounter save other")
    assert [path.name for path in campaign.folder.glob("encounters/*")] == ["Gate.toml"]


def test_enter_brings_an_npc_on_afresh_and_can_keep_them_unseen(table):
    campaign = table()
    run(campaign, "hp thug -5", "posture thug lying", "enter thug unseen")
    assert left(campaign, "thug") == 13 and campaign.state.characters["thug"].posture == "standing"
    assert "Thug" not in seen(campaign)
    assert "Thug" in (campaign.do("enter thug") and seen(campaign))
    assert "is a PC" in refused(campaign, "enter rook")


def test_enter_ends_the_holds_by_an_npc_and_on_them_and_no_others(table):
    campaign = table()
    run(campaign, "hold thug rook 3", "hold rook thug 4", "hold zoe rook 2", "enter thug")
    assert [(hold.holder, hold.victim) for hold in campaign.state.holds] == [("zoe", "rook")]
