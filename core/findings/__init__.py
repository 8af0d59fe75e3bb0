"""Which eigenvectors are localized, whether that is real, on what, and why."""

from ..phrasing import group_phrase, node_phrase
from ..places import Verdict
from .causes import Cause
from .meaning import mass_by_group
from .sentences import facts, headline
from .shapes import Shape, shape
from .verdicts import Finding, Findings, best_first, findings

__all__ = [
    "Cause",
    "Finding",
    "Findings",
    "Shape",
    "Verdict",
    "best_first",
    "facts",
    "findings",
    "group_phrase",
    "headline",
    "mass_by_group",
    "node_phrase",
    "shape",
]
