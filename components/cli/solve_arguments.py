"""The arguments of the commands that solve."""

from typing import Annotated

import typer

from ...core.nulls import NULLS
from ...core.spectral.operators import Operator
from .shared_arguments import assigned

ChosenOperator = Annotated[
    Operator | None,
    typer.Option(help="The matrix to solve; by default the walk, or adjacency if signs are kept."),
]
ChosenNull = Annotated[
    str | None,
    typer.Option(
        help=f"What chance is: {', '.join(NULLS)}. By default, the strictest that applies."
    ),
]
Draws = Annotated[int | None, typer.Option(help="The most surrogates to draw for one test.")]


def side_files(assignments: list[str] | None) -> list[str | None]:
    """The tables that are read beside the source, which no output may overwrite."""
    return [assigned(assignments).get(role) for role in ("nodes", "items")]
