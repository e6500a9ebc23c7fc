"""Spells and psi."""
