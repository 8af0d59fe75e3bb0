"""Rough eigenpairs between two solved couplings, from the span of both solves' vectors.

The operator is linear in eps, so its parts are projected on that span once, and each coupling is
then one small dense problem: the reduced basis method. Nothing here is checked.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from ..progress import report
from .matrix import Family
from .rayleigh_ritz import Pairs

DEPENDENT = 1e-9  # a direction with a smaller squared length is rounding in single precision


@dataclass(frozen=True)
class ReducedBasis:
    """The operator projected on a basis. Each array of two holds the part of H, then that of N."""

    family: Family
    basis: np.ndarray  # (n, m), in single precision
    forms: np.ndarray  # (2, m, m), without the spike
    masses: np.ndarray | None  # (2, m, m), the projected masses, if the operator divides by them
    spikes: np.ndarray  # (2, m), the projected degrees, for the rank-one term

    @classmethod
    def of(
        cls, family: Family, vectors: list[np.ndarray], couplings: list[float]
    ) -> "ReducedBasis":
        """The basis that the `vectors` of two spectra span. They are in the operator's own form."""
        operator = family.operator
        if operator.divides and not operator.stretched:
            # The problem is linear in eps for the walk's vectors, so these are turned into them.
            roots = (np.sqrt(family.degrees(eps))[:, None] for eps in couplings)
            vectors = [
                u / np.where(root > 0, root, 1) for u, root in zip(vectors, roots, strict=True)
            ]
        by_degree = operator.divides
        span = np.hstack(vectors, dtype=np.float64)
        middle = family.masses[0] + np.sqrt(np.prod(couplings)) * family.masses[1]
        weighted = span * np.sqrt(middle)[:, None] if by_degree else span
        gram = weighted.T @ weighted
        scale = gram.diagonal() ** -0.5
        squares, axes = np.linalg.eigh(gram * scale * scale[:, None])
        kept = squares > DEPENDENT
        span = span @ (scale[:, None] * axes[:, kept] / np.sqrt(squares[kept]))
        forms, masses = [], []
        for weights, degrees in zip((family.within, family.between), family.masses, strict=True):
            report("Preparing previews")
            weighted = span * np.sqrt(degrees)[:, None]
            masses.append(weighted.T @ weighted)
            forms.append(span.T @ (weights @ span) + masses[-1] * operator.degrees_on_diagonal)
        basis = (span / np.abs(span).max()).astype(np.float32)
        spikes = np.array(family.row_sums) @ span
        return cls(family, basis, np.array(forms), np.array(masses) if by_degree else None, spikes)

    @property
    def nbytes(self) -> int:
        return self.basis.nbytes + 2 * self.forms.nbytes

    def at(self, eps: float, count: int) -> Pairs:
        """The symmetric form's top values, and the vectors to show, not normalized."""
        form, degrees = self.forms[0] + eps * self.forms[1], self.family.degrees(eps)
        if (operator := self.family.operator).subtracts_chance:
            spike = (self.spikes[0] + eps * self.spikes[1]) / np.sqrt(degrees.sum())
            form -= np.outer(spike, spike)
        mass = None if self.masses is None else self.masses[0] + eps * self.masses[1]
        values, mixes = linalg.eigh(form, mass, driver="evd" if mass is None else "gvd")
        vectors = (self.basis @ mixes[:, ::-1][:, :count].astype(np.float32)).astype(float)
        if operator.divides and not operator.stretched:
            vectors *= np.sqrt(degrees)[:, None]
        return values[::-1][:count], vectors
