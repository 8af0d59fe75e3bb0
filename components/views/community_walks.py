"""Communities, below the fold: the methods that lead from eigenvectors to short walks."""

from collections.abc import Callable

from ...core.community.partitions import bisection, subspace_scores
from ...core.community.short_walks import RitzSettings, ritz_scores
from ...core.community.walks import Walk, lazy_walk
from ...core.counting import counted
from ..figures import community_plots, node_axis
from ..figures.marks import Figure
from ..lens import LARGE_GRAPH, Lens
from ..results.chosen_community import ChosenCommunity
from ..results.embeddings import dimensions
from ..results.seed_nodes import seeds_of
from ..state import WALK_STEPS
from .view import Pace, Panel


def is_small(lens: Lens) -> bool:
    return lens.graph.n <= LARGE_GRAPH


def solvable(lens: Lens) -> bool:
    """Whether to show the panels that need the whole graph. A large graph has them on request."""
    return is_small(lens) or lens.page.whole


def walk(lens: Lens) -> Walk:
    seeds, laziness = seeds_of(lens), lens.page.laziness
    return lens.kept(lazy_walk, lens.graph, seeds, lens.eps, laziness=laziness, steps=WALK_STEPS)


def step_figure(lens: Lens, forward: bool) -> Figure:
    step, along = lens.page.step, ChosenCommunity(lens).along
    values = walk(lens).forward(step) if forward else walk(lens).backward(step)
    way, letter = ("Forward", "p") if forward else ("Backward", "q")
    title = f"{way} walk, step {step}"
    return node_axis.values_figure(values, seeds_of(lens), along, title, letter)


def mixing_figure(lens: Lens) -> Figure:
    return community_plots.mixing_figure(walk(lens), lens.page.step, lens.graph.partition)


def subspace_figure(lens: Lens) -> Figure:
    k = dimensions(lens)
    scores = lens.kept(subspace_scores, lens.graph, seeds_of(lens), k, lens.eps)
    title = f"Indicator from {counted(k, 'eigenvector')}"
    return node_axis.values_figure(scores, seeds_of(lens), ChosenCommunity(lens).along, title)


def ritz_figure(lens: Lens) -> Figure:
    settings = lens.page.model_dump(include=set(RitzSettings.model_fields))
    scores = lens.kept(ritz_scores, lens.graph, seeds_of(lens), lens.eps, **settings)
    title = f"Indicator from {counted(lens.page.vectors, 'Ritz vector')} a seed"
    return node_axis.values_figure(scores, seeds_of(lens), ChosenCommunity(lens).along, title)


def bisection_figure(lens: Lens) -> Figure:
    halves = lens.kept(bisection, lens.graph, lens.eps)
    return community_plots.bisection_figure(halves, ChosenCommunity(lens).along.colours)


def _panel(name: str, title: str, draw: Callable[[Lens], Figure], *options: str) -> Panel:
    menus = dict.fromkeys(options)
    return Panel(name, title, draw, Pace.AT_REST, applies=solvable, options=lambda lens: menus)


PANELS = (
    _panel("forward", "Forward walk", lambda lens: step_figure(lens, True), "step"),
    _panel("backward", "Backward walk", lambda lens: step_figure(lens, False)),
    _panel("mixing", "Fast mixing, then slow", mixing_figure),
    _panel(
        "gap", "Spectrum of the walk", lambda lens: community_plots.gap_figure(lens.spectrum.values)
    ),
    _panel("subspace", "Indicator from eigenvectors", subspace_figure, "dimensions"),
    _panel("indicator", "Indicator from Ritz vectors", ritz_figure),
    _panel("bisection", "Spectral bisection", bisection_figure),
)
