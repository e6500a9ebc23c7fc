"""Plain rolls, party rolls, contests and loose dice."""
