"""Casting in full: energy, subjects, healing, missiles, areas, blocking and casting time."""

import pytest

from rules.book.ruleset import RULESETS
from rules.character.builder import SheetBuilder
from rules.dispatch import resolve
from rules.errors import Refusal
from rules.language.words import Words
from rules.log.rolled import Remarked, Rolled, Thrown
from rules.magic.energy import casting_time
from rules.magic.rulings import ruling_in
from rules.play.play import Play
from rules.sheet.sheet import Sheet, SkillLine
from rules.views.marks import marks
from tests.rules.mage import answered, mage, spells_of, spent
from tests.rules.playing import left, no_dice, npc, of, refused, rolls, run, sheet, shown, target

BOTH = pytest.mark.parametrize("rules", ["house", "gurps4e"])


def remarks(receipt):
    return " ".join(remark.text for remark in of(receipt, Remarked))


@BOTH
def test_a_second_major_healing(table, rules):
    campaign = mage(table, rules)
    run(campaign, "hp bo -15", "cast ivo major healing at bo cost 1 =10", "cast ivo light =10")
    before = spent(campaign)
    assert target(campaign, "cast ivo major healing at bo cost 4 =10") == 15 - 3 - 1
    assert (left(campaign, "bo"), spent(campaign) - before) == (10 - 15 + 2 + 8, 3)


def test_repeats_go_by_day_spell_and_subject(table):
    campaign = mage(table)
    heal = "cast ivo major healing cost 1 at"
    assert [target(campaign, f"{heal} bo =10") for _ in range(3)] == [15, 12, 9]
    assert target(campaign, f"{heal} orc =10") == 15
    assert target(campaign, "cast ivo minor healing at bo cost 1 =10") == 14
    assert target(campaign, "day", f"{heal} bo =10") == 15


def test_healing_is_limited_by_the_spell_or_by_magery(table):
    campaign = mage(table)
    assert "at most 3 energy" in refused(campaign, "cast ivo minor healing cost 4")
    run(campaign, "set ivo trait Magery 5", "hp ivo -9", "cast ivo minor healing cost 5 =10")
    assert left(campaign, "ivo") == 6


def test_a_large_subject_costs_more_and_heals_more(table):
    campaign = mage(table, ogre=npc("Ogre", top="sm = 2", ST=25), imp=npc("Imp", top="sm = -2"))
    run(campaign, "hp ogre -20", "cast ivo minor healing at ogre cost 3 =10")
    assert (spent(campaign), left(campaign, "ogre")) == (9, 5 + 3 * 2)
    run(campaign, "cast ivo minor healing at imp cost 3 =10")
    assert spent(campaign) == 12


def test_time_keeps_halving():
    assert [casting_time(60, level) for level in (25, 30, 35, 50)] == [15, 8, 4, 1]


def test_range_and_an_unseen_subject(table):
    assert target(mage(table), "cast ivo ward at bo unseen 3yd =8") == 16 - 3 - 5


def test_after_a_modifier_a_new_word_is_a_label(table):
    campaign = mage(table)
    receipt = run(campaign, "cast ivo light -1 shouted at bo =8")
    assert spells_of(campaign.state, "bo") == {} and "read as a label" in remarks(receipt)


@BOTH
def test_bonuses_go_by_the_energy(table, rules):
    campaign = mage(table, rules)
    dodge = target(campaign, "bo dodge =10")
    run(campaign, "cast ivo shield at bo cost 4 =10")
    assert target(campaign, "bo dodge =10") == dodge + 2
    assert "Shield +2 1min" in [mark.text for mark in marks(campaign.state, "bo")]
    assert "1 spell on" in [mark.text for mark in marks(campaign.state, "ivo")]
    assert "steps of 2" in refused(campaign, "cast ivo shield cost 3")
    assert target(campaign, "time +1min", "bo dodge =10") == dodge


def test_a_spell_gives_dr_and_move(table):
    campaign = mage(table)
    run(campaign, "cast ivo armor =10", "hit ivo 3 cr")
    assert (left(campaign, "ivo"), shown(campaign, "ivo")["derived"]["move"]) == (9, 4)


@pytest.mark.parametrize(("dice", "asleep"), [("=10 =6", True), ("=10 =5", False), ("=15", False)])
def test_the_sheet_says_what_resists(table, dice, asleep):
    campaign = mage(table)
    made = rolls(campaign, f"cast ivo sleep vs orc {dice}")
    assert [(roll.trait, roll.target) for roll in made[1:]] in ([], [("HT", 9)])
    assert ("Sleep" in spells_of(campaign.state, "orc")) == asleep


def test_magic_resistance(table):
    campaign = mage(table, elf=npc("Elf", '[traits]\n"Magic Resistance" = { level = 2 }'))
    assert target(campaign, "cast ivo slowly at elf =10") == 12
    assert [r.target for r in rolls(campaign, "cast ivo slowly vs elf =10 =10")] == [12, 12]
    assert [r.target for r in rolls(campaign, "cast ivo storm vs elf =10 =10")] == [14, 14]


@pytest.mark.parametrize("rules", ["house", "gurps4e", "yaugs", "escargo", "racial-average"])
def test_a_fireball_of_3_energy_does_3d(table, rules):
    campaign = mage(table, rules)
    run(campaign, "cast ivo fireball cost 3 =10")
    (damage,) = of(run(campaign, "attack ivo orc 2yd +5 =7 nodef =4"), Thrown)
    assert (damage.roll, left(campaign, "orc")) == ("3d", 6)
    assert "no Fireball ready" in refused(campaign, "attack ivo orc fireball")


def test_a_missiles_adds_scale_and_a_miss_uses_it_up(table):
    campaign = mage(table)
    run(campaign, "cast ivo ice dagger cost 3 =10")
    assert "3d-3 imp" in campaign.preview("attack ivo orc ice dagger").text
    assert target(campaign, "attack ivo orc ice dagger 10yd =14") == 13 - 4
    assert spells_of(campaign.state, "ivo") == {}


def test_a_missile_takes_magery_a_second_whatever_the_skill(table):
    campaign = mage(table)
    times = [campaign.preview(f"cast ivo fireball cost {n}").text for n in (2, 3, 6)]
    assert [f"{n} s to cast" in text for n, text in enumerate(times, 1)] == [True] * 3
    assert "at most 6 energy" in refused(campaign, "cast ivo fireball cost 7")
    assert "throw it" in refused(campaign, "cast ivo fireball at orc cost 1")


def test_areas(table):
    campaign = mage(table)
    run(campaign, "cast ivo fog radius 3 =10", "maintain ivo fog")
    assert spent(campaign) == 6 + 3
    run(campaign, "cast ivo storm radius 120 =10")
    assert spent(campaign) == 9 + 3
    run(campaign, "cast ivo fog at bo orc =10")
    assert target(campaign, "cast ivo slowly =10") == 14 - 2
    assert "Only an area" in refused(campaign, "cast ivo light radius 2")


@BOTH
def test_a_blocking_spell_is_a_defence_once_a_turn(table, rules):
    campaign = mage(table, rules)
    made = rolls(campaign, "fight orc", "attack orc ivo +5 =9 cast iron arm -1 =15")
    assert (made[1].target, left(campaign, "ivo"), spent(campaign)) == (15, 10, 1)
    assert "already cast" in refused(campaign, "attack orc ivo cast iron arm")


def test_a_blocking_spell_answers_the_question_and_can_be_fixed(table):
    campaign = mage(table)
    prompts = answered(campaign, "attack orc ivo =9", "cast iron", "10")
    assert "casts Iron Arm 16" in prompts[1] and spent(campaign) == 1
    run(campaign, "fix 1.1.2 =4")
    assert spent(campaign) == 0


def test_casting_time_is_counted_in_turns_of_concentrate(table):
    campaign = mage(table)
    run(campaign, "away bo", "set ivo speed 7", "fight orc")
    assert "takes 3 turns, and this is turn 1" in campaign.preview("cast sleep vs orc").text
    run(campaign, "concentrate sleep", "next", "next")
    assert "this is turn 2" in remarks(run(campaign, "cast sleep vs orc =10 =10"))
    run(campaign, "undo", "concentrate", "next", "next")
    assert "takes" not in remarks(run(campaign, "cast sleep vs orc =10 =10"))
    assert campaign.state.characters["ivo"].of_kind("maneuver") == []


def test_a_reserve_pays_as_far_as_it_goes(table):
    campaign = mage(table, extra="[custom]\nER = { value = 3, pool = true }")
    run(campaign, "cast ivo light from er =10", "maintain ivo light")
    assert (left(campaign, "ivo", "ER"), spent(campaign)) == (1, 0)
    run(campaign, "cast ivo armor from er =10")
    assert (left(campaign, "ivo", "ER"), spent(campaign)) == (0, 3)


def test_hp_pay_at_a_penalty_but_never_under_the_house_rules(table):
    campaign = mage(table)
    assert (target(campaign, "cast ivo armor from hp =9"), left(campaign, "ivo")) == (10, 6)
    assert "never in FP" in refused(mage(table, "house"), "cast ivo armor from fp")


def test_do_names_what_to_add_and_the_app_asks(table):
    campaign = mage(table)
    assert '"1/lb". Add `cost N`' in refused(campaign, "cast ivo vague")
    assert "not timed: add `for DURATION`" in remarks(run(campaign, "cast ivo vague cost 2 =9"))
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (2, {})
    run(campaign, "undo")
    assert len(answered(campaign, "cast ivo vague =10", "2", "10min")) == 2
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (2, {"Vague": 600})
    run(campaign, "fix 3 =4")
    assert (spent(campaign), spells_of(campaign.state, "ivo")) == (0, {"Vague": 600})
    run(campaign, "fight")
    assert "`takes DURATION`" in remarks(run(campaign, "cast ivo slowly =9"))
    assert "takes 5 turns" in remarks(run(campaign, "cast ivo slowly takes 5s =9"))


def test_a_rolled_duration_has_named_dice(table):
    campaign = mage(table)
    run(campaign, "cast ivo glow duration=7 =10")
    assert spells_of(campaign.state, "ivo") == {"Glow": 7 * 86400}


NEEDS = """
[spells.Fireball]
cost = 1
damage = "1d burn"
needs = ["Magery 1", "Shape Fire", "IQ 13 or 2 Fire spells + DX 12", "not Blindness"]
[spells."Shape Fire"]
colleges = ["Fire"]
"""


def test_learning_names_what_is_missing(table):
    ann = sheet("Ann", "[traits]\nMagery = { level = 0 }\nBlindness = -50", IQ=12)
    campaign = table("gurps4e", NEEDS, ann=ann)
    run(campaign, "award ann 9")
    assert refused(campaign, "spend ann spell Fireball").startswith(
        "To learn Fireball, Ann needs Magery 1 (has 0), Shape Fire, either IQ 13 (has 12) or "
        "2 Fire spells (has 0) with DX 12 (has 10) and no Blindness."
    )
    run(campaign, "spend ann spell Shape Fire", "set ann trait Magery 1", "set ann IQ 13")
    run(campaign, "set ann trait Blindness none", "spend ann spell Fireball")
    assert of(run(campaign, "cast ann fireball cost 2 =9"), Rolled)
    assert "Fireball 2d" in [mark.text for mark in marks(campaign.state, "ann")]


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("duration soon", "is not a duration"),
        ("resisted Luck", 'no attribute "Luck"'),
        ('gives "Dodgy +1"', "Dodgy"),
        ("most 1", "less than the cost"),
    ],
)
def test_a_spells_keys_are_checked(table, words, why):
    assert why in refused(mage(table), f"set ivo spell Ward {words}")


def test_the_builder_checks_prerequisites_too(table):
    book = table("gurps4e", NEEDS, ann=sheet("Ann")).state.book
    builder = SheetBuilder(book, Sheet("Cy"))
    with pytest.raises(Refusal, match="Cy needs Magery 1, Shape Fire"):
        builder.add_own("Fireball", SkillLine(), spell=True)
    assert builder.sheet.spells == {}


def test_a_seat_may_choose_energy_but_not_overrule_the_sheet(table):
    state = mage(table).state
    lines = {
        "fireball cost 3": "", "vague cost 1 for 1h": "",
        "light cost 0": "cost", "light for 1h": "for", "light running 0": "running",
    }  # fmt: skip
    for line, word in lines.items():
        command = resolve(Words(f"cast ivo {line}"), Play(state, no_dice))
        assert ruling_in(state, command) == word, line


def test_study_meets_prerequisites_too(table):
    spell = '[spells]\nFireball = { points = 0, needs = ["Magery 1"] }'
    campaign = table("racial-average", ann=sheet("Ann", spell))
    assert "Ann needs Magery 1" in refused(campaign, "study ann fireball 50 self =9")
    run(campaign, "set ann trait Magery 1", "study ann fireball 50 self =9")


@pytest.mark.parametrize("rules", RULESETS)
def test_a_spell_heals_lasts_and_is_kept_up_under_any_rules(table, rules):
    campaign = mage(table, rules)
    run(campaign, "hp bo -7", "cast ivo major healing at bo cost 3 =pass")
    assert left(campaign, "bo") == campaign.state.profile("bo").pools["HP"] - 7 + 3 * 2
    run(campaign, "cast ivo light =pass", "maintain ivo light")
    assert spells_of(campaign.state, "ivo") == {"Light": 120}
    run(campaign, "time +2min")
    assert spells_of(campaign.state, "ivo") == {}
    run(campaign, "undo")
    assert spells_of(campaign.state, "ivo") == {"Light": 120}
