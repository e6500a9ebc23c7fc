"""Undoing, fixing and revealing entries, without erasing anything."""
