"""An eigenvector beside the Fiedler vector of its own group."""

from dataclasses import dataclass

import numpy as np

from ..community.conductance import sweep_cut
from ..errors import InputError
from ..graph import Graph
from ..solving import spectrum
from ..spectral.eigenpairs import Spectrum


@dataclass(frozen=True, eq=False)
class GroupComparison:
    """An eigenvector on its heaviest group, beside the Fiedler vector of that group alone."""

    group: str
    nodes: np.ndarray  # the group's nodes, sorted by their entries in `fiedler`
    restricted: np.ndarray  # the whole graph's vector on them, scaled to unit length
    fiedler: np.ndarray  # with the sign that agrees with `restricted`
    same_side: int  # how many nodes the two sweep cuts put on the same side

    @property
    def largest_difference(self) -> float:
        return float(np.abs(self.restricted - self.fiedler).max())


def compare_with_group(result: Spectrum, rank: int, flip: bool = False) -> GroupComparison:
    """Compare a rank with the Fiedler vector of the group that holds most of its mass."""
    graph = result.graph
    if graph.partition is None:
        raise InputError("This graph has no groups to compare with.")
    code = int(result.group_mass[:, rank].argmax())
    group, nodes = graph.partition.names[code], graph.partition.members(code)
    weights = graph.within[nodes][:, nodes]
    if np.count_nonzero(weights.sum(axis=1)) < 2:
        raise InputError(f"{group} has no edges of its own, so it has no Fiedler vector.")
    own = spectrum(Graph.from_matrix(weights), k=1, operator=result.operator)
    # The Fiedler vector is the first after the trivial one. Modularity has no trivial vector.
    fiedler = own.vectors[:, own.definition.trivial_ranks(own.graph)]
    restricted = result.vectors[nodes, rank] * (-1 if flip else 1)
    restricted /= np.linalg.norm(restricted)
    fiedler = -fiedler if fiedler @ restricted < 0 else fiedler
    sides = [
        np.isin(np.arange(len(nodes)), sweep_cut(weights, v).members) for v in (fiedler, restricted)
    ]
    agree = int((sides[0] == sides[1]).sum())
    order = np.argsort(fiedler)
    return GroupComparison(
        group, nodes[order], restricted[order], fiedler[order], max(agree, len(nodes) - agree)
    )
