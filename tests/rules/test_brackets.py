"""The GURPS Game Aid's brackets on the line."""

import pytest

from rules.book.ruleset import RULESETS
from rules.log.rolled import Remarked
from saves.campaign import Campaign
from saves.demo import build
from tests.rules.playing import refused, rolls, sheet
from tests.rules.shelved import encounter, random_table

# Each does just what the ordinary line beside it does.
SAME = {
    "rook [S:Stealth-2]": "rook stealth -2",
    "rook [Per-2 dark] =9": "rook per -2 dark =9",
    "rook [ per – 2 dark ]": "rook per -2 dark",
    "rook [!Per -2 dark & +1 aim] -1 fog": "rook per -2 dark +1 aim -1 fog secret",
    'rook ["Listen" !Hearing-3]': "rook hearing -3 secret",
    "rook [S:Tracking | Per-5]": "rook per -5",
    "rook [IQ | S:Stealth|DX-3]": "rook stealth",
    "rook [Sk:Climbing (Based: HT)]": "rook climbing on ht",
    "rook [Sk:Stealth +3 (Based: HT) creeping]": "rook stealth on ht +3 creeping",
    "rook [S:Guns/TL8*(Rifle)-1]": "rook guns rifle -1",
    'rook [S:"Area Knowledge (Docks)"]': "rook area knowledge (docks)",
    "zoe [S:Fast-Talk-2]": "zoe fast-talk -2",
    "rook [Stealth-2]": "rook stealth -2",
    "rook [HT to resist poison]": "rook ht",
    'rook [HT ? "Awake" : "Asleep"]': "rook ht",
    "rook [Taste Smell]": "rook smell",
    "rook [ST12 +2]": "rook 12 +2",
    "rook [S:Default=9]": "rook 9",
    "rook [Dodge-1]": "rook dodge -1",
    "rook [P:Sword]": "rook parry",
    "rook [CR: 9 to resist Stubborn -1]": "sc rook stubborn 9 -1",
    "rook [Fright Check -2 for Fear]": "fright rook -2 for Fear",
    "party [!Fright Check]": "fright party secret",
    "party [Per-2] rook=9": "party per -2 rook=9",
    "zoe [Sp:Daze-1 *Costs 2 FP]": "cast zoe daze cost 2 -1",
    "roll zoe [S:Daze]": "roll zoe daze",
    "hit rook [2d+1 cut]": "hit rook 2d+1 cut",
    "rook hit [2d+1(2) cut @Face] =7": "hit rook 2d+1(2) cut @face =7",
    "hit rook zoe [2d] imp": "hit rook zoe 2d imp",
    "hit rook [2d [1d] cr ex]": "hit rook 2d [1d] cr ex",
    "[2d+1 cut]": "dice 2d+1 cut",
    "[!3d6]": "dice 3d secret",
    "[1d rats]": 'dice 1d "rats"',
    "rook [sw+1 cut]": "dice 2d cut",
    "rook [D:Sword+1]": "dice 2d+1 cut",
    "rook [M:Sword-2 dark] thug nodef": "attack rook thug sword -2 dark nodef",
    "attack rook thug [R:Rifle] 10yd": "attack rook thug rifle 10yd",
    "fight; [Per-2]": "fight; per -2",
    "fight; [A:Sword] thug": "fight; a thug sword",
    "rook stealth [-2 dark] [+1 aim]": "rook stealth -2 dark +1 aim",
    "mod scene [-3 dark]": "mod scene -3 dark",
    "contest rook [S:Stealth-1] vs thug [Per-2]": "contest rook stealth -1 vs thug per -2",
    "rook [/r [Per]]": "rook per",
    "rook [/hp -1d]": "hp rook -1d",
    "[table mood +1]": "table mood +1",
    "rook [DX-12] force": "rook dx -12 force",
    "rook guns [rifle]": "rook guns rifle",
}
REFUSED = {
    "rook [Stelth]": "Did you mean Stealth",
    "rook [S:Stealth Wombat]": "no Stealth Wombat",
    "rook [Per at 10-20 yards]": "between the name and its modifier",
    "rook [Per -1d]": '"-1d", which is not understood',
    "rook [Per -2.5]": "not understood",
    "rook [Per -2 & IQ]": '"&"',
    "rook [DX | Per-1d]": "not understood",
    "rook [S:Stealth | ]": "nothing on one side",
    "rook [Per | M:Sword]": "best only of",
    "rook [HT +@margin]": "margin",
    "rook [Per +a:Magery]": "trait's level",
    "rook [HT-2 *Costs 1FP]": "`fp WHO -1`",
    "zoe [Sp:Daze *Per 1FP]": "cost that is not read",
    "zoe [Sk:Daze]": "not a skill",
    "rook [Sk:Stealth (Based: ZX)]": "not an attribute",
    "rook [Per (Based: HT)]": "Only a skill",
    "rook [Fright Check14]": "its own score",
    "rook [CR: Greed]": "needs its number",
    "rook [M:Rifle] thug": "not a melee weapon",
    "rook [M:Sword]": "the target",
    "rook [2d cut]": "Put `hit` in front",
    "hit rook [!2d cut]": "cannot be secret",
    "hit rook [2d cutt]": "not a damage type",
    "hit rook [1d-3! cr]": "least result",
    "hit rook [2d cr, 1d burn]": "more than one roll",
    "hit rook [Per]": "no place after `hit`",
    "rook [PDF:B345]": "page of a book",
    "[/light 5]": "chat command",
    "[70]": "bare number",
    "[-3 dark]": "is a modifier",
    "[Per]": "name of whoever rolls",
    "rook [X:Foo]": "not X:",
    "rook []": "is empty",
    "rook [Per-2": "Close the bracket",
}


@pytest.fixture
def campaign(table):
    campaign = table()
    random_table(campaign, "mood", "1d", {"1-3": "Calm", "4-6": "Cross"})
    campaign.roller = lambda sides: 3
    return campaign


def facts(campaign, lines):
    """What the lines log, which is then undone."""
    entries = [campaign.do(line).entry for line in lines.split("; ")]
    campaign.do(f"undo {' '.join(str(entry.ref) for entry in entries)}")
    kept = (x for x in entries[-1].events if not isinstance(x, Remarked))
    return [event.unstamped() for event in kept if type(event).__name__ != "TableRead"]


def test_each_form_is_the_ordinary_line(campaign):
    for bracketed, ordinary in SAME.items():
        assert not campaign.preview(bracketed.split("; ")[0]).refused, bracketed
        assert facts(campaign, bracketed) == facts(campaign, ordinary), bracketed


def test_what_is_not_understood_is_refused_with_the_reason(campaign):
    for line, why in REFUSED.items():
        assert why in refused(campaign, line), line


def test_words_that_change_no_number_are_kept(campaign):
    assert "To resist poison" in campaign.do("rook [HT to resist poison]").text
    assert "on a failure: Asleep" in campaign.do('rook [HT ? "Awake" : "Asleep"]').text
    assert "best of Stealth 12, DX 11, no IQ" in campaign.do("rook [IQ|S:Stealth|DX-3]").text
    assert "Greed 12" in campaign.do("rook [CR: 12 Greed]").text


def test_in_a_party_each_rolls_their_own_best_and_a_fix_keeps_to_it(campaign):
    made = rolls(campaign, "party [S:Stealth | Per-2] -1 fog")
    assert [(roll.trait, roll.target) for roll in made] == [("Stealth", 11), ("PER", 7)]
    assert [(x.trait, x.total) for x in rolls(campaign, "fix 1 zoe =4")] == [
        ("Stealth", 9),
        ("PER", 4),
    ]


def test_a_whole_name_beats_a_skill_of_their_own_that_begins_like_it(table):
    campaign = table(
        ada=sheet(
            "Ada",
            '[skills]\n"Knife Art" = { points = 4, base = "DX", difficulty = "easy" }',
        )
    )
    assert rolls(campaign, "ada [S:Knife]")[0].trait == "Knife"


def test_released_lines_keep_their_brackets_as_text(table):
    campaign = table(elite=sheet("Guard [A-1]"), ada=sheet("Ada"))
    assert "Note: roll [Per-2]" in campaign.do("note roll [Per-2]").text
    assert "([1d] of it)" in campaign.do("hp ada -1 [1d] of it").text
    assert rolls(campaign, "guard [A-1] dx")[0].who == "elite"
    receipt = campaign.do("ada dx -2 dark [+1 aim] =9")
    assert "DX 10 -2 dark [+1 aim], rolled 9, failure by 1" in receipt.text
    assert "read as a label" in receipt.text


def test_names_are_completed_inside_a_bracket_and_after_it(campaign):
    def completed(line):
        return [line[: x.start] + x.text for x in campaign.preview(line).completions]

    assert completed("rook [S:Ste") == ["rook [S:Stealth"]
    assert completed("rook [Per-2 | M:sw") == ["rook [Per-2 | M:Sword"]
    assert "rook [Per] secret" in completed("rook [Per] sec")
    assert campaign.preview("rook [S:Ste").unfinished


@pytest.mark.parametrize("rules", RULESETS)
def test_under_every_ruleset_and_inside_an_encounter(tmp_path, rules):
    build(rules, tmp_path / "demo")
    campaign = Campaign.open(tmp_path / "demo")
    pc = campaign.state.party[0].id
    random_table(campaign, "fright", "3d", {"3+": "Shaken"})
    encounter(
        campaign,
        "crypt",
        f"{pc} [Per-2 dark] =9",
        f"{pc} [Fright Check] =18",
        f"{pc} [S:Stealth | DX-5]",
    )
    receipt = campaign.do("encounter crypt")
    assert f"{campaign.state.profile(pc).score('PER')} -2 dark" in receipt.text
    assert "Result: Shaken" in receipt.text and "takes the best of Stealth" in receipt.text
