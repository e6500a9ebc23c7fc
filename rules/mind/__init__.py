"""The rolls of the mind: fright, self-control, reactions and extra effort."""
