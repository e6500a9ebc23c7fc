"""A character's sheet for paper: one outline, laid out as HTML or as Markdown."""
