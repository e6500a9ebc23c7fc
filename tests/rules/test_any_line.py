"""What holds on any line, and the lines that used to be taken for something else."""

import pytest

from rules.fights.events import Spawned
from rules.log.rolled import Thrown
from rules.telling.rows import short_name
from tests.rules.playing import left, loaded, npc, of, refused, rolls, run, sheet, shown, target


def facts(receipt):
    return [event.unstamped() for event in receipt.entry.events]


SAME = [
    ("party fright", "fright party"),
    ("rook attack thug sword =9 =12 =7", "attack rook thug sword =9 =12 =7"),
    ("rook a thug", "attack rook thug"),
    ("rook hp -3 fell", "hp rook -3 fell"),
    ("rook zoe hp -1", "hp party -1"),
    ("hp rook, zoe -1", "hp party -1"),
    ("rook and zoe per", "party per"),
    ("rook set dx 12", "set rook dx 12"),
    ("rook posture kneeling", "posture rook kneeling"),
    ("posture rook zoe lying", "posture party lying"),
    ("zoe daze =9", "cast zoe daze =9"),
    ("zoe daze vs thug =9 =9", "cast zoe daze vs thug =9 =9"),
    ("rook rest 2h", "rest 120 rook"),
    ("rest 3 days", "rest 72h"),
    ("rest 1h 30 min", "rest 90"),
    ("rest 600s", "rest 10min"),
    ("attack rook thug rifle 60ft", "attack rook thug rifle 20yd"),
    ("attack rook thug rifle 61 feet", "attack rook thug rifle 21yd"),
    ("attack rook thug rifle range 18m", "attack rook thug rifle 18 yards"),
    ("attack rook thug rifle 1mi +9", "attack rook thug rifle 1760yd +9"),
    ("rook guns smg", "rook guns submachine"),
    ("rook guns lmg", "rook guns light machine"),
]
# It is Rook's turn, and he is held by the thug.
IN_A_FIGHT = [
    ("bf", "break rook thug"),
    ("break thug", "break rook thug"),
    ("hp -2", "hp rook -2"),
    ("stealth -2", "roll rook stealth -2"),
    ("roll per", "roll rook per"),
    ("posture lying", "posture rook lying"),
    ("condition stunned", "condition rook stunned"),
    ("fright", "fright rook"),
    ("defend", "defend rook"),
    ("hit 3 cr", "hit rook 3 cr"),
    ("g zoe", "grab rook zoe"),
    ("a zoe rifle", "attack rook zoe rifle"),
    ("contest st vs thug st", "contest rook st vs thug st"),
]


@pytest.mark.parametrize(("line", "same"), [*SAME, *IN_A_FIGHT])
def test_two_ways_of_saying_it(table, line, same):
    before = ["fight thug", "hold thug rook 3"] if (line, same) in IN_A_FIGHT else []
    assert facts(run(table(), *before, line)) == facts(run(table(), *before, same))


REFUSED = {
    "rook stealth -2 11": '"11" is a number',
    "rook stealth -2 dark 11": "written =11",
    "rook stealth -2 3,4,4": "is dice",
    "rook stealth -1d": "is dice",
    "sc rook -2 nohash": "`nohash` has no place",
    "mod rook -1d drunk": "with its sign",
    "mod rook -1 cursed secret": "`secret` has no place",
    "hp rook -3 fell =4": '"=4" has no place',
    "hp rook -3 2": "second number",
    "hp rook -3 @arm": "has no place",
    "hp party +1d =1 =2 =3": "one set of dice",
    "award rook 2 +1": "has no place",
    "award rook 2 secret": "`secret` has no place",
    "award rook 1.00001": "four decimal places",
    "award rook 1/3": "four decimal places",
    "award rook 100001": "go up to 100000",
    "disad rook 1 stubborn =4": "has no place",
    "hit rook 100001 imp": "past the limit of 100000",
    "hit rook 1d imp =!100001": "past the limit",
    "condition rook stunned 3": "has no place after stunned",
    "condition rook stunned off": "`clear` ends",
    "condition rook not stunned": "`clear WHO CONDITION`",
    "condition rook -2 dark": "has no place",
    "spawn thug 3": "has no place after Alley Thug",
    "spawn guard 3": "How many goes first",
    "spawn 2 guard =5": "has no place",
    "attack rook thug rifle 5yd range 10": "`range` twice",
    "attack rook thug @arm @leg": "hit location twice",
    "attack rook thug nodef retreat": "needs a defence",
    "set rook dx 12 points": '"points" has no place',
    "set rook swi 12": "too short",
    "award rook 9; spend rook swi": "If you mean Swimming",
    "award zoe 9; spend zoe spell daze cost 1": "knows Daze already",
    "rest 0s": "from 1 second",
    "spawn 2 thug; attack rook thug": "Alley Thug 1 or Alley Thug 2",
    "fight; hp rok -3": '"rok" is not a character',
    "fight; condition rokk drunk": '"rokk" is not a character',
    "cast zoe daze on will": "never casts",
    "react rook on dx": "only CH or PR",
}


@pytest.mark.parametrize("lines", REFUSED)
def test_a_slip_is_refused_with_its_cause(table, lines):
    campaign = table()
    *before, line = lines.split("; ")
    for earlier in before:
        campaign.do(earlier)
    assert REFUSED[lines] in refused(campaign, line)


@pytest.mark.parametrize(
    ("line", "trait", "labels"),
    [
        ("rook lock", "Lockpicking", []),
        ("party lock +1", "Lockpicking", [""]),
        ("rook hp", "HP", []),
        ("rook guns -4 range 10", "Guns (Rifle)", ["range 10"]),
        ('rook stealth -2 "room 11"', "Stealth", ["room 11"]),
        ("rook stealth -2 cover +1 feint", "Stealth", ["cover", "feint"]),
        ("rook stealth -1 time x4", "Stealth", ["time x4"]),
        ("attack rook thug rifle -6 60ft", "Guns (Rifle)", ["60ft"]),
    ],
)
def test_a_released_line_keeps_its_meaning(table, line, trait, labels):
    roll = rolls(table(), line)[0]
    assert (roll.trait, [modifier.label for modifier in roll.modifiers]) == (trait, labels)


def test_an_amount_may_be_dice(table):
    campaign = table()
    run(campaign, "hp party -8")
    loaded(campaign, 2, 5)
    run(campaign, "hp party +1d potions")
    assert (left(campaign, "rook"), left(campaign, "zoe")) == (4 + 2, 2 + 5)
    assert "-5 HP (fell)" in run(campaign, "hp rook -1d+2 =3 fell").text
    run(campaign, "fix 3 =1")
    assert left(campaign, "rook") == 6 - 3
    assert len(of(run(campaign, "spawn 1d guard =3"), Spawned)) == 3
    run(campaign, "award party 1d =4")
    assert shown(campaign, "zoe")["cp"]["free"] == 4


def test_several_are_hit_each_with_their_own_dice(table):
    campaign = table()
    run(campaign, "hit rook zoe 1d burn =2 =4")
    run(campaign, "fix 1.1.2 =1")
    assert (left(campaign, "rook"), left(campaign, "zoe")) == (10, 9)


def test_a_row_reports_what_happened(table):
    campaign = table()
    assert (
        run(campaign, "qp zoe -3", "rest 8h").text
        == "Rested 8 hours. Zoë Marsh +3 QP (rest): QP 12/12."
    )
    assert "+2 HP" in run(campaign, "hp rook -2", "hp rook +9").text
    assert "attacks Alley Thug" in run(campaign, "attack rook thug sword =skip").text


def test_a_spell_that_is_only_rolled_says_that_nothing_was_paid(table):
    campaign = table()
    assert "no QP was paid" in run(campaign, "roll zoe daze =9").text
    assert left(campaign, "zoe", "QP") == 12


def test_the_same_attack_again_keeps_its_range_and_cover(table):
    campaign = table()
    # Guns 14, -6 for 20 yards.
    assert target(campaign, "fight thug", "attack rook thug rifle 20yd -2 cover =17") == 6
    assert target(campaign, "a =17") == 6
    assert target(campaign, "a 5yd -4 cover =17") == 14 - 2 - 4
    assert target(campaign, "a thug sword =17") == 16


def test_size_is_set_and_enters_attacks(table):
    campaign = table()
    assert target(campaign, "set thug sm 2", "attack rook thug sword =17") == 18
    assert target(campaign, "attack rook thug sword size -1 =17") == 15
    assert shown(campaign, "thug")["sm"] == 2


def test_a_sheets_name_means_the_one_spawned_from_it(table):
    campaign = table()
    assert rolls(campaign, "spawn thug", "attack rook thug =17")[0].against == "alley-thug1"
    assert rolls(campaign, 'attack rook "thug" =17')[0].against == "thug"


def test_part_of_a_sheets_name_means_the_one_spawned_from_it(table):
    campaign = table(ann=sheet("Ann"), wight=npc("Mill Wight"))
    assert rolls(campaign, "spawn mill", "attack ann mill =17")[0].against == "mill-wight1"
    assert "Mill Wight 1 -2 HP" in campaign.do("hp wight -2").text
    campaign.do("spawn mill")
    assert "Mill Wight 1 or Mill Wight 2" in refused(campaign, "attack ann mill")
    assert rolls(campaign, "attack ann mill 2 =17")[0].against == "mill-wight2"


def test_what_is_prepared_between_sessions_waits_for_the_next(table):
    campaign = table()
    run(campaign, "spawn 1 rat", "end", "spawn 2 guard", "back thug", "start")
    assert {c.id for c in campaign.state.roster if not c.pc} == {"thug", "guard1", "guard2"}
    assert [c.id for c in run(campaign, "end", "start").state.roster if not c.pc] == []


def test_a_new_campaign_can_be_prepared_before_it_starts(table):
    campaign = table()
    receipt = run(campaign, "spawn 2 guard", "award party 3", "start The docks")
    assert (receipt.text, len(receipt.state.roster)) == ("Session 1 starts: The docks.", 4)
    assert "still open" in refused(campaign, "start Again")


@pytest.mark.parametrize(
    ("who", "name", "short"),
    [
        ("father", "Father Orlo", "Orlo"),
        ("k", "Sir Aldous Grey", "Aldous"),
        ("d", "Dr. Ames", "Ames"),
    ],
)
def test_a_title_is_not_a_name(table, who, name, short):
    assert short_name(table(**{who: sheet(name)}).state, who) == short


@pytest.mark.parametrize(
    ("time", "bonus"),
    [("x2", 1), ("x4", 2), ("x7", 2), ("x32", 5), ("x100", 5), ("/2", -1), ("/4", -2)],
)
def test_extra_time_and_haste(table, time, bonus):
    assert target(table(), f"rook stealth time {time} -1 dark =9") == 12 + bonus - 1


@pytest.mark.parametrize(("score", "bonus"), [(14, 2), (13, 1), (10, 0), (9, 0), (7, -1)])
def test_a_reaction_on_charisma_or_presence(table, score, bonus):
    campaign = table(ada=sheet("Ada", CH=score), bo=npc("Bo", PR=score))
    for line in ("react ada on CH =10", "react bo +0 on pr =10"):
        assert of(run(campaign, line), Thrown)[0].value == 10 + bonus


def test_a_tested_skill_is_bought_once_between_awards(table):
    campaign = table("racial-average", ada=sheet("Ada", "[skills]\nStealth = 1"))
    run(campaign, "award ada 20", "spend ada stealth =3 =18")
    assert "one purchase" in refused(campaign, "spend ada stealth =3 =18")
    run(campaign, "end", "spend ada stealth =3 =18")
    # The average of 10, -1 for Average, and two steps.
    assert shown(campaign, "ada")["skills"]["Stealth"]["level"] == 11


@pytest.mark.parametrize(
    ("name", "short"),
    [("Stone Golem", "Stone Golem"), ("Dragon, Large Fire", "Dragon"), ("Father Orlo", "Orlo")],
)
def test_a_monster_is_not_called_by_its_first_word(table, name, short):
    assert short_name(table(foe=npc(name)).state, "foe") == short
