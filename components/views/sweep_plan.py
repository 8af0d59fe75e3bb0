"""The sweep that a lens asks for: what it varies, over which values, and whether it runs."""

import hashlib
from contextlib import suppress
from typing import Any

from ...core import limits, sweep
from ...core.errors import InputError
from ...core.sources import SOURCES
from ...core.sources.anderson import LATTICES, Anderson
from ...core.spectral.operators import WALK
from ...core.sweep import MEASURES, Plan
from ...core.sweep.axes import Kind, Value
from ...core.sweep.original import Original
from ..lens import Lens
from ..state import Patch, text_of
from ..storage.uploads import FILE_ROLES, Upload, Uploads
from ..widgets.controls import slider_stops

DEFAULT_STEPS = 7
PREFERRED = ("p2", "minority", "mixing")
# The reading options that are a matter of judgement. The rest are right or wrong.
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
    """What changes this graph or its spectrum, the numbers first."""
    kinds, source = sweep.variable_settings(lens.source.name), lens.source
    built_in = source.name in SOURCES
    names = list(filter(source.applies, type(source).model_fields) if built_in else _offered(lens))
    if lens.page.absolute:  # a sweep would build its points afresh, with their signs
        names = []
    numbers = [name for name in names if kinds[name] in (int, float)]
    ordered = [*["eps"] * lens.graph.coupled, *numbers, "operator", *names]
    return {name: kinds[name] for name in ordered}


def chosen_axes(lens: Lens) -> dict[str, tuple[str, str]]:
    """For `across` and maybe `up`: the setting that varies, and its values as text."""
    page, names = lens.page, list(variables(lens))
    across = page.across if page.across in names else names[0]
    usual = page.up is None and lens.source.name in SOURCES
    preferred = [name for name in PREFERRED if name in names and usual]
    preferred += ["size"] * (usual and isinstance(lens.source, Anderson) and "size" in names)
    up = page.up if page.up in names else next(iter(preferred), None)
    axes = {"across": (across, page.across_values or _default_values(lens, across))}
    if up not in (None, across):
        axes["up"] = (str(up), page.up_values or _default_values(lens, str(up)))
    return axes


def measure(lens: Lens) -> str:
    if lens.page.measure in MEASURES:
        return str(lens.page.measure)
    if lens.page.results:
        return "n_ipr"
    if isinstance(lens.source, Anderson):  # the ring is not random, and obeys neither limit
        return "ipr" if lens.source.lattice == "quasiperiodic" else "spacing"
    return "host_mass" if lens.graph.partition else "n_ipr"


def replicates(lens: Lens) -> int:
    """Unless chosen, a few; the spacing ratio of a small lattice is noisy, and takes more."""
    return lens.page.replicates or (20 if measure(lens) == "spacing" else 3)


def planned(lens: Lens) -> Plan:
    vary: dict[str, list[Value]] = {}
    for role, (name, values) in chosen_axes(lens).items():
        try:
            vary[name] = sweep.parse_axis(values, variables(lens)[name])
        except InputError as error:
            raise InputError(str(error), f"{role}_values") from error
    # The lens's own default k suits the loaded graph, and would give other points another band.
    band, k = sweep.parse_band(lens.page.band), lens.page.k or Plan.model_fields["k"].default
    options: dict[str, Any] = {
        "eps": None if "eps" in vary else lens.eps,
        "replicates": replicates(lens) if is_random(lens) and "seed" not in vary else 1,
        "k": min(max([k, *(band or ())]), limits.EIGENPAIRS - 1),
        "band": band,
        "operator": lens.page.operator,
        "findings": measure(lens) == "findings",
        "f1": measure(lens) == "f1",
        "spacing": measure(lens) == "spacing",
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


def is_started(lens: Lens) -> bool:
    """Run holds for the plan that it was pressed on, and for no later edit."""
    if not lens.page.run or lens.page.results:
        return False
    return not lens.page.ran or lens.page.ran == _stamp(lens)


def run_noted(lens: Lens) -> Patch:
    """The change that ties a fresh Run to its plan, or forgets one that an edit has ended."""
    if is_started(lens):
        return {"ran": _stamp(lens)}
    return {"run": None, "ran": None} if lens.page.run or lens.page.ran else {}


def _stamp(lens: Lens) -> str:
    with suppress(InputError):
        # Links hold this stamp, so a plan that earlier releases knew must read as it did there.
        plan = planned(lens)
        named = plan.model_copy(update={"operator": plan.operator or WALK.name})
        text = named.model_dump_json(exclude=plan.unasked)
        return hashlib.blake2b(text.encode(), digest_size=4).hexdigest()
    return "faulty"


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
