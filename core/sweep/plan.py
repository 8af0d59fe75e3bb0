"""What a sweep computes: every combination of the varied values, times the replicates."""

import hashlib
import math
import os
from collections.abc import Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from pydantic import Field, InstanceOf

from .. import limits
from ..errors import InputError
from ..graph import Graph
from ..loading import load
from ..readers import ReadOptions
from ..settings import Settings, setting
from ..sources import SOURCES, Source, source_named
from ..spectral.operators import WALK, Operator
from .axes import OF_THE_SOLVE, Value, checked_axis, variable_settings
from .original import Original

# The first release lacked these measures, so a table has their columns only on request.
LATER_MEASURES = {"spacing", "findings"}
# So many points, spread over the grid, are tried in search of one whose settings are possible.
POINTS_TRIED = 1000


class Plan(Settings):
    """A sweep. Make one with `plan_sweep`. Plans are equal if they ask for the same table.

    Points count from 0 in the table's order: the first axis is slowest, the replicate fastest.
    """

    # The name of a data set or, if there is a digest, of a file or a graph.
    source: str = Field(title="The data set")
    settings: dict[str, Any] = Field({}, title="The settings")  # all that are not varied
    # The hash of the user's own graph, or of its `Original`. It is None for a data set.
    digest: str | None = Field(None, title="The digest")
    axes: tuple[tuple[str, tuple[Value, ...]], ...] = Field(title="Each varied value")
    eps: float | None = setting(None, "The coupling eps", 0)
    replicates: int = setting(1, "Replicates", 1)
    k: int = setting(100, "The last rank k", 1, limits.EIGENPAIRS)
    band: tuple[int, int] | None = setting(None, "The band of ranks")
    f1: bool = setting(False, "Community F1")
    spacing: bool = setting(False, "The spacing ratio")
    findings: bool = setting(False, "The count of findings")
    operator: Operator | None = setting(None, "The operator")
    graph: InstanceOf[Graph] | None = Field(None, title="The graph", exclude=True, repr=False)
    original: InstanceOf[Original] | None = Field(None, title="The file", exclude=True, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and self.stored() == other.stored()

    def __hash__(self) -> int:
        return hash((self.source, self.digest, self.axes))

    def stored(self) -> dict[str, Any]:
        """The settings as a table records them.

        Those that the first release lacked are left out unless they are used, so that it can open
        the table.
        """
        return self.model_dump(
            exclude={*self.unasked, *["operator"] * (self.operator in (None, WALK.name))}
        )

    @property
    def unasked(self) -> set[str]:
        """The `LATER_MEASURES` that this plan does not compute, and has no column for."""
        return {name for name in LATER_MEASURES if not getattr(self, name)}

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

    @property
    def rereads(self) -> bool:
        """Whether the plan varies an option for reading the user's own data."""
        return self.digest is not None and not OF_THE_SOLVE.keys() >= {*self.names}

    def values_at(self, point: int) -> dict[str, Value]:
        """The varied settings at a point."""
        places = np.unravel_index(point, self.shape)
        return {name: values[i] for (name, values), i in zip(self.axes, places, strict=False)}

    def eps_at(self, point: int) -> float | None:
        """The coupling at a point; None stands for the data set's own."""
        return cast(float | None, self.values_at(point).get("eps", self.eps))

    def operator_at(self, point: int) -> Operator | None:
        """The operator at a point; None stands for the graph's own."""
        return cast(Operator | None, self.values_at(point).get("operator", self.operator))

    def reading_at(self, point: int) -> ReadOptions | None:
        """How the file is read at a point, if that varies. Bad options raise `InputError`."""
        return ReadOptions.checked(self._settings_at(point)) if self.rereads else None

    def source_at(self, point: int) -> Source | None:
        """The data set at a point, or None for a file or a graph. Replicate r adds r to the seed.

        An impossible point raises `InputError`.
        """
        if self.digest is not None:
            return None
        values = self._settings_at(point)
        source = SOURCES[self.source].checked(values)
        if replicate := point % self.replicates:
            return source.checked({**values, "seed": source.shown("seed") + replicate})
        return source

    def can_show(self, graph: Graph, original: Original | None = None) -> bool:
        """Whether the points can be rebuilt: they are a data set's, or this is the data swept."""
        if self.rereads:
            return original is not None and self.digest == original.digest
        return self.digest is None or self.digest == _digest(graph)

    def completed(self) -> Self:
        """The plan, checked as a whole, with each default of its data set spelled out."""
        if not self.axes:
            raise InputError("Choose a setting to vary, such as eps=0.1,1,10.", "vary")
        limits.require_within(sum(self.shape[:-1]), limits.SWEEP_VALUES, "varied values", "vary")
        limits.require_within(min(self.size, 10**18), limits.SWEEP_POINTS, "points", "vary")
        if self.digest is None and self.source not in SOURCES:
            # This raises the error that lists the data sets.
            source_named(self.source)
        kinds = variable_settings(self.source if self.digest is None else None)
        kinds = kinds if self.graph is None else OF_THE_SOLVE
        if len(set(self.names)) < len(self.names):
            raise InputError("A setting is varied twice; give all its values at once.", "vary")
        axes = tuple((name, checked_axis(name, values, kinds)) for name, values in self.axes)
        if self.replicates > 1 and "seed" not in kinds:
            raise InputError(f"{self.source} is not random, so it has no replicates.", "replicates")
        if self.replicates > 1 and "seed" in self.names:
            raise InputError("Replicates vary the seed; ask for one or the other.", "replicates")
        if self.band is not None and not 0 <= self.band[0] <= self.band[1] <= self.k:
            raise InputError(f"The band must run upwards, within ranks 0 to {self.k}.", "band")
        unset = {name: Plan.model_fields[name].default for name in OF_THE_SOLVE.keys() & self.names}
        plan = self.model_copy(update={"axes": axes, **unset})
        return plan.model_copy(update={"settings": plan._fixed_settings()})

    def _settings_at(self, point: int) -> dict[str, Any]:
        varied = self.values_at(point)
        return self.settings | {name: varied[name] for name in varied if name not in OF_THE_SOLVE}

    def _fixed_settings(self) -> dict[str, Any]:
        """Every setting that is not varied, taken from the first point that is possible.

        They cannot be checked alone, since they may clash with the default of a varied setting.
        """
        faults = []
        for place in np.linspace(0, self.size - 1, min(self.size, POINTS_TRIED)).astype(int):
            try:
                source = self.source_at(int(place)) or self.reading_at(int(place))
            except InputError as fault:
                faults.append(fault)
            else:
                if source is None:
                    return {}
                # Automatic options are left out, so that a release with more of them can resume.
                varied = {*self.names}
                return source.model_dump(mode="json", exclude=varied, exclude_defaults=self.rereads)
        raise faults[0]


def plan_sweep(
    source: Any,
    vary: Mapping[str, Iterable[Value]],
    settings: Mapping[str, Any] | None = None,
    *,
    name: str | None = None,
    **options: Any,
) -> Plan:
    """Plan a sweep of a graph, or of anything that `load` takes.

    `vary` may name eps, `operator`, and any setting of a data set or option of a reading.
    `settings` are as for `load`, and `name` is what the table calls a graph. `options` are `eps`
    and `operator` where they are not varied, `replicates`, `k`, `band` (two ranks), and
    `findings`, `f1` and `spacing`, which ask for those measures.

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
    elif isinstance(source, Source):
        subject = _graph_subject(source.build(), name or source.name)
    else:
        name = name or (Path(source).name if isinstance(source, str | os.PathLike) else "graph")
        if isinstance(source, Graph):
            subject = _graph_subject(source, name)
        elif vary.keys() <= OF_THE_SOLVE.keys():
            subject = _graph_subject(load(source, **settings), name)
        else:
            subject = _reading_subject(source, settings, name)
    axes = [(varied, _bounded(values)) for varied, values in vary.items()]
    plan = Plan.checked({**options, **subject, "axes": axes}).completed()
    if plan.original is not None and plan.original is not source:
        _require_readable(plan, plan.original)
    return plan


def _graph_subject(graph: Graph, name: str) -> dict[str, Any]:
    """The fields of a plan that solves one fixed graph."""
    return {"source": name, "digest": _digest(graph), "graph": graph}


def _reading_subject(source: Any, settings: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The fields of a plan that reads the user's data anew at each point."""
    options = {
        key: value
        for key, value in settings.items()
        if key != "nodes" and isinstance(value, Value | None)
    }
    extras = {key: value for key, value in settings.items() if key not in options}
    original = source if isinstance(source, Original) else Original.of(source, extras)
    return {"source": name, "settings": options, "digest": original.digest, "original": original}


def _require_readable(plan: Plan, original: Original) -> None:
    """Refuse a file that no point can read, before a table of nothing but faults is written."""
    faults: dict[str, InputError] = {}
    for point in range(plan.size):
        if (reading := repr(plan._settings_at(point))) not in faults:
            try:
                original.read(cast(ReadOptions, plan.reading_at(point)))
                return
            except InputError as fault:
                faults[reading] = fault
    raise next(iter(faults.values()))


def _bounded(values: Iterable[Value]) -> list[Value]:
    """The values as a list. An endless or overlong iterable is refused."""
    # A string is one value, and not a sequence of letters.
    values = [values] if isinstance(values, str) else values
    taken = list(islice(values, limits.SWEEP_VALUES + 1))
    if len(taken) > limits.SWEEP_VALUES:
        raise InputError(f"Give a setting at most {limits.SWEEP_VALUES:,} values.", "vary")
    return taken


def _digest(graph: Graph) -> str:
    """A hash of all that the measures depend on, so that a changed graph resumes no old sweep."""
    matrices = (graph.within.sorted_indices(), graph.between.sorted_indices())
    parts = [part for m in matrices for part in (m.indptr, m.indices, m.data)]
    parts += [[graph.default_eps], graph.partition.codes if graph.partition else []]
    digest = hashlib.sha256()
    for part in (*parts, *graph.communities):
        digest.update(len(part).to_bytes(8, "little"))
        digest.update(np.ascontiguousarray(part, dtype="<f8").data)
    return digest.hexdigest()
