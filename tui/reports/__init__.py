"""The state and the log as text, Markdown, CSV and JSON. Nothing here needs Textual."""
