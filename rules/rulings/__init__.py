"""What the GM changes outright: modifiers, conditions and sheets."""
