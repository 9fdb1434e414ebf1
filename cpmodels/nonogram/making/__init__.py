"""New puzzles, from an image or at random. `creation.py` is the entry."""
