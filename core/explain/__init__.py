"""Why eigenvectors localize: a reason for each rank, and the models behind it."""

from ..findings.rewiring import null_graphs
from .effective import EffectiveModel, Levels, Prediction
from .fit import Fit, fit_twolevel
from .groups import with_groups
from .null import Band, NullBand, null_band, null_bands
from .reasons import Mixing, Reason, why
from .resemblance import Resemblance, resemblance

__all__ = [
    "Band",
    "EffectiveModel",
    "Fit",
    "Levels",
    "Mixing",
    "NullBand",
    "Prediction",
    "Reason",
    "Resemblance",
    "fit_twolevel",
    "null_band",
    "null_bands",
    "null_graphs",
    "resemblance",
    "why",
    "with_groups",
]
