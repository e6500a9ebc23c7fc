"""Holds, and the control that is gained, lost and spent in them."""
