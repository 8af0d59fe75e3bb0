"""The places in a graph: sets that its spectrum singles out, each tested against chance."""

from .evidence import Evidence, Verdict
from .fates import Fate, fates
from .listing import Places, places
from .place import Place
from .timeline import Change, Thread

__all__ = ["Change", "Evidence", "Fate", "Place", "Places", "Thread", "Verdict", "fates", "places"]
