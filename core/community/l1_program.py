"""The l1 program, which finds something close to an indicator vector in a subspace."""

import numpy as np

from ..progress import report

RANK_TOLERANCE = 1e-7  # directions weaker than this, relative to the strongest, are rounding
SLACK = 1e-6  # how far a score may be below its bound; a seed's bound is 1
BATCH = 60  # each round adds this many constraints,
BATCH_PER_DIMENSION = 4  # and this many more for each dimension of the span


def sparsest(basis: np.ndarray, seeds: np.ndarray) -> np.ndarray | None:
    """Minimize `|s|_1` over s in the span of `basis`, with `s >= 0`, and `s >= 1` on the seeds.

    `basis` is (n, k), of any rank. Returns s, (n,), or None if the span holds no such vector.

    >>> mixed = np.array([[1, 1], [2, 0], [1, -1.0]])  # spans the indicators of {0, 1} and {1, 2}
    >>> sparsest(mixed, np.array([0])).round(6).tolist()
    [1.0, 1.0, 0.0]
    """
    from scipy.optimize import milp  # slow to import

    left, strengths, _ = np.linalg.svd(
        basis / np.maximum(np.linalg.norm(basis, axis=0), 1e-300), full_matrices=False
    )
    span = left[:, strengths > RANK_TOLERANCE * strengths[0]]
    if span.size == 0:
        return None
    cost = span.sum(axis=0)
    bound = np.zeros(len(span))
    bound[seeds] = 1
    lengths = np.maximum(np.linalg.norm(span, axis=1), 1e-300)
    batch = BATCH + BATCH_PER_DIMENSION * span.shape[1]

    # Only k constraints hold the optimum in place, so solve with a few and add the violated ones.
    active = np.zeros(len(span), bool)
    active[seeds] = True
    active[np.argsort(-lengths)[:batch]] = True
    active[:: len(span) // batch + 1] = True
    while True:
        report("Solving the l1 program")
        # The last row says |s|_1 >= 0, and keeps the program bounded while constraints are missing.
        rows = np.vstack([span[active], cost]), np.append(bound[active], 0), np.inf
        # `milp` runs the same solver as `linprog`, HiGHS, but checks its input far faster.
        result = milp(cost, constraints=rows, bounds=(-np.inf, np.inf), options={"presolve": False})
        if not result.success:
            return None
        scores = span @ result.x
        violated = np.flatnonzero((scores < bound - SLACK) & ~active)
        if len(violated) == 0:
            return np.where(scores > SLACK, scores, 0.0)
        depth = (scores - bound)[violated] / lengths[violated]
        active[violated[np.argsort(depth)[:batch]]] = True
