"""`--model`, for nonograms."""

from typing import Any

from cpmodels.cli.own_models import OWN, ModelOption, blaming_the_model
from cpmodels.nonogram.models import MODEL_NAMES, blaming

__all__ = ["MODEL_CHOICES", "ModelType", "PlainModelType", "blaming_the_model"]

MODEL_CHOICES = f"{', '.join(MODEL_NAMES)}, or {OWN}"


class PlainModelType(ModelOption):
    """A model for a batch, whose workers see to the blame."""

    names = MODEL_NAMES


class ModelType(PlainModelType):
    """A model for this process to run, inside `blaming_the_model`."""

    def prepared(self, function: Any) -> Any:
        return blaming(function)
