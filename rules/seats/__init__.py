"""Players at the table: the rolls asked of them, and what a seat may do and know."""
