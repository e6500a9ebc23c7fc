"""The CP ledger: each PC's points and hashes, what they could buy, and every change."""

from collections.abc import Iterable
from functools import partial
from itertools import islice

from msgspec.structs import replace
from rich.cells import cell_len

from rules.amounts import counted, dollars, plain, signed
from rules.gear import owning
from rules.gear.owning import STASH
from rules.language.phrases import typed_name
from rules.log.digest import LedgerLine
from rules.log.state import State
from rules.points.ledger import described, progress, prospects
from rules.telling.rows import short_name
from tui.app.menu import Item, Menu, Room, prose, say
from tui.app.panes.stash import stash
from tui.app.scene import Now, Scene
from tui.app.text import Span, pad, width_of, wrap

_LEAST_NAME = 4


def _history(scene: Scene, lines: Iterable[LedgerLine], named: int = 0) -> list[Item]:
    found = []
    for line in lines:
        where = str(line.ref) if line.ref.entry else str(line.ref.session)
        who = f"{pad(short_name(scene.state, line.who), named)} " if named else ""
        points = (f"{signed(line.points):>4} ", "points" if line.points > 0 else "plain")
        spans = ((f"{where:<6}", "quiet"), (who, "plain"), points)
        found.append(Item((*spans, (described(line), "plain"))))
    return found


def _progress(parts: list[str], room: int) -> list[Span]:
    """As many as fit whole, and a mark if there are more."""
    spans: list[Span] = []
    for number, part in enumerate(parts):
        left = len(parts) - number - 1
        if cell_len(part) + (4 if left else 2) > room and spans:
            return [*spans, (" …" if room >= 2 else "", "quiet")]
        name, _, count = part.removesuffix(" tied").rpartition(" ")
        if cell_len(part) + 1 > room:
            # A count means nothing without enough of its name.
            if room - len(count) - 2 < _LEAST_NAME:
                return [(" …" if room >= 2 else "", "quiet")]
            part = f"{pad(name, room - len(count) - 2).rstrip()} {count}"
        role = "points" if count.startswith("+") else "quiet"
        spans.append((f"  {part}" if spans else f" {part}", role))
        room -= cell_len(spans[-1][0])
    return spans


def _unmarked(spans: Iterable[Span]) -> list[Span]:
    return [span for span in spans if span[0].strip() not in ("", "…")]


def _purses(state: State) -> dict[str, str]:
    """A column of each PC's money, unless no one has any."""
    sums = {pc.id: owning.money(state, pc.id) for pc in state.pcs}
    width = max((len(dollars(cash)) for cash in sums.values() if cash), default=0)
    return {who: f" {dollars(cash):>{width}}" for who, cash in sums.items()} if width else {}


def rows(state: State) -> int:
    """One for each PC, and one for the stash while it holds anything."""
    stocked = owning.owned(state, STASH) or owning.money(state, STASH)
    return max(1, len(state.pcs)) + bool(stocked)


def accounts(now: Now) -> Menu:
    def items(room: Room) -> list[Item]:
        scene, found = now(), []
        state = scene.state
        names = {pc.id: short_name(state, pc.id) for pc in state.pcs}
        width = min(max(10, room.width // 5), max(map(cell_len, names.values()), default=0))
        purses = _purses(state)
        for pc in state.pcs:
            free, cash = f" {plain(pc.account.free):>2} free", purses.get(pc.id, "")
            parts, left = progress(state, pc.id), room.width - width - len(free + cash)
            line = (
                (pad(names[pc.id], width), "strong"),
                (free, "points" if pc.account.free else "plain"),
                (cash, "plain"),
                *_progress(parts, left),
            )
            old = scene.before.characters.get(pc.id) if scene.before else pc
            mark = "*" if old is None or old.account != pc.account else " "
            found.append(Item(line, opens=partial(_account, now, pc.id), key=pc.id, mark=mark))
            # With rows to spare, what did not fit goes underneath.
            shown = len(_unmarked(line[3:]))
            if parts[shown:] and room.height >= 3 * len(state.pcs):
                found[-1] = replace(found[-1], line=line[: 3 + shown])
                while parts := parts[shown:]:
                    more = _unmarked(_progress(parts, room.width - width - 1))
                    found.append(Item(((" " * (width + 1), "plain"), *more)))
                    shown = max(1, len(more))
        if (things := len(owning.owned(state, STASH))) or owning.money(state, STASH):
            held = [
                dollars(owning.money(state, STASH)),
                *([counted(things, "thing")] if things else []),
            ]
            spans = (pad("Stash", max(5, width)), "strong"), (f" {', '.join(held)}", "plain")
            found.append(Item(spans, opens=partial(stash, now), key=STASH))
        if (spare := room.height - len(found) - 1) > 1 and room.width >= 40:
            latest = _history(scene, islice(scene.ledger(), spare), width)
            found += [say("Latest", "accent"), *latest] if latest else []
        return found or [say("No PCs yet.", "quiet")]

    def summary(width: int) -> list[str]:
        """Who has points to spend, in as many words as fit."""
        state = now().state
        rich = [(short_name(state, pc.id), pc.account.free) for pc in state.pcs if pc.account.free]
        wordings = (
            [f"{name} {plain(free)} free" for name, free in rich] or ["no free points"],
            [f"free: {', '.join(f'{name} {plain(free)}' for name, free in rich)}"],
        )
        fitting = (x for x in wordings if sum(cell_len(part) + 3 for part in x) <= width)
        return next(fitting, [f"{counted(len(rich), 'PC')} with free points"])

    return Menu("CP ledger", items, summary=summary)


def _account(now: Now, who: str) -> Menu:
    def items(room: Room) -> list[Item]:
        scene = now()
        state, typed = scene.state, typed_name(who)
        if who not in state.characters:
            return [say("They are not here at this moment.", "quiet")]
        account, profile = state.characters[who].account, state.profile(who)
        per = state.book.settings.hashes_per_point
        sums = f"{plain(account.free)} free, {plain(account.total - account.free)} tied"
        found = prose(f"{sums}; {plain(account.earned)} earned in all", room, "points")
        found.append(say(f"{'Next level':<26}      cost  tied hashes", "accent"))
        for next_level in sorted(prospects(state, who), key=lambda row: bool(row.obstacle)):
            what, cost = next_level.id, next_level.cost
            tied = plain(account.tied[what]) if what in account.tied else ""
            hashes = f"{account.hashes[what]}/{per}" if what in account.hashes else ""
            price = "" if cost is None else plain(cost)
            skill = None if profile.attribute(what) else profile.skill(what)
            remark = state.book.system.remark(profile, skill) if skill else ""
            figures = (
                (f"{pad(next_level.name, 24)} {next_level.level:>4} {price:>6}", "plain"),
                (f"{tied:>6}{hashes:>7}  ", "points"),
            )
            verdict = next_level.obstacle or "can buy now"
            told = "; ".join(filter(None, (verdict, remark)))
            left = max(12, room.width - width_of(figures))
            fits = cell_len(told) <= left
            parts = [told] if fits else filter(None, (verdict, remark))
            first, *more = (row for part in parts for row in wrap(part, left))
            line = (*figures, (first, "quiet" if next_level.obstacle else "good"))
            spell = "spell " if skill and skill.spell else ""
            run = f"spend {typed} {spell}{next_level.name}" if scene.live else ""
            found.append(Item(line, run, key=what))
            found += [say(" " * width_of(figures) + rest, "quiet") for rest in more]
        fills = {
            "Buy another skill…": f"spend {typed} ",
            "Buy an advantage…": f"spend {typed} trait ",
            "Award points…": f"award {typed} +",
        }
        if _purses(state):
            fills[f"Change their {dollars(profile.money)}…"] = f"money {typed} "
        if scene.live:
            found += [Item(((label, "plain"),), fill=fill) for label, fill in fills.items()]
        lines = _history(scene, (line for line in scene.ledger() if line.who == who))
        return found + ([say("Awards and purchases", "accent"), *lines] if lines else [])

    return Menu(f"CP ledger: {now().state.name(who)}", items)
