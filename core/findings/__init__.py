"""Which eigenvectors are localized, whether that is real, on what, and why."""

from .causes import Cause
from .meaning import mass_by_group
from .sentences import group_phrase, headline, node_phrase
from .shapes import Shape, shape
from .verdicts import Finding, Verdict, best_first, findings

__all__ = [
    "Cause",
    "Finding",
    "Shape",
    "Verdict",
    "best_first",
    "findings",
    "group_phrase",
    "headline",
    "mass_by_group",
    "node_phrase",
    "shape",
]
