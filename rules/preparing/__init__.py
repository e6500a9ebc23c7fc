"""What the GM makes ready beforehand: encounters and random tables."""
