"""The places in a graph: sets that its spectrum singles out, each tested against chance.

The work has three steps, and each has a few words of its own.

1. `searching` finds sets. It rotates the first c eigenvectors into localized *modes*, for a growing
   series of c. That series is the *ladder*, and each c is a *rung*. Each mode is cut into a set. A
   set's *leak* is its normalized cut, and its *level* is 1 less its leak. A set is *tight* if it
   leaks little.
2. `survey` tests the sets, which it calls *sites*. A *trial* is a part of the graph together with
   *surrogates* of it, which a null draws. A *yardstick* records how tight a set of each size can be
   in one surrogate.
3. `listing` drops the redundant sites, names the rest, and returns them as `Place` objects.
"""

from .evidence import Evidence, Verdict
from .fates import Fate, fates
from .listing import Places, places
from .place import Place
from .timeline import Change, Thread

__all__ = ["Change", "Evidence", "Fate", "Place", "Places", "Thread", "Verdict", "fates", "places"]
