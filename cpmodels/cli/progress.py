"""The progress display of a command."""

from cpmodels.progress import showing_progress

__all__ = ["showing_progress"]
