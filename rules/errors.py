"""The one family of errors that a person is meant to read."""


class Refusal(Exception):
    """Something cannot be done; the message says why, and nothing has changed."""


class BadValue(Refusal):
    """A value in a file is wrong. `path` is the chain of keys that leads to it."""

    def __init__(self, path: tuple[str, ...], problem: str) -> None:
        super().__init__(f"{'.'.join(path)}: {problem}" if path else problem)
        self.path = path
        self.problem = problem
