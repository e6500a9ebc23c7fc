"""The game itself, pure: no files but its own tables, no clock, and dice passed in."""
