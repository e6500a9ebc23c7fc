"""The night itself: its start and end, notes, and who is there."""
