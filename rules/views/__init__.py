"""The log as someone may see it. Every pane and report is drawn from here."""
