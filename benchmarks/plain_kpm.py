"""The kernel polynomial method as one would write it in SciPy, and as Kwant has it.

Each gives the windows' counts and shares of a symmetric matrix, with the Jackson kernel. This file
imports nothing of Eigenlens, since Kwant may need an environment of its own. As a script it reads
a job from an .npz file, and prints Kwant's results.
"""

import json
import sys
import time

import numpy as np
from scipy import fft, sparse
from scipy.sparse.linalg import eigsh


def window_series(middles, spread, centre, radius, moments):
    """The Chebyshev series of each window's weight, (windows, moments), damped by Jackson."""
    points = centre + radius * np.cos(np.pi * (np.arange(4 * moments) + 0.5) / (4 * moments))
    exponents = -(((points - middles[:, None]) / spread) ** 2) / 2
    weights = np.exp(exponents - exponents.max(axis=0))
    series = fft.dct(weights / weights.sum(axis=0))[:, :moments] / len(points)
    series[:, 0] /= 2
    k, step = np.arange(moments), np.pi / (moments + 1)
    return (
        series
        * ((moments - k + 1) * np.cos(step * k) + np.sin(step * k) / np.tan(step))
        * step
        / np.pi
    )


def from_halves(halves, stretch):
    """Counts and shares from two independent estimates of the local density, (2, windows, n)."""
    first, second = halves * stretch**2
    nodes = first.sum(axis=1) * second.sum(axis=1) / (first * second).sum(axis=1)
    return halves.sum(axis=2).mean(axis=0), np.clip(nodes, 1, len(stretch)) / len(stretch)


def in_scipy(matrix, stretch, middles, spread, moments, probes, seed, shares):
    """All probes go through one block product. Counts alone get two moments from each."""
    n = matrix.shape[0]
    low, high = eigsh(matrix, 2, which="BE", tol=1e-2, return_eigenvectors=False)
    centre, radius = (low + high) / 2, 0.525 * (high - low)
    scaled = (matrix - centre * sparse.eye_array(n)).tocsr() * (2 / radius)
    series = window_series(middles, spread, centre, radius, moments)
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], (n, probes))
    before, now = signs, scaled @ signs / 2
    if not shares:
        traces = [np.vdot(signs, signs), np.vdot(signs, now)]
        while len(traces) < moments:
            before, now = now, scaled @ now - before
            traces += [
                2 * np.vdot(before, before) - traces[0],
                2 * np.vdot(now, before) - traces[1],
            ]
        return series @ traces[:moments] / probes, None
    local, pairs = np.empty((2, moments, n)), (n, 2, probes // 2)
    for k in range(moments):
        local[:, k] = np.einsum("ihp,ihp->hi", signs.reshape(pairs), before.reshape(pairs))
        before, now = now, scaled @ now - before
    return from_halves(series @ local / (probes // 2), stretch)


def in_kwant(matrix, stretch, middles, spread, moments, probes, seed, shares):
    from kwant import kpm

    def estimate(count, half, operator):
        density = kpm.SpectralDensity(
            matrix, operator=operator, num_vectors=count, num_moments=moments, rng=2 * seed + half
        )
        exponents = -(((density.energies - middles[:, None]) / spread) ** 2) / 2
        weights = np.exp(exponents - exponents.max(axis=0))
        # Its energies are the nodes of a Gauss-Chebyshev rule, whose weights these are.
        rule = np.sqrt(1 - np.cos(np.pi * (np.arange(2 * moments) + 0.5) / (2 * moments)) ** 2)
        sums = (weights / weights.sum(axis=0) * rule) @ density.densities.real
        return sums * (matrix.shape[0] / sums.sum())

    if not shares:
        return estimate(probes, 0, None), None
    halves = [estimate(probes // 2, half, lambda bra, ket: bra.conj() * ket) for half in (0, 1)]
    return from_halves(np.array(halves), stretch)


if __name__ == "__main__":
    import kwant  # noqa: F401 (its import is not timed)

    job = dict(np.load(sys.argv[1]))
    form = sparse.csr_matrix((job["data"], job["indices"], job["indptr"]))
    started = time.process_time()
    found = in_kwant(form, job["stretch"], job["middles"], job["spread"], *map(int, sys.argv[2:]))
    seconds = time.process_time() - started
    print(json.dumps([seconds, *(None if each is None else each.tolist() for each in found)]))
