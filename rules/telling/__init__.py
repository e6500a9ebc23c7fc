"""The log put into words and figures, for the panes and the reports alike."""
