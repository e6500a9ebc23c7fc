"""Pools, wounds and conditions, and the checks that they call for."""
