"""An operator is its `Definition`: the solvers need no other word of it."""

import ast
from pathlib import Path

import numpy as np
import pytest

import eigenlens
from eigenlens.core import load
from eigenlens.core.solving import Solver
from eigenlens.core.spectral import operators
from eigenlens.core.spectral.operators import OPERATORS, Definition


@pytest.mark.usefixtures("no_dense_fallback")
@pytest.mark.parametrize(("times", "chance"), [(1, False), (-0.4, False), (-2, False), (-1, True)])
def test_any_multiple_of_the_degrees_can_lie_on_the_diagonal(times, chance, monkeypatch):
    new = Definition("new", "new", degrees_on_diagonal=times, subtracts_chance=chance)
    monkeypatch.setitem(operators.DEFINITIONS, "new", new)
    graph = load("twolevel", beads="2", count=8, size=60)
    solver = Solver(graph, 6, "new")
    solver.prepare(0.1)
    solver.prepare(0.15)
    for eps in (0.12, 0.121, 0.122, 0.123):
        weights, degrees = graph.weights(eps).toarray(), graph.degrees(eps)
        full = (
            weights + times * np.diag(degrees) - chance * np.outer(degrees, degrees) / degrees.sum()
        )
        exact = np.linalg.eigvalsh(full)[::-1][:7]
        np.testing.assert_allclose(solver.at(eps).values, exact, atol=1e-8 * degrees.max())
        np.testing.assert_allclose(solver.preview(eps).values, exact, atol=1e-4 * degrees.max())


def test_terms_that_the_solvers_would_ignore_are_refused():
    with pytest.raises(NotImplementedError):
        Definition("new", "new", divides=True, degrees_on_diagonal=1)


def test_no_other_module_compares_anything_with_an_operator_s_name():
    root, found = Path(eigenlens.__file__).parent, []
    for path in (*root.glob("core/**/*.py"), *root.glob("components/**/*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Compare | ast.MatchValue):
                words = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
                found += [(path.name, word) for word in words if word in OPERATORS]
    assert not found
