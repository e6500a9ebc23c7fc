"""Two PCs and an NPC whose sheets load under every ruleset."""

_SHEET = """
name = "{name}"
kind = "{kind}"
attributes = {{ DX = 12, HT = 11 }}
skills = {{ Stealth = {points}, Broadsword = {points} }}
{more}
[[weapons]]
name = "Sabre"
skill = "Broadsword"
damage = "1d cut"
"""


def sheets(rules: str) -> dict[str, str]:
    points = 60 if rules == "yaugs" else 4
    spells = "spells.Daze = { points = 4, cost = 2 }"
    return {
        "ada": _SHEET.format(name="Ada", kind="pc", points=points, more=""),
        "bo": _SHEET.format(name="Bo", kind="pc", points=points, more=spells),
        "ogre": _SHEET.format(name="Ogre", kind="npc", points=points, more=""),
        "spy": _SHEET.format(name="Spy", kind="npc", points=points, more=""),
    }
