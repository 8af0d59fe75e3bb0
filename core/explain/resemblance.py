"""How much a model's spectrum is like the data's."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..spectral.eigenpairs import Spectrum, require_spectrum_or_preview

# Two spectra are close if their IPRs and their eigenvalues differ by no more than this, on average.
IPR_FACTOR, VALUE_ERROR = 1.5, 0.05


@dataclass(frozen=True)
class Resemblance:
    """How far two spectra differ, on average over ranks 1 to `last`."""

    last: int
    ipr_factor: float  # the geometric mean of the larger IPR over the smaller
    value_error: float  # the mean absolute difference of the eigenvalues
    transitions: tuple[int | None, int | None]  # the data's and the model's

    @property
    def close(self) -> bool:
        return self.ipr_factor <= IPR_FACTOR and self.value_error <= VALUE_ERROR

    @property
    def sentence(self) -> str:
        data, model = self.transitions
        both = f" Both have the transition at {data}." if data and data == model else ""
        return (
            f"The fitted model {'resembles' if self.close else 'does not resemble'} the data: over "
            f"ranks 1 to {self.last} its IPR is off by a factor of {self.ipr_factor:.1f}, and its "
            f"eigenvalues by {self.value_error:.2g}, on average.{both}"
        )


def resemblance(data: Spectrum, model: Spectrum) -> Resemblance:
    """Compare two spectra of the walk, rank by rank.

    >>> from eigenlens.core import load, spectrum
    >>> resemblance(*(spectrum(load("twolevel", seed=seed), k=20) for seed in (1, 2))).close
    True
    """
    require_spectrum_or_preview(data)
    require_spectrum_or_preview(model)
    if (last := min(len(data.values), len(model.values)) - 1) < 1:
        raise InputError("The two spectra have no rank past 0 in common. Solve with a larger k.")
    ranks = slice(1, last + 1)
    return Resemblance(
        last,
        float(np.exp(np.abs(np.log(data.ipr[ranks] / model.ipr[ranks])).mean())),
        float(np.abs(data.values[ranks] - model.values[ranks]).mean()),
        (data.transition, model.transition),
    )
