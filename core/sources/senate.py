"""The U.S. Senate: a node for each senator in each Congress, joined by agreement in roll calls."""

import re
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator
from scipy import sparse

from ..errors import InputError
from ..graph import Graph
from ..origins import Features, Layers
from ..progress import report
from ..readers.formats.roll_calls import PARTIES
from ..readers.readings.agreement import DEFAULT_EPS, MINORITY, agreement, contested_items
from ..readers.readings.layers import joined_copies
from ..settings import setting
from .source import Preset, Source
from .voteview import RollCalls, descriptions, descriptions_file, files_of, roll_calls, unfinished

LAST_CONGRESS = 119


class Senate(Source):
    name = "senate"
    title = "U.S. Senate votes"
    credit = (
        "Data: Lewis, Poole, Rosenthal, Boche, Rudkin and Sonnet, "
        "Voteview: Congressional Roll-Call Votes Database"
    )
    presets: ClassVar[Mapping[str, Preset]] = {
        "paper": Preset("1927-2008 (the paper)", {}),
        "cone": Preset("1789-2008 (the cone)", {"first": 1}),
        "recent": Preset("1989-2022", {"first": 101, "last": 117}),
    }

    first: int = setting(70, "First Congress", 1, LAST_CONGRESS)
    last: int = setting(110, "Last Congress", 1, LAST_CONGRESS)
    coupling: Literal["all", "adjacent"] = setting(
        "all",
        "Join terms",
        choices={"all": "all pairs", "adjacent": "adjacent Congresses"},
    )
    minority: float = setting(
        MINORITY,
        "Least minority share",
        0,
        0.5,
        slider=(0, 0.5, 0.005),
    )
    min_votes: int = setting(1, "Least votes cast", 1, 10_000, slider=(1, 200, 1))

    @model_validator(mode="after")
    def _range_runs_forward(self) -> Self:
        if self.first > self.last:
            raise InputError(f"The first Congress is after the last, {self.last}.", "first")
        return self

    def files(self) -> list[Path]:
        congresses = range(self.first, self.last + 1)
        votes = [path for paths in files_of(congresses) for path in paths]
        return votes + [descriptions_file(congress) for congress in congresses]

    def fetch(self) -> None:
        files_of(range(self.first, self.last + 1), described=True)

    def build(self) -> Graph:
        congresses = range(self.first, self.last + 1)
        senates, roll_calls_cast, dated = [], 0, []
        for done, paths in enumerate(files_of(congresses)):
            report("Reading roll calls", done / len(congresses))
            everything = roll_calls(paths)
            roll_calls_cast += everything.votes.shape[1]
            senates.append(self._filtered(everything, congresses[done]))
            if unfinished(paths[-1], congresses[done]):
                saved = date.fromtimestamp(paths[-1].stat().st_mtime)
                dated.append(f"The {ordinal(congresses[done])} Congress is as of {saved}.")

        congress = np.repeat(congresses, [len(senate.icpsr) for senate in senates])
        icpsr = np.concatenate([senate.icpsr for senate in senates])
        people = [
            (name, state, PARTIES.get(party, "other"))
            for senate in senates
            for name, state, party in zip(senate.names, senate.states, senate.parties, strict=True)
        ]
        terms = [ordinal(number) for number in congress]
        kept = [
            f"roll call {number} of the {term} Congress"
            for term, senate in zip(map(ordinal, congresses), senates, strict=True)
            for number in senate.numbers.tolist()
        ]
        about = [
            lines.get(str(number), "")
            for lines, senate in zip(map(descriptions, congresses), senates, strict=True)
            for number in senate.numbers.tolist()
        ]
        _, first_terms, copy_of = np.unique(icpsr, return_index=True, return_inverse=True)
        votes = sparse.block_diag([sparse.csr_array(each.votes) for each in senates], format="csr")
        return Graph.from_matrix(
            sparse.block_diag([agreement(senate.votes) for senate in senates], format="csr"),
            joined_copies(icpsr, congress, adjacent=self.coupling == "adjacent"),
            labels=(
                f"{name} ({party}, {state}), {term} Congress"
                for (name, state, party), term in zip(people, terms, strict=True)
            ),
            groups=(f"{term} Congress" for term in terms),
            ids=(f"{person}-{number}" for person, number in zip(icpsr, congress, strict=True)),
            attributes={"party": (p[2] for p in people), "state": (p[1] for p in people)},
            notes=[
                f"{len(set(icpsr)):,} senator ids; "
                f"{len(kept):,} of {roll_calls_cast:,} roll calls.",
                *dated,
            ],
            features=Features(kept, votes, votes=True, descriptions=about),
            layers=Layers(
                tuple(f"{ordinal(number)} Congress" for number in congresses),
                "Congress",
                congress - self.first,
                tuple(f"{surname(people[k][0])} ({people[k][1]})" for k in first_terms),
                copy_of,
            ),
            default_eps=DEFAULT_EPS,
            group_noun="Congress",
            group_ticks=tuple(str(1787 + 2 * number) for number in congresses),
        )

    def _filtered(self, senate: RollCalls, congress: int) -> RollCalls:
        """The contested roll calls, and the senators who voted in enough of them, by party."""
        contested = contested_items(senate.votes, self.minority)
        votes, seats = senate.votes[:, contested], np.lexsort((senate.icpsr, senate.parties))
        seats = seats[np.count_nonzero(votes, axis=1)[seats] >= self.min_votes]
        if len(seats) < 2:
            raise InputError(
                f"That leaves the {ordinal(congress)} Congress without senators; lower it.",
                "min_votes" if votes.any() else "minority",
            )
        return RollCalls(
            senate.icpsr[seats],
            senate.names[seats],
            senate.states[seats],
            senate.parties[seats],
            votes[seats],
            senate.numbers[contested],
        )


def surname(name: str) -> str:
    """The surname in Voteview's form of a name, in ordinary capitalization.

    >>> surname("McCARRAN, Patrick Anthony"), surname("O'MAHONEY, Joseph")
    ('McCarran', "O'Mahoney")
    """
    return re.sub("(?<=[A-Z])[A-Z]+", lambda capitals: capitals[0].lower(), name.split(",")[0])


def ordinal(number: int) -> str:
    suffix = (
        "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    )
    return f"{number}{suffix}"
