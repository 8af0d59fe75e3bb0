"""Sets that would only crowd the list: a parent less one part, and mere unions of places."""

import numpy as np

from ..spectral.eigenpairs import Spectrum
from .naming import Title
from .nesting import containment, indicators
from .survey import Site

REMAINDER = 0.65  # A site with this share of its parent's nodes may be just the parent less a part.
COVERED = 0.5  # A site may be a mere union if its parts cover this share of its nodes.
LARGE_PART = 0.15  # One tight part with this share of the nodes is enough to make it a union.
# One set is as tight as another if its -log(leak) is this share of the other's. A union's parts are
# that tight inside it, whereas a place holds together far better than its parts do.
AS_TIGHT = 0.95


def shortlist(result: Spectrum, sites: list[Site], titles: dict[Site, Title]) -> list[Site]:
    """Drop the redundant sites. Each layer's must come largest first, and they keep that order."""
    return _without_unions(result, _without_remainders(sites, titles, result.graph.n))


def parents_of(sites: list[Site], n: int) -> dict[Site, Site | None]:
    """For each site, the smallest of the others that holds it."""
    parents: dict[Site, Site | None] = {}
    for layer in {each.layer for each in sites}:
        own = [each for each in sites if each.layer == layer]
        for site, holders in zip(own, containment([s.members for s in own], n).T, strict=True):
            parents[site] = own[np.flatnonzero(holders)[-1]] if holders.any() else None
    return parents


def _without_remainders(sites: list[Site], titles: dict[Site, Title], n: int) -> list[Site]:
    """Drop each site that is most of its parent, unless it is as tight or is a known class."""
    parents = parents_of(sites, n)

    def stands_alone(site: Site) -> bool:
        if (parent := parents[site]) is None or len(site.members) < REMAINDER * len(parent.members):
            return True
        own, outer = titles[site], titles[parent]
        if own.text == outer.text and own.fits:
            return own.fit > outer.fit
        return own.is_class or _is_as_tight(site.leak, parent.leak)

    return [*filter(stands_alone, sites)]


def _is_as_tight(leak: float, other: float) -> bool:
    return bool(np.log(leak) <= AS_TIGHT * np.log(other))


def _without_unions(result: Spectrum, sites: list[Site]) -> list[Site]:
    graph, parents = result.graph, parents_of(sites, result.graph.n)
    rows = indicators([each.members for each in sites], graph.n)
    between = (rows @ graph.absolute.weights(result.eps) @ rows.T).toarray()
    sizes = np.diff(rows.indptr)
    parts: dict[Site | None, list[int]] = {}
    kept = []
    for at, site in reversed(list(enumerate(sites))):
        own = np.array(parts.get(site, []), int)
        is_union = sizes[own].sum() >= COVERED * sizes[at] and _falls_apart(
            site, at, own, between, sizes
        )
        parts.setdefault(parents[site], []).extend(own if is_union else [at])
        kept += [] if is_union else [site]
    return kept[::-1]


def _falls_apart(
    site: Site, at: int, parts: np.ndarray, between: np.ndarray, sizes: np.ndarray
) -> bool:
    """`between` holds the weight that joins each two sites, and `at` is this site's row."""
    volumes = np.maximum(between[parts, at], 1e-300)
    due = volumes * (1 - volumes / between[at, at]).clip(1e-9)
    leaks = ((volumes - between[parts, parts]) / due).clip(1e-12)
    as_tight = np.array([_is_as_tight(each, site.leak) for each in leaks])
    has_large = (as_tight & (sizes[parts] >= LARGE_PART * sizes[at])).any()
    return len(parts) > 1 and bool(has_large or 2 * (as_tight @ sizes[parts]) > sizes[parts].sum())
