"""What is asked of a seat, and how to answer it."""

from collections.abc import Callable, Iterator
from functools import partial

from rules.errors import Refusal
from rules.seats.asking import Asked, Way
from saves.seat import Seat
from tui.app.menu import Item, Menu, Room, prose


def question(waiting: Callable[[], list[Asked]], choose: Callable[[Way], None]) -> Menu:
    """The first of what is `waiting`, with each way to answer it."""

    def items(room: Room) -> Iterator[Item]:
        asked, *later = waiting()
        for sentence in asked.so_far[-2:]:
            yield from prose(sentence, room, "note")
        for way in asked.ways:
            first, *rest = prose(way.text, room, "strong")
            yield Item(first.line, call=partial(choose, way), key=way)
            yield from rest
        if later:
            yield from prose(f"Next: {'; '.join(x.text for x in later)}", room, "quiet")[:1]

    title = "The GM asks for a roll" if waiting()[0].call else "Over to you"
    return Menu(title, lambda room: list(items(room)))


def app_rolls(seat: Seat) -> bool:
    return seat.table.book.settings.seat_dice == "app"


def how_to_answer(seat: Seat, asked: Asked, chosen: Way, text: str) -> str:
    """Nothing, if what is typed is a command."""
    try:
        answer = seat.reply(text, asked, chosen)
    except Refusal as refusal:
        return str(refusal)
    if answer is None:
        return ""
    if text.strip() and (way := asked.way_of(answer)):
        dice = f", rolled {answer.given.total}" if answer.given and answer.given.total else ""
        roll = seat.roll_with(asked, answer) or " ".join([way.text, *map(str, answer.modifiers)])
        return f"Enter: {roll}{dice}"
    choose = "Up and Down choose. " if asked.ways[1:] else ""
    if asked.call and asked.call.secret:
        return "Enter rolls. Only the GM will see how it went."
    if asked.dice is None or app_rolls(seat):
        return f"{choose}Enter {'rolls' if asked.dice else 'answers'}."
    return f"{choose}Enter rolls, or type the sum of your own {asked.dice.thrown}."
