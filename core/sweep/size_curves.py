"""Where the spacing ratio's curves for several sizes cross, which is a transition.

Below it a larger lattice is more localized, and above it more spread. The curves meet at a shallow
angle, close to their upper limit, so the noise of single points would move a crossing far. Instead
all points are fitted at once, by S-shaped curves between the two limits that share one point.
They have the form `1 - exp(-exp(x))`, since the ratio leaves its lower limit slowly and reaches its
upper one abruptly.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

from ..errors import InputError
from ..spacing import INDEPENDENT, REPELLING
from .plan import Plan
from .summary import Summary

FEWEST_COUPLINGS = 4
# A crossing counts if, by this many standard errors, it lies inside the swept range and the curves
# grow steeper with size.
CLEARLY = 2
LEAST_NOISE = 1e-9  # so that replicates which agree exactly do not divide by zero
LARGEST_EXPONENT = 20  # keeps the fit's trial steps from overflowing
FIRST_GUESS = (1, 3, 0.5)  # of the level, the slope and the power
SINGULAR = 1e12  # a fit with a larger condition number does not determine its parameters


@dataclass(frozen=True)
class CriticalCoupling:
    """The coupling at which the curves for all sizes cross."""

    eps: float
    error: float  # its standard error, from the scatter about the fitted curves


def critical_coupling(plan: Plan, summary: Summary) -> CriticalCoupling | None:
    """The coupling at which the spacing ratio does not depend on size.

    Parameters
    ----------
    plan
        It varies `eps` and `size`, and nothing else.
    summary
        It is `summarize(plan, rows, "spacing")`.

    Returns
    -------
    CriticalCoupling or None
        It is None unless the curves clearly cross among the couplings that were swept.
    """
    if sorted(plan.names) != ["eps", "size"]:
        raise InputError("A crossing needs a sweep over eps and size, and nothing else.", "vary")
    axes = (np.array(values, float) for _, values in plan.axes)
    grid = dict(zip(plan.names, np.meshgrid(*axes, indexing="ij"), strict=True))
    known = np.isfinite(summary.mean) & (grid["eps"] > 0)
    logs, sizes = np.log(grid["eps"][known]), np.log(grid["size"][known])
    if len(set(logs)) < FEWEST_COUPLINGS or len(set(sizes)) < 2 or len(logs) < 2 * FEWEST_COUPLINGS:
        return None
    # The replicates of a larger lattice scatter less, since each has more eigenvalues.
    noise = np.nan_to_num(summary.spread[known], nan=1.0)
    noise = np.array([noise[sizes == size].mean() for size in sizes]) + LEAST_NOISE

    def curves(crossing: float, level: float, slope: float, power: float) -> np.ndarray:
        growth = np.clip(power * (sizes - sizes.mean()), -LARGEST_EXPONENT, LARGEST_EXPONENT)
        steepness = slope * np.exp(growth)
        rise = -np.expm1(
            -np.exp(np.minimum(level + steepness * (logs - crossing), LARGEST_EXPONENT))
        )
        return INDEPENDENT + (REPELLING - INDEPENDENT) * rise

    fit = optimize.least_squares(
        lambda values: (curves(*values) - summary.mean[known]) / noise, [logs.mean(), *FIRST_GUESS]
    )
    curvature = fit.jac.T @ fit.jac
    if not fit.success or np.linalg.cond(curvature) > SINGULAR:
        return None
    errors = np.sqrt(np.linalg.inv(curvature).diagonal() * 2 * fit.cost / (len(logs) - len(fit.x)))
    (crossing, _, slope, power), margin = fit.x, CLEARLY * errors[0]
    inside = logs.min() < crossing - margin and crossing + margin < logs.max()
    if not (inside and slope > 0 and power > CLEARLY * errors[3]):
        return None
    return CriticalCoupling(float(np.exp(crossing)), float(np.exp(crossing) * errors[0]))
