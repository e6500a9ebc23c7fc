"""`set` on a key that holds a table changes one row of it, as an edit of the file would."""

import pytest

from saves.campaign import Campaign
from tests.rules.playing import edit, refused, run, sheet, target

RULESETS = ("house", "gurps4e", "racial-average", "escargo", "yaugs")
ANN = sheet(
    "Ann",
    "[traits]\nFenborn = 5\nCharisma = { level = 1 }",
    '[[weapons]]\nname = "Gun"\ndamage = "2d pi"\nlevel = 12',
    '[[gear]]\nname = "Cloak"',
)


def ann(campaign):
    """As read again from the files, so that the log is known to hold it."""
    return Campaign.open(campaign.folder, cache=False).state.profile("ann")


def whens(campaign, trait="Fenborn"):
    return [(one.when, one.bonus, one.to) for one in ann(campaign).sheet.traits[trait].situations]


@pytest.mark.parametrize("rules", RULESETS)
def test_undoing_one_row_leaves_the_others(table, rules):
    campaign = table(rules, ann=ANN)
    told = campaign.do("set ann fenborn situations talking to herons +2 to DX, HT").text
    assert 'Fenborn, situation "talking to herons": bonus +2, to DX, HT' in told
    run(campaign, 'set ann trait "Fenborn" situations "in fog" -1')
    run(campaign, "set ann body @tail rolls 17-18", "set ann body @skull dr 5")
    run(campaign, "set ann weapon Gun modes Burst 3", "set ann weapon Gun modes Auto 10 recoil 3")
    run(campaign, "set ann gear cloak dr @torso 2", "set ann gear cloak dr @neck 1 flexible yes")
    run(campaign, "undo 1", "undo 3", "undo 5", "undo 7")
    who = ann(campaign)
    assert whens(campaign) == [("in fog", -1, ())]
    assert "tail" not in who.body.parts and who.body.location("skull").dr == 5
    assert [(m.name, m.rate_of_fire, m.recoil) for m in who.weapons[0].modes] == [("Auto", 10, 3)]
    assert (who.dr("torso", "cr"), who.dr("neck", "cr")) == (0, 1)


def test_a_situation_is_changed_renamed_and_removed(table):
    campaign = table(ann=ANN)
    run(campaign, "set ann fenborn situations in fog +1", "set ann fenborn situations in fog to DX")
    run(campaign, 'set ann fenborn situations in fog when "in mist" bonus 3')
    assert whens(campaign) == [("in mist", 3, ("DX",))]
    run(campaign, "set ann fenborn situations in mist none")
    assert whens(campaign) == []
    assert "4" in refused(campaign, "undo 3")


@pytest.mark.parametrize("rules", RULESETS)
def test_a_new_situation_joins_those_of_the_traits_name(table, rules):
    campaign = table(rules, ann=sheet("Ann", '[traits]\n"Discriminatory Smell" = 15'))
    assert "bonus 0" in refused(campaign, 'set ann discrim situations "if it rests on smell" none')
    run(campaign, "set ann discriminatory smell situations downwind +1")
    assert whens(campaign, "Discriminatory Smell") == [
        ("if it rests on smell", 4, ("smell", "Tracking")),
        ("downwind", 1, ()),
    ]


def test_a_location_takes_its_rolls_from_the_others(table):
    campaign = table(ann=ANN)
    told = campaign.do("set ann body @horn like skull rolls 3, 17 to_hit -4").text
    assert "taking its rolls from the" in told and "skull" in told and "neck" in told
    body = ann(campaign).body
    assert [body.rolled(n) for n in (3, 4, 17, 18)] == ["horn", "skull", "horn", "neck"]
    assert body.location("horn").to_hit == -4
    run(campaign, "set ann body @horn none")
    assert ann(campaign).body.rolled(17) == "torso"
    run(campaign, "set ann body usual")
    assert ann(campaign).body.rolled(17) == "neck"


def test_a_racial_average_moves_its_skills_and_gives_way_to_the_file(table):
    text = sheet("Ann", "[skills]\nStealth = 2", "[racial_average]\nHT = 9")
    campaign = table("racial-average", ann=text)
    filed = table("racial-average", ann=text + "DX = 7")
    before = target(campaign, "ann stealth")
    assert target(campaign, "set ann racial_average dx 7", "ann stealth") < before
    assert target(campaign, "ann stealth") == target(filed, "ann stealth")
    run(campaign, "set ann racial_average IQ 8", "undo 2")
    assert ann(campaign).sheet.terms == {"racial_average": {"HT": 9, "IQ": 8}}
    edit(campaign, "characters/ann.toml", "HT = 9", "HT = 11")
    assert ann(campaign).sheet.terms == {"racial_average": {"HT": 11, "IQ": 8}}


def test_abilities_give_the_level_that_a_file_would(table):
    def duellist(more):
        line = f'[skills]\nDueling = {{ base = "DX", points = 2, abilities = {{ {more} }} }}'
        return table("escargo", ann=sheet("Ann", line))

    campaign, filed = duellist("strike = 2"), duellist("strike = 2, parry = 2")
    before = target(campaign, "ann dueling")
    assert target(campaign, "set ann dueling abilities parry 2", "ann dueling") < before
    assert target(campaign, "ann dueling") == target(filed, "ann dueling")
    run(campaign, "set ann dueling abilities parry usual")
    assert "needs a" in refused(campaign, "set ann dueling abilities improved_parry 2")
    run(campaign, "set ann dueling overlap Rapier 1/3")
    assert ann(campaign).sheet.skills["Dueling"].terms["overlap"] == {"Rapier": "1/3"}


def test_a_prerequisite_joins_the_catalogues(table):
    campaign = table("yaugs", ann=sheet("Ann"))
    run(campaign, "set ann starship gunnery prerequisites chemistry 1 high 4 bonus 1")
    run(campaign, "set ann starship gunnery prerequisites physics none")
    needs = ann(campaign).skill("Starship Gunnery").terms["prerequisites"]
    assert needs == {"Technology": {"level": 2}, "Chemistry": {"level": 1, "high": 4, "bonus": 1}}
    assert "two or more" in refused(campaign, "set ann starship gunnery prerequisites chem none")


def test_a_spells_own_words_and_an_items_keys(table):
    campaign = table(ann=ANN + "[spells]\nDaze = 2")
    run(campaign, "set ann spell daze varies cost 1 for each time -2 is wanted")
    assert ann(campaign).sheet.spells["Daze"].varies == {"cost": "1 for each time -2 is wanted"}
    assert target(campaign, "set ann gear cloak bonuses DX +2", "ann dx") == 12
    assert target(campaign, "stow ann cloak", "ann dx") == 10


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("fenborn situations in fog", "`bonus`"),
        ('fenborn situations "in fog" to DX', "needs its bonus"),
        ("fenborn situations in fog +1 to Stelth", "Did you mean Stealth"),
        ("fenborn situations in fog none", 'no "in fog"'),
        ("fenborn situatons in fog +1", "Did you mean situations"),
        ("body @torso none", "has a torso"),
        ("body @horn dr 2", 'needs "like"'),
        ("body @tail rolls 19", "from 3 to 18"),
        ("body @tail rolls many", "totals of 3d"),
        ("weapon Gun modes Burst 0", "from 1 to"),
        ("gear cloak dr @tentacle 2", "unknown key"),
        ("gear cloak bonuses Stelth +1", "Did you mean Stealth"),
        ("racial_average IQ 8", "not a key of a sheet under these rules"),
        ("stealth abilities strike 2", "not a key of this skill under these rules"),
    ],
)
def test_what_a_table_could_not_hold_is_refused(table, words, why):
    assert why in refused(table(ann=ANN), f"set ann {words}")


def test_a_released_line_still_names_a_trait_or_a_weapon(table):
    campaign = table(ann=ANN)
    assert "part of a new name" in campaign.do("set ann trait Fenborn Situations 3").text
    run(campaign, "set ann weapon Gun Modes skill Knife damage 1d cr")
    assert "Fenborn Situations" in ann(campaign).sheet.traits
    assert [weapon.name for weapon in ann(campaign).weapons] == ["Gun", "Gun Modes"]


@pytest.mark.parametrize(
    ("begun", "ending"),
    [
        ("fenborn sit", "situations"),
        ("fenborn situations in", '"in fog"'),
        ('fenborn situations "in fog" per', "per_level"),
        ("body @sk", "skull"),
        ("body @skull to", "to_hit"),
        ("weapon Gun mo", "modes"),
        ("gear cl", "Cloak"),
    ],
)
def test_each_word_is_completed(table, begun, ending):
    campaign = table(ann=ANN)
    run(campaign, "set ann fenborn situations in fog +1")
    assert ending in [found.text for found in campaign.preview(f"set ann {begun}").completions]
