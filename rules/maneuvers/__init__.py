"""Maneuvers that carry from turn to turn, and the range and cover of a firefight."""
