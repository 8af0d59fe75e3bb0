"""Your own data: files and Python objects as graphs. See docs/formats.md."""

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
