"""Who may do what with an uploaded file.

Its owners are the browsers that uploaded it. Anyone else who has a link gets the graph that an
owner read from it, and neither the file nor another reading, which could show further columns.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field

from cachetools import LRUCache

MOST_OWNERS = 1_000
MOST_READINGS = 1_000


@dataclass(eq=False)
class Access:
    public: bool = False  # it was named on the command line, or holds nothing but a graph
    owners: LRUCache[str, None] = field(default_factory=lambda: LRUCache(MOST_OWNERS))
    # The readings that an owner has settled on.
    shown: LRUCache[Hashable, None] = field(default_factory=lambda: LRUCache(MOST_READINGS))
    # Of the readings that an owner tries while the card is open, only the last can be linked to.
    on_trial: Hashable | None = None

    def is_open_to(self, visitor: str) -> bool:
        return self.public or visitor in self.owners

    def admits(self, visitor: str, reading: Hashable, settled: bool) -> bool:
        """Whether the visitor may read the file in this way.

        An owner always may, and the reading is then open to others: for good if it is `settled`,
        and otherwise until the owner tries the next.
        """
        if visitor in self.owners:
            self.on_trial = reading
            if settled:
                self.shown[reading] = None
            return True
        # If no owner has tried any reading, the file came from a program that keeps no cookie.
        # Such a file may be read in any way.
        return self.public or self.on_trial in (None, reading) or reading in self.shown
