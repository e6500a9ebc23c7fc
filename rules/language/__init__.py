"""Reading a typed line: its words, the phrases that verbs share, and the table of verbs."""
