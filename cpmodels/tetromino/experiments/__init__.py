"""Trying out models: `validation.validate` says if one is right, and `racing.compare` how fast."""

from cpmodels.experiments.plots import cactus_plot
from cpmodels.experiments.tables import summary

__all__ = ["cactus_plot", "summary"]
