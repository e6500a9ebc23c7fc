"""The Textual app. Panes draw state and send commands; they hold no rules."""
