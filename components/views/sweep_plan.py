"""The sweep that a lens asks for: what it varies, over which values, and whether it runs."""

import hashlib
import re
from contextlib import suppress
from typing import Any

from ...core import limits, sweep
from ...core.errors import InputError
from ...core.sources import SOURCES
from ...core.sources.anderson import LATTICES, Anderson
from ...core.spectral.operators import WALK
from ...core.sweep import Plan
from ...core.sweep.axes import Kind, Value
from ...core.sweep.measurements import ON_REQUEST, measures_of
from ...core.sweep.original import Original
from ...core.sweep.ranges import range_with_points
from ..lens import Lens
from ..state import Patch, text_of
from ..storage.uploads import FILE_ROLES, Upload, Uploads
from ..widgets.controls import slider_stops

DEFAULT_STEPS = 7
# This is the shell's default. The lens's own suits only the loaded graph, and could cut short the
# band of a point that has more groups.
SWEEP_LAST_RANK = Plan.model_fields["k"].default
REPLICATES = 3
SPACING_REPLICATES = 20  # the spacing ratio of a small lattice is noisy
FAULTY = "faulty"  # the stamp of settings that make no plan
PREFERRED = ("p2", "minority", "mixing")  # for the second axis, where a data set has one of them
# The reading options that are a matter of judgement, and so worth varying. The rest are right or
# wrong.
PREPROCESSING = (
    "neighbours",
    "standardize",
    "strongest",
    "negatives",
    "minority",
    "min_votes",
    "layer_width",
    "layer_coupling",
    "self_loops",
    "weight_column",
)


def variables(lens: Lens) -> dict[str, Kind]:
    """The settings that change this graph or its spectrum, with the numerical ones first."""
    kinds, source = sweep.variable_settings(lens.source.name), lens.source
    built_in = source.name in SOURCES
    names = list(filter(source.applies, type(source).model_fields) if built_in else _offered(lens))
    if lens.page.absolute:  # a sweep would build its points afresh, with their signs
        names = []
    numbers = [name for name in names if kinds[name] in (int, float)]
    ordered = [*["eps"] * lens.graph.coupled, *numbers, "operator", *names]
    return {name: kinds[name] for name in ordered}


def chosen_axes(lens: Lens) -> dict[str, tuple[str, str]]:
    """The varied setting and its values as text, under `across` and, if there is one, `up`."""
    page, names = lens.page, list(variables(lens))
    across = page.across if page.across in names else names[0]
    usual = page.up is None and lens.source.name in SOURCES
    preferred = [name for name in PREFERRED if name in names and usual]
    preferred += ["size"] * (usual and isinstance(lens.source, Anderson) and "size" in names)
    up = page.up if page.up in names else next(iter(preferred), None)
    axes = {"across": (across, page.across_values or _default_values(lens, across))}
    if up not in (None, across):
        axes["up"] = (str(up), page.up_values or _default_values(lens, str(up)))
    return {role: (name, range_with_points(text)) for role, (name, text) in axes.items()}


def measure(lens: Lens) -> str:
    """The measure that was chosen, if the loaded graph has it, or else the one that suits it."""
    if lens.page.measure in measures_of(lens.graph):
        return str(lens.page.measure)
    if isinstance(lens.source, Anderson):
        # The ring is not random, so its spacing ratio approaches neither limit.
        spaced = lens.source.lattice != "quasiperiodic" and "spacing" in measures_of(lens.graph)
        return "spacing" if spaced else "ipr"
    return "host_mass" if lens.graph.partition else "n_ipr"


def replicates(lens: Lens) -> int:
    """The number that was chosen, or else a default, which is larger for a noisy measure."""
    return lens.page.replicates or (
        SPACING_REPLICATES if measure(lens) == "spacing" else REPLICATES
    )


def last_rank(lens: Lens) -> int:
    """The last rank that a sweep solves for, which is at least the last of its band."""
    chosen = lens.page.k or SWEEP_LAST_RANK
    return min(max([chosen, *(sweep.parse_band(lens.page.band) or ())]), limits.EIGENPAIRS - 1)


def planned(lens: Lens) -> Plan:
    """The sweep that the controls describe."""
    vary: dict[str, list[Value]] = {}
    for role, (name, values) in chosen_axes(lens).items():
        try:
            vary[name] = sweep.parse_axis(values, variables(lens)[name])
        except InputError as error:
            raise InputError(str(error), f"{role}_values") from error
    options: dict[str, Any] = {
        "eps": None if "eps" in vary else lens.eps,
        "replicates": replicates(lens) if is_random(lens) and "seed" not in vary else 1,
        "k": last_rank(lens),
        "band": sweep.parse_band(lens.page.band),
        "operator": lens.page.operator,
        **{name: measure(lens) == name for name in ON_REQUEST},
    }
    if isinstance(source := lens.source, Upload) and vary.keys() & _offered(lens):
        settings = source.model_dump(exclude_defaults=True, exclude={*FILE_ROLES})
        name = lens.storage.uploads.stored(source.file).name
        return lens.kept(sweep.plan_sweep, original(lens), vary, settings, name=name, **options)
    swept = source if source.name in SOURCES and not lens.page.absolute else lens.graph
    return lens.kept(sweep.plan_sweep, swept, vary, **options)


def original(lens: Lens) -> Original | None:
    """The uploaded file behind the graph, if there is one."""
    if not isinstance(lens.source, Upload):
        return None
    return lens.kept(_original, lens.source, lens.storage.uploads)


def is_random(lens: Lens) -> bool:
    return "seed" in type(lens.source).model_fields and not lens.page.absolute


def as_run(lens: Lens) -> Lens:
    """The lens with the last rank and the measure that it had when Run was pressed.

    A diagram outlasts a change of those two. The setting `ran` records them, after the stamp of the
    plan: STAMP-K-MEASURE. Links of earlier releases hold the stamp alone.
    """
    if noted := re.fullmatch(r"\w+-([1-9]\d{0,5})-(\w+)", lens.page.ran):
        earlier = lens.changed(k=int(noted[1]), measure=noted[2])
        if _is_what_ran(earlier):
            return earlier
    return lens


def diagram_measure(lens: Lens) -> str:
    """The measure that was chosen or, if the sweep that ran did not compute it, that sweep's."""
    chosen = measure(lens)
    return measure(as_run(lens)) if chosen in ON_REQUEST else chosen


def diagram_settings(lens: Lens) -> dict[str, object]:
    """The settings that make the diagram afresh, where the controls have changed since its run."""
    earlier = as_run(lens)
    drawn = {"k": last_rank(earlier), "measure": diagram_measure(lens)}
    drawn["replicates"] = replicates(earlier)
    asked = {"k": last_rank(lens), "measure": measure(lens), "replicates": replicates(lens)}
    return {} if drawn == asked else drawn


def is_started(lens: Lens) -> bool:
    """Whether Run is in force. It holds for the plan that it was pressed on, and for no other."""
    if not lens.page.run or lens.page.results:
        return False
    return not lens.page.ran or _is_what_ran(as_run(lens))


def run_noted(lens: Lens) -> Patch:
    """The change that ties a fresh Run to its plan, or forgets a run that an edit has ended."""
    if is_started(lens) and not lens.page.ran:
        with suppress(InputError):
            return {"ran": f"{_stamp(lens)}-{last_rank(lens)}-{measure(lens)}"}
        return {"ran": FAULTY}
    ended = lens.page.results or not _is_what_ran(as_run(lens))
    return {"run": None, "ran": None} if ended and (lens.page.run or lens.page.ran) else {}


def _is_what_ran(lens: Lens) -> bool:
    return bool(lens.page.ran) and lens.page.ran.partition("-")[0] == _stamp(lens)


def _stamp(lens: Lens) -> str:
    """A short hash of the plan. Links hold it, so it must stay as earlier releases computed it."""
    with suppress(InputError):
        plan = planned(lens)
        named = plan.model_copy(update={"operator": plan.operator or WALK.name})
        text = named.model_dump_json(exclude=plan.unasked)
        return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()
    return FAULTY


def _offered(lens: Lens) -> dict[str, tuple[Any, ...]]:
    """For an upload, the reading options that apply, each with the values that its menu offers."""
    if not isinstance(lens.source, Upload):
        return {}
    return lens.kept(_choices, lens.source, lens.storage.uploads)


def _choices(source: Upload, uploads: Uploads) -> dict[str, tuple[Any, ...]]:
    choices = source.read(uploads).choices
    return {name: choices[name] for name in PREPROCESSING if len(choices.get(name, ())) > 1}


def _original(source: Upload, uploads: Uploads) -> Original:
    files = map(uploads.stored, filter(None, (source.file, source.nodes)))
    return Original.of_file(*((file.data, file.name) for file in files))


def _default_values(lens: Lens, name: str) -> str:
    kind = variables(lens)[name]
    if isinstance(lens.source, Anderson) and name in ("eps", "size"):
        lattice = LATTICES[lens.source.lattice]
        return lattice.couplings if name == "eps" else lattice.sizes
    if name == "eps":
        return f"0.01:10:{DEFAULT_STEPS}:log"
    if listed := _offered(lens).get(name) or (isinstance(kind, tuple) and kind):
        return ",".join(map(text_of, listed[:DEFAULT_STEPS]))
    if kind is str:
        return text_of(lens.source.shown(name))
    low, high, _ = slider_stops(type(lens.source), name) or (1, 10, 1)
    return f"{low:g}:{high:g}:{DEFAULT_STEPS - 1}"
