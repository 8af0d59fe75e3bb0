"""Eigenlens as a library: settings -> `Graph` -> `Spectrum` or `Community`."""

from .community.ritz import ritz_scores
from .eigenpairs import Spectrum
from .errors import InputError
from .graph import Graph
from .solving import leverage, spectra, spectrum
from .sources import load

__all__ = [
    "Graph",
    "InputError",
    "Spectrum",
    "leverage",
    "load",
    "ritz_scores",
    "spectra",
    "spectrum",
]
