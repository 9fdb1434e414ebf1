"""Listing and counting solutions, and the backbone that they share. `counts.py` is the entry."""
