"""Solvers are kept between couplings, so that each solve starts from those before it."""

from functools import partial

from ...core.graph import Graph
from ...core.solving import Solver
from ...core.spectral.eigenpairs import Spectrum
from .cache import Cache, Owner, key_of

HEAVY_ENTRIES = 5_000_000  # nodes times eigenpairs; such solves take turns, to bound memory


def is_heavy(graph: Graph, k: int) -> bool:
    return graph.n * (k + 1) > HEAVY_ENTRIES


def solved(cache: Cache, owner: Owner, problem: partial[Solver], eps: float) -> Spectrum:
    graph, k, *_ = problem.args
    cache.require_room(graph.nbytes + 8 * graph.n * min(k + 1, graph.n), "k")
    with cache.exclusive("heavy solve" if is_heavy(graph, k) else key_of(problem)):
        solver = cache.get(problem, owner)
        try:
            return solver.at(eps)
        finally:
            cache.put(problem, solver, owner)
