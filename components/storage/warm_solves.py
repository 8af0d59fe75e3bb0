"""Solvers kept between couplings, so that a solve starts from earlier ones and previews last."""

from functools import partial
from typing import cast

from ...core.graph import Graph
from ...core.solving import Solver
from ...core.spectral.eigenpairs import Preview, Spectrum
from .cache import Cache, Owner, key_of

HEAVY_ENTRIES = 5_000_000  # nodes times eigenpairs; such solves take turns, to bound memory


def is_heavy(graph: Graph, k: int) -> bool:
    return graph.n * (k + 1) > HEAVY_ENTRIES


def solved(cache: Cache, owner: Owner, problem: partial[Solver], eps: float) -> Spectrum:
    """The exact spectrum. A heavy solve keeps its first ranks in the cache until it is done."""
    graph, k, *_ = problem.args
    cache.require_room(graph.nbytes + 8 * graph.n * min(k + 1, graph.n), "k")
    heavy, meanwhile = is_heavy(graph, k), partial(_first_ranks, problem, eps)
    with cache.exclusive("heavy solve" if heavy else key_of(problem)):
        solver = cache.get(problem, owner)
        try:
            return solver.at(eps, partial(cache.put, meanwhile, owner=owner) if heavy else None)
        finally:
            cache.put(problem, solver, owner)  # again, since its size has changed
            if heavy:
                cache.put(meanwhile, None, owner)


def prepare(cache: Cache, owner: Owner, problem: partial[Solver], eps: float) -> None:
    """Solve at one of the couplings that previews start from."""
    with cache.exclusive((key_of(problem), eps)):
        solver = cache.get(problem, owner)
        solver.prepare(eps)
        cache.put(problem, solver, owner)


def stand_in(cache: Cache, owner: Owner, problem: partial[Solver], eps: float) -> Spectrum | None:
    """What can be drawn at once: a preview, or the first ranks of a solve that is under way."""
    solver = cache.get(problem, owner)
    if stretches := solver.prepared:
        # The page draws a preview with the figures of a spectrum. This is the one place where it
        # is typed as one; `require_exact` still refuses to judge or save it.
        return cast("Spectrum | None", cache.get(partial(_preview, solver, eps, stretches), owner))
    meanwhile = partial(_first_ranks, problem, eps)
    return cache.get(meanwhile, owner) if cache.has(meanwhile, owner) else None


def _preview(solver: Solver, eps: float, stretches: object) -> Preview | None:
    """`stretches` is part of the cache's key, so that a preview is redone once more is prepared."""
    return solver.preview(eps)


def _first_ranks(problem: partial[Solver], eps: float) -> Spectrum | None:
    """A call to this is only a key in the cache, under which `solved` puts the first ranks."""
    return None
