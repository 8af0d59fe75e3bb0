"""Filter until the pairs pass their check and random probes find nothing that they lack."""

from collections.abc import Callable
from dataclasses import replace

from .. import limits
from .filtering import Filter, estimate_lower_end
from .matrix import Matrix
from .ritz import SUFFICIENT_RESIDUAL, Ritz, not_converged, rayleigh_ritz

FIRST_DEGREE, TRUSTED_DEGREE, LAST_DEGREE = 20, 400, 40_000
PASSES = 60
PROBES = 2


def finished(
    matrix: Matrix, ritz: Ritz, low: float, probe: bool, give_up: Callable[[int], bool]
) -> Ritz | None:
    """`ritz` made right, or None if `give_up(degree)` says so when filters must be that long."""
    count, probes = len(ritz.excess), PROBES * probe
    widest = min(matrix.n // 4, 2 * count + 500, limits.VECTOR_ENTRIES // 4 // matrix.n)
    degree, worst = FIRST_DEGREE, float("inf")
    for attempt in range(PASSES):
        if ritz.converged and not probes:
            return replace(ritz, excess=ritz.excess[:count])
        if attempt in (2, 6):
            low = min(low, estimate_lower_end(matrix, 15 * attempt))
        width, stuck = len(ritz.values), ritz.excess.max() > max(1, worst / 30)
        worst, wanted = ritz.excess.max(), len(ritz.excess)
        if stuck and ritz.crowd(count) == width < widest:
            probes = min(2 * width, widest - width)
        elif stuck:
            degree = min(3 * degree, LAST_DEGREE)
        if (degree > TRUSTED_DEGREE or worst > 1e5) and give_up(max(degree, TRUSTED_DEGREE)):
            return None

        # At first the error is mostly far down the spectrum, where a low degree removes it.
        gentle = attempt == 0 and 1 < worst < 1e3
        step = Filter(ritz, low, max(degree, TRUSTED_DEGREE), probes)
        if gentle or step.crowded:
            step = Filter(ritz, low, degree, 0 if gentle else probes)
        filtered = step.apply(matrix, seed=attempt + 1)
        before = ritz.values[:count] + ritz.norms[:count]
        del step, ritz
        ritz = rayleigh_ritz(matrix, filtered.basis, wanted, width)
        if probes and not gentle:
            # No filter can split a tight cluster around the last pair, but a block that holds all
            # of it can. An exact eigenvalue needs no splitting.
            exact = ritz.norms[:count].max() <= SUFFICIENT_RESIDUAL * abs(ritz.values[0])
            crowd = ritz.crowd(count)
            if grew := crowd > wanted or crowd == width:
                width = max(width, min(filtered.basis.shape[1], widest))
                grew = not exact and wanted < widest
            if grew:
                ritz = rayleigh_ritz(matrix, filtered.basis, min(crowd, widest), width)
            rose = (ritz.values[:count] > before + 1e-12).any()
            more = 4 if worst < 1e3 or grew else 1  # far from convergence, values rise anyway
            # A loose guard just below the last pair may be part of an eigenvector above it.
            loose = (ritz.values + 10 * ritz.norms)[crowd : crowd + 1] > ritz.values[count - 1]
            found = rose or grew or not filtered.probed or (loose.any() and attempt < 6)
            probes = min(more * probes, width, widest) if found else 0
        del filtered
    raise not_converged()
