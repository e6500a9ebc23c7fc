"""An explosion, put together one choice at a time."""

from rules.character.weapons import arms
from rules.health.explosions import bursts
from rules.language.phrases import typed_name
from tui.app.menu import Item, Menu, Room, fixed, say
from tui.app.scene import Now

_USUAL = ("2d cr ex", "4d [2d] cr ex", "8d [2d] cr ex", "6dx2 cr ex", "3d burn ex")
_YARDS = (0, 1, 2, 3, 4, 5, 7, 10, 15, 20)


def explosion(now: Now) -> Menu:
    """The explosives that are at the table come first."""
    state = now().state
    every = (arm for one in state.roster for arm in arms(state.profile(one.id)))
    named = {str(arm.damage): f"  {arm.name}" for arm in every if bursts(arm.damage)}

    def choice(damage: str) -> Item:
        line = (damage, "plain"), (named.get(damage, ""), "quiet")
        return Item(line, opens=lambda: _who(now, damage))

    other = Item((("Other damage…", "plain"),), fill="blast ")
    return fixed("How big a blast?", [*map(choice, dict.fromkeys((*named, *_USUAL))), other])


def _who(now: Now, damage: str) -> Menu:
    near: dict[str, int] = {}

    def step(who: str, by: int, wraps: bool = False) -> None:
        place = (_YARDS.index(near[who]) if who in near else -1) + by
        if place < 0 or (wraps and place == len(_YARDS)):
            near.pop(who, None)
        else:
            near[who] = _YARDS[min(place, len(_YARDS) - 1)]

    def row(who: str) -> Item:
        far = f"{near[who]:>2} yd " if who in near else "   -- "
        return Item(
            ((far, "accent" if who in near else "quiet"), (now().state.name(who), "plain")),
            call=lambda: step(who, 1, wraps=True),
            adjust=lambda by: step(who, by),
            key=who,
        )

    def items(room: Room) -> list[Item]:
        rows = [row(one.id) for one in now().state.roster if one.presence == "in"]
        if not near:
            return [*rows, say("Right and Left set a distance.", "quiet")]
        pairs = " ".join(f"{typed_name(who)} {yards}yd" for who, yards in near.items())
        return [*rows, Item((("Set it off", "strong"),), run=f"blast {damage} {pairs}", key="go")]

    return Menu("Who is how near?", items)
