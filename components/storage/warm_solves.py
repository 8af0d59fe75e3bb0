"""Solvers are kept between couplings: for solves to start from those before, and for previews."""

from functools import partial

from ...core.graph import Graph
from ...core.solving import Solver
from ...core.spectral.eigenpairs import Preview, Spectrum
from .cache import Cache, Owner, key_of

HEAVY_ENTRIES = 5_000_000  # nodes times eigenpairs; such solves take turns, to bound memory


def is_heavy(graph: Graph, k: int) -> bool:
    return graph.n * (k + 1) > HEAVY_ENTRIES


def solved(cache: Cache, owner: Owner, problem: partial[Solver], eps: float) -> Spectrum:
    graph, k, *_ = problem.args
    cache.require_room(graph.nbytes + 8 * graph.n * min(k + 1, graph.n), "k")
    heavy, meanwhile = is_heavy(graph, k), partial(_first_ranks, problem, eps)
    with cache.exclusive("heavy solve" if heavy else key_of(problem)):
        solver = cache.get(problem, owner)
        try:
            return solver.at(eps, partial(cache.put, meanwhile, owner=owner) if heavy else None)
        finally:
            cache.put(problem, solver, owner)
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
        return cache.get(partial(_preview, solver, eps, stretches), owner)
    meanwhile = partial(_first_ranks, problem, eps)
    return cache.get(meanwhile, owner) if cache.has(meanwhile, owner) else None


def _preview(solver: Solver, eps: float, stretches: object) -> Preview | None:
    """`stretches` is for the key, since previews get better as more is prepared."""
    return solver.preview(eps)


def _first_ranks(problem: partial[Solver], eps: float) -> Spectrum | None:
    """Names the place where `solved` leaves them."""
    return None
