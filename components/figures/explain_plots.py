"""Figures of the effective model, the verdicts and the fitted model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.explain import Prediction
from ...core.findings import Finding
from ...core.spectral.eigenpairs import Spectrum
from . import marks
from .marks import Figure, Trace
from .ranks import VERDICT_MARKS, ipr_axis, picking_rank, rank_axis

MODE_NAMES = ("uniform mode", "best split")
MOST_TICKS = 9
IN_THE_MODEL = 0.5  # the share of a vector that the model's modes must hold for it to be marked


def bare_names(model: Prediction) -> list[str]:
    """The groups' names without their noun, which a heading or an axis gives once."""
    noun = model.graph.group_noun
    return [name.removeprefix(f"{noun} ").removesuffix(f" {noun}") for name in model.groups.names]


class _Band:
    """The levels of the mode that a rank is mostly made of, one for each group."""

    def __init__(self, model: Prediction, rank: int) -> None:
        levels, shares = model.levels, model.shares[:, rank]
        modelled = shares.sum() >= IN_THE_MODEL
        self.mode = int(levels.mode[shares.argmax()] if modelled else levels.mode.max())
        chosen = levels.mode == self.mode
        self.group, self.level = levels.group[chosen], levels.level[chosen]
        self.coupling = levels.coupling[chosen]
        # Marks the group whose mode the rank is, if the model has the rank at all.
        self.own = modelled & (np.flatnonzero(chosen) == shares.argmax())
        self.note = "" if modelled else f"rank {rank} is not made of these"
        self.names, self.best = model.groups.names, model.shares[chosen].argmax(axis=1)

    def picking(self) -> dict[str, Any]:
        """A click on a group selects the rank that has most of its mode."""
        hover = [
            f"{self.names[code]}: eigenvalue {height:.4g}, coupling {tie:.2g}; most in rank {at}"
            for code, height, tie, at in zip(
                self.group, self.level, self.coupling, self.best, strict=True
            )
        ]
        return marks.selecting(["rank"], self.best, hover)


def level_figure(model: Prediction, rank: int) -> Figure:
    graph, band, value = model.graph, _Band(model, rank), model.exact.values[rank]
    group, level, coupling = band.group, band.level, band.coupling
    names = graph.group_ticks or bare_names(model)
    count = len(names)
    lower, upper = (np.column_stack([group, level + side * coupling]) for side in (-1, 1))
    return marks.figure(
        f"Levels: {MODE_NAMES[band.mode]}",
        [
            marks.line(
                [-0.5, count - 0.5], [value] * 2, marks.ORANGE, 1, "dash", name=f"rank {rank}"
            ),
            marks.segments(lower, upper, marks.GREY, 2, name="± coupling"),
            marks.dots(group, level, marks.BLUE, 8 if count < 20 else 6, **band.picking()),
            marks.selection_ring(group[band.own], level[band.own]),
        ],
        marks.named_axis(f"each {graph.group_noun} alone", names, MOST_TICKS)
        | {"range": list(marks.padded([-0.5, count - 0.5], 0.02))},
        marks.axis(
            "eigenvalue", *marks.padded([*(level - coupling), *(level + coupling), value], 0.1)
        ),
        note=band.note,
        zoom=f"levels{band.mode}",
    )


def overlay_figure(
    result: Spectrum, rank: int, other: np.ndarray | None, title: str, name: str, note: str = ""
) -> Figure:
    """The data's IPR, under the curve of a model of it."""
    ranks, other = np.arange(len(result.ipr)), np.empty(0) if other is None else other
    return marks.figure(
        title,
        [
            marks.line(np.arange(len(other)), other, marks.GREEN, 2, name=name),
            marks.dots(
                ranks, result.ipr, marks.BLUE, 5, name="data", **picking_rank(result, ranks)
            ),
            marks.selection_ring([rank], [result.ipr[rank]]),
        ],
        rank_axis(result),
        ipr_axis(result.graph.n, max([*result.ipr, *other])),
        note=note,
        zoom="ipr",
        nearest="x",
    )


def null_figure(
    result: Spectrum, rank: int, found: Sequence[Finding], status: str, yardsticks: bool
) -> Figure:
    """How tight each localized rank's set of nodes is, beside the tightest set in its surrogates.

    The library calls this a set's level. Explain keeps that word for a group's own eigenvalue.
    """
    ranks = np.array([each.rank for each in found])
    own, null = np.array([(f.evidence.observed, f.evidence.null) for f in found]).reshape(-1, 2).T
    start, end = (np.column_stack([ranks + side, null]) for side in (-0.5, 0.5))
    behind = [marks.segments(start, end, marks.AMBER, 2, name="best surrogate")]
    return marks.figure(
        "Tightness against chance",
        [
            *(behind if yardsticks and found else ()),
            *_by_verdict(rank, found),
        ],
        rank_axis(result),
        marks.axis("tightness", *marks.padded([*own, *null] or [0, 1], 0.1)),
        note=status or ("" if found else "no rank is localized"),
        zoom="null",
        nearest="x",
    )


def _by_verdict(rank: int, found: Sequence[Finding]) -> list[Trace]:
    traces, size = [], 8 if len(found) <= 30 else 6
    for verdict, (colour, ring) in VERDICT_MARKS.items():
        if chosen := [each for each in found if each.verdict == verdict]:
            x, y = np.array([f.rank for f in chosen]), [f.evidence.observed for f in chosen]
            hover = [
                f"Rank {f.rank}: tightness {f.evidence.observed:.3g}, {verdict}" for f in chosen
            ]
            picking = marks.selecting(["rank"], x, hover)
            traces.append(marks.dots(x, y, colour, size, ring=ring, name=verdict, **picking))
    own = [each.evidence.observed for each in found if each.rank == rank]
    return [*traces, marks.selection_ring([rank] * len(own), own)]
