"""The arguments of the commands that solve."""

from typing import Annotated

import typer

from ...core.spectral.operators import Operator

ChosenOperator = Annotated[
    Operator | None,
    typer.Option(help="The matrix to solve; by default the walk, or adjacency if signs are kept."),
]
