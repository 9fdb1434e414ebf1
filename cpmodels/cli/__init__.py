"""The command line. Nothing else in the package prints or exits."""

from cpmodels.cli.app import main

__all__ = ["main"]
