"""What each of the four panes lists, and the command that each line stands for."""
