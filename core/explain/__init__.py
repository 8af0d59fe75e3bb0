"""Why eigenvectors localize: a reason for each rank, and the models behind it."""

from ..nulls.shuffles import null_graphs
from .effective import EffectiveModel, Levels, Prediction
from .fit import Fit, fit_twolevel
from .groups import with_groups
from .reasons import Mixing, Reason, why
from .resemblance import Resemblance, resemblance

__all__ = [
    "EffectiveModel",
    "Fit",
    "Levels",
    "Mixing",
    "Prediction",
    "Reason",
    "Resemblance",
    "fit_twolevel",
    "null_graphs",
    "resemblance",
    "why",
    "with_groups",
]
