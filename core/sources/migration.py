"""County-to-county migration in the mainland United States, 1995-2000."""

from pathlib import Path
from typing import Literal

import numpy as np
from scipy import sparse

from ..errors import InputError
from ..graph import Graph
from ..readers.readings.fips import state_of
from ..settings import setting
from .counties import VIRGINIA_HOSTS
from .files import fetch
from .remote import Remote
from .source import Source

REMOTES = (
    Remote(
        "migration/adj.npz",
        "https://raw.githubusercontent.com/SherylHYX/DIGRAC_Directed_Clustering/"
        "503a996b83f1d51c621c698137c12311893d42c6/data/migration_no_norm/adj.npz",
        "f60b5fa093ff41e41bfcfb1d9fe7da2cc8de6dc2ae32474d4dd8d07a2143eee7",
    ),
    Remote(
        "migration/counties.txt",
        "https://raw.githubusercontent.com/WGUNDERWOOD/masters-dissertation/"
        "abb72b854b3dc871ec49f9cd5568110844eac4d1/datasets/us_migration/counties.txt",
        "a6b2000f0c921886e25fd148f7683451b7907c29f5d0a8b14990e2a8354aeb5a",
    ),
)
OFF_THE_MAINLAND = ("AK", "HI", "PR")


class Migration(Source):
    name = "migration"
    title = "County migration"
    credit = (
        "Data: U.S. Census Bureau, Census 2000; "
        "the flow matrix as published with DIGRAC (He, Reinert and Cucuringu)"
    )

    kernel: Literal["squared", "sum", "product"] = setting(
        "squared",
        "Kernel",
        choices={"squared": "M² / (Pi Pj)", "sum": "M / (Pi + Pj)", "product": "M / (Pi Pj)"},
    )

    def files(self) -> list[Path]:
        return fetch(REMOTES)

    def build(self) -> Graph:
        flows_file, gazetteer = self.files()
        flows = sparse.csr_array(sparse.load_npz(flows_file), dtype=np.float64)
        counties = _mainland_counties(gazetteer)
        if len(counties) != flows.shape[0]:
            raise InputError(f"{gazetteer} is incomplete. Delete it to download it again.")
        population = np.array([float(line[71:80]) for line in counties])
        moved = (flows + flows.T).tocoo()
        here, there = population[moved.row], population[moved.col]
        moved.data = {
            "squared": moved.data**2 / (here * there),
            "sum": moved.data / (here + there),
            "product": moved.data / (here * there),
        }[self.kernel]
        return Graph.from_matrix(
            moved,
            labels=(f"{line[7:71].strip()}, {line[:2]}" for line in counties),
            groups=(state_of(line[2:7]) for line in counties),
            ids=(line[2:7] for line in counties),
            notes=[f"{flows.nnz:,} flows of {flows.sum():,.0f} people; directions were added."],
            coordinates=np.array([(float(c[151:162]), float(c[141:151])) for c in counties]),
            counties=True,
            group_noun="state",
            group_ticks=tuple(dict.fromkeys(line[:2] for line in counties)),
        )


def _mainland_counties(gazetteer: Path) -> list[str]:
    """The gazetteer's lines, in the order of the flow matrix."""
    lines = [
        line
        for line in gazetteer.read_text(encoding="latin-1").splitlines()
        if line.strip() and line[:2] not in OFF_THE_MAINLAND and line[2:7] not in VIRGINIA_HOSTS
    ]
    return sorted(lines, key=lambda line: line[2:7])
