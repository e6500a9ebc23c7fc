"""Gear, money and the stash: giving, using, carrying, trading and looting."""

import pytest
import rtoml

from rules.character.reading import read_sheet
from rules.errors import BadValue, Refusal
from rules.play import defences
from rules.views.view import View
from saves.campaign import Campaign
from tests.rules.playing import edit, left, loaded, npc, refused, run, sheet, shown
from tests.saves.gcs.building import book_of
from tui.reports.data import state_json

KIT = """
[[gear]]
name = "Arrow"
count = 20
weight = 0.1
cost = 2
[[gear]]
name = "Mail"
weight = 16
dr = { torso = { all = 4, cr = 2 } }
[[gear]]
name = "Pack"
weight = 3
[[gear]]
name = "Potion"
count = 2
weight = 0.5
heals = "1d"
inside = "Pack"
[[gear]]
name = "Shield"
db = 2
stowed = true
weight = 15
"""
AXE = '[[weapons]]\nname = "Axe"\nskill = "Axe/Mace"\ndamage = "{} cut"\nweight = 4\nlevel = 14'


@pytest.fixture
def party(table):
    return table(
        "gurps4e",
        ann=sheet("Ann", KIT, top="money = 100"),
        bob=sheet("Bob"),
        orc=npc("Orc", AXE.format("sw+2"), top='money = 7\ngear = ["Bone"]'),
        chief=npc("Chief", AXE.format("sw+3")),
    )


def counts(campaign, who):
    gear = state_json(campaign.state)["stash"] if who == "stash" else shown(campaign, who)
    return {name: row["count"] for name, row in gear["gear"].items()}


def test_load_is_what_is_carried_and_a_container_takes_its_contents(party):
    # 2 of arrows, 16, 3 and 1 of potions, against a Basic Lift of 20.
    derived = shown(party, "ann")["derived"]
    assert [derived[name] for name in ("load", "encumbrance", "move", "dodge")] == [22, 1, 4, 7]
    run(party, "stow ann pack")
    ann = shown(party, "ann")
    assert (ann["derived"]["load"], ann["derived"]["move"]) == (18, 5)
    assert ann["gear"]["Potion"]["stowed"] and "not on Ann" in refused(party, "use ann potion")
    run(party, "give bob pack from ann")
    assert counts(party, "bob") == {"Pack": 1, "Potion": 2} and "Potion" not in counts(party, "ann")


@pytest.mark.parametrize(
    ("pounds", "level", "move"),
    [(20, 0, 5), (20.5, 1, 4), (40, 1, 4), (60, 2, 3), (120, 3, 2), (121, 4, 1)],
)
def test_the_levels_of_encumbrance(party, pounds, level, move):
    run(party, f"give bob sand weight {pounds}")
    derived = shown(party, "bob")["derived"]
    assert (derived["encumbrance"], derived["move"]) == (level, move)


@pytest.mark.parametrize(("flexible", "trauma"), [("true", 2), ("false", 0)])
def test_layers_pass_blunt_trauma_only_if_all_are_flexible(table, flexible, trauma):
    layer = '[[gear]]\nname = "{}"\ndr = {{ torso = 6, flexible = {} }}'
    layers = layer.format("Vest", "true"), layer.format("Coat", flexible)
    campaign = table("gurps4e", ann=sheet("Ann", *layers, ST=20))
    # DR 12 stops it all, and flexible armour passes 1 HP for each full 5.
    run(campaign, "hit ann 10 cr")
    assert left(campaign, "ann") == 20 - trauma


def test_a_potion_heals_hp_in_proportion_but_not_fp(table):
    potion = '[[gear]]\nname = "{0} Draught"\nheals = "3"\npool = "{0}"'
    campaign = table("gurps4e", ann=sheet("Ann", *map(potion.format, ("HP", "FP")), HP=20, FP=20))
    run(campaign, "hp ann -10", "fp ann -10", "use ann hp draught", "use ann fp draught")
    assert (left(campaign, "ann"), left(campaign, "ann", "FP")) == (10 + 2 * 3, 10 + 3)


def test_what_a_sheet_states_is_the_total(table):
    campaign = table("gurps4e", ann=sheet("Ann", KIT, top="encumbrance = 0\ndr = 1"))
    assert "stays as stated" in run(campaign, "give ann anvil weight 100").text
    assert "DR stays as stated" in run(campaign, "stow ann mail", "carry ann mail").text
    who = campaign.state.profile("ann")
    assert (who.encumbrance, who.dr("torso", "cut")) == (0, 1)
    run(campaign, "set ann encumbrance usual", "set ann dr 1 under yes")
    who = campaign.state.profile("ann")
    assert (who.encumbrance, who.dr("torso", "cut"), who.dr("arm", "cut")) == (4, 5, 1)


def test_armour_shields_and_bonuses_act_while_carried(table):
    ring = '[[gear]]\nname = "Ring"\nbonuses = { ST = 2 }'
    campaign = table("gurps4e", ann=sheet("Ann", KIT, ring, DX=14, HT=14, ST=18))

    def figures():
        who = campaign.state.profile("ann")
        dodge = defences.checks(campaign.state, "ann", "dodge")[0].target
        return who.dr("torso", "cut"), who.dr("torso", "cr"), dodge, who.score("ST")

    assert figures() == (4, 2, 10, 20)
    run(campaign, "carry ann shield", "give ann plate dr 3 @torso")
    assert figures() == (7, 5, 12, 20)
    run(campaign, "pack ann mail", "lose ann shield", "stow ann ring")
    assert figures() == (3, 3, 10, 18)


def test_a_potion_heals_and_is_used_up(party):
    run(party, "hp bob -9", "use ann 2 potions at bob =2 =3")
    assert left(party, "bob") == 6 and "Potion" not in counts(party, "ann")
    assert "no Potion left" in refused(party, "use ann potion")
    run(party, "fix 2 =5")
    assert left(party, "bob") == 9 and "Potion" not in counts(party, "ann")


def test_uses_are_kept_through_a_handing_over(party):
    run(party, "give ann 2 kit uses 3", "use ann 2 kit", "give bob kit from ann")
    assert [shown(party, who)["gear"]["Kit"]["uses"] for who in ("ann", "bob")] == [1, 3]
    run(party, "give bob kit from ann", "use bob kit")
    assert shown(party, "bob")["gear"]["Kit"] == {"count": 1, "stowed": False, "uses": 3}


def test_money_is_shared_to_the_cent_and_traded(party):
    run(party, "money party +$1,000.05", "buy ann 5 arrows", "sell ann 10 arrow 7.50")
    assert [shown(party, who)["money"] for who in ("ann", "bob")] == [597.53, 500.02]
    run(party, 'buy bob "Glock 17" 300', "sell bob glock", "buy bob 2 10 foot pole 9")
    assert shown(party, "bob")["money"] == 491.02 and counts(party, "bob") == {"10 foot pole": 2}
    run(loaded(party, 4, 5) or party, "money bob -1d", "give bob 1d nails")
    assert shown(party, "bob")["money"] == 487.02 and counts(party, "bob")["Nails"] == 5


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("money ann -100.01", "has only $100"),
        ("money party -2", "Bob has only $0"),
        ("money ann 5", "with its sign"),
        ("money ann +9999999999999", "goes up to"),
        ("buy ann 51 arrow", "has only $100, not $102"),
        ("buy ann hat", "has no cost"),
        ("buy ann stealth", "`spend WHO SKILL`"),
        ("lose ann 21 arrows", "only 20"),
        ("give bob 21 arrow from ann", "only 20"),
        ("give ann 100000 arrow", "more than 100000"),
        ("give ann 0 arrow", "from 1"),
        ("give ann hat weight -1", "negative"),
        ("give ann letter from home", "quote the name"),
        ("item ann pack in potion", "inside itself"),
        ("stow ann shield", "stowed already"),
        ("loot ann", "is not down"),
        ("reload ann", "no weapon with `shots`"),
    ],
)
def test_refusals(party, line, why):
    assert why in refused(party, line)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("money = -1", "money"),
        ('gear = ["Hat", "hat"]', "listed twice"),
        ('gear = [{ name = "Hat", inside = "Box" }]', 'called "Box"'),
        ('gear = [{ name = "Hat", inside = "Hat" }]', "inside itself"),
        ('gear = [{ name = "Hat", heals = "lots" }]', "heals"),
        ('gear = [{ name = "Hat", dr = { skul = 2 } }]', "skull"),
        ('gear = [{ name = "Hat", weight = -2 }]', "negative"),
    ],
)
def test_a_sheets_mistakes_are_named(text, why):
    with pytest.raises(BadValue, match=why):
        read_sheet(book_of(), rtoml.loads(f'name = "Ann"\n{text}'))


def test_each_spawned_npc_has_their_own_and_unlike_weapons_are_kept_apart(party):
    run(party, "spawn 3 orc", "loot orc1 orc2 chief")
    assert counts(party, "stash") == {"Bone": 2, "Axe": 2, "Axe (Chief)": 1}
    assert state_json(party.state)["stash"]["money"] == 14 and shown(party, "orc3")["money"] == 7
    assert "no longer has Axe" in refused(party, "attack orc1 ann axe")
    # Bob swings it at his own default, and not at the chief's 14.
    told = run(party, "give bob axe chief from stash", "attack bob orc3 axe =17").text
    assert "Axe/Mace 5" in told
    run(party, "set bob weapon axe chief bonus 1")
    assert [weapon.bonus for weapon in party.state.profile("bob").weapons] == [1]


def test_an_undo_that_would_go_below_0_is_refused(party):
    run(party, "money bob +10", "buy bob hat 8", "give ann hat from bob")
    refused(party, "undo 1")
    refused(party, "undo 2")
    run(party, "undo", "undo", "undo")
    assert (shown(party, "bob")["money"], counts(party, "bob")) == (0, {})


def test_two_writers_cannot_both_spend_the_last_dollar(party):
    other = Campaign.open(party.folder)
    run(party, "money ann -60", "lose ann 15 arrows")
    for line in ("money ann -60", "lose ann 15 arrows"):
        with pytest.raises(Refusal, match="has only"):
            other.do(line)


def test_an_edit_applies_as_a_difference_and_stops_at_0(party):
    run(party, "money ann -30", "lose ann 15 arrows")
    edit(party, "characters/ann.toml", "money = 100", "money = 150")
    edit(party, "characters/ann.toml", "count = 20", "count = 25")
    assert (shown(party, "ann")["money"], counts(party, "ann")["Arrow"]) == (120, 10)
    edit(party, "characters/ann.toml", "money = 150", "money = 10")
    edit(party, "characters/ann.toml", "count = 25", "count = 5")
    run(party, "money ann +1", "give ann 2 arrows")
    assert (shown(party, "ann")["money"], counts(party, "ann")["Arrow"]) == (1, 2)


def test_players_see_the_partys_gear_and_none_of_an_npcs(party):
    run(party, "spawn 1 orc", "give orc1 ruby", "money orc1 +50", "give stash bone from orc1")
    run(party, "give bob $3 from orc1")
    view = View(party.history, players=True)
    state = view.state()
    assert (state.profile("orc1").items, state.profile("orc1").money) == ({}, 0)
    assert list(state.stash.kit.items) == ["bone"] and state.profile("bob").money == 3


def test_a_copy_starts_with_what_its_sheet_has_now(party):
    run(party, "give orc 2 torch", "lose orc axe", "money orc +3", "spawn 2 orc", "use orc1 torch")
    assert [counts(party, who)["Torch"] for who in ("orc", "orc1", "orc2")] == [2, 1, 2]
    assert (shown(party, "orc2")["money"], shown(party, "orc2")["weapons"]) == (10, {})
    assert "Orc 1 was not looted" in run(party, "condition orc1 dead", "fight end clear").text
