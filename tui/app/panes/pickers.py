"""Lists that build a command one choice at a time."""

from collections.abc import Callable, Container

from msgspec.structs import replace
from rich.cells import cell_len

from rules.language.phrases import typed_name
from rules.log.state import State
from rules.sheet.build import id_of
from tui.app.menu import Item, Menu, Room, say, searched
from tui.app.scene import Now
from tui.app.text import pad

# Given what was picked, the item that says what happens next. The picker supplies its text.
Then = Callable[[str], Item]


def people(now: Now, title: str, then: Then, but: str = "", party: bool = False) -> Menu:
    def items(room: Room) -> list[Item]:
        state = now().state
        everyone = {c.id: c for c in state.roster} | state.characters
        names = {f"{c.name}  {who}": who for who, c in everyone.items() if c.presence != "retired"}
        names = {"The whole party": "party"} | names if party else names
        return [
            replace(then(who), line=((name.rpartition("  ")[0] or name, "plain"),))
            for name in searched(room.query, names)
            if (who := names[name]) != but
        ]

    return Menu(title, items, searches=True)


def untrained(
    state: State, who: str, room: Room, then: Then, but: Container[str] = ()
) -> list[Item]:
    """The catalogue's skills that match the search, at their defaults."""
    profile, found = state.profile(who), []
    for name in searched(room.query, state.book.catalogue.names.values())[: 3 * room.height]:
        if name not in but and (skill := profile.skill(name)) and skill.id not in profile.skills:
            level = profile.level(skill)
            line = (
                f"{pad(name, max(22, cell_len(name)))} {level.value if level else '-':>3}  ",
                "plain",
            )
            working = " ".join(level.working) if level else "no default"
            item = then(name) if level else Item(())
            found.append(replace(item, line=(line, (working, "quiet"))))
    return [say("Untrained", "accent"), *found] if found else []


def traits(now: Now, who: str, then: Then) -> Menu:
    def items(room: Room) -> list[Item]:
        state = now().state
        party = [pc.id for pc in state.party] if who == "party" else [who]
        if not party or party[0] not in state.characters:
            return []
        profiles = [state.profile(one) for one in party]
        rows = profiles[0].attributes.items()
        levels = {
            n: [p.score(n) for p in profiles] for n, a in rows if not a.pool and not a.derived
        }
        for name in sorted({skill.name for p in profiles for skill in p.skills.values()}):
            known = ((p, p.skill(name) or p.skill(id_of("spell", name))) for p in profiles)
            found = (p.level(skill) for p, skill in known if skill)
            levels[name] = [level.value for level in found if level]
        width = min(max(22, *map(cell_len, levels)), max(22, room.width - 4 * len(party) - 1))
        shown = [
            replace(
                then(name),
                line=(
                    (f"{pad(name, width)} {' '.join(f'{n:>3}' for n in levels[name])}", "plain"),
                ),
            )
            for name in searched(room.query, levels)
        ]
        if not room.query.strip():
            return [*shown, say("Type to search every other skill.", "quiet")]
        return shown + untrained(state, party[0], room, then, but=levels)

    return Menu(f"Which skill, for {now().state.name(who)}?", items, searches=True)


def _side(now: Now, title: str, then: Then, party: bool = False, but: str = "") -> Menu:
    """Pick a character and then a trait, and pass on the words for both."""

    def chosen(who: str) -> Item:
        return Item((), opens=lambda: traits(now, who, lambda t: then(f"{typed_name(who)} {t}")))

    return people(now, title, chosen, but, party)


def roll(now: Now) -> Menu:
    return _side(now, "Who rolls?", lambda words: Item((), f"roll {words}"), party=True)


def contest(now: Now) -> Menu:
    def second(first: str) -> Menu:
        def line(other: str) -> Item:
            return Item((), f"contest {first} vs {other}")

        return _side(now, "Against whom?", line, but=first.split()[0])

    return _side(now, "Who begins?", lambda first: Item((), opens=lambda: second(first)))


def grab(now: Now) -> Menu:
    def victims(who: str) -> Menu:
        def line(foe: str) -> Item:
            return Item((), f"grab {typed_name(who)} {typed_name(foe)}")

        return people(now, "Grabs whom?", line, but=who)

    return people(now, "Who grabs?", lambda who: Item((), opens=lambda: victims(who)))
