"""The mean and spread of a measure over the replicates, as the arrays of a phase diagram."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .measurements import MEASURES, Row
from .plan import Plan


@dataclass(frozen=True, eq=False)
class Summary:
    """One measure over the replicates. Each array has an axis for each of `plan.axes`."""

    mean: np.ndarray  # NaN where no replicate has a value
    spread: np.ndarray  # the sample standard deviation; NaN with fewer than two values
    count: np.ndarray  # of replicates with a value: one may have no transition, or be impossible
    finished: np.ndarray  # of replicates, with a value or not
    first_point: np.ndarray  # each cell's replicate 0, for `plan.source_at` and `plan.eps_at`


def summarize(plan: Plan, rows: Iterable[Row], measure: str = "n_ipr") -> Summary:
    """The mean and spread of one of `MEASURES`, from the rows so far, in any order."""
    if measure not in MEASURES:
        raise InputError(f"There is no measure {measure!r}. Choose {', '.join(MEASURES)}.")
    values, finished = np.full(plan.shape, np.nan), np.zeros(plan.shape, dtype=bool)
    for row in rows:
        finished.flat[row.point] = True
        if (value := getattr(row, measure)) is not None:
            values.flat[row.point] = value
    count = np.isfinite(values).sum(axis=-1)
    mean = np.nansum(values, axis=-1) / np.where(count > 0, count, np.nan)
    squares = np.nansum((values - mean[..., None]) ** 2, axis=-1)
    spread = np.sqrt(squares / np.where(count > 1, count - 1, np.nan))
    first_point = np.arange(plan.size).reshape(plan.shape)[..., 0]
    return Summary(mean, spread, count, finished.sum(axis=-1), first_point)
