"""Proofs of a verdict, which the reference checks and a person can follow.

`proofs.py` finds and checks one, `result.py` holds it, and `outline.py` puts its steps into words.
"""
