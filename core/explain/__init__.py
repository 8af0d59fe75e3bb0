"""Why eigenvectors localize: an effective model, a fitted TwoLevel model and a null model."""

from ..findings.rewiring import null_graphs
from .effective import EffectiveModel, Levels, Prediction
from .fit import Fit, fit_twolevel
from .groups import with_groups
from .null import Band, NullBand, null_band, null_bands

__all__ = [
    "Band",
    "EffectiveModel",
    "Fit",
    "Levels",
    "NullBand",
    "Prediction",
    "fit_twolevel",
    "null_band",
    "null_bands",
    "null_graphs",
    "with_groups",
]
