"""Places and their evidence in words. Each sentence says only what its argument holds."""

import numpy as np

from ..counting import counted
from ..graph import Graph
from .evidence import Evidence, Verdict

VERDICTS = {
    Verdict.REAL: "Beyond chance.",
    Verdict.FRAGILE: "Beyond chance, but fragile.",
    Verdict.UNDECIDED: "Undecided.",
    Verdict.CHANCE: "Chance gives this too.",
}
SMALLEST_P = 0.001  # a few dozen draws cannot vouch for a smaller figure


def p_text(p: float) -> str:
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p = {p:.2g}"


def chance_sentence(graph: Graph, evidence: Evidence) -> str:
    """Which null was used, and how the set stands against it."""
    whole = evidence.nodes >= 0.95 * np.count_nonzero(graph.degrees())
    where = "" if whole else f", on the {evidence.nodes:,} nodes around it"
    reached = f"{evidence.reached} had" if evidence.reached else "none had"
    said = (
        f"Of {evidence.draws} {evidence.drawn}{where}, {reached} a set of about "
        f"{counted(evidence.size, 'node')} that keeps to itself as well ({p_text(evidence.p)})."
    )
    if evidence.flat and evidence.undecided:
        return (
            f"{said} But the graph is flat like a space, where any region beats shuffles. "
            "Give its coordinates, or the observations that it was made from."
        )
    return f"{said} More draws may settle it." if evidence.undecided else said
