"""The one family of errors that a person is meant to read."""


class Refusal(Exception):
    """Something cannot be done; the message says why, and nothing has changed."""


class BadValue(Refusal):
    """A value in a file is wrong. `path` is the chain of keys that leads to it."""

    def __init__(self, path: tuple[str, ...], problem: str) -> None:
        super().__init__(f"{'.'.join(path)}: {problem}" if path else problem)
        self.path = path
        self.problem = problem


class Entangled(Refusal):
    """Later entries rest on what a correction would take away. `together` undoes them as well."""

    def __init__(self, message: str, together: str) -> None:
        super().__init__(f"{message} To undo those too: {together}")
        self.reason, self.together = message, together
