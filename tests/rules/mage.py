"""A mage whose spells have stated levels, so that they are the same under any rules."""

import re

from rules.interpreter import reply
from rules.play.answers import Question
from tests.rules.playing import left, npc, sheet

SPELLS = """
[traits]
Magery = { level = 2 }
[skills]
"Innate Attack (Projectile)" = { level = 13 }
[spells]
Ward = { level = 16, cost = 3, maintain = 1, duration = "1min" }
Light = { level = 12, cost = 1, maintain = 1, duration = "1min" }
Spark = { level = 12, cost = 1, maintain = 1, duration = "2s" }
Shield = { level = 14, cost = 2, per = 2, most = 8, maintain = "half", duration = "1min", \
gives = { defences = 1 } }
Armor = { level = 14, cost = 4, duration = "1min", gives = { DR = 2, Move = -1 } }
"Major Healing" = { level = 15, cost = 1, most = 4, heals = 2 }
"Minor Healing" = { level = 14, cost = 1, most = 3, heals = 1 }
Fireball = { level = 20, cost = 1, most = "magery", damage = "1d burn", half_damage = 25 }
"Ice Dagger" = { level = 14, cost = 1, damage = "1d-1 imp" }
Fog = { level = 14, cost = 2, kind = "area", maintain = "half", duration = "1min" }
Storm = { level = 14, cost = 1, radius = 50, kind = "area" }
"Iron Arm" = { level = 16, cost = 1, kind = "blocking" }
Sleep = { level = 14, cost = 4, time = 3, resisted = "HT-1", duration = "lasting" }
Glow = { level = 14, cost = 2, duration = "2d days" }
Vague = { level = 14, varies = { cost = "1/lb", duration = "Varies", maintain = "Varies" } }
Slowly = { level = 14, cost = 1, varies = { time = "Special" } }
"""


def mage(table, rules="gurps4e", extra="", **others):
    energy = {"QN": 20} if rules == "house" else {"FP": 20}
    folk = {"bo": sheet("Bo"), "orc": npc("Orc")} | others
    # That tree of skills has no Innate Attack, and takes no stated level.
    spells = SPELLS
    if rules == "yaugs":
        spells = re.sub(r"level = \d\d", "points = 20", re.sub('"Innate.*', "", SPELLS))
    return table(rules, ivo=sheet("Ivo", spells + extra, **energy), **folk)


def spent(campaign, who="ivo"):
    return 20 - left(campaign, who, campaign.state.book.roles.energy)


def spells_of(state, who):
    return {one.name: one.ends for one in state.characters[who].of_kind("spell")}


def answered(campaign, line, *replies):
    """Type a line in the app, and answer each of its questions. Gives their prompts."""
    prompts, waiting = [], list(replies)

    def step():
        return campaign.ask(line)

    while True:
        try:
            step()
            assert not waiting
            return prompts
        except Question as question:
            prompts.append(question.prompt)
            answers = question.answers | {question.step: reply(waiting.pop(0), question)}

            def step(exchange=question.exchange, answers=answers):
                return campaign.answer(exchange, answers)
