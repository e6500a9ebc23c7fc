"""What a spell costs, how long it takes, and paying for it."""

from msgspec.structs import replace

from rules.character.spellbook import is_missile
from rules.character.traits import reserves
from rules.errors import Refusal
from rules.health import checks, pools
from rules.play import status
from rules.play.play import Play
from rules.sheet.sheet import SkillLine
from rules.success import Outcome

_SECONDS_TO_GROW = 3


def reduced_cost(cost: int, level: int, blocking: bool) -> int:
    """1 less at skill 15, 2 less at 20, and so on."""
    return cost if blocking else max(0, cost - max(0, (level - 10) // 5))


def casting_time(seconds: int, level: int) -> int:
    if level <= 9:
        return 2 * seconds
    return max(min(seconds, 1), -(-seconds // 2 ** max(0, (level - 15) // 5)))


def paid_for(outcome: Outcome, cost: int, information: bool) -> int:
    if outcome == "critical success":
        return 0
    return min(cost, 1) if outcome == "failure" and not information else cost


def _by_magery(play: Play, who: str, line: SkillLine) -> int:
    step = line.per or (line.cost if line.most == "magery" else 0) or 1
    return step * max(1, play.profile(who).trait_level("Magery"))


def most_energy(play: Play, who: str, line: SkillLine) -> int | None:
    """None if nothing limits it."""
    if isinstance(line.most, int):
        return max(line.most, _by_magery(play, who, line)) if line.heals else line.most
    if is_missile(line) and line.most != "any":
        return _SECONDS_TO_GROW * _by_magery(play, who, line)
    return _by_magery(play, who, line) if line.most == "magery" else None


def seconds_to_cast(play: Play, who: str, line: SkillLine, energy: int, level: int) -> int | None:
    """None if the sheet does not say. Skill never speeds a missile."""
    if is_missile(line) and (most := most_energy(play, who, line)):
        return max(line.time or 1, -(-_SECONDS_TO_GROW * energy // most))
    if line.time is None or is_missile(line):
        return line.time
    return casting_time(line.time * energy if line.time_each else line.time, level)


def discounted(play: Play, who: str, line: SkillLine, full: int, level: int) -> int:
    discount = play.book.settings.magery_discount * play.profile(who).trait_level("Magery")
    return max(0, reduced_cost(full, level, line.kind == "blocking") - discount)


def shares(play: Play, who: str, pool: str, cost: int) -> dict[str, int]:
    """A pool of the sheet's own pays what it has, and the usual one the rest."""
    usual = play.book.roles.energy
    if pool not in play.profile(who).sheet.custom or pool not in play.profile(who).pools:
        return {pool if pool in play.profile(who).pools else usual: cost}
    own = min(cost, max(0, status.pool(play.state, who, pool)[0]))
    return {name: n for name, n in ((pool, own), (usual, cost - own)) if n} or {pool: 0}


def price_text(owed: dict[str, int]) -> str:
    return " and ".join(f"{amount} {pool}" for pool, amount in owed.items())


def available(play: Play, who: str, pool: str) -> int:
    """The most that they could pay without going below 0."""
    names = {pool, play.book.roles.energy} if pool in play.profile(who).sheet.custom else {pool}
    return sum(max(0, status.pool(play.state, who, n or play.book.roles.energy)[0]) for n in names)


def require_pool(play: Play, pool: str) -> None:
    """Where spells have a pool of their own, the body's will not do."""
    if pool in ("HP", "FP") and (usual := play.book.roles.energy) != "FP":
        play.limit(f"Spells are paid for in {usual}, and never in {pool}")


def require_energy(play: Play, who: str, pool: str, cost: int) -> None:
    if play.book.settings.cast_on_credit or cost <= (has := available(play, who, pool)):
        return
    usual, profile = play.book.roles.energy, play.profile(who)
    full = [name for name in reserves(profile) if status.pool(play.state, who, name)[0] > 0]
    hint = f" `from {full[0]}` draws on their reserve." if full and not pool else ""
    if pool in ("", usual):
        has = status.pool(play.state, who, usual)[0]
    where = f"{pool} and {usual}" if pool in profile.sheet.custom else pool or usual
    raise Refusal(f"{play.name(who)} has {has} {where}, and the spell costs {cost}.{hint}")


def pay(play: Play, who: str, pool: str, cost: int, reason: str, secret: bool = False) -> None:
    hp_before, first = status.pool(play.state, who, "HP")[0], len(play.events)
    for name, amount in shares(play, who, pool, cost).items():
        pools.spend(play, who, name, amount, reason)
    if secret:
        play.events[first:] = [replace(event, secret=True) for event in play.events[first:]]
    checks.death_checks(play, who, hp_before)
