"""What the log calls a seat. No Unix user has a colon in their name."""

_PREFIX = "seat:"


def user_of(who: str) -> str:
    return f"{_PREFIX}{who}"


def seat_of(user: str) -> str:
    return user.removeprefix(_PREFIX) if user.startswith(_PREFIX) else ""
