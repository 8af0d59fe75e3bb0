"""Eigenlens as a library: settings -> `Graph` -> `Spectrum` or `Community`."""

from .community.measures import accuracy, known_community, quotients
from .community.partitions import bisection, spectral_clusters, subspace_scores
from .community.rounds import Community
from .community.search import CommunitySettings, find_communities, find_community
from .community.short_walks import ritz_scores
from .community.walks import heat_scores, lazy_walk, pagerank_scores
from .embedding import Audit, Embedding, audit, embed
from .errors import ConvergenceError, InputError
from .findings.matching import Comparison, compare
from .findings.modes import Modes, unmix
from .graph import Graph
from .loading import load
from .scanning import SpectrumScan, scan
from .solving import leverage, spectra, spectrum
from .spacing import spacing_ratio
from .spectral.decay import decay
from .spectral.eigenpairs import Spectrum

__all__ = [
    "Audit",
    "Community",
    "CommunitySettings",
    "Comparison",
    "ConvergenceError",
    "Embedding",
    "Graph",
    "InputError",
    "Modes",
    "Spectrum",
    "SpectrumScan",
    "accuracy",
    "audit",
    "bisection",
    "compare",
    "decay",
    "embed",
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
    "scan",
    "spacing_ratio",
    "spectra",
    "spectral_clusters",
    "spectrum",
    "subspace_scores",
    "unmix",
]
