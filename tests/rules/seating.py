"""A small table, and a seat at it in a window of its own."""

from contextlib import suppress
from itertools import cycle

from rules.language.verbs import VERBS
from rules.play.answers import Question
from saves.campaign import Campaign
from saves.seat import Seat

ANN = """
name = "Ann Ash"
money = 50
attributes = { DX = 14 }
skills = { Stealth = 1, Broadsword = { level = 14 }, Wrestling = { level = 13 } }
weapons = [{ name = "Sword", skill = "Broadsword", damage = "sw+2 cut" }]
gear = [{ name = "Rope", cost = 5 }]
"""
BO = """
name = "Bo Birch"
attributes = { DX = 12 }
gear = [{ name = "Lamp" }]
"""
OGRE = """
name = "Ogre"
kind = "npc"
notes = "Fears marmalade."
attributes = { HP = 437 }
skills = { "Axe/Mace" = { level = 13 } }
weapons = [{ name = "Club", skill = "Axe/Mace", damage = "1d cr" }]
"""
SHEETS = {"ann": ANN, "bo": BO, "ogre": OGRE, "spy": 'name = "Spy"\nkind = "npc"'}


def seat_at(gm, who, faces=(3, 4)):
    campaign, dice = Campaign.open(gm.folder), cycle(faces)
    campaign.roller = lambda sides: next(dice)
    return Seat(campaign, who)


_LIKELY = (
    "stealth", "per -2 dark", "attack {}", "attack {} @skull", "attack {} @left arm", "grab {}",
    "lock {} 3", "lock {} 9", "takedown {} 5", "throw {}", "drag {} 2", "pin {}", "break",
    "release",
    "feint {}", "evaluate {}", "slam {} 4", "psi per vs {}", "aid {}", "bandage {}", "defend",
    "posture kneeling", "give {} rope", "give ann lamp from {}", "use rope at {}", "buy rope",
    "sell rope", "money -1", "spend stealth", "exert 9", "effort", "wait {} moves", "undo",
    "answer", "note hello", "dice 2d", "roll dodge", "clear",
)  # fmt: skip
_NAMES = ("ann", "bo", "ogre", "og", "o", "an", "spy", "ogre chief", "party", "stash", '"ogre"')
_WORDS = (
    *_NAMES, "vs", "from", "at", "+3", "-20", "5", "=9", "=?", "=17", "=pass", "=!9", "force",
    "secret", "nodef", "dr 0", "stealth", "st", "rope", "lamp", "2d cr", "10yd", "@tail", "all",
    "stunned", "[!Per]", "warehouse", "1min",
)  # fmt: skip


def random_line(dice):
    """Half are what a player would type, and half are any verb with any words."""
    if dice.random() < 0.5:
        words = [dice.choice(_LIKELY).format(dice.choice([*_NAMES, *["ogre"] * 8]))]
        return " ".join(words + dice.choices(_WORDS, k=dice.choice([0, 0, 0, 1])))
    words = dice.choices(_WORDS, k=dice.randint(0, 4))
    words.insert(dice.choice([0, 0, 1]), dice.choice(sorted(VERBS)))
    return " ".join(words)


def twins(table, dice):
    """Two campaigns in which the players have seen the same, and the GM has not."""
    other = OGRE.replace("HP = 437", "HP = 40, ST = 16, DX = 7").replace("level = 13", "level = 9")
    other = other.replace("Fears marmalade.", "Tame.") + 'sm = 2\nbody = "quadruped"\n'
    clashing = {"chief": 'name = "Ogre Chief"\nkind = "npc"', "anna": 'name = "Anna"\nkind = "npc"'}
    plain = table("gurps4e", "hashes = true", **SHEETS)
    hiding = table("gurps4e", "hashes = true", **SHEETS | clashing | {"ogre": other})
    for campaign in (plain, hiding):
        file = campaign.folder / "campaign.toml"
        file.write_text(file.read_text("utf-8").replace(campaign.folder.name, "Twins"), "utf-8")
    (hiding.folder / "encounters").mkdir(exist_ok=True)
    (hiding.folder / "encounters" / "warehouse.toml").write_text('lines = ["fight"]', "utf-8")
    secrets = [
        "gmnote The spy is Anna", "ann stealth secret =16", "ann per secret =15", "spy per secret",
        f"hp ann -{dice.randint(1, 8)} secret", "fp ann -9 secret", "timer 1h The roof falls",
        "enter chief unseen", "bo will secret =17", "mod spy -1 drunk for 1h",
    ]  # fmt: skip
    dice.shuffle(secrets)
    for line in ("start", 'back "ogre"', "award party +4", 'fight ann bo "ogre"'):
        plain.do(line)
        hiding.do(line)
    for line in secrets:
        hiding.do(line)
    # Each is Grappled: from half to all of the Ogre's ST.
    plain.do('hold ann "ogre" 6')
    hiding.do('hold ann "ogre" 14')
    plain.do("ask bo per secret")
    hiding.do("ask bo per -4 ambush secret")
    with suppress(Question):
        hiding.ask("attack spy ann secret =5")
    return plain, hiding
