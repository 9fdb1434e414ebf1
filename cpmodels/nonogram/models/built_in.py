"""Our line models, by name."""

from collections.abc import Mapping
from types import MappingProxyType

from cpmodels.nonogram.models import ModelFunction, ModelName, automaton, runs

MODELS: Mapping[ModelName, ModelFunction] = MappingProxyType(
    {"runs": runs.add_line, "automaton": automaton.add_line}
)
"""For users to build on. It is read-only, since the verdicts of these models are trusted."""
