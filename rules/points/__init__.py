"""Hashes and character points: earning, learning and spending."""
