"""Explosions, slams and falls."""
