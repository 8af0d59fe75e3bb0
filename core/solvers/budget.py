"""A limit on the work of an iterative solve, past which a dense solve takes over.

No rule can foresee every graph on which an iteration crawls, so each costly step says what it
spends. Work is counted and not timed, so that a graph takes the same route on every machine. The
unit is one entry of a sparse product, which takes about a nanosecond.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

CALL_WORK = 25_000  # Python's own time around each step that is counted
BLAS_SPEED = 15  # multiplications in a dense product that take as long as one sparse entry
EIGH_SPEED = 8  # all the eigenpairs of a dense matrix take n^3 over this

_left: ContextVar[float] = ContextVar("work_left", default=inf)


class OverBudget(Exception):
    """The solve has spent all the work that it was allowed."""


@contextmanager
def limited_to(work: float) -> Iterator[None]:
    """Allow the enclosed code this much work, on this thread."""
    before = _left.set(work)
    try:
        yield
    finally:
        _left.reset(before)


def work_left() -> float:
    return _left.get()


def spend(work: float) -> None:
    """Count a step before it is taken. This raises `OverBudget` if too little is left for it."""
    _left.set(left := _left.get() - work - CALL_WORK)
    if left < 0:
        raise OverBudget


def dense_solve_work(n: int) -> float:
    return n**3 / EIGH_SPEED
