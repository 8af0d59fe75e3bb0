"""Eigenlens as a library: settings -> `Graph` -> `Spectrum` or `Community`."""

from .community.classic import bisection, spectral_clusters, subspace_scores
from .community.measures import accuracy, known_community, quotients
from .community.result import Community
from .community.ritz import ritz_scores
from .community.search import CommunitySettings, find_communities, find_community
from .community.walks import heat_scores, lazy_walk, pagerank_scores
from .eigenpairs import Spectrum
from .errors import InputError
from .graph import Graph
from .solving import leverage, spectra, spectrum
from .sources import load

__all__ = [
    "Community",
    "CommunitySettings",
    "Graph",
    "InputError",
    "Spectrum",
    "accuracy",
    "bisection",
    "find_communities",
    "find_community",
    "heat_scores",
    "known_community",
    "lazy_walk",
    "leverage",
    "load",
    "pagerank_scores",
    "quotients",
    "ritz_scores",
    "spectra",
    "spectral_clusters",
    "spectrum",
    "subspace_scores",
]
