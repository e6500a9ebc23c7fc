"""The character sheet on screen: its parts, their layout, and the changes it offers."""
