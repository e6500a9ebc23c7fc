"""What a seat may do with gear, money and spells: nothing comes from nowhere, or from another."""

from rules.errors import Refusal
from rules.gear import owning
from rules.gear.events import GearMoved, MoneyChanged
from rules.gear.owning import STASH
from rules.gear.phrases import FIGURES
from rules.gear.trading import CENT
from rules.language.words import Words
from rules.names import key
from rules.play.play import Play

_NOWHERE = "Only the GM can give gear or money from nowhere."


def with_giver(line: str, who: str) -> str:
    """At a seat, `give ivo rope` hands over one's own."""
    said = any(x.kind == "word" and x.text.lower() == "from" for x in Words(line).tokens)
    return line if said else f'{line} from "{who}"'


def _require_price(who: str, moved: GearMoved, line: str, play: Play) -> None:
    paid = sum(event.amount for event in play.events if isinstance(event, MoneyChanged))
    if moved.why == "sold":
        cost = owning.items(play.start, who)[key(moved.gear.name)].gear.cost
        if paid > cost * moved.gear.count:
            raise Refusal("Only the GM can sell something for more than its cost.")
        return
    words = {x.text.lower() for x in Words(line).tokens if x.kind == "word"}
    if figures := words & set(FIGURES) - {"weight"}:
        raise Refusal(f"`{min(figures)}` is for the GM.")
    if not paid or -paid + CENT < moved.gear.cost * moved.gear.count:
        raise Refusal("Only the GM can let something go for less than its cost.")


def require_own(who: str, verb: str, line: str, play: Play) -> None:
    """`play` holds the events that the line has logged."""
    for event in play.events:
        if not isinstance(event, GearMoved | MoneyChanged):
            continue
        if event.source not in ("", who) and (verb, event.source, event.who) != (
            "give",
            STASH,
            who,
        ):
            raise Refusal("A seat hands over only its own, or takes from the stash for itself.")
        if event.who == STASH and verb != "give":
            raise Refusal("The stash takes only what is given to it.")
        if isinstance(event, GearMoved) and event.why in ("bought", "sold"):
            _require_price(who, event, line, play)
        gained = isinstance(event, GearMoved) or event.amount > 0
        if gained and not event.source and verb not in ("buy", "sell"):
            raise Refusal(_NOWHERE)


def require_own_spell(who: str, play: Play) -> None:
    """For `clear`, which otherwise ends what only the GM may."""
    before, after = play.start, play.state
    ended = [effect for effect in before.scene if effect not in after.scene]
    for one in before.characters.values():
        ended += [effect for effect in one.effects if effect not in play[one.id].effects]
    stood = before.characters[who].posture != play[who].posture
    if stood or not ended or any(effect.caster != who for effect in ended):
        raise Refusal("A seat can `clear` only a spell that it cast.")
