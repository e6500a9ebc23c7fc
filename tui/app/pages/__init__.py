"""The screens. Each takes its keys one at a time and in order, from the app."""
