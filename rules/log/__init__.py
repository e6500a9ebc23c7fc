"""The log: events, the entries that group them, and the fold from entries to state."""
