"""Shots, reloading and thrown weapons, and that nothing is made or lost on the way."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from rules.book.ruleset import RULESETS
from rules.errors import Refusal
from rules.gear import owning, wielding
from rules.gear.events import Reloaded
from rules.gear.owning import STASH
from rules.play.play import Play
from rules.views.marks import marks
from saves.campaign import Campaign
from tests.rules.playing import npc, of, refused, run, sheet, shown

GUN = """
[[weapons]]
name = "Gun"
level = 12
damage = "1d-3 pi"
rate_of_fire = 3
shots = 5
ammo = "Round"
reload = 3
{}
[[gear]]
name = "Round"
count = 7
"""


def armed(table, more="", skills=""):
    return table("gurps4e", ann=sheet("Ann", GUN.format(more), top=skills), foe=npc("Foe"))


def fire(shots):
    return f"attack ann foe gun 2yd shots {shots} =15"


def held(campaign):
    ann = shown(campaign, "ann")
    return ann["weapons"]["Gun"]["loaded"], ann["gear"].get("Round", {}).get("count", 0)


def seconds(campaign, *lines):
    return of(run(campaign, *lines), Reloaded)[0].seconds


def test_shots_are_counted_and_topped_up_from_what_there_is(table):
    campaign = armed(table)
    assert "is full" in refused(campaign, "reload ann")
    run(campaign, fire(3))
    assert held(campaign) == (2, 7) and "has 2 shots left" in refused(campaign, fire(3))
    assert "Gun 2/5" in [mark.text for mark in marks(campaign.state, "ann")]
    run(campaign, "reload ann", fire(3), fire(2), "ann reload")
    assert held(campaign) == (4, 0) and "no Round" in refused(campaign, "reload ann")


def test_undoing_shots_leaves_in_the_box_the_rounds_that_replaced_them(table):
    campaign = armed(table)
    run(campaign, fire(3), fire(1), "reload ann", "undo 1")
    assert held(campaign) == (5, 6)


def test_a_reload_takes_its_time_in_a_fight(table):
    campaign = armed(table)
    run(campaign, "fight ann foe", fire(1), "reload ann", *["next"] * 5)
    assert "reloading" in campaign.state.characters["ann"].conditions
    run(campaign, "next")
    assert not campaign.state.characters["ann"].conditions
    assert "had not finished" in run(campaign, fire(1), "reload ann", fire(1)).text
    run(campaign, "reload ann", "fight end")
    assert not campaign.state.characters["ann"].conditions


def test_fast_draw_saves_a_second_of_a_reload_by_the_round(table):
    campaign = armed(table, "reload_each = true", 'skills = { "Fast-Draw (Ammo)" = 4 }')
    run(campaign, "fight ann foe", fire(3), fire(2))
    lines = ("reload ann 2 =12", "reload ann 2 =13", "reload ann slow")
    assert [seconds(campaign, line) for line in lines] == [5, 6, 3]


@pytest.mark.parametrize(("rated", "wanted"), [(10, 4), (12, 8), (13, 20), (14, 20), (15, None)])
def test_a_crossbow_that_is_too_strong(table, rated, wanted):
    bow = f'name = "Bow", skill = "Crossbow", damage = "thr imp", shots = 1, rated_st = {rated}'
    ann = sheet("Ann", top=f"weapons = [{{ {bow}, reload = 4 }}]")
    campaign = table("gurps4e", ann=ann, foe=npc("Foe"))
    run(campaign, "attack ann foe 2yd =15")
    if wanted:
        assert seconds(campaign, "reload ann") == wanted
    else:
        assert "5 more ST" in refused(campaign, "reload ann")


def test_a_thrown_knife_is_picked_up_and_a_grenade_is_gone(table):
    rows = (
        f'[[gear]]\nname = "{name}"\ncount = 2\nweight = 1\n'
        f'weapons = [{{ name = "{name}", level = 12, damage = "{damage}", ranged = true, '
        "thrown = true }]"
        for name, damage in (("Dart", "1d imp"), ("Grenade", "1d cr ex"))
    )
    campaign = table("gurps4e", ann=sheet("Ann", *rows), foe=npc("Foe"))
    run(campaign, *["attack ann foe dart 2yd =15"] * 2, "attack ann foe grenade 9yd =14")
    assert "on the ground" in refused(campaign, "attack ann foe dart 2yd")
    assert shown(campaign, "ann")["derived"]["load"] == 1
    run(campaign, "carry ann dart")
    assert shown(campaign, "ann")["derived"]["load"] == 3


def test_a_weapon_stops_when_it_is_dropped_or_broken_but_a_fist_does_not(table):
    campaign = armed(table)
    for act in (wielding.drop, wielding.shatter):
        play = Play(campaign.state, campaign.roller)
        assert act(play, "ann", "Gun") and not act(play, "ann", "Punch")
        assert play.profile("ann").weapons == ()


def test_a_broken_gun_fires_again_once_it_is_mended(table):
    campaign = armed(table)
    campaign.perform(lambda play: wielding.shatter(play, "ann", "Gun"), "broken")
    assert "is broken" in refused(campaign, fire(1))
    run(campaign, "mend ann gun", fire(1))
    assert held(campaign) == (4, 7)


def totals(state):
    """Everyone's money and things together, with the rounds that are in guns among the rounds."""
    found = Counter()
    for who in (STASH, *state.characters):
        assert owning.money(state, who) >= 0
        found["$"] += owning.money(state, who)
        for item in owning.items(state, who).values():
            assert item.count >= 0
            found[item.name] += item.count
            found["Round"] += 5 * item.count if item.name == "Gun" else 0
        found["Round"] -= sum(map(sum, owning.spent(state, who).values()))
    return found


@pytest.mark.parametrize("rules", RULESETS)
def test_items_and_money_are_conserved(table, rules):
    """Only the shots that stand in the log have left the table."""
    kit = (
        GUN.format("") + '[[gear]]\nname = "Bag"\n[[gear]]\nname = "Gem"\ncount = 3\ninside = "Bag"'
    )
    sheets = {who: sheet(who.title(), kit, top="money = 10") for who in ("ann", "bob")}
    campaign = table(rules, **sheets, foe=npc("Foe", kit, top="money = 10"))
    lot, owners = random.Random(rules), ["ann", "bob", "foe", "stash"]
    start, shots, done = totals(campaign.state), {}, Counter()
    campaign.do("start")
    for _ in range(100):
        one, other = lot.sample(owners, 2)
        thing, n = lot.choice(["gun", *["round", "gem", "bag"] * 2]), lot.randint(1, 2)
        entry = lot.randint(1, max(1, done.total()))
        fired, target = max(shots, default=entry), "ann" if one == "foe" else "foe"
        shot = f"attack {one} {target} gun 2yd shots {n} nodef ={lot.randint(9, 15)} =1 =1"
        line = lot.choice([
            f"give {one} {n} {thing} from {other}", f"give {one} ${n}.37 from {other}",
            f"give party $1.01 from {other}", f"loot foe to {one}", f"stow {one} {thing}",
            f"carry {one} {thing}", f"reload {one}", f"undo {entry}", f"undo {entry}",
            shot, shot, shot, *(f"fix {fired} {how}" for how in ("-3", "=9", "=15")),
        ])  # fmt: skip
        with suppress(Refusal):
            number = campaign.do(line).entry.number
            done[verb := line.split()[0]] += 1
            shots |= {number: n} if verb == "attack" else {}
        night = campaign.history.latest
        standing = (one.number for one in night.entries if night.effect(one))
        now = totals(campaign.state)
        now["Round"] += sum(shots.get(number, 0) for number in standing)
        assert +now == +start, line
    assert all(done[verb] for verb in ("give", "undo", "attack", "fix")), done
    assert Campaign.open(campaign.folder).state == campaign.state
