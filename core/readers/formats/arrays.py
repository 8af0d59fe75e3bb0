"""Matrices of numbers: Matrix Market, NumPy, SciPy and MATLAB files."""

import io
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from ... import limits
from ...counting import counted
from ...errors import InputError
from ..contents import Edges, numbered
from ..correlations import correlation_matrix
from ..numerals import numbers, treated_negatives
from ..options import AUTO, Decisions
from .delimited import split
from .unpacking import archive, parsing

MATLAB_SECONDS = 120
MATLAB_COMPRESSED = 15  # the type of a variable that is stored with zlib


def read_matrix_market(text: str, decisions: Decisions) -> Any:
    """A square matrix in coordinate form as `Edges`, and any other matrix as an array.

    The entries are read as a table, because SciPy's reader takes 1,5 for 1 and can crash on a
    damaged file.
    """
    words = text.lstrip().partition("\n")[0].lower().split()
    if "complex" in words or "hermitian" in words or "skew-symmetric" in words:
        raise InputError("it holds a complex or skew matrix; weights must be real, zero or more.")
    body = re.sub(r"\n *%.*", "\n", f"\n{text}")
    if "D" in body or "d" in body:  # Fortran's exponents
        body = re.sub(r"(?<=[\d.])[Dd](?=[+-]?\d)", "e", body)
    size = re.match(
        r"\s*([0-9]{1,18})[ \t]+([0-9]{1,18})(?:[ \t]+([0-9]{1,18}))?[ \t]*(?:\n|$)", body
    )
    dense = "array" in words
    if not size or dense != (size[3] is None):
        raise InputError("the line that gives the numbers of rows, columns and entries is missing.")
    rows, columns = int(size[1]), int(size[2])
    limits.require_within(max(rows, columns), limits.NODES, "nodes")
    triangle = dense and "symmetric" in words
    promised = rows * (rows + 1) // 2 if triangle else rows * columns if dense else int(size[3])
    limits.require_within(promised // 2, limits.EDGES, "edges")
    if rows != columns and "symmetric" in words:
        raise InputError(f"a matrix must be square; its shape is {(rows, columns)}.")
    table = split(body[size.end() :], " ", size[0].count("\n"), 1 if dense else 3)
    if len(table) != promised:
        entries = "1 entry" if promised == 1 else f"{promised:,} entries"
        raise InputError(f"the file promises {entries} and holds {len(table):,}.")
    if dense:
        values = numbers(table, [0], "value", decisions, None)[:, 0]
        if not triangle:
            return values.reshape(columns, rows).T
        matrix = np.zeros((rows, rows))
        i, j = np.triu_indices(rows)
        matrix[i, j] = matrix[j, i] = values
        return matrix
    ends = numbers(table, [0, 1], "index", decisions, None)
    if len(bad := np.argwhere((ends < 1) | (ends > (rows, columns)) | (ends % 1 > 0))):
        most = (rows, columns)[bad[0, 1]]
        raise InputError(f"{table.place(bad[0, 0])} has an index outside 1 to {most}.")
    weighted = "pattern" not in words or table.cells[:, 2].any()
    i, j = ends.astype(np.int32).T - 1
    if rows != columns:
        values = numbers(table, [2], "value", decisions, None if weighted else 1.0)[:, 0]
        return sparse.coo_array((values, (i, j)), (rows, columns))
    if not weighted:
        return Edges(numbered(rows, 1), i, j, named=False)
    values = numbers(table, [2], "weight", decisions, None)[:, 0]
    signed = sparse.csr_array((values, (i, j)), (rows, rows))
    if "symmetric" in words:
        signed = signed + signed.T - sparse.diags_array(signed.diagonal())
    weights = treated_negatives(values, table.place, decisions)
    return Edges(numbered(rows, 1), i, j, weights, None, False, correlation_matrix(signed))


def read_array(data: bytes) -> np.ndarray:
    """The array in an npy file. Pickled objects are refused."""
    with parsing("NumPy"):
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    limits.require_within(max(array.size, *array.shape, 0), limits.TABLE_CELLS, "cells")
    return array


def read_arrays(members: zipfile.ZipFile) -> dict[str, np.ndarray]:
    with parsing("npz"):
        names = [name for name in members.namelist() if name.endswith(".npy")]
        return {name[:-4].lstrip("/"): read_array(members.read(name)) for name in names}


def sparse_matrix(arrays: Mapping[str, np.ndarray], prefix: str = "") -> Any:
    """The matrix that `scipy.sparse.save_npz` stored.

    Its indices are checked first, since SciPy's compiled code would follow bad ones and crash.
    """
    with parsing("sparse matrix"):
        part = {
            name.removeprefix(prefix): a for name, a in arrays.items() if name.startswith(prefix)
        }
        shape = tuple(map(int, part["shape"][:3]))
        limits.require_within(max(shape), limits.NODES, "nodes")
        layout = str(part["format"].astype(str).item())
        if part["data"].dtype.kind not in "biuf" or len(shape) != 2:
            raise InputError("it must hold a matrix of real numbers.")
        data = part["data"].astype(np.float64)
        if layout == "coo":
            where = tuple(part["coords"]) if "coords" in part else (part["row"], part["col"])
            return sparse.coo_array((data, where), shape)
        if layout == "dia":
            if (np.abs(part["offsets"].astype(np.float64)) > max(shape)).any():
                raise ValueError("a diagonal lies outside the matrix")
            return sparse.dia_array((data, part["offsets"]), shape)
        build = {"csr": sparse.csr_array, "csc": sparse.csc_array, "bsr": sparse.bsr_array}[layout]
        matrix = build((data, part["indices"], part["indptr"]), shape)
        matrix.check_format(full_check=True)
        # SciPy's check passes over this if the matrix has no entries.
        if (matrix.indptr[1:] < matrix.indptr[:-1]).any():
            raise ValueError("its rows are out of order")
        return matrix


def chosen_matrix(arrays: Mapping[str, np.ndarray], decisions: Decisions) -> Any:
    """The one variable that could be the graph, or the one that the user names."""
    prefixes = [n.removesuffix("format") for n in arrays if n.rpartition("/")[2] == "format"]
    matrices = {
        prefix.rstrip("/") or "matrix": sparse_matrix(arrays, prefix) for prefix in prefixes
    }
    matrices |= {
        name: array
        for name, array in arrays.items()
        if array.ndim == 2 and array.size > 1 and not name.startswith(tuple(prefixes))
    }
    square = [name for name, matrix in matrices.items() if matrix.shape[0] == matrix.shape[1]]
    for name, array in arrays.items():
        if array.ndim == 3 and decisions.given.sheet in ([name] if square else [name, AUTO]):
            shape = " by ".join(map(str, array.shape))
            raise InputError(
                f"the variable {name!r:.40} is a stack of matrices, {shape}. Save one of them, or "
                "their mean."
            )
    if not matrices:
        raise InputError("it holds no matrix.")
    if given := decisions.offer("sheet", matrices):
        if given not in matrices:
            raise decisions.refuse("sheet", f"there is no matrix {given!r:.40}")
        return matrices[given]
    wide = [name for name, matrix in matrices.items() if min(matrix.shape) > 1]
    likely = ["Problem.A"] if "Problem.A" in matrices else square or wide or [*matrices]
    if len(likely) > 1:
        raise decisions.ask(
            "sheet", f"{counted(len(likely), 'variable')} could be the graph", likely
        )
    if len(matrices) > 1:
        decisions.notes.append(f"The graph is the variable {likely[0]!r:.60}.")
    return matrices[decisions.settle("sheet", likely[0])]


def read_matlab(data: bytes) -> dict[str, np.ndarray]:
    """The file's matrices by name. They are read in another process; see `matlab.py`."""
    if data.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB's version 7.3 is not read. Use save(name, 'A', '-v7').")
    program = [sys.executable, "-P", str(Path(__file__).with_name("matlab.py"))]
    with parsing("MATLAB"):
        _require_small_when_unpacked(data)
    try:
        done = subprocess.run(
            [*program, str(limits.UNPACKED_BYTES)],
            input=data,
            capture_output=True,
            timeout=MATLAB_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise InputError("it is not a readable MATLAB file (damaged, or too large).") from error
    return read_arrays(archive(done.stdout))


def _require_small_when_unpacked(data: bytes) -> None:
    """Refuse a MATLAB file whose compressed variables unpack past the limit.

    After a header of 128 bytes, each variable is stored as its type, its length and its content.
    """
    tag = struct.Struct("<II" if data[126:128] == b"IM" else ">II")
    start, size = 128, 0
    while data.startswith(b"MATLAB") and start + tag.size <= len(data):
        kind, length = tag.unpack_from(data, start)
        if not length:
            raise ValueError("a variable is empty")
        start += tag.size + length
        if kind == MATLAB_COMPRESSED:
            stream, packed = zlib.decompressobj(), memoryview(data)[start - length : start]
            for at in range(0, len(packed), 2**10):
                size += len(stream.decompress(packed[at : at + 2**10]))
                limits.require_within(size, limits.UNPACKED_BYTES, "bytes or more when unpacked")
