"""Deciding which placements CP-SAT needs to see. There is no OR-Tools in here."""
