"""A character as plain data: the sheet, what play has added to it, and effects."""
