"""Telling a file's format from its content, since names are often wrong."""

import re
from typing import Any

import numpy as np
from scipy import sparse

from ...errors import InputError
from ..contents import Content, Edges, Numbers, Sheets
from ..options import Decisions
from ..table import Table, as_text
from . import arrays, exported, graph_files
from .delimited import read_text
from .unpacking import archive, decoded, unpacked
from .workbooks import read_workbook

NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as xlsx or CSV",
    b"\x80\x04\x95": "a pickle, which could run code. Save it as npz, GraphML or CSV",
    b"\x80\x05\x95": "a pickle, which could run code. Save it as npz, GraphML or CSV",
    b"\x89HDF": "an HDF5 file. Save the matrix as npz or Matrix Market",
    b"PAR1": "a Parquet file. Save it as CSV",
    b"%PDF": "a PDF, not a graph",
    b"\x89PNG": "an image, not a graph",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
}
_START = r"(?:\s*+(?:[#%]|Creator\b|Version\b).*+){0,1000}\s*+"


def file_content(data: bytes, name: str, decisions: Decisions, for_nodes: bool = False) -> Content:
    data, name = unpacked(data), name.lower().removesuffix(".gz")
    for start, what in NOT_READ.items():
        if data.startswith(start):
            raise InputError(f"it is {what}.")
    if data[257:262] == b"ustar":
        raise InputError("it is a tar archive. Unpack it, and choose the file with the graph.")
    if data.startswith(b"PK\x03\x04"):
        members = archive(data)
        if "[Content_Types].xml" in members.namelist():
            return Sheets(*read_workbook(data, members, decisions, for_nodes))
        if not (stored := arrays.read_arrays(members)):
            raise InputError("it is a zip archive, but neither xlsx nor npz. Unpack it first.")
        if exported.MARK in stored:
            return exported.saved_graph(stored)
        return Numbers(arrays.chosen_matrix(stored, decisions), 0)
    if data.startswith(b"\x93NUMPY"):
        return Numbers(arrays.read_array(data), 0)
    if (data.startswith(b"MATLAB") and b"MAT-file" in data[:30]) or (
        name.endswith(".mat") and b"\0" in data[:4]  # version 4 has no signature
    ):
        return Numbers(arrays.chosen_matrix(arrays.read_matlab(data), decisions), 1)
    return _text_content(decoded(data, decisions), name, decisions)


def _text_content(text: str, name: str, decisions: Decisions) -> Content:
    if re.match(r"\s*%+ ?MatrixMarket", text, re.IGNORECASE):
        matrix = arrays.read_matrix_market(text, decisions)
        return matrix if isinstance(matrix, Edges) else Numbers(matrix, 1)
    if re.match(r"\s*<(\?xml|!|graphml|gexf|html)", text):
        return graph_files.read_xml(text)
    if re.match(_START + r"graph\s*\[", text) or name.endswith(".gml"):
        return graph_files.read_gml(text)
    if re.match(_START + r"\*(network|vertices)\b", text, re.IGNORECASE):
        return graph_files.read_pajek(text)
    if name.endswith(".adjlist") or re.match(r"#.*\n# GMT ", text):
        return graph_files.read_adjacency_list(text)
    if text.strip() and name.endswith((".mtx", ".graphml", ".gexf", ".xlsx", ".npz", ".npy")):
        raise InputError(f"it does not begin as a .{name.rpartition('.')[2]} file does.")
    if re.match(
        r'\s*(\{\s*"|\[\s*[\[{]|(strict )?(di)?graph\b.{0,80}\{|# Created by Octave)', text
    ):
        raise InputError("it is JSON, DOT or Octave text. Save it as CSV, GraphML or mat.")
    return Sheets(read_text(text, decisions))


def object_content(source: Any) -> Content:
    """The content of a DataFrame, a NetworkX graph or a matrix."""
    if hasattr(source, "iloc") and source.ndim == 2:
        ids = [as_text(name) for name in source.columns]
        square = len(set(ids)) == len(source) > 3 and source.index.equals(source.columns)
        if (
            square
            and (matrix := source.to_numpy()).dtype.kind in "biuf"
            and not np.isnan(matrix).any()
        ):
            return Numbers(matrix, 0, ids)  # far quicker than by way of text
        return Sheets(Table.of_frame(source))
    if hasattr(source, "is_multigraph"):
        return graph_files.from_networkx(source)
    try:
        return Numbers(source if sparse.issparse(source) else np.asarray(source), 0)
    except ValueError as error:
        raise InputError("its rows differ in length.") from error
