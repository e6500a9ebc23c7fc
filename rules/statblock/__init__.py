"""A stat block, as blogs and books print them, read into an NPC's sheet."""
