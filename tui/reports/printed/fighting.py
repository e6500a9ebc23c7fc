"""The sections of a printed sheet that a fight needs."""

from rules.amounts import plain
from rules.character.profile import Profile
from rules.character.protection import armour_text, locations, places_by_dr
from rules.character.weapons import Arm, arms
from rules.log.state import State
from rules.play import defences, status
from tui.reports.printed.outline import Figure, Figures, Row, Table

_LOADS = ("none", "light", "medium", "heavy", "extra-heavy")


def _figure(name: str, usual: object, now: object) -> Figure:
    """Paper outlasts a wound, so the usual number is the large one."""
    return Figure(name, str(usual), "" if now == usual else f"now {now}")


def _shield(who: Profile) -> int:
    return who.db


def figures(state: State, whose: str) -> Figures:
    who, found = state.profile(whose), []
    for name in who.pools:
        left, most = status.pool(state, whose, name)
        found.append(_figure(name, most, left))
    for kind in state.book.roles.defences:
        if scores := defences.scores(state, whose, kind):
            usual = max(score.ability.level for score in scores) + _shield(who)
            found.append(
                _figure(kind.title(), usual, defences.checks(state, whose, kind)[0].target)
            )
    if _shield(who):
        found.append(Figure("DB", str(_shield(who)), "included"))
    if (move := status.move(state, whose)) != who.score("MOVE"):
        found.append(Figure("Move now", str(move)))
    if load := who.encumbrance:
        found.append(Figure("Load", str(load), _LOADS[load]))
    if who.sheet.sm:
        found.append(Figure("SM", f"{who.sheet.sm:+}"))
    thrust, swing = who.muscle()
    lift = plain(who.lift(who.score("LST")))
    found += [Figure("Thrust", str(thrust)), Figure("Swing", str(swing))]
    found.append(Figure("Lift", str(lift), "lb"))
    found.append(Figure("Control", str(status.control_maximum(state, whose)), "maximum"))
    return Figures("Combat", found)


def _attack(who: Profile, arm: Arm) -> Row:
    weapon, damage = arm.weapon, str(arm.damage or "")
    if weapon.follow_up:
        resist = (
            "" if weapon.resist is None else f" (HT{weapon.resist:+} resists)".replace("+0", "")
        )
        damage += f", then {weapon.follow_up}{resist}"
    percent = "%" if arm.ability and arm.ability.die == "d100" else ""
    reach = "/".join(str(yards) for yards in (weapon.half_damage, weapon.max_range) if yards)
    cells = (
        arm.name,
        "-" if arm.level is None else f"{arm.level}{percent}",
        damage,
        "" if arm.parry is None else f"{arm.parry + _shield(who)}{'F' if arm.fencing else ''}",
        "" if arm.block is None else str(arm.block + _shield(who)),
        str(weapon.accuracy) if arm.ranged else "",
        reach,
        str(weapon.rate_of_fire or ""),
        str(weapon.recoil) if weapon.recoil > 1 else "",
        arm.ability.name if arm.ability and arm.ability.name != arm.name else "",
    )
    return Row(cells, weapon.notes)


def attacks(state: State, whose: str) -> Table:
    who = state.profile(whose)
    columns = ("Attack", "Level", "Damage", "Parry", "Block", "Acc", "Range", "RoF", "Rcl", "Skill")
    rows = [_attack(who, arm) for arm in arms(who)]
    return Table("Attacks", columns, rows, words=("Damage", "Skill"), wide=True)


def _spans(totals: tuple[int, ...]) -> str:
    """`6-7, 13-14`."""
    firsts = [n for n in sorted(totals) if n - 1 not in totals]
    lasts = [n for n in sorted(totals) if n + 1 not in totals]
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))


def armour(state: State, whose: str) -> Table:
    """Everyone knows a human's locations, so only another body's are set out one by one."""
    who = state.profile(whose)
    if not who.sheet.body:
        places = places_by_dr(who).items()
        rows = [Row((", ".join(parts).capitalize(), text)) for text, parts in places]
        return Table("Armour", ("Location", "DR"), rows, words=("DR",))
    rows = []
    for part in locations(who):
        names = (part, f"left {part}", f"right {part}")
        totals = tuple(n for n in range(3, 19) if who.body.rolled(n) in names)
        to_hit = who.body.location(part).to_hit
        rows.append(Row((part.capitalize(), _spans(totals), str(to_hit), armour_text(who, part))))
    return Table("Armour", ("Location", "Roll", "To hit", "DR"), rows, words=("DR",))
