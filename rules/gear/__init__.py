"""Gear, money and ammunition."""
