"""Results as files: CSV for people, npz for programs."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .readers.formats.exported import graph_arrays
from .spectral.eigenpairs import Spectrum, require_exact

# Matches where a formula would begin: at the start of a cell, or after a semicolon, where Excel
# starts a new cell in many countries. The last four signs are the full-width forms of the first.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")


def csv_bytes(columns: Mapping[str, Sequence[Any] | np.ndarray]) -> bytes:
    """A table that opens in Excel, with numbers at full precision and None or NaN left empty.

    Text that a spreadsheet would run as a formula gets an apostrophe in front.

    >>> csv_bytes({"node": ["=1+1"], "value": [-0.1]}).decode("utf-8-sig").split()
    ['node,value', "'=1+1,-0.1"]
    """
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_cell, columns))
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))
    # The byte order mark tells Excel the encoding.
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _cells(values: Sequence[Any] | np.ndarray) -> list[Any]:
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf" and np.isfinite(values).all():
        return values.tolist()
    return [_cell(value) for value in values]


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, int | float | np.number):
        return value if value == value else None  # NaN alone differs from itself
    text = str(value)
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)


def vectors_table(spectrum: Spectrum) -> dict[str, Sequence[Any] | np.ndarray]:
    """A row for each node: id, label, group (empty if there are none), `rank_0`, `rank_1`, ..."""
    graph = spectrum.graph
    ranks = {f"rank_{rank}": vector for rank, vector in enumerate(spectrum.vectors.T)}
    return {
        "id": graph.ids,
        "label": graph.labels,
        "group": graph.groups or [""] * graph.n,
        **ranks,
    }


def npz_bytes(spectrum: Spectrum) -> bytes:
    """The spectrum and its graph as plain arrays. `load` reads the file back as the same graph."""
    require_exact(spectrum, "saved")
    names = ("values", "vectors", "ipr", "eps", "operator", "eigenspace", "repeated", "square_sum")
    arrays: dict[str, Any] = {name: np.asarray(getattr(spectrum, name)) for name in names}
    if spectrum.near is not None:
        arrays["near"] = spectrum.near
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **arrays, **graph_arrays(spectrum.graph))
    return file.getvalue()
