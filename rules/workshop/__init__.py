"""Tools for weighing one skill system against another. Nothing here changes a campaign."""
