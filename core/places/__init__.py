"""The places in a graph: sets that its spectrum singles out, each tested against chance."""

from .evidence import Evidence, Verdict
from .listing import Places, places
from .place import Place
from .timeline import Change, Thread

__all__ = ["Change", "Evidence", "Place", "Places", "Thread", "Verdict", "places"]
