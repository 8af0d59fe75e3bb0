"""The `community` command."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from ...core.community.measures import accuracy, known_community, quotients
from ...core.community.search import find_communities, find_community
from ...core.counting import counted
from ...core.errors import InputError
from ...core.tables import members_table
from .output import print_table, remark, showing_progress, write
from .shared_arguments import AsJson, Assignments, DataFolder, Eps, SourceName, loaded
from .solve_arguments import side_files


def community(
    source: SourceName,
    seeds: Annotated[list[str], typer.Option(metavar="A [B ...]", help="Ids or labels of nodes.")],
    more_seeds: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    eps: Eps = None,
    method: Annotated[
        Literal["auto", "talk"], typer.Option(help="talk: as Bindel gives it.")
    ] = "auto",
    which: Annotated[
        int, typer.Option(min=1, help="2 or 3 asks for another community that holds the seeds.")
    ] = 1,
    level: Annotated[
        int | None, typer.Option(min=0, help="Another of the nested levels; 0 is the smallest.")
    ] = None,
    cut: Annotated[
        int | None, typer.Option(min=1, help="Take this many nodes, from the smallest level out.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the members as CSV.")
    ] = None,
    as_json: AsJson = False,
    assignments: Assignments = None,
    data: DataFolder = None,
) -> None:
    """The community around some seeds."""
    from ...core import export

    graph = loaded(source, assignments)
    chosen = [graph.node(name) for name in (*seeds, *(more_seeds or ()))]
    with showing_progress():
        if which > 1 and method == "auto":
            answers = find_communities(graph, chosen, eps, which)
        else:
            answers = (find_community(graph, chosen, eps, method),)
    if which > len(answers):
        raise InputError(f"The {method} method found only {len(answers)} around these seeds.")
    found = answers[which - 1]
    with showing_progress():
        found = found if level is None else found.at_level(level)
        levels = found.levels
        members = found.members if cut is None else found.sweep.cut(cut)
        columns = members_table(graph, members, found.scores, found.firmness)
    truth = known_community(graph, chosen, found.members)
    judged = {} if truth is None else asdict(accuracy(members, truth))
    measures = {"conductance": quotients(graph, members, eps).conductance, **judged}
    if output is not None:
        write(output, export.csv_bytes(columns), source, *side_files(assignments))
    if as_json:
        listed = {
            "members": columns["id"],
            "labels": columns["label"],
            "scores": columns["score"].tolist(),
            "firmness": columns["firmness"].tolist(),
            "levels": [[graph.ids[node] for node in nodes] for nodes in levels],
            "level": found.level,
            "homes": [[graph.ids[node] for node in nodes] for nodes in found.homes],
        }
        print(json.dumps({**listed, **measures, "notes": [*graph.notes, *found.notes]}))
        return
    if output is None:
        print_table(columns)
    said = ", ".join(f"{name} {value:.3g}" for name, value in measures.items())
    remark(*graph.notes, *found.notes, f"{counted(len(members), 'member')}; {said}.")
    if len(levels) > 1:
        sizes = "; ".join(f"--level {at} has {len(nodes):,}" for at, nodes in enumerate(levels))
        this = f"This is level {found.level} of" if cut is None else "The cut follows"
        remark(f"{this} {len(levels)} nested communities: {sizes}.")
