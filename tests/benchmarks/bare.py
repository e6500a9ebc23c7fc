"""The least that a Textual app can be, with every setting at its default."""

import sys

from textual.app import App


class Label(App):
    def compose(self):
        from textual.widgets import Static

        yield Static("Ready")


class Echo(App):
    def compose(self):
        from textual.widgets import Input

        yield Input(placeholder="Ready")


if __name__ == "__main__":
    {"label": Label, "echo": Echo}[sys.argv[1]]().run()
