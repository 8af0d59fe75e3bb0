"""What a sweep computes: every combination of the varied values, times the replicates."""

import hashlib
import math
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np
from pydantic import Field, InstanceOf

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..loading import load
from ..settings import Settings, setting
from ..sources import SOURCES, Source, source_named
from ..spectral.operators import Operator

POINTS_TRIED = 1000  # in search of one that is possible
LARGEST_WHOLE = 2**53


class Plan(Settings):
    """A sweep. Make one with `plan_sweep`. Plans are equal if they ask for the same table.

    Points count from 0 in the table's order: the first axis is slowest, the replicate fastest.
    """

    source: str = Field(title="The data set")  # or, with a digest, the name of a file or graph
    settings: dict[str, Any] = Field({}, title="The settings")  # all that are not varied
    digest: str | None = Field(None, title="The digest")  # of a graph that is not built in
    axes: tuple[tuple[str, tuple[int | float, ...]], ...] = Field(title="Each varied value")
    eps: float | None = setting(None, "The coupling eps", 0)
    replicates: int = setting(1, "Replicates", 1)
    k: int = setting(100, "The last rank k", 1, limits.EIGENPAIRS)
    band: tuple[int, int] | None = setting(None, "The band of ranks")
    f1: bool = setting(False, "Community F1")
    operator: Operator = setting("walk", "The operator")
    graph: InstanceOf[Graph] | None = Field(None, title="The graph", exclude=True, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and self.model_dump() == other.model_dump()

    def __hash__(self) -> int:
        return hash((self.source, self.digest, self.axes))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.axes)

    @property
    def shape(self) -> tuple[int, ...]:
        """The length of each axis, then the number of replicates."""
        return (*(len(values) for _, values in self.axes), self.replicates)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def values_at(self, point: int) -> dict[str, int | float]:
        """The varied settings at a point."""
        places = np.unravel_index(point, self.shape)
        return {name: values[i] for (name, values), i in zip(self.axes, places, strict=False)}

    def eps_at(self, point: int) -> float | None:
        """The coupling at a point; None stands for the data set's own."""
        return self.values_at(point).get("eps", self.eps)

    def source_at(self, point: int) -> Source | None:
        """The data set at a point, or None for a file or a graph. Replicate r adds r to the seed.

        An impossible point raises `InputError`.
        """
        if self.digest is not None:
            return None
        values = {**self.settings, **self.values_at(point)}
        values.pop("eps", None)
        source = SOURCES[self.source].checked(values)
        if replicate := point % self.replicates:
            return source.checked({**values, "seed": source.shown("seed") + replicate})
        return source

    def can_show(self, graph: Graph) -> bool:
        """Whether the points can be rebuilt: from a data set, or from the very graph swept."""
        return self.digest is None or self.digest == _digest(graph)

    def completed(self) -> Self:
        """The plan, checked as a whole, with each default of its data set spelled out."""
        if not self.axes:
            raise InputError("Choose a setting to vary, such as eps=0.1,1,10.", "vary")
        limits.require_within(sum(self.shape[:-1]), limits.SWEEP_VALUES, "varied values", "vary")
        limits.require_within(min(self.size, 10**18), limits.SWEEP_POINTS, "points", "vary")
        if self.digest is None and self.source not in SOURCES:
            source_named(self.source)  # which says what there is
        numeric = numeric_settings(None if self.digest is not None else self.source)
        if len(set(self.names)) < len(self.names):
            raise InputError("A setting is varied twice; give all its values at once.", "vary")
        axes = tuple((name, _axis(name, values, numeric)) for name, values in self.axes)
        if self.replicates > 1 and "seed" not in numeric:
            raise InputError(f"{self.source} is not random, so it has no replicates.", "replicates")
        if self.replicates > 1 and "seed" in self.names:
            raise InputError("Replicates vary the seed; ask for one or the other.", "replicates")
        if self.band is not None and not 0 <= self.band[0] <= self.band[1] <= self.k:
            raise InputError(f"The band must run upwards, within ranks 0 to {self.k}.", "band")
        plan = self.model_copy(
            update={"axes": axes, **({"eps": None} if "eps" in self.names else {})}
        )
        return plan.model_copy(update={"settings": plan._fixed_settings()})

    def _fixed_settings(self) -> dict[str, Any]:
        # They are judged at points of the grid, as the default of a varied one may not suit them.
        faults = []
        for place in np.linspace(0, self.size - 1, min(self.size, POINTS_TRIED)).astype(int):
            try:
                source = self.source_at(int(place))
            except InputError as fault:
                faults.append(fault)
            else:
                return (
                    {} if source is None else source.model_dump(mode="json", exclude={*self.names})
                )
        raise faults[0]


def plan_sweep(
    source: str | Path | Source | Graph,
    vary: Mapping[str, Iterable[float]],
    settings: Mapping[str, Any] | None = None,
    *,
    name: str | None = None,
    **options: Any,
) -> Plan:
    """Plan a sweep of a data set, a file or a graph. On the last two only eps can vary.

    `settings` are as for `load`, and `name` is what the table calls a graph. `options` are `eps`
    where it is not varied, `replicates`, `k`, `band` (first and last rank), `f1` and `operator`.

    >>> plan = plan_sweep("twolevel", {"p2": [0.1, 0.3], "eps": [0.1, 1, 10]}, replicates=4)
    >>> plan.size, plan.values_at(5), plan.source_at(5).seed
    (24, {'p2': 0.1, 'eps': 1.0}, 1)
    """
    settings = dict(settings or {})
    if isinstance(source, str) and source in SOURCES:
        source = source_named(source, settings.pop("preset", None))
    if isinstance(source, Source) and SOURCES.get(source.name) is type(source):
        subject: dict[str, Any] = {
            "source": source.name,
            "settings": source.model_dump() | settings,
        }
    else:
        if isinstance(source, Graph):
            title, graph = "graph", source
        elif isinstance(source, Source):
            title, graph = source.name, source.build()
        else:
            title, graph = Path(source).name, load(source, **settings)
        subject = {"source": name or title, "digest": _digest(graph), "graph": graph}
    axes = [(varied, _bounded(values)) for varied, values in vary.items()]
    return Plan.checked({**options, **subject, "axes": axes}).completed()


def numeric_settings(source: str | None) -> dict[str, type]:
    """What can be varied on a data set, or on a file for None, and whether it is int or float.

    >>> numeric_settings("senate")["first"], numeric_settings(None)
    (<class 'int'>, {'eps': <class 'float'>})
    """
    fields = SOURCES[source].model_fields if source in SOURCES else {}
    return {"eps": float} | {
        name: kind
        for name, field in fields.items()
        for kind in (int, float)
        if kind in (field.annotation, *get_args(field.annotation))
    }


def _bounded(values: Iterable[float]) -> list[float]:
    taken = list(islice(values, limits.SWEEP_VALUES + 1))
    if len(taken) > limits.SWEEP_VALUES:
        raise InputError(f"Give a setting at most {limits.SWEEP_VALUES:,} values.", "vary")
    return taken


def _axis(name: str, values: tuple[float, ...], numeric: Mapping[str, type]) -> tuple[float, ...]:
    if name not in numeric:
        raise InputError(
            f"{name!r:.40} cannot be varied here. Choose {', '.join(numeric)}.", "vary"
        )
    if not values:
        raise InputError(f"Give {name} at least one value.", "vary")
    if max(map(abs, values)) > LARGEST_WHOLE:
        raise InputError(f"A value of {name} is too large.", "vary")
    if numeric[name] is int and (broken := [value for value in values if value % 1]):
        raise InputError(f"{name} takes whole numbers, not {broken[0]:g}.", "vary")
    return tuple(dict.fromkeys(map(numeric[name], values)))


def _digest(graph: Graph) -> str:
    """Of all that the measures depend on, so that a changed file does not resume an old sweep."""
    matrices = (graph.within.sorted_indices(), graph.between.sorted_indices())
    parts = [part for m in matrices for part in (m.indptr, m.indices, m.data)]
    parts += [[graph.default_eps], graph.partition.codes if graph.partition else []]
    digest = hashlib.sha256()
    for part in (*parts, *graph.communities):
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(np.ascontiguousarray(part, dtype="<f8").data)
    return digest.hexdigest()
