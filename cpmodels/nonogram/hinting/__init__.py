"""Checking a player's progress, and finding the easiest next step. `hints.py` is the entry."""
