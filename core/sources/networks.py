"""Public networks whose communities are known."""

import gzip
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from ..graph import Graph, Partition
from .files import fetch
from .remote import Remote
from .source import Source

GITHUB = "https://raw.githubusercontent.com/"
NEWMAN = GITHUB + "qinyuenlp/CommunityDetection/8bc22634570438922e3660f147bf9069ff6ffb6d/data/"
EMAIL = GITHUB + "AashwinS05/Social-Network-Analysis/4277de0d659c95dc71447bc9701126ea928bc7b5/"
DBLP = GITHUB + "FDUDSDE/SEAL/7441438e5f81d78dc5bae5a965eb994ace7d09b8/preprocessing/raw_data/dblp/"
CONFERENCES = (
    "Atlantic Coast", "Big East", "Big Ten", "Big Twelve", "Conference USA", "Independents",
    "Mid-American", "Mountain West", "Pacific Ten", "Southeastern", "Sun Belt", "Western Athletic",
)  # fmt: skip


class Karate(Source):
    name = "karate"
    title = "Karate club"
    credit = "Data: Zachary, An information flow model for conflict and fission in small groups"

    def build(self) -> Graph:
        import networkx as nx

        club = nx.karate_club_graph()
        sides = [side for _, side in club.nodes(data="club")]
        return _partitioned(club.edges, sides, "faction")


class _Downloaded(Source):
    remotes: ClassVar[tuple[Remote, ...]]

    def files(self) -> list[Path]:
        return fetch(self.remotes)


class Football(_Downloaded):
    name = "football"
    title = "College football"
    credit = "Data: Girvan and Newman, Community structure in social and biological networks"
    remotes = (
        Remote(
            "graphs/football.gml",
            NEWMAN + "football.gml",
            "48bc58e19bf674cc9064e60fe7128f0b95a908e684fed575178f1388ac34e949",
        ),
    )

    def build(self) -> Graph:
        import networkx as nx

        games = nx.read_gml(self.files()[0], label="id")
        teams = [games.nodes[i] for i in range(len(games))]
        conferences = [CONFERENCES[team["value"]] for team in teams]
        return _partitioned(games.edges, conferences, "conference", [t["label"] for t in teams])


class Dolphins(_Downloaded):
    name = "dolphins"
    title = "Dolphins"
    credit = "Data: Lusseau et al., The bottlenose dolphin community of Doubtful Sound"
    remotes = (
        Remote(
            "graphs/dolphins.gml",
            NEWMAN + "dolphins.gml",
            "58ce901a69d090fbbc205f49878576ff138fc64036bad0a259cb1c2ddeb36325",
        ),
        Remote(
            "graphs/dolphins_gt.gml",
            GITHUB + "vlivashkin/community-graphs/e282fe406e8b0c7b09a1d0c59af95632b8757b31/"
            "gml_graphs/dolphins.gml",
            "efa96aea5b34537993c3b1ae3841e1273da4d006732b5df5ada3e06f861f4435",
        ),
    )

    def build(self) -> Graph:
        import networkx as nx

        named_file, grouped_file = self.files()
        named = nx.read_gml(named_file, label="id")
        grouped = nx.read_gml(grouped_file)  # its labels are the other file's ids
        groups = [f"group {grouped.nodes[str(i)]['gt']}" for i in range(len(named))]
        names = [named.nodes[i]["label"] for i in range(len(named))]
        return _partitioned(named.edges, groups, "group", names)


class Email(_Downloaded):
    name = "email"
    title = "Email (email-Eu-core)"
    credit = "Data: SNAP, email-Eu-core (Yin, Benson, Leskovec and Gleich)"
    remotes = (
        Remote(
            "graphs/email-Eu-core.txt",
            EMAIL + "email-Eu-core.txt",
            "e37f128066b9130c8b87ce2479cde08bd7b2e19439e95a71123a3ee41e60feb1",
        ),
        Remote(
            "graphs/email-Eu-core-department-labels.txt",
            EMAIL + "email-Eu-core-department-labels.txt",
            "ccbcbcab60811d3d6ad1100c768027bdee3b68237275bfd2c5a44f72c13f9c64",
        ),
    )

    def build(self) -> Graph:
        mails, staff = (np.loadtxt(path, dtype=int) for path in self.files())
        departments = [f"department {number}" for number in staff[:, 1]]
        note = "Two people are joined if either wrote to the other; mail to oneself is left out."
        return _partitioned(mails, departments, "department", notes=[note])


class Dblp(_Downloaded):
    name = "dblp"
    title = "DBLP co-authors"
    credit = "Data: SNAP, com-DBLP with its top 5,000 communities (Yang and Leskovec)"
    remotes = (
        Remote(
            "graphs/com-dblp.ungraph.txt.gz",
            DBLP + "com-dblp.ungraph.txt.gz",
            "9eb0bd30312ddd04e2624f7c36c0983a2e99b116f0385be5a7fce6d6170f4cb3",
        ),
        Remote(
            "graphs/com-dblp.top5000.cmty.txt.gz",
            DBLP + "com-dblp.top5000.cmty.txt.gz",
            "6b23675b3c0ef35c7ba2520e967d3dba3a7cec771ae16a2ef6a95426efb30b7a",
        ),
    )

    def build(self) -> Graph:
        edge_file, venue_file = self.files()
        authors, ends = np.unique(np.loadtxt(edge_file, dtype=np.int32), return_inverse=True)
        with gzip.open(venue_file, "rt") as lines:
            venues = [np.array(line.split(), dtype=np.int32) for line in lines]
        return Graph.from_matrix(
            unweighted(ends.reshape(-1, 2), len(authors)),
            labels=authors.tolist(),
            communities=tuple(np.searchsorted(authors, np.sort(venue)) for venue in venues),
        )


def unweighted(edges: np.ndarray, n: int) -> sparse.csr_array:
    """The symmetric 0/1 matrix of the edges, given as (m, 2). Loops and repeats are dropped."""
    first, second = edges.T
    directed = sparse.csr_array((first != second, (first, second)), (n, n))
    return directed + directed.T


def _partitioned(
    edges: Iterable[Any],
    groups: Sequence[str],
    noun: str,
    labels: Sequence[str] | None = None,
    **details: Any,
) -> Graph:
    """An unweighted graph whose groups are also its known communities."""
    partition = Partition.of(groups)
    return Graph.from_matrix(
        unweighted(np.array(list(edges)), len(groups)),
        labels=labels,
        groups=groups,
        communities=tuple(map(partition.members, range(len(partition.names)))),
        group_noun=noun,
        **details,
    )
