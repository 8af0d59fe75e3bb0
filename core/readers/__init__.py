"""The user's own data, from files and Python objects, as graphs. See docs/formats.md.

Reading has two stages. `formats` undoes a file's format, and gives a table or a matrix. `readings`
works out what that means, and builds the graph. `pipeline` runs the two. A step that cannot decide
raises a `Doubt`, which `offers` turns into complete readings for the user to choose from.
"""

from .options import ReadOptions
from .pipeline import Attempt, Reading, attempt, preview, read_graph, read_source
from .table import TablePreview

__all__ = [
    "Attempt",
    "ReadOptions",
    "Reading",
    "TablePreview",
    "attempt",
    "preview",
    "read_graph",
    "read_source",
]
